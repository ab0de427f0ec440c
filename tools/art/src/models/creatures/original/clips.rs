//! The four clips that the original five share.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3};

use crate::models::{
    creatures::pose::{CreaturePose, JointPositions},
    joint::Joint::{self, *},
    skeleton::{KeyedClip, Skeleton},
};

#[derive(Clone, Copy, PartialEq)]
pub enum CreatureGait {
    /// Arms held out before it.
    Shambling,
    Prowling,
    Floating,
    /// Both hands on a gun.
    Armed,
}

pub struct CreatureRig {
    pub joints: JointPositions,
    pub gait: CreatureGait,
    /// The seconds until its attack lands, as in its definition.
    pub windup: f32,
}

struct ProceduralClip {
    name: &'static str,
    /// In seconds, but for an attack, whose length is in windups.
    length: f32,
    /// Adds to the stance, at a fraction of the length.
    animate: fn(&CreatureRig, f32, &mut CreaturePose),
}

/// The fraction of the attack clip at which the blow lands.
const IMPACT: f32 = 0.6;

const CLIPS: [ProceduralClip; 4] = [
    ProceduralClip { name: "Idle", length: 2.4, animate: idle },
    ProceduralClip { name: "Walk", length: 0.8, animate: walk },
    ProceduralClip { name: "Attack", length: 1.0 / IMPACT, animate: attack },
    ProceduralClip { name: "Death", length: 0.8, animate: death },
];

impl CreatureRig {
    pub fn skeleton(&self) -> Skeleton {
        // They have no hands or feet.
        let joints = &Joint::ALL[..Hand as usize];
        let clips = CLIPS.map(|clip| {
            let seconds = if clip.name == "Attack" { clip.length * self.windup } else { clip.length };
            KeyedClip::sampled(clip.name, seconds, |phase| self.pose(&clip, phase).keyframe(joints))
        });
        Skeleton { bones: self.joints.bones(joints), clips: clips.into() }
    }

    fn pose(&self, clip: &ProceduralClip, phase: f32) -> CreaturePose {
        let mut pose = CreaturePose::default();
        if self.gait == CreatureGait::Shambling {
            pose.turn(Arm, -0.9, 0.0, 0.0).turn(RightArm, -0.35, 0.0, 0.0).pair(Forearm, -0.5, 0.0);
            pose.turn(Chest, 0.1, 0.0, -0.08).turn(Head, -0.1, 0.0, 0.25);
        }
        (clip.animate)(self, phase, &mut pose);
        pose
    }
}

fn idle(rig: &CreatureRig, phase: f32, pose: &mut CreaturePose) {
    let (breath, glance) = (phase * TAU).sin_cos();
    pose.turn(Chest, 0.05 * breath, 0.0, 0.0).turn(Head, 0.0, 0.25 * glance, 0.0).turn(Tail, 0.0, 0.3 * breath, 0.0);
    pose.pair(Arm, 0.0, 0.04 * breath).turn(Jaw, 0.12 + 0.1 * breath, 0.0, 0.0).turn(TailTip, 0.0, -0.4 * glance, 0.0);
    if rig.gait == CreatureGait::Floating {
        pose.pair(Thigh, 0.15 * glance, 0.12 * breath).pair(Shin, 0.3 * breath, -0.25 * glance).pair(
            Forearm,
            0.3 * glance,
            0.0,
        );
    }
}

fn walk(rig: &CreatureRig, phase: f32, pose: &mut CreaturePose) {
    let (stride, lift) = (phase * TAU).sin_cos();
    let (arms, legs) = match rig.gait {
        CreatureGait::Prowling => (0.6, 0.7),
        CreatureGait::Floating => (0.3, 0.3),
        CreatureGait::Shambling => (0.15, 0.55),
        CreatureGait::Armed => (0.0, 0.65),
    };
    pose.root_offset.y = -0.07 * stride * stride;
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

/// Eases from key to key. Each is a fraction of the clip and the value there.
fn curve(phase: f32, keys: &[(f32, f32)]) -> f32 {
    let (_, mut value) = keys[0];
    for (&(start, from), &(end, to)) in keys.iter().zip(&keys[1..]) {
        let along = f32::inverse_lerp(start, end, phase).clamp(0.0, 1.0);
        value += (to - from) * along * along * (3.0 - 2.0 * along);
    }
    value
}

/// It rears up through the first half, which is the player's warning.
fn attack(rig: &CreatureRig, phase: f32, pose: &mut CreaturePose) {
    let rear = curve(phase, &[(0.0, 0.0), (0.35, 1.0), (0.5, 1.0), (IMPACT, 0.0)]);
    let blow = curve(phase, &[(0.5, 0.0), (IMPACT, 1.0), (0.7, 1.0), (1.0, 0.0)]);
    if rig.gait == CreatureGait::Armed {
        pose.root_offset.y = -0.12 * (rear + blow);
        pose.pair(Thigh, -0.5 * (rear + blow), 0.1).pair(Shin, rear + blow, 0.0);
        pose.turn(Chest, -0.2 * blow, 0.0, 0.0).pair(Arm, -0.15 * rear - 0.3 * blow, 0.0);
        return;
    }
    let raised = if rig.gait == CreatureGait::Shambling { 0.6 } else { 1.0 };
    pose.root_offset.z = 0.4 * blow - 0.12 * rear;
    pose.pair(Arm, raised * (-2.6 * rear - 1.2 * blow), -0.4 * rear);
    pose.pair(Forearm, 0.35 * blow - 0.7 * rear, 0.0).turn(Jaw, 0.6 * (rear + blow), 0.0, 0.0);
    pose.turn(Chest, 0.5 * blow - 0.35 * rear, 0.0, 0.0).turn(Head, -0.2 * rear, 0.0, 0.0);
    pose.turn(Thigh, -0.5 * blow, 0.0, 0.0).turn(RightThigh, 0.5 * blow, 0.0, 0.0).turn(Tail, 0.5 * rear, 0.0, 0.0);
}

fn death(rig: &CreatureRig, phase: f32, pose: &mut CreaturePose) {
    let jolt = curve(phase, &[(0.0, 0.0), (0.2, 1.0), (0.8, 0.0)]);
    let fall = curve(phase, &[(0.05, 0.0), (0.7, 1.0), (0.82, 0.92), (1.0, 1.0)]);
    pose.turns.iter_mut().for_each(|turn| *turn *= 1.0 - fall);
    pose.root_offset = Vec3::new(0.0, (0.2 - rig.joints.hip[1]) * fall + 0.15 * jolt, -0.5 * fall);
    pose.turn(Hips, -1.55 * fall, 0.0, 0.0).turn(Chest, -0.4 * jolt, 0.0, 0.0).turn(Head, -0.5 * jolt, 0.7 * fall, 0.0);
    pose.pair(Arm, -1.2 * jolt, 1.2 * fall).pair(Thigh, -0.5 * jolt, 0.25 * fall).turn(Tail, -1.2 * fall, 0.0, 0.0);
    pose.pair(Shin, 0.9 * jolt, 0.0).turn(Forearm, 0.0, 0.0, 0.7 * fall).turn(Jaw, 0.5 * (jolt + fall), 0.0, 0.0);
}
