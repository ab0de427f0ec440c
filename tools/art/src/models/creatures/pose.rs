//! Where a creature's joints are at rest, and how a pose turns them.

use glam::{Affine3A, EulerRot, FloatExt, Quat, Vec3};

use crate::models::{
    joint::Joint::{self, *},
    mesh::Point,
    skeleton::{Bone, Keyframe},
};

/// Those of the left side.
pub struct JointPositions {
    pub hip: Point,
    pub knee: Point,
    pub shoulder: Point,
    pub elbow: Point,
    pub wrist: Point,
    pub neck: Point,
    pub jaw: Point,
    /// Half way along its tail.
    pub tail: Point,
}

impl JointPositions {
    pub fn of(&self, joint: Joint) -> Vec3 {
        match joint {
            Hips | Chest | Tail => Vec3::from(self.hip).with_x(0.0),
            Head => self.neck.into(),
            Jaw => self.jaw.into(),
            TailTip => self.tail.into(),
            Arm => self.shoulder.into(),
            Forearm => self.elbow.into(),
            Hand => self.wrist.into(),
            Thigh => self.hip.into(),
            Shin => self.knee.into(),
            Foot => Vec3::from(self.knee) * Vec3::new(1.0, 0.22, 0.0),
            RightArm | RightForearm | RightHand | RightThigh | RightShin | RightFoot => {
                self.of(joint.opposite()) * Vec3::new(-1.0, 1.0, 1.0)
            }
        }
    }

    pub fn bones(&self, joints: &[Joint]) -> Vec<Bone> {
        let bone = |joint: &Joint| Bone {
            name: format!("{joint:?}"),
            parent: joint.parent().map(usize::from),
            position: self.of(*joint),
        };
        joints.iter().map(bone).collect()
    }
}

#[derive(Clone, Default)]
pub struct CreaturePose {
    pub root_offset: Vec3,
    /// Radians about X, Y and Z. A positive X tips what is above the joint forward, and what hangs from it back. A
    /// positive Y turns it to the creature's left, and a positive Z swings what hangs from it to that side.
    pub turns: [Vec3; Joint::ALL.len()],
    /// At 0 the body's lowest point is brought to the floor before `root_offset` applies, and at 1 it is left alone.
    pub hovering: f32,
}

impl CreaturePose {
    pub fn turn(&mut self, joint: Joint, x: f32, y: f32, z: f32) -> &mut Self {
        self.turns[joint as usize] += Vec3::new(x, y, z);
        self
    }

    /// Turns the joint, and its opposite as a mirror image.
    pub fn pair(&mut self, joint: Joint, x: f32, z: f32) -> &mut Self {
        self.turn(joint, x, 0.0, z).turn(joint.opposite(), x, 0.0, -z)
    }

    /// Replaces the joint's turn.
    pub fn set(&mut self, joint: Joint, x: f32, y: f32, z: f32) -> &mut Self {
        self.turns[joint as usize] = Vec3::new(x, y, z);
        self
    }

    pub fn set_pair(&mut self, joint: Joint, x: f32, y: f32, z: f32) -> &mut Self {
        self.set(joint, x, y, z).set(joint.opposite(), x, -y, -z)
    }

    pub fn shift(&mut self, up: f32, forward: f32) -> &mut Self {
        self.root_offset += Vec3::new(0.0, up, forward);
        self
    }

    pub fn hover(&mut self) -> &mut Self {
        self.hovering = 1.0;
        self
    }

    /// As it was modelled, and on the floor.
    pub fn reset(&mut self) -> &mut Self {
        *self = Self::default();
        self
    }

    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            root_offset: self.root_offset.lerp(other.root_offset, share),
            turns: std::array::from_fn(|joint| self.turns[joint].lerp(other.turns[joint], share)),
            hovering: self.hovering.lerp(other.hovering, share),
        }
    }

    fn rotation(&self, joint: Joint) -> Quat {
        let turn = self.turns[joint as usize];
        Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z)
    }

    /// Where it takes what is bound to a joint, leaving `root_offset` aside.
    pub fn transform(&self, joints: &JointPositions, joint: Joint) -> Affine3A {
        let rotation = self.rotation(joint);
        let pivot = joints.of(joint);
        let own = Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot);
        joint.parent().map_or(own, |parent| self.transform(joints, parent) * own)
    }

    pub fn keyframe(&self, joints: &[Joint]) -> Keyframe {
        Keyframe {
            root_offset: self.root_offset,
            rotations: joints.iter().map(|joint| self.rotation(*joint)).collect(),
        }
    }
}
