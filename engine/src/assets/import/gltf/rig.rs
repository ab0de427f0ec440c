//! Reads a glTF file's skins, and samples its animations.

use glam::{Affine3A, Mat4};
use gltf::{Animation, Document, Node, Skin, animation::Property};
use indexmap::IndexMap;

use super::{
    buffers::Buffers,
    checks,
    track::{AnimationTrack, LocalTransform},
};
use crate::{
    assets::{
        import::context::ImportContext,
        rig::{AnimationClip, JointMatrices, Rig},
    },
    limits,
};

const POSES_PER_SECOND: f32 = 30.0;
/// A key takes a quarter of the memory of a posed joint.
const KEYS_PER_SAMPLE: f64 = 4.0;

pub struct NodeLink {
    pub node: usize,
    pub parent: Option<usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct JointKey {
    node: usize,
    skin: Option<usize>,
}

/// The joints that vertices use. A mesh without a skin has its own node for a joint, so that clips move it too.
#[derive(Default)]
pub struct Joints {
    /// From a stored vertex to the space of the joint's node.
    inverse_binds: IndexMap<JointKey, Mat4>,
}

/// Counts the work of sampling against its limit.
#[derive(Default)]
struct SampleBudget {
    spent: f64,
}

impl SampleBudget {
    fn spend(&mut self, samples: f64) -> Result<(), String> {
        self.spent += samples;
        if self.spent <= limits::ANIMATION_SAMPLES as f64 {
            return Ok(());
        }
        Err(format!("the limit for a model's clips is {} samples", limits::ANIMATION_SAMPLES))
    }
}

impl Joints {
    /// Returns the joint numbers of a node's mesh, whose vertices are stored after `transform`.
    pub fn add(&mut self, node: &Node, transform: Mat4, buffers: &Buffers) -> Result<Vec<u8>, String> {
        match node.skin() {
            Some(skin) => self.add_skin(&skin, buffers),
            None => Ok(vec![self.number(JointKey { node: node.index(), skin: None }, transform.inverse())?]),
        }
    }

    fn add_skin(&mut self, skin: &Skin, buffers: &Buffers) -> Result<Vec<u8>, String> {
        checks::check_skin(skin)?;
        let reader = skin.reader(|buffer| buffers.get(buffer));
        let mut matrices = reader.read_inverse_bind_matrices().into_iter().flatten();
        let add_joint = |node: Node| {
            let inverse_bind = matrices.next().map_or(Mat4::IDENTITY, |matrix| Mat4::from_cols_array_2d(&matrix));
            self.number(JointKey { node: node.index(), skin: Some(skin.index()) }, inverse_bind)
        };
        skin.joints().map(add_joint).collect()
    }

    fn number(&mut self, key: JointKey, inverse_bind: Mat4) -> Result<u8, String> {
        let (number, _) = self.inverse_binds.insert_full(key, inverse_bind);
        u8::try_from(number).map_err(|_| checks::too_many_joints())
    }

    /// `hierarchy` lists the scene's nodes, each after its parent.
    pub fn rig(
        &self,
        document: &Document,
        hierarchy: &[NodeLink],
        buffers: &Buffers,
        context: &mut ImportContext,
    ) -> Result<Rig, String> {
        let rest = Vec::from_iter(document.nodes().map(|node| LocalTransform::of(&node)));
        let mut budget = SampleBudget::default();
        let mut clips = Vec::new();
        for animation in document.animations() {
            let tracks = read_tracks(&animation, buffers, &mut budget, context)?;
            let seconds = tracks.iter().flat_map(|track| &track.times).fold(0.0, |last, time| time.max(last));
            let samples_per_pose = rest.len() + tracks.len() + self.inverse_binds.len();
            let times = sample_times(&tracks, seconds, samples_per_pose, &mut budget)?;
            let mut nodes = rest.clone();
            let sample = |time: &f32| {
                tracks.iter().for_each(|track| track.apply(*time, &mut nodes));
                self.pose(&nodes, hierarchy)
            };
            let poses = times.iter().map(sample).collect();
            let name = animation.name().map_or_else(|| animation.index().to_string(), str::to_owned);
            clips.push(AnimationClip { name, seconds: seconds.into(), times, poses });
        }
        Ok(Rig { rest: self.pose(&rest, hierarchy), clips })
    }

    fn pose(&self, nodes: &[LocalTransform], hierarchy: &[NodeLink]) -> JointMatrices {
        let mut globals = vec![Mat4::IDENTITY; nodes.len()];
        for NodeLink { node, parent } in hierarchy {
            let local = nodes[*node].matrix();
            globals[*node] = parent.map_or(local, |parent| globals[parent] * local);
        }
        let matrix = |(key, inverse_bind): (&JointKey, &Mat4)| Affine3A::from_mat4(globals[key.node] * *inverse_bind);
        self.inverse_binds.iter().map(matrix).collect()
    }
}

fn read_tracks(
    animation: &Animation,
    buffers: &Buffers,
    budget: &mut SampleBudget,
    context: &mut ImportContext,
) -> Result<Vec<AnimationTrack>, String> {
    // Any number of tracks can share one long list of keys, so they are counted before they are read.
    for channel in animation.channels() {
        budget.spend(channel.sampler().output().count() as f64 / KEYS_PER_SAMPLE)?;
    }
    let mut tracks = Vec::new();
    for channel in animation.channels() {
        if channel.target().property() == Property::MorphTargetWeights {
            context.not_drawn("morph target animation");
        } else {
            tracks.push(AnimationTrack::read(&channel, buffers)?);
        }
    }
    Ok(tracks)
}

/// Even steps, and both sides of every jump, so that blending two poses does not smear it.
fn sample_times(
    tracks: &[AnimationTrack],
    seconds: f32,
    samples_per_pose: usize,
    budget: &mut SampleBudget,
) -> Result<Vec<f32>, String> {
    let mut jumps = Vec::from_iter(tracks.iter().flat_map(AnimationTrack::jumps).filter(|time| *time > 0.0));
    jumps.sort_by(f32::total_cmp);
    jumps.dedup();
    let steps = (seconds * POSES_PER_SECOND).ceil().max(1.0);
    budget.spend((f64::from(steps) + 2.0 * jumps.len() as f64) * samples_per_pose as f64)?;
    let mut times = Vec::from_iter((0..=steps as usize).map(|step| seconds * step as f32 / steps));
    times.extend(jumps.iter().flat_map(|time| [time.next_down(), *time]));
    times.sort_by(f32::total_cmp);
    Ok(times)
}
