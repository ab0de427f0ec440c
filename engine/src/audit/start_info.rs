use glam::DVec3;

use super::context::AuditContext;
use crate::document::Kind;

/// A `playerstart`, for information.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct StartInfo {
    /// Counted from 1.
    pub line: usize,
    pub at: [f64; 3],
    /// How far above the feet the underside of a solid is, if that is within [`Self::CEILING_REACH`].
    pub ceiling: Option<f64>,
}

impl StartInfo {
    pub const CEILING_REACH: f64 = 6.0;

    pub(super) fn all(context: &AuditContext) -> Vec<Self> {
        let starts = context.all(&[Kind::PlayerStart]).map(|start| {
            let feet = start.statement.position();
            let ceiling = context.solid_toward(feet, DVec3::Z, Self::CEILING_REACH);
            let ceiling = ceiling.map(|hit| to_hundredths(hit.distance));
            Self { line: context.line_number(start.line), at: feet.to_array(), ceiling }
        });
        starts.collect()
    }
}

fn to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
