//! Noise and layouts that repeat with the texture.

use std::{ops::Deref, sync::LazyLock};

use glam::{DVec2, IVec2, dvec2, ivec2};
use noise::{
    core::perlin::perlin_2d,
    permutationtable::{NoiseHasher, PermutationTable},
};

use super::Texel;
use crate::field::{cell_random, smoothstep};

/// A texture is this many points across and down, whatever its size in pixels. 32 points are one unit of a world.
pub const SPAN: f64 = 128.0;

/// Wraps the lattice of Perlin noise, which makes it tile.
struct TilingHasher {
    period: [isize; 2],
    seed: u32,
}

impl NoiseHasher for TilingHasher {
    fn hash(&self, cell: &[isize]) -> usize {
        static TABLE: LazyLock<PermutationTable> = LazyLock::new(|| PermutationTable::new(1998));
        let along = |axis: usize| cell[axis].rem_euclid(self.period[axis]) + (self.seed >> (8 * axis)) as isize;
        TABLE.hash(&[along(0), along(1)])
    }
}

/// A point to paint, with the seed of whatever it lies on.
#[derive(Clone, Copy)]
pub struct TexPoint {
    point: DVec2,
    seed: u32,
}

impl Deref for TexPoint {
    type Target = DVec2;

    fn deref(&self) -> &DVec2 {
        &self.point
    }
}

/// The brick, plank or pebble that a point lies on.
#[derive(Clone, Copy)]
pub struct PatternCell {
    /// The same point with a seed of the piece's own.
    pub at: TexPoint,
    pub cell: IVec2,
    /// From the piece's middle.
    pub offset: DVec2,
    pub half: DVec2,
    /// How far the nearest joint is.
    pub inset: f64,
}

/// A row of blocks in a wall.
#[derive(Clone, Copy)]
pub struct Course {
    height: f64,
    blocks: i32,
}

pub const fn course(height: f64, blocks: i32) -> Course {
    Course { height, blocks }
}

impl TexPoint {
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
    pub fn reseeded(self, salt: i32) -> Self {
        Self { seed: fastrand::Rng::with_seed(u64::from(self.seed) << 32 | u64::from(salt as u32)).u32(..), ..self }
    }

    /// From -1 to 1, and the same all over a piece.
    pub fn random(self, which: i32) -> f64 {
        cell_random(ivec2(which, 0), self.seed)
    }

    /// From -1 to 1, and different for each square of one point.
    pub fn grain(self) -> f64 {
        cell_random(self.point.rem_euclid(DVec2::splat(SPAN)).as_ivec2(), self.seed)
    }

    /// From the middle of the texture.
    pub fn centred(self) -> DVec2 {
        self.point - SPAN / 2.0
    }

    /// From about -1 to 1, with this many smooth features across and down.
    pub fn perlin(self, across: i32, down: i32) -> f64 {
        let waves = ivec2(across, down);
        let seeded = self.reseeded(across * 1000 + down);
        let point = self.point / SPAN * waves.as_dvec2() + dvec2(seeded.random(0), seeded.random(1));
        perlin_2d(
            point.to_array().into(),
            &TilingHasher { period: [across as isize, down as isize], seed: seeded.seed },
        )
    }

    /// Three octaves of Perlin noise.
    pub fn streaks(self, across: i32, down: i32) -> f64 {
        [(1, 0.85), (2, 0.5), (5, 0.3)].iter().map(|(by, share)| share * self.perlin(across * by, down * by)).sum()
    }

    pub fn noise(self, waves: i32) -> f64 {
        self.streaks(waves, waves)
    }

    /// 1 in blotches that cover about `share` of the texture, and 0 outside them.
    pub fn patches(self, waves: i32, share: f64) -> f64 {
        let level = 0.6 - 1.2 * share;
        smoothstep(level - 0.15, level + 0.15, self.reseeded(-1).noise(waves) + 0.25 * self.noise(22))
    }

    pub fn warped(self, by: f64, waves: i32) -> Self {
        self.to(self.point + by * dvec2(self.reseeded(-2).noise(waves), self.reseeded(-3).noise(waves)))
    }

    /// 1 on a few wandering hairlines.
    pub fn cracks(self, count: i32) -> f64 {
        smoothstep(0.9, 0.2, self.reseeded(-4).warped(3.0, 7).cells(count, count).inset)
            * self.reseeded(-5).patches(3, 0.3)
    }

