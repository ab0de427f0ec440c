//! Makes clips from a few key poses, and keeps the body on the floor through them.

use std::f32::consts::TAU;

use glam::FloatExt;

use super::pose::{CreaturePose, JointPositions};
use crate::models::{
    joint::Joint::{self, *},
    mesh::Mesh,
    skeleton::{KeyedClip, Skeleton},
};

/// Changes the creature's stance into a key pose.
pub type Posing = fn(&mut CreaturePose) -> &mut CreaturePose;
/// Adds a motion to a pose, at an angle that goes once round in the clip.
pub type Cycling = fn(&mut CreaturePose, f32) -> &mut CreaturePose;

const STANCE: Posing = |pose| pose;

pub struct ClipDesign {
    name: &'static str,
    seconds: f32,
    /// Each at a fraction of the clip, which starts in the stance.
    keys: Vec<(f32, Posing)>,
    cycling: Cycling,
}

impl ClipDesign {
    pub fn keyed(name: &'static str, seconds: f32, keys: &[(f32, Posing)]) -> Self {
        Self { name, seconds, keys: keys.into(), cycling: |pose, _| pose }
    }

    pub fn cycle(name: &'static str, seconds: f32, cycling: Cycling) -> Self {
        Self::keyed(name, seconds, &[]).with(cycling)
    }

    /// The wind-up is reached early and held, since it is the player's warning. The blow lands at half the length.
    pub fn attack(name: &'static str, windup: Posing, blow: Posing) -> Self {
        Self::keyed(name, 1.0, &[(0.25, windup), (0.4, windup), (0.5, blow), (0.65, blow), (1.0, STANCE)])
    }

    /// An attack whose second pose lasts, as that of a leap or a roar does.
    pub fn sustained(name: &'static str, windup: Posing, held: Posing) -> Self {
        Self::keyed(name, 1.4, &[(0.2, windup), (0.4, windup), (0.5, held), (0.9, held), (1.0, STANCE)])
    }

    pub fn pain(flinch: Posing) -> Self {
        Self::keyed("Pain", 0.4, &[(0.15, flinch), (0.45, flinch), (1.0, STANCE)])
    }

    pub fn death(seconds: f32, [struck, falling, lying]: [Posing; 3]) -> Self {
        let keys = [(0.15, struck), (0.5, falling), (0.75, lying), (1.0, lying)];
        // It bounces once as it lands.
        Self::keyed("Death", seconds, &keys)
            .with(|pose, angle| pose.shift(0.07 * (0.6 - (angle - 5.35).abs()).max(0.0), 0.0))
    }

    pub fn with(self, cycling: Cycling) -> Self {
        Self { cycling, ..self }
    }

    fn pose(&self, stance: &CreaturePose, phase: f32) -> CreaturePose {
        let mut pose = stance.clone();
        let mut start = 0.0;
        for &(end, posing) in &self.keys {
            let along = f32::inverse_lerp(start, end, phase).clamp(0.0, 1.0);
            // Half eased, so that it does not halt at every key.
            pose = pose.lerp(posing(&mut stance.clone()), along.midpoint(along * along * (3.0 - 2.0 * along)));
            start = end;
        }
        (self.cycling)(&mut pose, phase * TAU);
        pose
    }
}

pub fn animate(mesh: &Mesh, joints: &JointPositions, stance: Posing, clips: &[ClipDesign]) -> Skeleton {
    let stance = stance(&mut CreaturePose::default()).clone();
    let clips = clips.iter().map(|clip| {
        KeyedClip::sampled(clip.name, clip.seconds, |phase| {
            let mut pose = clip.pose(&stance, phase);
            level_feet(&mut pose);
            pose.root_offset.y -= (1.0 - pose.hovering) * lowest_point(mesh, joints, &pose);
            pose.keyframe(&Joint::ALL)
        })
    });
    Skeleton { bones: joints.bones(&Joint::ALL), clips: clips.collect() }
}

fn level_feet(pose: &mut CreaturePose) {
    const ANKLE_RANGE: f32 = 0.6;
    for [thigh, shin, foot] in [[Thigh, Shin, Foot], [RightThigh, RightShin, RightFoot]] {
        let leg =
            (pose.turns[thigh as usize] + pose.turns[shin as usize]).map(|turn| turn.clamp(-ANKLE_RANGE, ANKLE_RANGE));
        pose.turn(foot, -leg.x, 0.0, -leg.z);
    }
}

/// Arms, tails and what they carry bear no weight, or a corpse would be propped up on its weapon.
fn lowest_point(mesh: &Mesh, joints: &JointPositions, pose: &CreaturePose) -> f32 {
    let heights = [Hips, Chest, Thigh, RightThigh, Shin, RightShin, Foot, RightFoot].into_iter().flat_map(|joint| {
        let transform = pose.transform(joints, joint);
        let corners = mesh.faces.iter().filter(move |face| face.bone == joint as usize).flat_map(|face| &face.corners);
        corners.map(move |corner| transform.transform_point3(corner.position).y)
    });
    heights.fold(f32::MAX, f32::min)
}
