//! What the GPU stores, whatever the world: vertex formats, arenas, materials, uniforms and shader programs.

pub mod arena;
pub mod features;
pub mod image_arrays;
mod image_buffer;
pub mod layer_fit;
mod layer_set;
pub mod light_atlas;
mod light_storage;
pub mod materials;
pub mod programs;
pub mod quads;
pub mod runs;
pub mod sampling;
pub mod shader_constants;
pub mod sky;
pub mod sprite_sheet;
pub mod store;
pub mod uniforms;
pub mod vertex;
