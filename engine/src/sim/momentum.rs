//! The level speed that a body has from a blast, a jump pad, wind or a mover and, under rules with inertia, from
//! its own running.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::time::STEP_SECONDS;

/// On the ground or in water it loses this share of its speed in a second, and stops below the slowest.
const FRICTION: f64 = 6.0;
const SLOWEST: f64 = 0.005;
/// A motion that falls short by less than this has met no wall.
const LEAST_LOSS: f64 = 1e-4;

/// In units a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Momentum(DVec3);

impl Momentum {
    /// No body is thrown faster than this, so that a step looks at only so much of the world.
    pub const FASTEST: f64 = 200.0;

    pub fn is_zero(&self) -> bool {
        self.0 == DVec3::ZERO
    }

    pub fn new(velocity: DVec3) -> Self {
        Self(velocity.clamp_length_max(Self::FASTEST))
    }

    pub fn velocity(&self, up: DVec3) -> DVec3 {
        self.0.reject_from_normalized(up).clamp_length_max(Self::FASTEST)
    }

    pub fn add(&mut self, change: DVec3) {
        self.0 = (self.0 + change).clamp_length_max(Self::FASTEST);
    }

    /// How far it takes a body in one step.
    pub fn motion(&self, up: DVec3) -> DVec3 {
        self.velocity(up) * STEP_SECONDS
    }

    /// One step of friction.
    pub fn brake(&mut self) {
        self.0 = if self.0.length() < SLOWEST { DVec3::ZERO } else { self.0 * (1.0 - FRICTION * STEP_SECONDS) };
    }

    /// `shortfall` is the part of a step's motion that the body could not make.
    pub fn lose_to_walls(&mut self, shortfall: DVec3, up: DVec3) {
        let level = shortfall.reject_from_normalized(up);
        if !self.is_zero() && level.length() > LEAST_LOSS {
            let into_wall = level.normalize();
            self.0 -= into_wall * self.0.dot(into_wall).max(0.0);
        }
    }
}
