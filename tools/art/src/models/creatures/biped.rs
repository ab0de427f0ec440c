//! The motions and poses that two-legged creatures share.

use super::{animation::Posing, pose::CreaturePose};
use crate::models::joint::Joint::*;

pub fn breathe(pose: &mut CreaturePose, angle: f32) -> &mut CreaturePose {
    let (breath, glance) = angle.sin_cos();
    pose.turn(Chest, 0.04 * breath, 0.0, 0.0).turn(Head, -0.04 * breath, 0.25 * glance, 0.0).pair(
        Arm,
        -0.04 * breath,
        0.0,
    )
}

/// Two steps. `legs` and `arms` are how far each swings.
pub fn stride(pose: &mut CreaturePose, angle: f32, legs: f32, arms: f32) -> &mut CreaturePose {
    let (swing, lift) = angle.sin_cos();
    for (thigh, shin, arm, side) in [(Thigh, Shin, Arm, 1.0), (RightThigh, RightShin, RightArm, -1.0)] {
        let raised = legs * (side * lift).max(0.0);
        pose.set(thigh, -legs * (side * swing + 0.25) - 0.4 * raised, 0.0, 0.0);
        pose.set(shin, 0.5 * legs + 1.5 * raised, 0.0, 0.0).turn(arm, side * arms * swing, 0.0, 0.0);
    }
    pose.turn(Chest, 0.2 * legs, 0.14 * swing, 0.05 * lift).turn(Head, -0.2 * legs, -0.14 * swing, 0.0)
}

/// A stride that rolls from side to side.
pub fn lumber(pose: &mut CreaturePose, angle: f32, arms: f32) -> &mut CreaturePose {
    stride(pose, angle, 0.48, arms).turn(Hips, 0.0, 0.0, 0.06 * angle.cos())
}

/// The feet part and close, so it serves for either way.
pub fn sidestep(pose: &mut CreaturePose, angle: f32) -> &mut CreaturePose {
    let (apart, lift) = angle.sin_cos();
    crouch(pose, 0.4, 0.17 + 0.24 * apart);
    for (thigh, shin, raised) in [(Thigh, Shin, lift.max(0.0)), (RightThigh, RightShin, (-lift).max(0.0))] {
        pose.turn(thigh, -0.4 * raised, 0.0, 0.0).turn(shin, 0.8 * raised, 0.0, 0.0);
    }
    pose.turn(Chest, 0.1, 0.0, 0.06 * lift)
}

pub fn crouch(pose: &mut CreaturePose, depth: f32, spread: f32) -> &mut CreaturePose {
    pose.set_pair(Thigh, -depth, spread, spread).set_pair(Shin, 1.7 * depth, 0.0, -0.5 * spread)
}

/// The left foot forward.
pub fn lunge(pose: &mut CreaturePose, depth: f32) -> &mut CreaturePose {
    pose.set(Thigh, -1.1 * depth, 0.0, 0.12).set(Shin, 1.1 * depth, 0.0, 0.0);
    pose.set(RightThigh, 0.45 * depth, 0.0, -0.12).set(RightShin, 0.5 * depth, 0.0, 0.0)
}

pub fn flinch(pose: &mut CreaturePose) -> &mut CreaturePose {
    lunge(pose, 0.4).shift(0.0, -0.18).set(Chest, -0.38, 0.35, 0.14).set(Head, -0.4, 0.3, 0.2);
    pose.turn(Arm, -0.4, 0.3, 0.5).turn(RightArm, -0.5, -0.2, -0.35)
}

/// For one that was modelled with its arms held out before it.
pub const FALL_WITH_GUN: [Posing; 3] = [thrown_back, toppling, |pose| on_its_back(pose).set_pair(Arm, 0.0, 1.65, 1.15)];
pub const FALL_FORWARD: [Posing; 3] = [thrown_back, kneeling, on_its_face];

pub fn thrown_back(pose: &mut CreaturePose) -> &mut CreaturePose {
    flinch(pose).set(Chest, -0.55, -0.2, 0.0).set(Head, -0.6, 0.0, 0.0).set_pair(Arm, -0.9, 0.5, 0.9)
}

pub fn toppling(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose, 0.6, 0.15).shift(0.0, -0.35).set(Hips, -0.65, 0.0, 0.1).set(Chest, -0.1, 0.0, 0.0);
    pose.set(Head, 0.3, 0.0, 0.0).set_pair(Arm, -1.1, 0.7, 0.7)
}

pub fn on_its_back(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.reset().shift(-0.08, -0.5).set(Hips, -1.52, 0.0, 0.0).set(Head, -0.25, 0.8, 0.0);
    pose.set(Thigh, -0.5, 0.0, 0.3).set(Shin, 1.2, 0.0, 0.0).set(RightThigh, 0.1, -0.3, -0.25);
    pose.set(Arm, 0.0, 0.25, 1.3).set(Forearm, 0.0, 0.0, 0.7).set(RightArm, 0.15, -0.2, -0.7)
}

pub fn kneeling(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.reset().shift(0.0, 0.1).set_pair(Thigh, -0.2, 0.0, 0.12).set_pair(Shin, 1.7, 0.0, 0.0).pair(Foot, 1.4, 0.0);
    pose.set(Chest, 0.3, 0.0, 0.1).set(Head, 0.5, 0.0, 0.0).set_pair(Arm, -0.3, 0.0, 0.25)
}

pub fn on_its_face(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.reset().shift(-0.06, 0.4).set(Hips, 1.52, 0.0, 0.0).set(Head, -0.1, 1.0, 0.0).pair(Foot, 1.2, 0.0);
    pose.set(Thigh, -0.05, 0.0, 0.45).set(Shin, 0.1, 0.0, -0.5).set(RightThigh, 0.0, 0.0, -0.12);
    pose.set(Arm, 0.0, -0.2, 1.9).set(Forearm, 0.0, 0.0, 0.7).set(RightArm, -0.12, 0.1, -0.6)
}
