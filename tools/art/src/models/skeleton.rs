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

pub struct Keyframe {
    pub root_offset: Vec3,
    /// One for each bone.
    pub rotations: Vec<Quat>,
}
