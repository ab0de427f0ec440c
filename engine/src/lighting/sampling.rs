//! Fixed patterns of rays. No random numbers are drawn, so light is the same in every run.

use std::{f32::consts::TAU, sync::LazyLock};

use glam::{DVec2, Vec2, Vec3};

/// The most rays that gather light at one point.
pub const MOST_GATHER_RAYS: usize = 128;
const SPHERE_RAYS: usize = 56;

/// Roberts's R2 sequence, in the unit square. Any first few of its points are spread evenly.
pub fn spread(index: u32) -> DVec2 {
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    (0.5 + STEP * f64::from(index)).fract()
}

/// Likewise from 0 to 1, and unrelated to [`spread`].
#[inline]
pub fn spread_on_line(index: usize) -> f32 {
    (0.5 + index as f32 * (std::f32::consts::SQRT_2 - 1.0)).fract()
}

/// About +Z, and denser toward it by the cosine, so that the mean of what they meet is the light received.
pub static HEMISPHERE: LazyLock<[Vec3; MOST_GATHER_RAYS]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let at = spread(index as u32).as_vec2();
        let (sin, cos) = libm::sincosf(at.x * TAU);
        Vec3::new(cos * at.y.sqrt(), sin * at.y.sqrt(), (1.0 - at.y).sqrt())
    })
});

/// A Fibonacci sphere: directions spread evenly all round.
pub static SPHERE: LazyLock<[Vec3; SPHERE_RAYS]> = LazyLock::new(|| {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    std::array::from_fn(|index| {
        let z = 1.0 - (2 * index + 1) as f32 / SPHERE_RAYS as f32;
        let (sin, cos) = libm::sincosf(index as f32 * GOLDEN_ANGLE);
        (Vec2::new(cos, sin) * (1.0 - z * z).sqrt()).extend(z)
    })
});

/// Points of a lamp whose radius is 1. The first four lie far apart on its rim, and so find the edges of shadows.
pub const LAMP_POINTS: [Vec3; 12] = [
    Vec3::new(0.577, 0.577, 0.577),
    Vec3::new(-0.577, -0.577, 0.577),
    Vec3::new(-0.577, 0.577, -0.577),
    Vec3::new(0.577, -0.577, -0.577),
    Vec3::new(-0.25, -0.25, -0.25),
    Vec3::new(0.25, 0.25, -0.25),
    Vec3::new(0.25, -0.25, 0.25),
    Vec3::new(-0.25, 0.25, 0.25),
    Vec3::new(0.8, 0.1, 0.0),
    Vec3::new(-0.8, -0.1, 0.0),
    Vec3::new(-0.1, 0.7, 0.4),
    Vec3::new(0.1, -0.7, -0.4),
];

/// Turns directions about +Z into directions about a normal.
pub fn about(normal: Vec3) -> glam::Mat3 {
    let (across, along) = normal.any_orthonormal_pair();
    glam::Mat3::from_cols(across, along, normal)
}
