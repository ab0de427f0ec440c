//! Noise and layouts that repeat with the texture.

use std::{ops::Deref, sync::LazyLock};

use glam::{DVec2, IVec2, dvec2, ivec2};
use noise::{
    core::perlin::perlin_2d,
    permutationtable::{NoiseHasher, PermutationTable},
};

use super::Texel;
use crate::field::{chance, ease};

/// A texture is this many points across and down, whatever its size in pixels. 32 points are one unit of a world.
pub const SPAN: f64 = 128.0;

/// Wraps the lattice of Perlin noise, which makes it tile.
struct Wrapped {
    period: [isize; 2],
    seed: u32,
}

impl NoiseHasher for Wrapped {
    fn hash(&self, cell: &[isize]) -> usize {
        static TABLE: LazyLock<PermutationTable> = LazyLock::new(|| PermutationTable::new(1998));
        let along = |axis: usize| cell[axis].rem_euclid(self.period[axis]) + (self.seed >> (8 * axis)) as isize;
        TABLE.hash(&[along(0), along(1)])
    }
}

/// A point to paint, with the seed of whatever it lies on.
#[derive(Clone, Copy)]
pub struct At {
    point: DVec2,
    seed: u32,
}

impl Deref for At {
    type Target = DVec2;

    fn deref(&self) -> &DVec2 {
        &self.point
    }
}

/// The brick, plank or pebble that a point lies on.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The same point with a seed of the piece's own.
    pub at: At,
    pub cell: IVec2,
    /// From the piece's middle.
    pub offset: DVec2,
    pub half: DVec2,
    /// How far the nearest joint is.
    pub inset: f64,
}

impl At {
    pub fn new(point: DVec2, name: &str) -> Self {
        Self { point, seed: name.bytes().fold(0, |seed: u32, byte| seed.wrapping_mul(31).wrapping_add(byte.into())) }
    }

    pub fn to(self, point: DVec2) -> Self {
        Self { point, ..self }
    }

    pub fn moved(self, x: f64, y: f64) -> Self {
        self.to(self.point + dvec2(x, y))
    }

    pub fn transposed(self) -> Self {
        self.to(dvec2(self.y, self.x))
    }

    /// The same point, with unrelated noise.
    pub fn other(self, salt: i32) -> Self {
        Self { seed: fastrand::Rng::with_seed(u64::from(self.seed) << 32 | u64::from(salt as u32)).u32(..), ..self }
    }

    /// From -1 to 1, and the same all over a piece.
    pub fn luck(self, which: i32) -> f64 {
        chance(ivec2(which, 0), self.seed)
    }

    /// From -1 to 1, and different for each square of one point.
    pub fn grain(self) -> f64 {
        chance(self.point.rem_euclid(DVec2::splat(SPAN)).as_ivec2(), self.seed)
    }

    /// From the middle of the texture.
    pub fn centred(self) -> DVec2 {
        self.point - SPAN / 2.0
    }

    /// From about -1 to 1, with this many smooth features across and down.
    pub fn swell(self, across: i32, down: i32) -> f64 {
        let (waves, seeded) = (ivec2(across, down), self.other(across * 1000 + down));
        let point = self.point / SPAN * waves.as_dvec2() + dvec2(seeded.luck(0), seeded.luck(1));
        perlin_2d(point.to_array().into(), &Wrapped { period: [across as isize, down as isize], seed: seeded.seed })
    }

    /// A swell with finer ones on it.
    pub fn streaks(self, across: i32, down: i32) -> f64 {
        [(1, 0.85), (2, 0.5), (5, 0.3)].iter().map(|(by, share)| share * self.swell(across * by, down * by)).sum()
    }

    pub fn noise(self, waves: i32) -> f64 {
        self.streaks(waves, waves)
    }

    /// 1 in blotches that cover about `share` of the texture, and 0 outside them.
    pub fn patches(self, waves: i32, share: f64) -> f64 {
        let level = 0.6 - 1.2 * share;
        ease(level - 0.15, level + 0.15, self.other(-1).noise(waves) + 0.25 * self.noise(22))
    }

    pub fn warped(self, by: f64, waves: i32) -> Self {
        self.to(self.point + by * dvec2(self.other(-2).noise(waves), self.other(-3).noise(waves)))
    }

    /// 1 on a few wandering hairlines.
    pub fn cracks(self, count: i32) -> f64 {
        ease(0.9, 0.2, self.other(-4).warped(3.0, 7).cells(count, count).inset) * self.other(-5).patches(3, 0.3)
    }

