//! How the player's view leans into a sidestep and dips on landing. It changes no aim.

use glam::{DVec3, FloatExt};
use ozone_engine::sim::{STEP_SECONDS, Simulation};

/// The roll in radians, at this sideways speed and above.
const LEAN: f64 = 0.03;
const LEANING_SPEED: f64 = 12.0;
/// The share of the way left that the lean covers in a step.
const LEAN_EASING: f64 = 0.2;
/// A landing sends the eye down at this share of the fall's speed, on a spring of this many radians a second.
const DIP_SHARE: f64 = 0.6;
const DIP_SPRING: f64 = 13.0;
const FASTEST_DIP: f64 = 18.0;

/// Each pair is before the last step and after it.
#[derive(Default)]
pub struct ViewMotion {
    lean: [f64; 2],
    dip: [f64; 2],
    dip_speed: f64,
    /// While it is in the air.
    fall_speed: f64,
}

impl ViewMotion {
    /// After each step.
    pub fn follow(&mut self, simulation: &Simulation) {
        let player = simulation.player();
        let right: DVec3 = simulation.camera(1.0, simulation.look(), 1.0).axes.x_axis;
        let wanted = -LEAN * (player.velocity().dot(right) / LEANING_SPEED).clamp(-1.0, 1.0);
        self.lean = [self.lean[1], self.lean[1].lerp(wanted, LEAN_EASING)];

        if player.ground.is_some() {
            self.dip_speed += (self.fall_speed * DIP_SHARE).min(FASTEST_DIP);
        }
        self.fall_speed = (-player.vertical_speed).max(0.0);
        let dip = self.dip[1];
        self.dip_speed -= (DIP_SPRING * DIP_SPRING * dip + 2.0 * DIP_SPRING * self.dip_speed) * STEP_SECONDS;
        self.dip = [dip, dip + self.dip_speed * STEP_SECONDS];
    }

    pub fn roll(&self, fraction: f64) -> f64 {
        self.lean[0].lerp(self.lean[1], fraction)
    }

    /// How far the eye is lowered.
    pub fn dip(&self, fraction: f64) -> f64 {
        self.dip[0].lerp(self.dip[1], fraction)
    }
}
