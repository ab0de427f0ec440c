//! The skeleton that all creatures share, and its four clips.

use std::f32::consts::TAU;

use glam::{EulerRot, FloatExt, Quat, Vec3};

use super::glb::{self, Bone, Skeleton};
use Joint::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    Hips,
    Chest,
    Head,
    Jaw,
    Tail,
    TailTip,
    Arm,
    RightArm,
    Forearm,
    RightForearm,
    Thigh,
    RightThigh,
    Shin,
    RightShin,
}

impl From<Joint> for usize {
    fn from(joint: Joint) -> Self {
        joint as Self
    }
}

impl Joint {
    pub const ALL: [Self; 14] = [
        Hips,
        Chest,
        Head,
        Jaw,
        Tail,
        TailTip,
        Arm,
        RightArm,
        Forearm,
        RightForearm,
        Thigh,
        RightThigh,
        Shin,
        RightShin,
    ];

    pub fn parent(self) -> Option<Self> {
        match self {
            Hips => None,
            Chest | Tail | Thigh | RightThigh => Some(Hips),
            Head | Arm | RightArm => Some(Chest),
            Jaw => Some(Head),
            TailTip => Some(Tail),
            Forearm => Some(Arm),
            RightForearm => Some(RightArm),
            Shin => Some(Thigh),
            RightShin => Some(RightThigh),
        }
    }

    pub fn opposite(self) -> Self {
        if (self as usize) < Arm as usize { self } else { Self::ALL[self as usize ^ 1] }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// Arms held out before it.
    Shambling,
    Prowling,
    Floating,
    /// Both hands on a gun.
    Armed,
}

/// Where the joints of the left side are at rest.
pub struct Rig {
    pub hip: [f32; 3],
    pub knee: [f32; 3],
    pub shoulder: [f32; 3],
    pub elbow: [f32; 3],
    pub neck: [f32; 3],
    pub jaw: [f32; 3],
    /// Half way along its tail.
    pub tail: [f32; 3],
    pub manner: Manner,
    /// The seconds until its attack lands, as in its definition.
    pub windup: f32,
}

#[derive(Default)]
struct Pose {
    shift: Vec3,
    /// Radians about X, Y and Z. A positive X tips what is above the joint forward, and what hangs from it back.
    turns: [Vec3; Joint::ALL.len()],
}

impl Pose {
    fn turn(&mut self, joint: Joint, x: f32, y: f32, z: f32) -> &mut Self {
        self.turns[joint as usize] += Vec3::new(x, y, z);
        self
    }

    /// The joint, and its opposite as a mirror image.
    fn pair(&mut self, joint: Joint, x: f32, z: f32) -> &mut Self {
        self.turn(joint, x, 0.0, z).turn(joint.opposite(), x, 0.0, -z)
    }

    fn rotation(&self, joint: Joint) -> Quat {
        let turn = self.turns[joint as usize];
        Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z)
    }
}