    /// Heights of flat faces that meet in sharp edges, as a chisel leaves them.
    pub fn facets(self, across: i32, down: i32) -> f64 {
        let facet = self.other(across).cells(across, down);
        0.3 * dvec2(facet.at.luck(0), facet.at.luck(1)).dot(facet.offset) * ease(-1.0, 2.5, facet.inset)
    }

    fn piece(self, cell: IVec2, offset: DVec2, half: DVec2) -> Piece {
        Piece { at: self.other(cell.x + 256 * cell.y), cell, offset, half, inset: (half - offset.abs()).min_element() }
    }

    pub fn grid(self, width: f64, height: f64) -> Piece {
        self.courses(width, height, 0.0)
    }

    /// Rows of rectangles, each row `stagger` further along than the one above.
    pub fn courses(self, width: f64, height: f64, stagger: f64) -> Piece {
        let (y, size) = (self.y.rem_euclid(SPAN), dvec2(width, height));
        let shifted = dvec2((self.x + (y / height).floor() * stagger).rem_euclid(SPAN), y);
        self.piece((shifted / size).as_ivec2(), shifted.rem_euclid(size) - size / 2.0, size / 2.0)
    }

    /// Rows of uneven blocks. Each row is its height and its number of blocks, and the heights add up to the span.
    pub fn masonry(self, rows: &[(f64, i32)]) -> Piece {
        let (mut y, mut row) = (self.y.rem_euclid(SPAN), 0);
        while row + 1 < rows.len() && y >= rows[row].0 {
            (y, row) = (y - rows[row].0, row + 1);
        }
        let ((height, count), dice) = (rows[row], self.other(row as i32));
        let joint = |at: i32| (f64::from(at) + 0.22 * dice.luck(at % count)) * SPAN / f64::from(count);
        let shift = (0.47 * row as f64 + 0.1 * dice.luck(-1)) * SPAN / f64::from(count);
        let x = (self.x + shift).rem_euclid(SPAN) + joint(0);
        let block = (1..count).take_while(|next| joint(*next) <= x).count() as i32;
        let half = dvec2(joint(block + 1) - joint(block), height) / 2.0;
        self.piece(ivec2(block, row as i32), dvec2(x - joint(block), y) - half, half)
    }

    /// The nearest nine of the points of a jittered grid.
    fn sites(self, count: IVec2, jitter: f64) -> [Piece; 9] {
        let spacing = SPAN / count.as_dvec2();
        let home = (self.point / spacing).floor().as_ivec2();
        std::array::from_fn(|index| {
            let cell = home + ivec2(index as i32 % 3, index as i32 / 3) - 1;
            let piece = self.piece(cell.rem_euclid(count), DVec2::ZERO, spacing / 2.0);
            let site = cell.as_dvec2() + 0.5 + jitter * dvec2(piece.at.luck(-1), piece.at.luck(-2));
            Piece { offset: self.point - site * spacing, ..piece }
        })
    }

    /// Voronoi cells, this many across and down.
    pub fn cells(self, across: i32, down: i32) -> Piece {
        let mut sites = self.sites(ivec2(across, down), 0.4);
        let distance = |site: &Piece| (site.offset / site.half).length_squared();
        sites.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let [near, others @ ..] = sites;
        let to_joint = |far: &Piece| {
            (distance(far) - distance(&near)) / 2.0 / ((far.offset - near.offset) / (near.half * near.half)).length()
        };
        // A soft minimum rounds the corners.
        Piece { inset: -others[..4].iter().map(|far| (-to_joint(far)).exp()).sum::<f64>().ln(), ..near }
    }

    /// Strews `count` by `count` things that reach no further than their spacing, and gives the highest one here.
    pub fn strewn(self, count: i32, thing: impl Fn(Piece) -> Option<Texel>) -> Option<Texel> {
        let things = self.other(count).sites(IVec2::splat(count), 0.5).into_iter().filter_map(thing);
        things.max_by(|a, b| a.height.total_cmp(&b.height))
    }
}

impl Piece {
    /// The inset with round corners.
    pub fn rounded(&self, radius: f64) -> f64 {
        self.inset.min(super::shapes::rectangle(self.offset, self.half, radius))
    }

    /// The offset, turned by the piece's luck up to `most` radians either way.
    pub fn turned(&self, most: f64) -> DVec2 {
        DVec2::from_angle(most * self.at.luck(-3)).rotate(self.offset)
    }
}
