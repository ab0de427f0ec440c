//! The lowest height in ever larger blocks of a heightmap, so that one look-up says what is surely underground.

use glam::{DVec2, UVec2};

use crate::world::{Terrain, grid};

/// The finest level has no more blocks than this along a side.
const MOST_BLOCKS: u32 = 256;

struct MipLevel {
    size: UVec2,
    lowest: Vec<f32>,
}

impl MipLevel {
    #[inline]
    fn lowest_of_corners(&self, first: UVec2, last: UVec2) -> f32 {
        let at = |x: u32, y: u32| self.lowest[(y * self.size.x + x) as usize];
        at(first.x, first.y).min(at(last.x, first.y)).min(at(first.x, last.y).min(at(last.x, last.y)))
    }

    fn blank(size: UVec2) -> Self {
        Self { size, lowest: vec![0.0; size.element_product() as usize] }
    }

    fn set(&mut self, block: UVec2, lowest: f32) {
        self.lowest[(block.y * self.size.x + block.x) as usize] = lowest;
    }
}

pub struct MinMipmap {
    /// The corners of the heightmap.
    first: DVec2,
    last: DVec2,
    /// Of the finest blocks, in cells.
    side: u32,
    blocks_a_unit: DVec2,
    /// The finest first.
    levels: Vec<MipLevel>,
}

impl MinMipmap {
    pub fn new(terrain: &Terrain) -> Self {
        let cells = terrain.size() - 1;
        let side = cells.max_element().div_ceil(MOST_BLOCKS);
        let size = (cells + side - 1) / side;
        let sizes = std::iter::successors(Some(size), |size| (*size != UVec2::ONE).then(|| (size + 1) / 2));
        let (first, last) = (terrain.position(UVec2::ZERO), terrain.position(cells));
        let blocks_a_unit = cells.as_dvec2() / f64::from(side) / (last - first);
        let mut mipmap = Self { first, last, side, blocks_a_unit, levels: sizes.map(MipLevel::blank).collect() };
        mipmap.update(terrain, [UVec2::ZERO, cells]);
        mipmap
    }

    /// Measures again the cells between two vertices.
    pub fn update(&mut self, terrain: &Terrain, [first, last]: [UVec2; 2]) {
        let (cells, side) = (terrain.size() - 1, self.side);
        let (mut first, mut last) = (first / side, (last - 1) / side);
        for block in grid(first, last + 1) {
            let bounds = terrain.bounds_between(block * side, ((block + 1) * side).min(cells));
            self.levels[0].set(block, bounds.min.z as f32);
        }
        for level in 1..self.levels.len() {
            first /= 2;
            last /= 2;
            for block in grid(first, last + 1) {
                let finer = &self.levels[level - 1];
                let lowest = finer.lowest_of_corners(block * 2, (block * 2 + 1).min(finer.size - 1));
                self.levels[level].set(block, lowest);
            }
        }
    }

    /// No point of the rectangle between two corners is lower. `None` if it reaches past the edge.
    #[inline]
    pub fn lowest_between(&self, a: DVec2, b: DVec2) -> Option<f32> {
        let (min, max) = (a.min(b), a.max(b));
        if min.cmplt(self.first).any() || max.cmpgt(self.last).any() {
            return None;
        }
        let block = |point: DVec2| ((point - self.first) * self.blocks_a_unit).as_uvec2().min(self.levels[0].size - 1);
        let (mut first, mut last, mut level) = (block(min), block(max), 0);
        while (last - first).max_element() > 1 {
            first /= 2;
            last /= 2;
            level += 1;
        }
        Some(self.levels[level].lowest_of_corners(first, last))
    }
}
