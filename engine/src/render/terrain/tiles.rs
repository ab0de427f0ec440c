//! The triangles of a heightmap's tiles: all of them, fewer, or those that other heightmaps leave bare.

use std::sync::Arc;

use glam::UVec2;

use crate::{
    document::LineId,
    geometry::Aabb,
    render::{arena::Allotment, detail::simplified},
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

/// The corners of the triangles that no cover buries, and a bit for each cover that buries any.
pub fn exposed_tile(terrain: &Terrain, start: UVec2, covers: &[Arc<Terrain>]) -> (Vec<UVec2>, u8) {
    let (mut exposed, mut used) = (Vec::new(), 0);
    for corners in cells(terrain, start, TILE_SIDE).filter(|_| !covers.is_empty()) {
        match covers.iter().position(|cover| cover.buries(corners.map(|at| terrain.vertex(at)))) {
            Some(bit) => used |= 1 << bit,
            None => exposed.extend(corners),
        }
    }
    (exposed, used)
}

/// Each triangle is shaded by its own slope at any distance, so only those that nearly share a plane can merge.
pub fn coarse_tile(terrain: &Terrain, start: UVec2, vertices: &Allotment) -> Option<(Vec<u32>, f32)> {
    const MOST_TILT: f64 = 0.01;
    let (end, origin) = ((start + TILE_SIDE + 1).min(terrain.size()), terrain.vertex(start));
    let corners = Vec::from_iter(grid(start, end));
    let positions = Vec::from_iter(corners.iter().map(|at| (terrain.vertex(*at) - origin).as_vec3()));
    let all =
        Vec::from_iter(square(terrain, start, TILE_SIDE).map(|at| (at - start).dot(UVec2::new(1, end.x - start.x))));
    let cell = (terrain.vertex(start + 1) - origin).truncate().min_element();
    let (kept, error) = simplified(&all, &positions, &[], 0, (cell * MOST_TILT) as f32)?;
    Some((kept.iter().map(|at| index_of(corners[*at as usize], terrain, vertices)).collect(), error))
}

/// The bounds and the first cell of each square of this many cells a side.
pub fn squares(terrain: &Terrain, side: u32) -> impl Iterator<Item = (Aabb, UVec2)> {
    let starts = grid(UVec2::ZERO, (terrain.size() - 2) / side + 1).map(move |square| square * side);
    starts.map(move |start| {
        (Aabb::of(grid(start, (start + side + 1).min(terrain.size())).map(|at| terrain.vertex(at))), start)
    })
}

fn cells(terrain: &Terrain, start: UVec2, side: u32) -> impl Iterator<Item = [UVec2; 3]> + use<> {
    grid(start, (start + side).min(terrain.size() - 1)).flat_map(Terrain::cell_triangles)
}

/// The corners of a square's triangles.
pub fn square(terrain: &Terrain, start: UVec2, side: u32) -> impl Iterator<Item = UVec2> + use<> {
    cells(terrain, start, side).flatten()
}

pub fn index_of(corner: UVec2, terrain: &Terrain, vertices: &Allotment) -> u32 {
    vertices.first as u32 + corner.y * terrain.size().x + corner.x
}
