//! How power-ups show, on the ground, on the weapon and in the HUD.

use glam::Vec3;
use ozone_engine::sim::{Power, Powerup};

pub fn power_colour(power: Power) -> Vec3 {
    match power {
        Power::Damage => Vec3::new(0.65, 0.3, 1.0),
        Power::Protection => Vec3::new(1.0, 0.75, 0.2),
        Power::Breath => Vec3::new(0.2, 0.9, 0.8),
    }
}

/// On and off through a power-up's last seconds.
pub fn is_blinking(seconds_left: f64) -> bool {
    const BLINK_SECONDS: f64 = 0.5;
    seconds_left < Powerup::WARNING_SECONDS && seconds_left % BLINK_SECONDS > BLINK_SECONDS / 2.0
}
