//! How much error goes unseen at a distance, which picks the levels of detail.

use glam::{DVec2, DVec3};

use crate::{
    camera::Camera,
    geometry::Aabb,
    render::{strategy::FrameParams, view::View},
};

/// How far an edge of terrain or of a model may move, in pixels.
const MESH_ERROR: f64 = 1.0;
/// The same for a curved brush. Its levels have lightmaps of their own, so a change would show sooner.
const BRUSH_ERROR: f64 = 0.125;

/// How wide a pixel is, in units.
#[derive(Clone, Copy, Default)]
pub struct PixelWidth {
    at_the_eye: f64,
    per_depth: f64,
}

impl PixelWidth {
    /// In a picture that is `rows` pixels high.
    pub fn new(camera: &Camera, rows: u32) -> Self {
        let step = DVec2::Y * (2.0 / f64::from(rows));
        let at = |depth| camera.unproject(1.0, step, depth).distance(camera.unproject(1.0, DVec2::ZERO, depth));
        Self { at_the_eye: at(0.0), per_depth: at(1.0) - at(0.0) }
    }

    #[inline]
    pub fn at(&self, depth: f64) -> f64 {
        self.at_the_eye + self.per_depth * depth
    }
}

#[derive(Clone, Copy, Default)]
pub struct LodTolerance {
    eye: DVec3,
    /// Zero without levels of detail.
    pixel: PixelWidth,
}

impl LodTolerance {
    pub fn new(frame: &FrameParams) -> Self {
        if !frame.strategy.uses_levels_of_detail {
            return Self::default();
        }
        let camera = &frame.view.camera;
        Self { eye: camera.eye, pixel: PixelWidth::new(camera, frame.size.y) }
    }

    /// The error, in units, that goes unseen anywhere on a brush within a box.
    pub fn within(&self, view: &View, bounds: &Aabb) -> f32 {
        (BRUSH_ERROR * self.pixel.at(view.depths_of(bounds).start.max(0.0))) as f32
    }

    /// The same for terrain and models. It goes by distance and not by depth, so that turning changes no level.
    #[inline]
    pub fn for_meshes(&self, bounds: &Aabb) -> f32 {
        self.for_meshes_at(bounds.distance_squared(self.eye).sqrt()) as f32
    }

    #[inline]
    pub fn for_meshes_at(&self, distance: f64) -> f64 {
        MESH_ERROR * self.pixel.at(distance)
    }
}
