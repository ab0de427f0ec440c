//! Chance for effects, seeded so that a shot is always the same. The game's own is in the simulation.

use fastrand::Rng;
use glam::DVec3;

/// The same numbers in every frame, for what happened there and then.
pub fn seeded(at: DVec3, time: f64) -> Rng {
    Rng::with_seed((at.element_sum() + time).to_bits())
}

/// From -1 to 1 along each axis.
pub fn stray(random: &mut Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0))
}
