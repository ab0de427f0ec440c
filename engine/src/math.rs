//! Trigonometry and the like that give the same bits on every system.
//!
//! The standard library and glam call the system's own maths library, whose last bit differs from one system to the
//! next, and a replay would drift. `clippy.toml` forbids those calls in the modules that the simulation depends on.

use glam::{DQuat, DVec2, DVec3};
pub use libm::{asin, atan2, cos, exp, exp2, log2, pow, sin, sincos as sin_cos, tan};

/// Takes a cosine that rounding has carried past 1 or -1.
pub fn acos(cosine: f64) -> f64 {
    libm::acos(cosine.clamp(-1.0, 1.0))
}

/// The unit vector at this angle from +X toward +Y.
pub fn direction(radians: f64) -> DVec2 {
    let (sin, cos) = sin_cos(radians);
    DVec2::new(cos, sin)
}

/// `axis` has a length of one.
pub fn rotation_about(axis: DVec3, radians: f64) -> DQuat {
    let (sin, cos) = sin_cos(radians / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}

/// The radians of the shortest turn from one rotation to the other.
pub fn angle_between(from: DQuat, to: DQuat) -> f64 {
    2.0 * acos(from.dot(to).abs())
}

/// Part of the shortest turn from one rotation to the other, at an even rate.
pub fn slerp(from: DQuat, to: DQuat, fraction: f64) -> DQuat {
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let cosine = from.dot(to);
    if cosine > 1.0 - f64::EPSILON {
        return from.lerp(to, fraction);
    }
    let angle = acos(cosine);
    (from * sin(angle * (1.0 - fraction)) + to * sin(angle * fraction)) * (1.0 / sin(angle))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotations_agree_with_glam() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let axis = (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5).normalize();
            let radians = random.f64() * 12.0 - 6.0;
            let from = rotation_about(axis, radians);
            assert!(from.abs_diff_eq(DQuat::from_axis_angle(axis, radians), 1e-14));
            assert!(direction(radians).abs_diff_eq(DVec2::from_angle(radians), 1e-14));

            let to = DQuat::from_rotation_y(random.f64() * 6.0);
            let fraction = random.f64();
            assert!((angle_between(from, to) - from.angle_between(to)).abs() < 1e-12);
            assert!(slerp(from, to, fraction).abs_diff_eq(from.slerp(to, fraction), 1e-12));
            assert!(slerp(from, from, fraction).abs_diff_eq(from, 1e-12));
        }
    }
}
