//! Between the world and the points of one pane.

use glam::{DVec2, DVec3};
use ozone_engine::{
    camera::{Camera, Frustum, Lens},
    document::LineId,
};

use super::{HeightSlice, Ray};
use crate::{edit::Z_AXIS, session::Session};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub camera: Camera,
    pub size: DVec2,
    /// Only a 2D pane has one.
    pub slice: Option<HeightSlice>,
}

impl Viewport {
    pub fn aspect(&self) -> f64 {
        self.size.x / self.size.y
    }

    /// The axis that a 2D pane looks along.
    pub fn flat_axis(&self) -> Option<usize> {
        matches!(self.camera.lens, Lens::Orthographic(_)).then(|| self.camera.forward().abs().max_position())
    }

    pub fn depth(&self, point: DVec3) -> f64 {
        (point - self.camera.eye).dot(self.camera.forward())
    }

    /// How many units one point of the pane covers, at a depth.
    pub fn scale_at_depth(&self, depth: f64) -> f64 {
        let height = match self.camera.lens {
            Lens::Perspective(fov) => 2.0 * depth.max(self.camera.near) * (fov.to_radians() / 2.0).tan(),
            Lens::Orthographic(height) => height,
        };
        height / self.size.y
    }

    pub fn scale_at(&self, point: DVec3) -> f64 {
        self.scale_at_depth(self.depth(point))
    }

    /// `None` behind the camera.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let local = self.camera.axes.transpose() * (point - self.camera.eye);
        let offset = DVec2::new(local.x, -local.y) / self.scale_at_depth(local.z);
        (local.z >= self.camera.near - 1e-9).then(|| self.size / 2.0 + offset)
    }

    /// The part of a segment that is in front of the camera.
    pub fn project_segment(&self, from: DVec3, to: DVec3) -> Option<[DVec2; 2]> {
        let ahead = |point| self.depth(point) - self.camera.near;
        let cut = || from.lerp(to, ahead(from) / (ahead(from) - ahead(to)));
        let end = |point| self.project(if ahead(point) < 0.0 { cut() } else { point });
        (ahead(from).max(ahead(to)) > 0.0).then(|| Some([end(from)?, end(to)?]))?
    }

    pub fn unproject(&self, at: DVec2, depth: f64) -> DVec3 {
        self.camera.unproject(self.aspect(), (at / self.size * 2.0 - 1.0) * DVec2::new(1.0, -1.0), depth)
    }

    pub fn ray(&self, at: DVec2) -> Ray {
        let origin = self.unproject(at, self.camera.near);
        let direction = if self.flat_axis().is_some() { self.camera.forward() } else { origin - self.camera.eye };
        Ray { origin, direction: direction.normalize() }
    }

    /// The camera, less what lies between it and the slice.
    pub fn sliced_camera(&self) -> Camera {
        let Some(slice) = self.slice.filter(|_| self.flat_axis() == Some(Z_AXIS)) else { return self.camera };
        let near = self.depth(self.camera.eye.with_z(slice.entry(self.camera.forward().z < 0.0)));
        Camera { near: near.min(self.camera.far - 1.0), ..self.camera }
    }

    /// As [`Self::ray`], from where the slice begins.
    pub fn sliced_ray(&self, at: DVec2) -> Ray {
        Self { camera: self.sliced_camera(), ..*self }.ray(at)
    }

    /// Whether the slice leaves a thing out. It never does so to the selection.
    pub fn slices_away(&self, session: &Session, line: LineId) -> bool {
        let is_outside = |slice: HeightSlice| session.bounds(line).is_some_and(|bounds| !slice.holds(&bounds));
        self.slice.is_some_and(is_outside) && !session.is_selected(line)
    }

    /// What shows within a rectangle of the pane, which may reach past its edges.
    pub fn frustum(&self, min: DVec2, max: DVec2) -> Frustum {
        Frustum::from_corners(std::array::from_fn(|index| {
            let at = DVec2::new([min.x, max.x][index & 1], [max.y, min.y][index >> 1 & 1]);
            self.unproject(at, [self.camera.near, self.camera.far][index >> 2])
        }))
    }
}

pub fn distance_to_segment(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
