//! How finely each region is lit.

use glam::DVec3;

use super::region::LightRegion;
use crate::camera::{Camera, Lens};

/// The next coarser level is used once its texels are no wider than this on screen.
const TEXEL_PIXELS: f64 = 8.0;
pub const COARSEST_LEVEL: u8 = 7;

/// What the level of detail depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    pub(super) eye: DVec3,
    /// A pixel's width at the eye, and how much that grows with each unit of distance.
    pixel: f64,
    pixel_growth: f64,
}

impl Viewer {
    /// `lines` is the height of its picture in pixels.
    pub fn new(camera: &Camera, lines: u32) -> Self {
        let half_height = |depth| {
            camera.unproject(1.0, glam::DVec2::Y, depth).distance(camera.unproject(1.0, glam::DVec2::ZERO, depth))
        };
        let pixel_at_one = 2.0 * half_height(1.0) / f64::from(lines.max(1));
        let (pixel, pixel_growth) =
            if let Lens::Perspective(_) = camera.lens { (0.0, pixel_at_one) } else { (pixel_at_one, 0.0) };
        Self { eye: camera.eye, pixel, pixel_growth }
    }

    pub(super) fn distance_to(&self, region: &LightRegion) -> f64 {
        region.bounds.distance_squared(self.eye).sqrt()
    }

    /// How many times the finest texel's width may be doubled.
    pub(super) fn level(&self, region: &LightRegion, finest_texel: f32) -> u8 {
        let widest = TEXEL_PIXELS * (self.pixel + self.pixel_growth * self.distance_to(region));
        let doublings = ((widest / f64::from(finest_texel)) as u32).checked_ilog2().unwrap_or(0);
        doublings.min(COARSEST_LEVEL.into()) as u8
    }

    /// The same viewer on a coarse grid, so that what is planned for it lasts for a while.
    pub(super) fn rounded(&self) -> Self {
        const STEP: f64 = 16.0;
        Self { eye: (self.eye / STEP).round() * STEP, ..*self }
    }
}

pub fn texel_width(finest: f32, level: u8) -> f32 {
    finest * (1_u32 << level) as f32
}
