//! Which parts of a cascade's map something has touched, to the nearest tile.

use glam::IVec2;

use crate::{gl::Rect, render::resources::shader_constants::CASCADE_TEXELS};

const TILES_ACROSS: usize = u32::BITS as usize;
const TILE_TEXELS: i32 = CASCADE_TEXELS / TILES_ACROSS as i32;

/// A bit for each tile, row by row. It takes rectangles of the endless grid, and wraps them as the map does.
#[derive(Clone, Copy, Default)]
pub struct TileSet([u32; TILES_ACROSS]);

/// The bits of the columns that a rectangle touches, and its rows.
fn tiles_of(rect: Rect) -> (u32, impl Iterator<Item = usize>) {
    let [first, last] = [rect.min, rect.max - 1].map(|texel| texel.div_euclid(IVec2::splat(TILE_TEXELS)));
    let count = (last - first + 1).min(IVec2::splat(TILES_ACROSS as i32));
    let wrapped = |tile: i32| tile.rem_euclid(TILES_ACROSS as i32) as u32;
    let columns = low_bits(count.x as u32).rotate_left(wrapped(first.x));
    (columns, (first.y..first.y + count.y).map(move |row| wrapped(row) as usize))
}

fn low_bits(count: u32) -> u32 {
    u32::MAX >> (u32::BITS - count)
}

impl TileSet {
    /// The rectangle must not be empty.
    pub fn insert(&mut self, rect: Rect) {
        let (columns, rows) = tiles_of(rect);
        rows.for_each(|row| self.0[row] |= columns);
    }

    pub fn touches(&self, rect: Rect) -> bool {
        let (columns, mut rows) = tiles_of(rect);
        rows.any(|row| self.0[row] & columns != 0)
    }

    /// Rectangles of the map that cover each of its tiles once.
    pub fn areas(mut self) -> impl Iterator<Item = Rect> {
        std::iter::from_fn(move || {
            let row = self.0.iter().position(|columns| *columns != 0)?;
            let column = self.0[row].trailing_zeros();
            let width = (self.0[row] >> column).trailing_ones();
            let run = low_bits(width) << column;
            let height = self.0[row..].iter().take_while(|columns| *columns & run == run).count();
            self.0[row..row + height].iter_mut().for_each(|columns| *columns &= !run);
            let [first, size] = [IVec2::new(column as i32, row as i32), IVec2::new(width as i32, height as i32)];
            Some(Rect::new(first * TILE_TEXELS, size * TILE_TEXELS))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn wrapped_tiles(rect: Rect) -> impl Iterator<Item = [i32; 2]> {
        let tile = |texel: i32| texel.rem_euclid(CASCADE_TEXELS) / TILE_TEXELS;
        let along = move |axis: usize| BTreeSet::from_iter((rect.min[axis]..rect.max[axis]).map(tile));
        along(0).into_iter().flat_map(move |x| along(1).into_iter().map(move |y| [x, y]))
    }

    #[test]
    fn its_areas_are_the_tiles_of_the_texels_that_were_inserted() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut rect = |longest| {
            let min = IVec2::new(random.i32(-3000..3000), random.i32(-3000..3000));
            Rect::new(min, IVec2::new(random.i32(1..longest), random.i32(1..longest)))
        };
        for longest in [40, 300, 1100].repeat(10) {
            let (rects, other) = ([rect(longest), rect(longest), rect(longest)], rect(longest));
            let mut set = TileSet::default();
            rects.iter().for_each(|rect| set.insert(*rect));
            let expected = BTreeSet::from_iter(rects.into_iter().flat_map(wrapped_tiles));
            let mut covered = Vec::from_iter(set.areas().flat_map(wrapped_tiles));
            covered.sort_unstable();
            assert_eq!(covered, Vec::from_iter(expected.clone()));
            assert_eq!(set.touches(other), wrapped_tiles(other).any(|tile| expected.contains(&tile)));
        }
    }
}
