//! The best that a player in the air can do. It steers freely, so it can also be anywhere below.

use super::visited::rise;

/// A flight has to be better than another by this much, in height or in speed, to be worth following too.
const BETTER_PEAK: f64 = 0.1;
const BETTER_SPEED: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    /// The highest that the feet get from now on.
    pub peak: f64,
    pub up_speed: f64,
    pub across_speed: f64,
    /// The least that it has met.
    pub gravity: f64,
}

impl Flight {
    pub fn launched(height: f64, up_speed: f64, across_speed: f64, gravity: f64) -> Self {
        Self { peak: height + rise(up_speed, gravity), up_speed, across_speed, gravity }
    }

    /// Whether it gets about everywhere that the other does.
    pub fn dominates(&self, other: &Self) -> bool {
        self.peak + BETTER_PEAK >= other.peak
            && self.up_speed + BETTER_SPEED >= other.up_speed
            && self.across_speed >= other.across_speed
            && self.gravity <= other.gravity
    }

    /// What is left of it where the feet can be no higher than `ceiling`.
    pub fn under(self, ceiling: f64) -> Self {
        Self { peak: self.peak.min(ceiling + rise(self.up_speed, self.gravity)), ..self }
    }

    pub fn in_gravity(self, gravity: f64) -> Self {
        let gravity = gravity.min(self.gravity);
        Self { peak: self.peak + rise(self.up_speed, gravity) - rise(self.up_speed, self.gravity), gravity, ..self }
    }

    /// What is left of it after a distance.
    pub fn after(self, distance: f64, terminal_speed: f64) -> Self {
        let seconds = distance / self.across_speed;
        let up_speed = (self.up_speed - self.gravity * seconds).max(-terminal_speed);
        let drop = if self.up_speed > 0.0 {
            rise(-up_speed, self.gravity)
        } else {
            -(self.up_speed + up_speed) / 2.0 * seconds
        };
        Self { peak: self.peak - drop, up_speed, ..self }
    }
}
