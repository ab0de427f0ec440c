//! Noise and patterns that repeat with the texture. Points are in texels.

use std::{f64::consts::TAU, sync::LazyLock};

use glam::{DVec2, IVec2, dvec2, ivec2};
use noise::{Fbm, MultiFractal, NoiseFn, Perlin};

pub const SIZE: f64 = 64.0;

pub static NOISE: LazyLock<Fbm<Perlin>> = LazyLock::new(|| Fbm::new(1998).set_octaves(4).set_persistence(0.6));

/// From about -1 to 1, with about `waves` features across and down. It tiles because it is sampled on a torus.
pub fn streaks(point: DVec2, waves: DVec2, seed: u32) -> f64 {
    let [u, v] = [0, 1].map(|axis| DVec2::from_angle(point[axis] / SIZE * TAU) * waves[axis] / TAU);
    1.6 * NOISE.get([u.x, u.y, v.x, v.y].map(|coordinate| coordinate + 7.31 * f64::from(seed) + 0.37))
}

pub fn clouds(point: DVec2, waves: f64, seed: u32) -> f64 {
    streaks(point, DVec2::splat(waves), seed)
}

/// From -1 to 1, and the same whenever it is asked again.
pub fn chance(cell: IVec2, seed: u32) -> f64 {
    let key =
        [cell.x as u32, cell.y as u32].into_iter().fold(u64::from(seed), |key, part| key * 4099 + u64::from(part));
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(key).u64(..)).f64() * 2.0 - 1.0
}

pub fn speckle(point: DVec2, seed: u32) -> f64 {
    chance(point.as_ivec2(), seed)
}

/// From 0 at `from` to 1 at `to`, with soft ends.
pub fn ease(from: f64, to: f64, value: f64) -> f64 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

/// The brick, plank or pebble that a point lies on.
pub struct Piece {
    pub cell: IVec2,
    /// From the piece's middle.
    pub offset: DVec2,
    /// How far the nearest joint is.
    pub inset: f64,
}

/// Rows of rectangles, each row `stagger` texels further along than the one above.
pub fn courses(point: DVec2, size: DVec2, stagger: f64) -> Piece {
    let shifted = dvec2((point.x + (point.y / size.y).floor() * stagger).rem_euclid(SIZE), point.y);
    // Half a texel puts each joint on one row of texels instead of between two.
    let offset = (shifted - 0.5).rem_euclid(size) - size / 2.0;
    Piece { cell: (shifted / size).as_ivec2(), offset, inset: (size / 2.0 - offset.abs()).min_element() }
}

/// Voronoi cells about a jittered grid of `count` across and down.
pub fn pebbles(point: DVec2, count: IVec2, seed: u32) -> Piece {
    let spacing = SIZE / count.as_dvec2();
    let around = (0..25).map(|index| (point / spacing).floor().as_ivec2() + ivec2(index % 5, index / 5) - 2);
    let site = |cell: IVec2| {
        let wrapped = cell.rem_euclid(count);
        let jitter = dvec2(chance(wrapped, seed), chance(wrapped, seed + 1));
        (wrapped, point - (cell.as_dvec2() + 0.5 + 0.36 * jitter) * spacing)
    };
    let mut sites: Vec<_> = around.map(site).collect();
    sites.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let (cell, offset) = sites[0];
    Piece { cell, offset, inset: (sites[1].1.length() - offset.length()) / 2.0 }
}
