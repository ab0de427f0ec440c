//! A block of a heightmap, traced straight from its heights. Stored triangles would take 200 bytes for each cell.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec4};

use super::bvh::LightRay;
use crate::{
    geometry::Aabb,
    lighting::digest,
    world::{Terrain, grid},
};

/// In cells. A block's hierarchy ends at patches of this size, and one SIMD test tries a row of one.
const PATCH_SIDE: u32 = 4;

pub struct Heightfield {
    terrain: Arc<Terrain>,
    /// Its first and last vertex.
    first: UVec2,
    last: UVec2,
    /// What cells grow by, for rounding.
    padding: f32,
}

impl Heightfield {
    pub fn new(terrain: Arc<Terrain>, first: UVec2, last: UVec2) -> Self {
        let Aabb { min, max } = terrain.bounds_between(first, last);
        let padding = 1e-3 + 4e-7 * min.abs().max(max.abs()).max_element() as f32;
        Self { terrain, first, last, padding }
    }

    #[inline]
    fn patch_counts(&self) -> UVec2 {
        (self.last - self.first + PATCH_SIDE - 1) / PATCH_SIDE
    }

    /// Its first and last vertex.
    #[inline]
    fn patch(&self, patch: usize) -> (UVec2, UVec2) {
        let columns = self.patch_counts().x;
        let first = self.first + UVec2::new(patch as u32 % columns, patch as u32 / columns) * PATCH_SIDE;
        (first, (first + PATCH_SIDE).min(self.last))
    }

    pub fn patch_bounds(&self) -> impl Iterator<Item = Aabb> {
        let patches = (0..self.patch_counts().element_product() as usize).map(|patch| self.patch(patch));
        patches.map(|(first, last)| self.terrain.bounds_between(first, last))
    }

    pub fn digest(&self, seed: u64) -> u64 {
        let seed = digest::of(&[self.first, self.last].map(|at| self.terrain.position(at)), seed);
        let holes = grid(self.first, self.last).filter(|cell| self.terrain.is_hole(*cell));
        let seed = holes.fold(seed, |seed, cell| digest::of(&[cell], seed));
        (self.first.y..=self.last.y)
            .fold(seed, |seed, y| digest::of(self.terrain.row(y, self.first.x, self.last.x), seed))
    }

    pub fn triangles(&self, patch: usize) -> impl Iterator<Item = [DVec3; 3]> {
        let (first, last) = self.patch(patch);
        grid(first, last).filter(|cell| !self.terrain.is_hole(*cell)).flat_map(|cell| self.cell_triangles(cell))
    }

    #[inline]
    fn cell_triangles(&self, cell: UVec2) -> [[DVec3; 3]; 2] {
        let corner = |at| self.terrain.vertex(at);
        Terrain::cell_triangles(cell).map(|[a, b, c]| [corner(a), corner(b), corner(c)])
    }

    /// Offers the triangles of each cell of a patch whose box the ray enters within `reach`.
    #[inline]
    pub fn along(&self, patch: usize, ray: &LightRay, reach: f32, visit: &mut impl FnMut([DVec3; 3])) {
        let (first, last) = self.patch(patch);
        let (origin, cell) = (self.terrain.position(first).as_vec2(), self.terrain.cell_size().as_vec2());
        // Where the ray enters and leaves each of four slabs along an axis.
        let spans = |axis: usize, low: Vec4, high: Vec4| {
            let a = (low - self.padding - ray.origin[axis]) * ray.inverse[axis];
            let b = (high + self.padding - ray.origin[axis]) * ray.inverse[axis];
            (a.min(b), a.max(b))
        };
        let [columns, rows] = [0, 1].map(|axis| {
            let low = origin[axis] + Vec4::new(0.0, 1.0, 2.0, 3.0) * cell[axis];
            spans(axis, low, low + cell[axis])
        });
        for y in first.y..last.y {
            let row = (y - first.y) as usize;
            let entries = columns.0.max(Vec4::splat(rows.0[row].max(0.0)));
            let exits = columns.1.min(Vec4::splat(rows.1[row].min(reach)));
            if !entries.cmple(exits).any() {
                continue;
            }
            let ([a, b], [c, d]) =
                (self.corner_heights(y, first.x, last.x), self.corner_heights(y + 1, first.x, last.x));
            let heights = spans(2, a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
            let entered = entries.max(heights.0).cmple(exits.min(heights.1)).bitmask();
            let cells = (first.x..last.x).filter(|x| entered & 1 << (x - first.x) != 0).map(|x| UVec2::new(x, y));
            for cell in cells.filter(|cell| !self.terrain.is_hole(*cell)) {
                self.cell_triangles(cell).into_iter().for_each(&mut *visit);
            }
        }
    }

    /// At the left and at the right of four cells. Past the edge, the last height repeats.
    #[inline]
    fn corner_heights(&self, y: u32, first: u32, last: u32) -> [Vec4; 2] {
        let row = self.terrain.row(y, first, last);
        let at = |x: usize| row[x.min(row.len() - 1)];
        [Vec4::new(at(0), at(1), at(2), at(3)), Vec4::new(at(1), at(2), at(3), at(4))]
    }
}
