//! How the controls work on a ladder.

use glam::DVec3;

use super::input::{Buttons, Input};
use crate::geometry::Aabb;

/// How far a body that climbs down stays within the ladder's zone.
pub const GRIP: f64 = 0.05;
/// Below this pitch, forward climbs down.
const LOOKING_DOWN: f32 = -30.0;

/// From -1 for down to 1 for up.
pub fn climb(input: &Input) -> f64 {
    let forward = f64::from(input.walk.y.clamp(-1.0, 1.0));
    if input.look.y < LOOKING_DOWN { -forward.abs() } else { forward }
}

/// Climbing down also walks, which must not take the player off the ladder. A sidestep or a jump lets go.
pub fn holds_on(input: &Input) -> bool {
    climb(input) < 0.0 && input.walk.x.abs() < input.walk.y.abs() && !input.buttons.contains(Buttons::JUMP)
}

/// The shortest motion that gives a body its grip on a ladder.
pub fn way_back(ladder: &Aabb, body: &Aabb) -> DVec3 {
    (ladder.min + GRIP - body.max).max(DVec3::ZERO) + (ladder.max - GRIP - body.min).min(DVec3::ZERO)
}
