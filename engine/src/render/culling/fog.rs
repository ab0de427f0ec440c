//! Finds how little of the fog's work a shader needs to do.

use glam::DVec3;

use crate::{
    geometry::Aabb,
    render::{resources::runs::FogMode, view::View},
    world::Fog,
};

/// How far the fog's share may be off between the corners of a triangle.
const TOLERANCE: f64 = 1.0 / 255.0;

/// For triangles within a box.
pub fn fog_mode(view: &View, bounds: &Aabb) -> FogMode {
    mode_from(view.camera.eye, &view.atmosphere.fog, bounds)
}

fn mode_from(eye: DVec3, fog: &Fog, bounds: &Aabb) -> FogMode {
    let (start, density) = (f64::from(fog.start), f64::from(fog.density));
    let farthest = (bounds.centre() - eye).abs() + bounds.size() / 2.0;
    if density == 0.0 || farthest.length() < start {
        return FogMode::Off;
    }
    // The share is the lesser of an exponential and a ramp. It has a kink at its start, and one where those cross.
    let nearest = bounds.distance_squared(eye).sqrt();
    let has_kink = nearest < start || density * fog.ramp_length() > 1.0;
    // Its curvature comes from the distance and from the exponential, which bend it opposite ways.
    let curvature = density * density.max(nearest.recip());
    let error = curvature * bounds.size().length_squared() / 6.0;
    if has_kink || error > TOLERANCE { FogMode::PerPixel } else { FogMode::PerVertex }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn fog_that_is_blended_between_corners_is_within_a_level_of_the_formula() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut counts = [0; 3];
        for _ in 0..20_000 {
            let start = random.f32() * 60.0;
            let fog = Fog {
                colour: Vec3::ONE,
                density: random.f32().powi(3) / 10.0,
                start,
                end: start + random.f32() * 200.0,
            };
            let share = |point: DVec3| {
                let depth = (point.length() as f32 - fog.start).max(0.0);
                f64::from((1.0 - (-fog.density * depth).exp()).min(depth / (fog.end - fog.start)))
            };
            let mut within = |reach: f64| DVec3::new(random.f64(), random.f64(), random.f64()) * reach;
            let (middle, size) = (within(120.0) - 60.0, within(40.0).x);
            let corners = [(); 3].map(|()| middle + within(size));
            let weights = within(1.0);
            let weights = weights / weights.element_sum();
            let exact = share((0..3).map(|at| corners[at] * weights[at]).sum());
            let mode = mode_from(DVec3::ZERO, &fog, &Aabb::of(corners));
            counts[mode as usize] += 1;
            match mode {
                FogMode::Off => assert_eq!(exact, 0.0),
                FogMode::PerVertex => assert!((weights.dot(corners.map(share).into()) - exact).abs() < 1.0 / 255.0),
                FogMode::PerPixel => {}
            }
        }
        assert!(counts.iter().all(|count| *count > 1000), "{counts:?}");
    }
}
