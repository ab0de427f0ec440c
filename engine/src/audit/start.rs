use glam::DVec3;

use super::subject::Subject;
use crate::document::Kind;

/// A `playerstart`, for information.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Start {
    /// Counted from 1.
    pub line: usize,
    pub at: [f64; 3],
    /// How far above the feet the underside of a solid is, if that is within [`Self::INDOORS`].
    pub ceiling: Option<f64>,
}

impl Start {
    pub const INDOORS: f64 = 6.0;

    pub(super) fn all(subject: &Subject) -> Vec<Self> {
        let starts = subject.all(&[Kind::PlayerStart]).map(|start| {
            let feet = start.statement.position();
            let ceiling = subject.solid_toward(feet, DVec3::Z, Self::INDOORS);
            let ceiling = ceiling.map(|(height, _)| (height * 100.0).round() / 100.0);
            Self { line: subject.number(start.line), at: feet.to_array(), ceiling }
        });
        starts.collect()
    }
}
