//! How much error goes unseen at a distance, which picks the levels of detail.

use glam::DVec2;

use crate::{
    geometry::Aabb,
    render::{strategy::FrameParams, view::View},
};

/// In pixels. An edge that moves by a share of a pixel changes that share of the pixels along it, so this is far
/// below one.
const UNSEEN_ERROR: f64 = 0.125;

#[derive(Clone, Copy, Default)]
pub struct LodTolerance {
    at_the_eye: f64,
    per_depth: f64,
}

impl LodTolerance {
    pub fn new(frame: &FrameParams) -> Self {
        if !frame.strategy.uses_levels_of_detail {
            return Self::default();
        }
        let camera = &frame.view.camera;
        let step = DVec2::Y * (2.0 * UNSEEN_ERROR / f64::from(frame.size.y));
        let at = |depth| camera.unproject(1.0, step, depth).distance(camera.unproject(1.0, DVec2::ZERO, depth));
        Self { at_the_eye: at(0.0), per_depth: at(1.0) - at(0.0) }
    }

    /// The error, in units, that goes unseen anywhere in a box.
    pub fn within(&self, view: &View, bounds: &Aabb) -> f32 {
        (self.at_the_eye + self.per_depth * view.depths_of(bounds).start.max(0.0)) as f32
    }
}
