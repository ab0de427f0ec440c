//! A model's skeleton, with each clip sampled into poses when it is read.

use glam::Affine3A;

/// A pose has a matrix for each joint, which takes a vertex from where the model stores it to where it is posed.
#[derive(Debug)]
pub struct Rig {
    pub rest: Vec<Affine3A>,
    pub clips: Vec<Clip>,
}

#[derive(Debug)]
pub struct Clip {
    pub name: String,
    pub seconds: f64,
    /// At least two, evenly spaced from the start to the end.
    pub poses: Vec<Vec<Affine3A>>,
}

impl Rig {
    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name.eq_ignore_ascii_case(name))
    }

    /// Every pose lies between two of these, so bounds that hold them hold it too.
    pub fn poses(&self) -> impl Iterator<Item = &Vec<Affine3A>> {
        self.clips.iter().flat_map(|clip| &clip.poses).chain([&self.rest])
    }

    pub fn pose(&self, clip: Option<usize>, seconds: f64, loops: bool) -> impl Iterator<Item = Affine3A> {
        let (from, to, fraction) = match clip.and_then(|clip| self.clips.get(clip)) {
            None => (&self.rest, &self.rest, 0.0),
            Some(Clip { seconds: length, poses, .. }) => {
                let progress = if *length > 0.0 { seconds / length } else { 0.0 };
                let at =
                    if loops { progress.rem_euclid(1.0) } else { progress.clamp(0.0, 1.0) } * (poses.len() - 1) as f64;
                let before = (at as usize).min(poses.len() - 2);
                (&poses[before], &poses[before + 1], (at - before as f64) as f32)
            }
        };
        from.iter().zip(to).map(move |(from, to)| Affine3A {
            matrix3: from.matrix3 + (to.matrix3 - from.matrix3) * fraction,
            translation: from.translation.lerp(to.translation, fraction),
        })
    }
}
