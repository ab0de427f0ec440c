use crate::{lighting::LightRegion, stamp::Stamp};

/// What a chunk, a tile of terrain or the props have for the lighting.
pub struct LitMesh {
    pub stamp: Stamp,
    /// Where the vertices that its charts name start in the arena.
    pub first_vertex: usize,
    /// Until the scene's light takes them.
    pub regions: Vec<LightRegion>,
}

impl LitMesh {
    pub fn new(first_vertex: usize, regions: Vec<LightRegion>) -> Self {
        Self { stamp: Stamp::new(), first_vertex, regions }
    }
}

impl Default for LitMesh {
    fn default() -> Self {
        Self::new(0, Vec::new())
    }
}
