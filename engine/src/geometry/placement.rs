use glam::{DMat3, DVec3};

use crate::math;

/// Exact at quarter turns, so that turned brushes stay on the grid.
pub fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let (sin, cos) = math::sin_cos((degrees % 360.0).to_radians());
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

/// Where a brush or a mesh stands and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub origin: DVec3,
    pub rotation: DMat3,
}

impl Placement {
    /// Roll lowers +X, then pitch lifts -Y, then yaw takes +X toward -Y. All in degrees.
    pub fn new(origin: DVec3, yaw: f64, pitch: f64, roll: f64) -> Self {
        let turn = |from: usize, to: usize, degrees: f64| {
            let mut matrix = DMat3::IDENTITY;
            if degrees != 0.0 {
                let (sin, cos) = sin_cos_degrees(degrees);
                *matrix.col_mut(from) = DVec3::AXES[from] * cos + DVec3::AXES[to] * sin;
                *matrix.col_mut(to) = DVec3::AXES[to] * cos - DVec3::AXES[from] * sin;
            }
            matrix
        };
        Self { origin, rotation: turn(1, 0, yaw) * turn(2, 1, pitch) * turn(2, 0, roll) }
    }

    #[inline]
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.origin + self.rotation * local
    }

    #[inline]
    pub fn to_local(&self, world: DVec3) -> DVec3 {
        self.direction_to_local(world - self.origin)
    }

    #[inline]
    pub fn direction_to_local(&self, direction: DVec3) -> DVec3 {
        self.rotation.transpose() * direction
    }

    pub fn inverse(&self) -> Self {
        Self { origin: self.to_local(DVec3::ZERO), rotation: self.rotation.transpose() }
    }

    /// Where something ends up that has this placement within `outer`.
    pub fn within(&self, outer: &Self) -> Self {
        Self { origin: outer.to_world(self.origin), rotation: outer.rotation * self.rotation }
    }

    /// Part of the way to `next`, for drawing between two simulation steps.
    pub fn lerp(&self, next: &Self, fraction: f64) -> Self {
        let [from, to] = [self, next].map(|placement| glam::DQuat::from_mat3(&placement.rotation));
        Self {
            origin: self.origin.lerp(next.origin, fraction),
            rotation: DMat3::from_quat(math::slerp(from, to, fraction)),
        }
    }
}
