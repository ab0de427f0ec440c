//! One channel of a glTF animation: how a node's translation, rotation or scale changes.

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::{
    Node,
    animation::{Channel, Interpolation, Property, util::ReadOutputs},
};

use super::{buffers::Buffers, checks};

/// A node's place within its parent.
#[derive(Clone, Copy)]
pub struct LocalTransform {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl LocalTransform {
    pub fn of(node: &Node) -> Self {
        let (translation, rotation, scale) = node.transform().decomposed();
        Self { translation: translation.into(), rotation: to_rotation(rotation.into()), scale: scale.into() }
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

fn to_rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

pub struct AnimationTrack {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    pub times: Vec<f32>,
    /// For a spline, each lies between its two tangents.
    values: Vec<Vec4>,
}

impl AnimationTrack {
    /// The channel must not be one of morph target weights.
    pub fn read(channel: &Channel, buffers: &Buffers) -> Result<Self, String> {
        checks::check_channel(channel)?;
        let reader = channel.reader(|buffer| buffers.get(buffer));
        let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
        let values: Vec<Vec4> = match reader.read_outputs() {
            Some(ReadOutputs::Translations(values) | ReadOutputs::Scales(values)) => {
                values.map(|value| Vec3::from(value).extend(0.0)).collect()
            }
            Some(ReadOutputs::Rotations(values)) => values.into_f32().map(Vec4::from).collect(),
            _ => Vec::new(),
        };
        let interpolation = channel.sampler().interpolation();
        let values_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if times.is_empty() || values.len() != times.len() * values_per_key {
            return Err("a clip is cut off".into());
        }
        let target = channel.target();
        Ok(Self { node: target.node().index(), property: target.property(), interpolation, times, values })
    }

    /// The times at which its value changes at once.
    pub fn jumps(&self) -> impl Iterator<Item = f32> {
        let keys = if self.interpolation == Interpolation::Step { self.times.len() } else { 0 };
        (1..keys).filter(|key| self.values[*key] != self.values[key - 1]).map(|key| self.times[key])
    }

    pub fn apply(&self, seconds: f32, nodes: &mut [LocalTransform]) {
        let value = self.at(seconds);
        let node = &mut nodes[self.node];
        match self.property {
            Property::Translation => node.translation = value.truncate(),
            Property::Rotation => node.rotation = to_rotation(value),
            Property::Scale => node.scale = value.truncate(),
            Property::MorphTargetWeights => {}
        }
    }

    fn at(&self, seconds: f32) -> Vec4 {
        let passed = self.times.partition_point(|time| *time <= seconds);
        let before = passed.saturating_sub(1);
        let after = passed.min(self.times.len() - 1);
        let gap = self.times[after] - self.times[before];
        let t = if gap > 0.0 { (seconds - self.times[before]) / gap } else { 0.0 };
        let values = &self.values;
        match self.interpolation {
            Interpolation::Step => values[before],
            Interpolation::Linear if self.property == Property::Rotation => {
                to_rotation(values[before]).slerp(to_rotation(values[after]), t).into()
            }
            Interpolation::Linear => values[before].lerp(values[after], t),
            Interpolation::CubicSpline => {
                let [from, out_tangent] = [values[3 * before + 1], values[3 * before + 2]];
                let [in_tangent, to] = [values[3 * after], values[3 * after + 1]];
                let tangents = out_tangent * (1.0 - t) - in_tangent * t;
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + tangents * (gap * t * (1.0 - t))
            }
        }
    }
}
