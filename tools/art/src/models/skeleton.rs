//! Bones and their keyframes, as a model's file holds them.

use glam::{Quat, Vec3};

/// The first bone is the root.
pub struct Skeleton {
    pub bones: Vec<Bone>,
    pub clips: Vec<KeyedClip>,
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub position: Vec3,
}

pub struct KeyedClip {
    pub name: &'static str,
    pub seconds: f32,
    /// At even steps.
    pub keys: Vec<Keyframe>,
}

impl KeyedClip {
    /// `pose_at` is given each key's fraction of the clip, from 0 to 1.
    pub fn sampled(name: &'static str, seconds: f32, pose_at: impl Fn(f32) -> Keyframe) -> Self {
        const STEPS: u8 = 20;
        let keys = (0..=STEPS).map(|step| pose_at(f32::from(step) / f32::from(STEPS)));
        Self { name, seconds, keys: keys.collect() }
    }
}

pub struct Keyframe {
    pub root_offset: Vec3,
    /// One for each bone.
    pub rotations: Vec<Quat>,
}
