use glam::{DMat3, DQuat, DVec3, Vec2};

use super::time::STEP_SECONDS;
use crate::{camera::Pose, math};

const TURN_SECONDS: f64 = 0.3;
/// Two directions whose cross product is shorter than this give no axis to turn about.
const PARALLEL_SINE: f64 = 1e-6;

/// Which way is up for the player, turning smoothly when gravity does.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Orientation {
    /// From the axes in which yaw and pitch are given to the world's.
    pub frame: DQuat,
    pub up: DVec3,
    target: DVec3,
    /// The turn of each step that is left.
    turn: DQuat,
    steps_left: u32,
}

impl Orientation {
    pub const UPRIGHT: Self =
        Self { frame: DQuat::IDENTITY, up: DVec3::Z, target: DVec3::Z, turn: DQuat::IDENTITY, steps_left: 0 };

    /// Whether its rotations and directions have a length of one.
    pub fn is_normalized(&self) -> bool {
        self.frame.is_normalized()
            && self.turn.is_normalized()
            && self.up.is_normalized()
            && self.target.is_normalized()
    }

    /// The columns are right, up and forward.
    pub fn view_axes(frame: DQuat, look: Vec2) -> DMat3 {
        DMat3::from_quat(frame) * Pose { eye: DVec3::ZERO, yaw: look.x.into(), pitch: look.y.into() }.axes()
    }

    /// How a body stands for this up. A box is the same upside down, so it never needs more than a quarter turn.
    pub fn body_rotation(&self) -> DQuat {
        DQuat::from_rotation_arc_colinear(DVec3::Z, self.target)
    }

    /// One step toward a new up. Turning right over, it rolls about `facing`.
    pub fn turn_toward(&mut self, target: DVec3, facing: DVec3) {
        if target != self.target {
            let axis = self.up.cross(target);
            let axis = if axis.length() < PARALLEL_SINE { facing } else { axis.normalize() };
            self.steps_left = (TURN_SECONDS / STEP_SECONDS).round() as u32;
            let angle = math::atan2(self.up.cross(target).length(), self.up.dot(target));
            self.turn = math::rotation_about(axis, angle / f64::from(self.steps_left));
            self.target = target;
        }
        if self.steps_left > 0 {
            self.steps_left -= 1;
            self.frame = (self.turn * self.frame).normalize();
            self.up = if self.steps_left == 0 { target } else { self.frame * DVec3::Z };
        }
    }
}
