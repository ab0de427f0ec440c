//! Lists what a view draws, and in what order. It reads the scene, changes nothing in it, and makes no GL call.

pub mod brushes;
pub mod casters;
mod depth_sort;
mod edge_scan;
pub mod faces;
pub mod flashes;
mod fog;
mod hidden_faces;
mod horizon;
mod hull;
mod lod;
mod occlusion_buffer;
pub mod particles;
mod projector;
pub mod props;
pub mod sky;
pub mod sky_portals;
mod small_objects;
mod span_buffer;
mod span_culler;
mod sprites;
pub mod terrain;
mod tessellation;
pub mod translucent;
pub mod visibility;
pub mod whole_chunks;
