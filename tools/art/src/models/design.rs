//! An entry in a table of models.

use super::mesh::Mesh;

#[derive(Clone, Copy)]
pub struct ModelDesign {
    pub name: &'static str,
    /// Pixels a side of its own image, or zero if it has only tiled textures.
    pub atlas_side: u32,
    pub build: fn(&mut Mesh) -> &mut Mesh,
}

pub const fn design(name: &'static str, atlas_side: u32, build: fn(&mut Mesh) -> &mut Mesh) -> ModelDesign {
    ModelDesign { name, atlas_side, build }
}
