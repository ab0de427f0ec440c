//! Seeded random numbers, and the noise that terrain is made of. It repeats every 64 points.

use std::{f64::consts::TAU, sync::LazyLock};

use glam::{DVec2, IVec2};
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
pub fn cell_random(cell: IVec2, seed: u32) -> f64 {
    let key =
        [cell.x as u32, cell.y as u32].into_iter().fold(u64::from(seed), |key, part| key * 4099 + u64::from(part));
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(key).u64(..)).f64() * 2.0 - 1.0
}

/// From 0 at `from` to 1 at `to`, with soft ends.
pub fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}
