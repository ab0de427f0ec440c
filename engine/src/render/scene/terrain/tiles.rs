//! The triangles of a heightmap's tiles: all of them, fewer, or those that other heightmaps leave bare.

use std::sync::Arc;

use glam::UVec2;

use crate::{
    document::LineId,
    geometry::Aabb,
    render::scene::simplify::{Simplified, simplified},
    world::{Terrain, grid},
};

/// In cells.
pub const TILE_SIDE: u32 = 32;

/// The widest come first, since the eye is above those most often.
pub fn covers_of(terrain: &Terrain, all: &[(LineId, Arc<Terrain>)]) -> Vec<Arc<Terrain>> {
    const MOST: usize = 4;
    let can_cover = |other: &&Arc<Terrain>| {
        other.stamp() != terrain.stamp()
            && other.material().is_opaque()
            && other.bounds().grown(-0.01).touches(&terrain.bounds())
    };
    let mut covers = Vec::from_iter(all.iter().map(|(_, other)| other).filter(can_cover).take(MOST).cloned());
    covers.sort_by_key(|cover| std::cmp::Reverse(cover.bounds().size().truncate().element_product() as u64));
    covers
}

/// The triangles of a tile that no cover buries.
#[derive(Default)]
pub struct ExposedTile {
    pub corners: Vec<UVec2>,
    /// A bit for each cover that buries any of the others.
    pub buried_by: u8,
}

pub fn exposed_tile(terrain: &Terrain, start: UVec2, covers: &[Arc<Terrain>]) -> ExposedTile {
    let mut exposed = ExposedTile::default();
    for corners in cells(terrain, start, TILE_SIDE).filter(|_| !covers.is_empty()) {
        match covers.iter().position(|cover| cover.buries(corners.map(|at| terrain.vertex(at)))) {
            Some(bit) => exposed.buried_by |= 1 << bit,
            None => exposed.corners.extend(corners),
        }
    }
    exposed
}

/// Each triangle is shaded by its own slope at any distance, so only those that nearly share a plane can merge.
pub fn coarse_tile(terrain: &Terrain, vertices: &TileVertices) -> Option<Simplified> {
    const MOST_TILT: f64 = 0.01;
    let start = vertices.start;
    let (end, origin) = ((start + TILE_SIDE + 1).min(terrain.size()), terrain.vertex(start));
    let corners = Vec::from_iter(grid(start, end));
    let positions = Vec::from_iter(corners.iter().map(|at| (terrain.vertex(*at) - origin).as_vec3()));
    let all = Vec::from_iter(
        block_corners(terrain, start, TILE_SIDE).map(|at| (at - start).dot(UVec2::new(1, end.x - start.x))),
    );
    let cell = (terrain.vertex(start + 1) - origin).truncate().min_element();
    let Simplified { indices, error } = simplified(&all, &positions, &[], 0, (cell * MOST_TILT) as f32)?;
    let indices = indices.iter().map(|at| vertices.first + at).collect();
    Some(Simplified { indices, error })
}

/// A square of a heightmap's cells.
pub struct CellBlock {
    pub bounds: Aabb,
    pub start: UVec2,
}

/// Cuts a heightmap into blocks of this many cells a side.
pub fn blocks(terrain: &Terrain, side: u32) -> impl Iterator<Item = CellBlock> {
    grid(UVec2::ZERO, (terrain.size() - 2) / side + 1).map(move |block| {
        let start = block * side;
        let end = (start + side + 1).min(terrain.size());
        CellBlock { bounds: Aabb::of(grid(start, end).map(|at| terrain.vertex(at))), start }
    })
}

fn cells(terrain: &Terrain, start: UVec2, side: u32) -> impl Iterator<Item = [UVec2; 3]> + use<> {
    grid(start, (start + side).min(terrain.size() - 1)).flat_map(Terrain::cell_triangles)
}

/// The corners of a block's triangles.
pub fn block_corners(terrain: &Terrain, start: UVec2, side: u32) -> impl Iterator<Item = UVec2> + use<> {
    cells(terrain, start, side).flatten()
}

/// Where a tile's vertices lie in the arena, row by row.
#[derive(Clone, Copy)]
pub struct TileVertices {
    pub start: UVec2,
    pub width: u32,
    pub first: u32,
}

impl TileVertices {
    pub fn index_of(&self, corner: UVec2) -> u32 {
        self.first + (corner - self.start).dot(UVec2::new(1, self.width))
    }
}
