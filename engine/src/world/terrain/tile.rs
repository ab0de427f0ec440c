//! A square of a heightmap's cells. An edit replaces only the tiles that it changes, and versions share the rest.

use glam::UVec2;

use super::patch::TILE_SIDE;

/// A tile also keeps the heights one step beyond its edges. Its normals depend on those, so it changes with them.
pub(super) const PADDED_SIDE: u32 = TILE_SIDE + 3;
/// The most textures of one heightmap.
pub const TERRAIN_LAYERS: usize = 4;

#[derive(Debug, PartialEq)]
pub(super) struct HeightTile {
    /// Row by row.
    pub heights: [f32; (PADDED_SIDE * PADDED_SIDE) as usize],
    pub lowest: f32,
    pub highest: f32,
    /// A bit for each cell of each row.
    pub holes: [u32; TILE_SIDE as usize],
    /// For each vertex, row by row. It is empty where nothing is painted.
    pub paint: Vec<[u8; 3]>,
    /// The texture that shows most.
    pub main_layer: usize,
}

impl HeightTile {
    /// `within` counts from its first vertex.
    #[inline]
    pub fn place_of(within: UVec2) -> usize {
        ((within.y + 1) * PADDED_SIDE + within.x + 1) as usize
    }

    #[inline]
    pub fn is_hole(&self, within: UVec2) -> bool {
        self.holes[within.y as usize] >> within.x & 1 != 0
    }

    pub fn paint_place_of(within: UVec2) -> usize {
        (within.y * (TILE_SIDE + 1) + within.x) as usize
    }
}

/// How much shows of each texture, out of 255, with the first one's share put in front.
#[inline]
pub fn shares_of(paint: [u8; 3]) -> [u8; TERRAIN_LAYERS] {
    let [second, third, fourth] = paint;
    [u8::MAX.saturating_sub(second).saturating_sub(third).saturating_sub(fourth), second, third, fourth]
}

/// The first of the largest.
pub fn main_layer_of<T: Ord + Copy>(shares: [T; TERRAIN_LAYERS]) -> usize {
    (0..TERRAIN_LAYERS).rev().max_by_key(|layer| shares[*layer]).unwrap_or(0)
}
