//! How input changes the velocity of a player who has inertia: on the ground, in the air and in water.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{definitions::MovementRules, time::STEP_SECONDS};

/// A swimmer who does nothing sinks at this share of the swimming speed.
const SINKING: f64 = 0.2;

/// Adds speed along `wish`, but none beyond `cap` in that direction. Speed in other directions is not counted, which
/// is why strafing through the air gains.
fn accelerate(velocity: DVec3, wish: DVec3, cap: f64, rate: f64) -> DVec3 {
    let direction = wish.normalize_or_zero();
    let lack = wish.length().min(cap) - velocity.dot(direction);
    velocity + direction * lack.clamp(0.0, rate * wish.length() * STEP_SECONDS)
}

fn brake(velocity: DVec3, rules: &MovementRules) -> DVec3 {
    let speed = velocity.length();
    let loss = speed.max(rules.stop_speed) * rules.friction * STEP_SECONDS;
    velocity.clamp_length_max((speed - loss).max(0.0))
}

/// `wish` is the velocity that the input asks for.
pub fn on_ground(velocity: DVec3, wish: DVec3, rules: &MovementRules) -> DVec3 {
    accelerate(brake(velocity, rules), wish, f64::MAX, rules.acceleration)
}

pub fn in_air(velocity: DVec3, wish: DVec3, rules: &MovementRules) -> DVec3 {
    let steered = accelerate(velocity, wish, f64::MAX, rules.air_steering);
    accelerate(steered, wish, rules.air_speed, rules.acceleration)
}

/// `stroke` is up to 1 long.
pub fn in_water(velocity: DVec3, stroke: DVec3, up: DVec3, rules: &MovementRules) -> DVec3 {
    let stroke = if stroke == DVec3::ZERO { -up * SINKING } else { stroke };
    let slowed = velocity * (1.0 - rules.friction * STEP_SECONDS).max(0.0);
    accelerate(slowed, stroke * rules.swim_speed, f64::MAX, rules.acceleration)
}

/// Forgives a jump that is pressed a little before a landing, or a little after an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JumpTimer {
    was_held: bool,
    /// The seconds for which a press still counts, and for which the ground does.
    press_left: f64,
    ground_left: f64,
}

impl JumpTimer {
    pub fn is_idle(&self) -> bool {
        *self == Self::default()
    }

    /// Something has thrown the player, so the ground that it left no longer counts.
    pub fn leave_ground(&mut self) {
        self.ground_left = 0.0;
    }

    /// Runs one step, and says whether the player jumps in it. A press counts for as long as it is held, but once.
    pub fn jumps(&mut self, is_held: bool, is_on_ground: bool, grace: f64) -> bool {
        if grace == 0.0 {
            return is_held && is_on_ground;
        }
        let is_waiting = is_held && (!self.was_held || self.press_left > 0.0);
        self.was_held = is_held;
        self.press_left = if is_waiting { grace } else { (self.press_left - STEP_SECONDS).max(0.0) };
        self.ground_left = if is_on_ground { grace } else { (self.ground_left - STEP_SECONDS).max(0.0) };
        let jumps = self.press_left > 0.0 && self.ground_left > 0.0;
        if jumps {
            self.press_left = 0.0;
            self.ground_left = 0.0;
        }
        jumps
    }
}
