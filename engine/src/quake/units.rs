//! From Quake's coordinates to ours.

use glam::DVec3;

/// Quake's units in one of ours, which makes its player as tall as ours.
pub const UNITS: f64 = 20.0;

/// Quake's axes are right-handed and ours are not. The same change leads back.
pub fn direction(quake: DVec3) -> DVec3 {
    DVec3::new(quake.x, -quake.y, quake.z)
}

pub fn point(quake: DVec3) -> DVec3 {
    direction(quake) / UNITS
}

pub fn to_quake(point: DVec3) -> DVec3 {
    direction(point) * UNITS
}

/// Of something that looks somewhere. The same change leads back.
pub fn yaw(quake: f64) -> f64 {
    (90.0 - quake).rem_euclid(360.0)
}

pub fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = 10_u64.pow(decimals) as f64;
    // Adding zero turns -0 into 0.
    (number * scale).round() / scale + 0.0
}

/// As the three values of a statement.
pub(super) fn spaced(vector: DVec3) -> String {
    let DVec3 { x, y, z } = vector.map(|number| rounded(number, 6));
    format!("{x} {y} {z}")
}