    /// Heights of flat faces that meet in sharp edges, as a chisel leaves them.
    pub fn facets(self, across: i32, down: i32) -> f64 {
        let facet = self.reseeded(across).cells(across, down);
        0.3 * dvec2(facet.at.random(0), facet.at.random(1)).dot(facet.offset) * smoothstep(-1.0, 2.5, facet.inset)
    }

    fn piece(self, cell: IVec2, offset: DVec2, half: DVec2) -> PatternCell {
        PatternCell {
            at: self.reseeded(cell.x + 256 * cell.y),
            cell,
            offset,
            half,
            inset: (half - offset.abs()).min_element(),
        }
    }

    pub fn grid(self, width: f64, height: f64) -> PatternCell {
        self.courses(width, height, 0.0)
    }

    /// Rows of rectangles, each row `stagger` further along than the one above.
    pub fn courses(self, width: f64, height: f64, stagger: f64) -> PatternCell {
        let y = self.y.rem_euclid(SPAN);
        let size = dvec2(width, height);
        let shifted = dvec2((self.x + (y / height).floor() * stagger).rem_euclid(SPAN), y);
        self.piece((shifted / size).as_ivec2(), shifted.rem_euclid(size) - size / 2.0, size / 2.0)
    }

    /// Rows of uneven blocks. The heights of the rows add up to the span.
    pub fn masonry(self, rows: &[Course]) -> PatternCell {
        let mut y = self.y.rem_euclid(SPAN);
        let mut row = 0;
        while row + 1 < rows.len() && y >= rows[row].height {
            y -= rows[row].height;
            row += 1;
        }
        let Course { height, blocks: count } = rows[row];
        let random = self.reseeded(row as i32);
        let joint = |at: i32| (f64::from(at) + 0.22 * random.random(at % count)) * SPAN / f64::from(count);
        let shift = (0.47 * row as f64 + 0.1 * random.random(-1)) * SPAN / f64::from(count);
        let x = (self.x + shift).rem_euclid(SPAN) + joint(0);
        let block = (1..count).take_while(|next| joint(*next) <= x).count() as i32;
        let half = dvec2(joint(block + 1) - joint(block), height) / 2.0;
        self.piece(ivec2(block, row as i32), dvec2(x - joint(block), y) - half, half)
    }

    /// The nearest nine of the points of a jittered grid.
    fn sites(self, count: IVec2, jitter: f64) -> [PatternCell; 9] {
        let spacing = SPAN / count.as_dvec2();
        let home = (self.point / spacing).floor().as_ivec2();
        std::array::from_fn(|index| {
            let cell = home + ivec2(index as i32 % 3, index as i32 / 3) - 1;
            let piece = self.piece(cell.rem_euclid(count), DVec2::ZERO, spacing / 2.0);
            let site = cell.as_dvec2() + 0.5 + jitter * dvec2(piece.at.random(-1), piece.at.random(-2));
            PatternCell { offset: self.point - site * spacing, ..piece }
        })
    }

    /// Voronoi cells, this many across and down.
    pub fn cells(self, across: i32, down: i32) -> PatternCell {
        let mut sites = self.sites(ivec2(across, down), 0.4);
        let distance = |site: &PatternCell| (site.offset / site.half).length_squared();
        sites.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let [near, others @ ..] = sites;
        let to_joint = |far: &PatternCell| {
            (distance(far) - distance(&near)) / 2.0 / ((far.offset - near.offset) / (near.half * near.half)).length()
        };
        // A soft minimum rounds the corners.
        PatternCell { inset: -others[..4].iter().map(|far| (-to_joint(far)).exp()).sum::<f64>().ln(), ..near }
    }

    /// Strews `count` by `count` things that reach no further than their spacing, and gives the highest one here.
    pub fn scattered(self, count: i32, thing: impl Fn(PatternCell) -> Option<Texel>) -> Option<Texel> {
        let things = self.reseeded(count).sites(IVec2::splat(count), 0.5).into_iter().filter_map(thing);
        things.max_by(|a, b| a.height.total_cmp(&b.height))
    }
}

impl PatternCell {
    /// The inset with round corners.
    pub fn rounded(&self, radius: f64) -> f64 {
        self.inset.min(super::shapes::rectangle(self.offset, self.half, radius))
    }

    /// The offset, turned by a random angle of up to `most` radians either way.
    pub fn turned(&self, most: f64) -> DVec2 {
        DVec2::from_angle(most * self.at.random(-3)).rotate(self.offset)
    }
}
