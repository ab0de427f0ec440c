//! A model's skeleton, with each clip sampled into poses when it is read.

use glam::Affine3A;

/// A matrix for each joint, which takes a vertex from where the model stores it to where it is posed.
pub type JointMatrices = Vec<Affine3A>;

#[derive(Debug)]
pub struct Rig {
    pub rest: JointMatrices,
    pub clips: Vec<AnimationClip>,
}

#[derive(Debug)]
pub struct AnimationClip {
    pub name: String,
    pub seconds: f64,
    /// When each pose is reached, rising from zero to `seconds`.
    pub times: Vec<f32>,
    /// At least two.
    pub poses: Vec<JointMatrices>,
}

/// A moment between two poses.
struct PoseBlend<'a> {
    from: &'a JointMatrices,
    to: &'a JointMatrices,
    fraction: f32,
}

impl AnimationClip {
    fn at(&self, seconds: f64, loops: bool) -> PoseBlend<'_> {
        let seconds = if loops && self.seconds > 0.0 { seconds.rem_euclid(self.seconds) } else { seconds } as f32;
        let after = self.times.partition_point(|time| *time <= seconds).clamp(1, self.times.len() - 1);
        let gap = self.times[after] - self.times[after - 1];
        let fraction = if gap > 0.0 { (seconds - self.times[after - 1]) / gap } else { 0.0 };
        PoseBlend { from: &self.poses[after - 1], to: &self.poses[after], fraction: fraction.clamp(0.0, 1.0) }
    }
}

impl Rig {
    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name.eq_ignore_ascii_case(name))
    }

    /// Every pose lies between two of these, so bounds that hold them hold it too.
    pub fn poses(&self) -> impl Iterator<Item = &JointMatrices> {
        self.clips.iter().flat_map(|clip| &clip.poses).chain([&self.rest])
    }

    pub fn pose(&self, clip: Option<usize>, seconds: f64, loops: bool) -> impl Iterator<Item = Affine3A> {
        let PoseBlend { from, to, fraction } = match clip.and_then(|clip| self.clips.get(clip)) {
            Some(clip) => clip.at(seconds, loops),
            None => PoseBlend { from: &self.rest, to: &self.rest, fraction: 0.0 },
        };
        from.iter().zip(to).map(move |(from, to)| Affine3A {
            matrix3: from.matrix3 + (to.matrix3 - from.matrix3) * fraction,
            translation: from.translation.lerp(to.translation, fraction),
        })
    }
}
