//! How far inside a shape a point is, which is negative outside it, and heights to give shapes.

use glam::{DVec2, dvec2};

use crate::field::smoothstep;

pub fn rectangle(offset: DVec2, half: DVec2, radius: f64) -> f64 {
    let past = offset.abs() - half + radius;
    radius - past.max(DVec2::ZERO).length() - past.max_element().min(0.0)
}

/// A rectangle with its corners cut off.
pub fn chamfered(offset: DVec2, half: DVec2, cut: f64) -> f64 {
    let within = half - offset.abs();
    within.min_element().min((within.element_sum() - cut) * 0.707)
}

pub fn oval(offset: DVec2, x: f64, y: f64) -> f64 {
    (1.0 - (offset / dvec2(x, y)).length()) * x.min(y)
}

/// The distance to a line through the points.
pub fn off_line(point: DVec2, through: &[[f64; 2]]) -> f64 {
    let to_segment = |ends: &[[f64; 2]]| {
        let from = point - DVec2::from(ends[0]);
        let along = DVec2::from(ends[1]) - DVec2::from(ends[0]);
        from.distance(along * (from.dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    through.windows(2).map(to_segment).fold(f64::MAX, f64::min)
}

/// The height of a ball or a pipe at `distance` from its middle.
pub fn round(distance: f64, radius: f64) -> f64 {
    (radius * radius - distance * distance).max(0.0).sqrt()
}

/// 1 on a line of this width where `distance` is zero.
pub fn line(distance: f64, width: f64) -> f64 {
    smoothstep(width / 2.0 + 0.5, width / 2.0 - 0.5, distance.abs())
}

/// From the middle of the nearest of steps that are `period` long.
pub fn repeated(value: f64, period: f64) -> f64 {
    value.rem_euclid(period) - period / 2.0
}

/// With its left half the mirror image of its right.
pub fn mirrored(offset: DVec2) -> DVec2 {
    dvec2(offset.x.abs(), offset.y)
}

/// The tower that is the game's emblem, about 40 wide and 70 tall, with a ring around its top.
pub fn tower(offset: DVec2) -> f64 {
    let side = mirrored(offset);
    let shaft = (7.0 + 0.1 * side.y - side.x).min(32.0 - side.y).min(side.y + 12.0);
    let door = rectangle(side - dvec2(0.0, 30.0), dvec2(3.5, 10.0), 3.5);
    let crown = rectangle(side - dvec2(0.0, -13.0), dvec2(10.5, 5.0), 0.0);
    let notch = rectangle(side - dvec2(4.0, -18.0), dvec2(1.8, 4.0), 0.0);
    let foot = rectangle(side - dvec2(0.0, 32.0), dvec2(16.0, 2.5), 0.0);
    let star = 6.0 - (side - dvec2(0.0, -27.0)).abs().element_sum();
    let halo = (1.4 - ((side - dvec2(0.0, -20.0)).length() - 18.0).abs()).min(-7.0 - side.y);
    shaft.min(-door).max(crown.min(-notch)).max(foot).max(star).max(halo)
}
