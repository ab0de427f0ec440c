//! What stands in the way of light.
//!
//! `World::trace` answers any question about one ray. Light asks the same few questions tens of millions of times, so
//! it keeps the same faces a second time: in f32, with only what light needs of them, under a hierarchy for SIMD.

mod block;
mod builder;
mod bvh;
mod heightfield;
mod occluders;
mod placement;
mod sources;

pub use block::{AreaLight, Primitive};
pub use builder::mean_colour;
pub use bvh::{Bvh, LightRay};
pub use occluders::{Link, Occluders, RayEnd};
