//! A ray, and where it meets a plane or passes a line.

use glam::DVec3;
use ozone_engine::geometry::Plane;

/// The sine of the angle below which a ray runs along a plane, and the square of that for a line.
const GRAZING_PLANE: f64 = 0.01;
const GRAZING_LINE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: DVec3,
    /// Of length one.
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// `None` behind its origin, or at so flat an angle that the least motion would move the point far.
    pub fn meets(&self, plane: Plane) -> Option<DVec3> {
        let slope = plane.normal.dot(self.direction);
        let distance = -plane.distance(self.origin) / slope;
        (slope.abs() > GRAZING_PLANE && distance >= 0.0).then(|| self.at(distance))
    }

    /// How far along a line, whose direction has length one, the ray passes it closest.
    pub fn passes(&self, point: DVec3, direction: DVec3) -> Option<f64> {
        let across = direction.reject_from_normalized(self.direction);
        (across.length_squared() > GRAZING_LINE).then(|| (self.origin - point).dot(across) / across.length_squared())
    }
}