/// A name, a length in seconds (an attack's is in windups), and what it adds to the stance at each share of that length.
type Clip = (&'static str, f32, fn(&Rig, f32, &mut Pose));

const CLIPS: [Clip; 4] =
    [("Idle", 2.4, idle), ("Walk", 0.8, walk), ("Attack", 1.0 / 0.6, attack), ("Death", 0.8, death)];

impl Rig {
    pub fn skeleton(&self) -> Skeleton {
        const KEYS: u8 = 20;
        let bones = Joint::ALL.map(|joint| Bone {
            name: format!("{joint:?}"),
            parent: joint.parent().map(usize::from),
            place: self.place_of(joint),
        });
        let clips = CLIPS.map(|clip @ (name, seconds, _)| {
            let poses = (0..=KEYS).map(|key| self.pose(clip, f32::from(key) / f32::from(KEYS)));
            let keys = poses.map(|pose| (pose.shift, Joint::ALL.map(|joint| pose.rotation(joint)).into())).collect();
            glb::Clip { name, seconds: if name == "Attack" { seconds * self.windup } else { seconds }, keys }
        });
        Skeleton { bones: bones.into(), clips: clips.into() }
    }

    fn place_of(&self, joint: Joint) -> Vec3 {
        match joint {
            Hips | Chest | Tail => Vec3::from(self.hip).with_x(0.0),
            Head => self.neck.into(),
            Jaw => self.jaw.into(),
            TailTip => self.tail.into(),
            Arm => self.shoulder.into(),
            Forearm => self.elbow.into(),
            Thigh => self.hip.into(),
            Shin => self.knee.into(),
            RightArm | RightForearm | RightThigh | RightShin => {
                self.place_of(joint.opposite()) * Vec3::new(-1.0, 1.0, 1.0)
            }
        }
    }

    fn pose(&self, (_, _, clip): Clip, share: f32) -> Pose {
        let mut pose = Pose::default();
        if self.manner == Manner::Shambling {
            pose.turn(Arm, -0.9, 0.0, 0.0).turn(RightArm, -0.35, 0.0, 0.0).pair(Forearm, -0.5, 0.0);
            pose.turn(Chest, 0.1, 0.0, -0.08).turn(Head, -0.1, 0.0, 0.25);
        }
        clip(self, share, &mut pose);
        pose
    }
}

fn idle(rig: &Rig, share: f32, pose: &mut Pose) {
    let (breath, glance) = (share * TAU).sin_cos();
    pose.turn(Chest, 0.05 * breath, 0.0, 0.0).turn(Head, 0.0, 0.25 * glance, 0.0).turn(Tail, 0.0, 0.3 * breath, 0.0);
    pose.pair(Arm, 0.0, 0.04 * breath).turn(Jaw, 0.12 + 0.1 * breath, 0.0, 0.0).turn(TailTip, 0.0, -0.4 * glance, 0.0);
    if rig.manner == Manner::Floating {
        pose.pair(Thigh, 0.15 * glance, 0.12 * breath).pair(Shin, 0.3 * breath, -0.25 * glance).pair(
            Forearm,
            0.3 * glance,
            0.0,
        );
    }
}

fn walk(rig: &Rig, share: f32, pose: &mut Pose) {
    let (stride, lift) = (share * TAU).sin_cos();
    let (arms, legs) = match rig.manner {
        Manner::Prowling => (0.6, 0.7),
        Manner::Floating => (0.3, 0.3),
        Manner::Shambling => (0.15, 0.55),
        Manner::Armed => (0.0, 0.65),
    };
    pose.shift.y = -0.07 * stride * stride;
    pose.turn(Thigh, -legs * stride, 0.0, 0.0).turn(RightThigh, legs * stride, 0.0, 0.0);
    pose.turn(Shin, 0.9 * lift.max(0.0), 0.0, 0.0).turn(RightShin, 0.9 * (-lift).max(0.0), 0.0, 0.0);
    pose.turn(Arm, arms * stride, 0.0, 0.0).turn(RightArm, -arms * stride, 0.0, 0.0);
    pose.turn(Chest, 0.12, 0.12 * stride, 0.06 * lift).turn(Tail, 0.0, -0.4 * stride, 0.0);
    pose.turn(Forearm, arms * (0.5 * stride - 0.6), 0.0, 0.0).turn(
        RightForearm,
        arms * (-0.5 * stride - 0.6),
        0.0,
        0.0,
    );
    pose.turn(Head, -0.1, -0.1 * stride, 0.0).turn(Jaw, 0.25, 0.0, 0.0).turn(TailTip, 0.0, 0.5 * lift, 0.0);
}

/// Eases from key to key. Each is a share of the clip and a value.
fn curve(share: f32, keys: &[(f32, f32)]) -> f32 {
    keys.windows(2).fold(keys[0].1, |value, pair| {
        let along = f32::inverse_lerp(pair[0].0, pair[1].0, share).clamp(0.0, 1.0);
        value + (pair[1].1 - pair[0].1) * along * along * (3.0 - 2.0 * along)
    })
}

/// It rears up through the first half, which is the player's warning, and the blow lands at 0.6.
fn attack(rig: &Rig, share: f32, pose: &mut Pose) {
    let rear = curve(share, &[(0.0, 0.0), (0.35, 1.0), (0.5, 1.0), (0.6, 0.0)]);
    let blow = curve(share, &[(0.5, 0.0), (0.6, 1.0), (0.7, 1.0), (1.0, 0.0)]);
    if rig.manner == Manner::Armed {
        pose.shift.y = -0.12 * (rear + blow);
        pose.pair(Thigh, -0.5 * (rear + blow), 0.1).pair(Shin, rear + blow, 0.0);
        pose.turn(Chest, -0.2 * blow, 0.0, 0.0).pair(Arm, -0.15 * rear - 0.3 * blow, 0.0);
        return;
    }
    let raised = if rig.manner == Manner::Shambling { 0.6 } else { 1.0 };
    pose.shift.z = 0.4 * blow - 0.12 * rear;
    pose.pair(Arm, raised * (-2.6 * rear - 1.2 * blow), -0.4 * rear);
    pose.pair(Forearm, 0.35 * blow - 0.7 * rear, 0.0).turn(Jaw, 0.6 * (rear + blow), 0.0, 0.0);
    pose.turn(Chest, 0.5 * blow - 0.35 * rear, 0.0, 0.0).turn(Head, -0.2 * rear, 0.0, 0.0);
    pose.turn(Thigh, -0.5 * blow, 0.0, 0.0).turn(RightThigh, 0.5 * blow, 0.0, 0.0).turn(Tail, 0.5 * rear, 0.0, 0.0);
}

fn death(rig: &Rig, share: f32, pose: &mut Pose) {
    let jolt = curve(share, &[(0.0, 0.0), (0.2, 1.0), (0.8, 0.0)]);
    let fall = curve(share, &[(0.05, 0.0), (0.7, 1.0), (0.82, 0.92), (1.0, 1.0)]);
    pose.turns.iter_mut().for_each(|turn| *turn *= 1.0 - fall);
    pose.shift = Vec3::new(0.0, (0.2 - rig.hip[1]) * fall + 0.15 * jolt, -0.5 * fall);
    pose.turn(Hips, -1.55 * fall, 0.0, 0.0).turn(Chest, -0.4 * jolt, 0.0, 0.0).turn(Head, -0.5 * jolt, 0.7 * fall, 0.0);
    pose.pair(Arm, -1.2 * jolt, 1.2 * fall).pair(Thigh, -0.5 * jolt, 0.25 * fall).turn(Tail, -1.2 * fall, 0.0, 0.0);
    pose.pair(Shin, 0.9 * jolt, 0.0).turn(Forearm, 0.0, 0.0, 0.7 * fall).turn(Jaw, 0.5 * (jolt + fall), 0.0, 0.0);
}
