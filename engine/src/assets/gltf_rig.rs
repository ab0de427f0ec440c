//! Reads a glTF file's skins and animations.

use std::borrow::Cow;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::{
    Document, Node, Skin,
    animation::{Channel, Interpolation, Property, util::ReadOutputs},
};
use indexmap::IndexMap;

use super::{Clip, Rig, gltf_checks};
use crate::limits;

const POSES_A_SECOND: f32 = 30.0;
/// A key takes a quarter of the memory of a posed joint.
const KEYS_A_SAMPLE: f64 = 4.0;

/// The joints that vertices use. A mesh without a skin hangs on its own node, so that clips move it too.
#[derive(Default)]
pub struct Joints {
    /// By node and skin, each with the matrix from the stored vertex to the node's space.
    binds: IndexMap<(usize, Option<usize>), Mat4>,
}

impl Joints {
    /// The joint numbers of a node's mesh, whose vertices are stored after `transform`.
    pub fn of(&mut self, node: &Node, transform: Mat4, buffers: &[Cow<[u8]>]) -> Result<Vec<u8>, String> {
        let binds = match node.skin() {
            Some(skin) => skin_binds(&skin, buffers)?,
            None => vec![((node.index(), None), Some(transform.inverse()).filter(Mat4::is_finite).unwrap_or_default())],
        };
        let number = |(key, bind)| u8::try_from(self.binds.insert_full(key, bind).0);
        let numbers = binds.into_iter().map(number).collect::<Result<_, _>>();
        numbers.map_err(|_| gltf_checks::too_many_joints())
    }

    /// `order` lists the scene's nodes with their parents, each after its parent.
    pub fn rig(
        &self,
        document: &Document,
        order: &[(usize, Option<usize>)],
        buffers: &[Cow<[u8]>],
    ) -> Result<Rig, String> {
        let rest: Vec<[Vec4; 3]> = document
            .nodes()
            .map(|node| {
                let (translation, rotation, scale) = node.transform().decomposed();
                [Vec3::from(translation).extend(0.0), rotation.into(), Vec3::from(scale).extend(0.0)]
            })
            .collect();
        let pose = |locals: &[[Vec4; 3]]| -> Vec<Affine3A> {
            let mut globals = vec![Mat4::IDENTITY; locals.len()];
            for (node, parent) in order {
                let [translation, rotation, scale] = locals[*node];
                let rotation = Quat::from_vec4(rotation.normalize_or(Vec4::W));
                let local = Mat4::from_scale_rotation_translation(scale.truncate(), rotation, translation.truncate());
                globals[*node] = parent.map_or(local, |parent| globals[parent] * local);
            }
            self.binds.iter().map(|((node, _), bind)| Affine3A::from_mat4(globals[*node] * *bind)).collect()
        };

        let (mut clips, mut work) = (Vec::new(), 0.0);
        let mut add_work = |samples: f64| {
            work += samples;
            let past = || format!("the limit for a model's clips is {} samples", limits::ANIMATION_SAMPLES);
            (work <= limits::ANIMATION_SAMPLES as f64).then_some(()).ok_or_else(past)
        };
        for animation in document.animations() {
            // Any number of tracks can share one long list of keys.
            animation
                .channels()
                .try_for_each(|channel| add_work(channel.sampler().output().count() as f64 / KEYS_A_SAMPLE))?;
            let tracks = animation.channels().filter_map(|channel| Track::read(&channel, buffers).transpose());
            let tracks: Vec<Track> = tracks.collect::<Result<_, _>>()?;
            let seconds = tracks.iter().flat_map(|track| &track.times).fold(0.0, |last, time| time.max(last));
            let gaps = (seconds * POSES_A_SECOND).ceil().max(1.0);
            add_work(f64::from(gaps) * (rest.len() + tracks.len() + self.binds.len()) as f64)?;
            let mut locals = rest.clone();
            let sample = |step: usize| {
                tracks
                    .iter()
                    .for_each(|track| locals[track.node][track.property] = track.at(seconds * step as f32 / gaps));
                pose(&locals)
            };
            let name = animation.name().map_or_else(|| animation.index().to_string(), str::to_owned);
            clips.push(Clip { name, seconds: seconds.into(), poses: (0..=gaps as usize).map(sample).collect() });
        }
        Ok(Rig { rest: pose(&rest), clips })
    }
}

type Bind = ((usize, Option<usize>), Mat4);

fn skin_binds(skin: &Skin, buffers: &[Cow<[u8]>]) -> Result<Vec<Bind>, String> {
    gltf_checks::check_skin(skin)?;
    let reader = skin.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let mut binds = reader.read_inverse_bind_matrices().into_iter().flatten();
    let bind = |node: Node| {
        (
            (node.index(), Some(skin.index())),
            binds.next().map_or(Mat4::IDENTITY, |bind| Mat4::from_cols_array_2d(&bind)),
        )
    };
    Ok(skin.joints().map(bind).collect())
}

struct Track {
    node: usize,
    /// Translation, rotation or scale.
    property: usize,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// For a spline, each between its two tangents.
    values: Vec<Vec4>,
}

impl Track {
    /// `None` for morph targets, which are not drawn.
    fn read(channel: &Channel, buffers: &[Cow<[u8]>]) -> Result<Option<Self>, String> {
        if channel.target().property() == Property::MorphTargetWeights {
            return Ok(None);
        }
        gltf_checks::check_channel(channel)?;
        let reader = channel.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
        let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
        let padded = |vector: [f32; 3]| Vec3::from(vector).extend(0.0);
        let (property, values): (_, Vec<Vec4>) = match reader.read_outputs() {
            Some(ReadOutputs::Translations(values)) => (0, values.map(padded).collect()),
            Some(ReadOutputs::Rotations(values)) => (1, values.into_f32().map(Vec4::from).collect()),
            Some(ReadOutputs::Scales(values)) => (2, values.map(padded).collect()),
            _ => (0, Vec::new()),
        };
        let interpolation = channel.sampler().interpolation();
        if times.is_empty()
            || values.len() != times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 }
        {
            return Err("a clip is cut off".into());
        }
        Ok(Some(Self { node: channel.target().node().index(), property, interpolation, times, values }))
    }

    fn at(&self, seconds: f32) -> Vec4 {
        let passed = self.times.partition_point(|time| *time <= seconds);
        let (before, after) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let gap = self.times[after] - self.times[before];
        let t = if gap > 0.0 { (seconds - self.times[before]) / gap } else { 0.0 };
        let value = |at: usize| self.values[at];
        match self.interpolation {
            Interpolation::Step => value(before),
            Interpolation::Linear if self.property == 1 => {
                let [from, to] = [before, after].map(|at| Quat::from_vec4(value(at).normalize_or(Vec4::W)));
                from.slerp(to, t).into()
            }
            Interpolation::Linear => value(before).lerp(value(after), t),
            Interpolation::CubicSpline => {
                let tangents = value(3 * before + 2) * (1.0 - t) - value(3 * after) * t;
                value(3 * before + 1).lerp(value(3 * after + 1), t * t * (3.0 - 2.0 * t))
                    + tangents * (gap * t * (1.0 - t))
            }
        }
    }
}
