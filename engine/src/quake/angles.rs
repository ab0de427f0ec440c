//! The directions that an entity's `angle` or `angles` give.

use glam::DVec3;

use super::{map::MapEntity, units};
use crate::geometry::sin_cos_degrees;

/// The `angle` of something that moves up, and of something that moves down.
pub const ANGLE_UP: f64 = -1.0;
pub const ANGLE_DOWN: f64 = -2.0;

/// In our coordinates.
pub struct MapAxes {
    pub forward: DVec3,
    pub right: DVec3,
    pub up: DVec3,
}

impl MapAxes {
    /// Of a pitch, which rises downward, a yaw and a roll.
    pub fn new(angles: DVec3) -> Self {
        let [pitch, yaw, roll] = angles.to_array().map(sin_cos_degrees);
        let [(pitch_sin, pitch_cos), (yaw_sin, yaw_cos), (roll_sin, roll_cos)] = [pitch, yaw, roll];
        let level_right = DVec3::new(yaw_sin, -yaw_cos, 0.0);
        let level_up = DVec3::new(pitch_sin * yaw_cos, pitch_sin * yaw_sin, pitch_cos);
        Self {
            forward: units::direction(DVec3::new(pitch_cos * yaw_cos, pitch_cos * yaw_sin, -pitch_sin)),
            right: units::direction(level_right * roll_cos - level_up * roll_sin),
            up: units::direction(level_up * roll_cos + level_right * roll_sin),
        }
    }
}

/// The pitch and the yaw that look along one of our directions.
pub fn angles_along(direction: DVec3) -> DVec3 {
    let DVec3 { x, y, z } = units::direction(direction);
    let pitch = -libm::atan2(z, libm::hypot(x, y)).to_degrees();
    DVec3::new(pitch, libm::atan2(y + 0.0, x + 0.0).to_degrees().rem_euclid(360.0), 0.0)
}

impl MapEntity<'_> {
    /// Both keys set the same thing, so the later one counts.
    pub fn angles(&self) -> DVec3 {
        let from_yaw = self.number("angle").map(|yaw| DVec3::Y * yaw);
        let is_yaw_later = self.keys.get_index_of("angle") > self.keys.get_index_of("angles");
        from_yaw.filter(|_| is_yaw_later).or(self.vector("angles")).or(from_yaw).unwrap_or_default()
    }

    /// The way that it moves, pushes or shoots, in our coordinates.
    pub fn move_direction(&self) -> DVec3 {
        match self.angles().to_array() {
            [0.0, ANGLE_UP, 0.0] => DVec3::Z,
            [0.0, ANGLE_DOWN, 0.0] => DVec3::NEG_Z,
            _ => MapAxes::new(self.angles()).forward,
        }
    }
}
