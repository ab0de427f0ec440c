//! Convex geometry in file coordinates, in f64.
//!
//! A polygon's points run so that the ordinary cross product of its edges points along its normal. File
//! coordinates are left-handed, so from the front they appear clockwise.

mod aabb;
mod hull;
mod index;
mod merge;
mod placement;
mod polygon;
mod ray;
mod region;
mod weld;
mod work_budget;

pub use aabb::Aabb;
pub use hull::hull_polygons;
pub use index::SpatialIndex;
pub use merge::merge_coplanar;
pub use placement::{Placement, sin_cos_degrees};
pub use polygon::{Plane, Points, Polygon, Sides};
pub use ray::{PolygonHit, TraceRay};
pub use region::{Region, subtract};
pub use weld::Welder;
pub use work_budget::{OverBudget, WorkBudget, WorkMeter};

/// Points this near a plane lie on it. It absorbs the rounding in numbers that people and editors write, so that
/// a cutter meant to be flush leaves no film.
pub const EPSILON: f64 = 1e-4;
