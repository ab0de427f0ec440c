//! Where a drawing, a clip line or a new entity lands.

use glam::{DVec2, DVec3};
use ozone_engine::geometry::Plane;

use crate::{
    edit::{Z_AXIS, rounded},
    options::EditorOptions,
    session::Session,
    view::{Ray, Viewport, cast},
};

/// In 3D with no surface under the pointer, the base plane is used up to this distance.
const FARTHEST_BASE: f64 = 200.0;
/// Failing that, a point this far from the eye.
const MID_AIR_DISTANCE: f64 = 12.0;
/// From above, a floor is sought below each of these heights over the base in turn.
const FLOOR_SEARCH_HEIGHTS: [f64; 6] = [1.0, 2.5, 3.5, 6.0, 12.0, 1000.0];

/// A point on a surface, snapped to the grid along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SnappedPoint {
    pub point: DVec3,
    /// The axis nearest to the surface's normal.
    pub normal: DVec3,
}

impl SnappedPoint {
    pub fn snapped(options: &EditorOptions, point: DVec3, normal: DVec3) -> Self {
        let axis = normal.abs().max_position();
        let mut snapped = options.snapped(point);
        snapped[axis] = rounded::<3>(point[axis]);
        Self { point: snapped, normal: DVec3::AXES[axis] * normal[axis].signum() }
    }

    pub fn axis(&self) -> usize {
        self.normal.abs().max_position()
    }

    pub fn plane(&self) -> Plane {
        Plane::through(self.point, self.normal)
    }

    /// The surface under the pointer in 3D, or else the plane that the pane draws on. From above, that is at `base`.
    pub(super) fn under(session: &Session, options: &EditorOptions, viewport: &Viewport, base: f64, at: DVec2) -> Self {
        match viewport.flat_axis() {
            Some(Z_AXIS) => Self::snapped(options, viewport.unproject(at, 0.0).with_z(base), DVec3::Z),
            Some(_) => Self::snapped(options, options.snapped(viewport.unproject(at, 0.0)), -viewport.camera.forward()),
            None => {
                let ray = viewport.ray(at);
                if let Some(hit) = cast::surface(session, ray, &|line| session.is_ground(line)) {
                    return Self::snapped(options, hit.point, hit.normal);
                }
                let on_base = ray.meets(Plane::through(DVec3::Z * base, DVec3::Z));
                let near = on_base.filter(|point| point.distance(ray.origin) < FARTHEST_BASE);
                Self::snapped(options, near.unwrap_or(ray.at(MID_AIR_DISTANCE)), DVec3::Z)
            }
        }
    }

    /// The floor above or below it that is nearest, so that what is placed from above does not land on the roof.
    pub(super) fn nearest_floor(self, session: &Session, options: &EditorOptions) -> Self {
        let is_buried = session.world().solid_at(self.point + DVec3::Z * FLOOR_SEARCH_HEIGHTS[0]).is_some();
        for height in FLOOR_SEARCH_HEIGHTS {
            let down = Ray { origin: self.point + DVec3::Z * height, direction: DVec3::NEG_Z };
            if let Some(hit) = cast::surface(session, down, &|line| session.is_ground(line))
                && (!is_buried || hit.point.z > self.point.z)
            {
                return Self::snapped(options, hit.point, DVec3::Z);
            }
        }
        self
    }
}
