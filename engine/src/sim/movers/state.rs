use serde::{Deserialize, Serialize};

use crate::sim::{level::Mover, time::Interpolated};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MoverPhase {
    Closed,
    Opening,
    Open,
    Closing,
}

impl MoverPhase {
    pub fn is_open_or_opening(self) -> bool {
        matches!(self, Self::Open | Self::Opening)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoverState {
    #[serde(rename = "motion")]
    pub phase: MoverPhase,
    /// From 0 when closed to 1 when open.
    pub openness: Interpolated<f64>,
    pub open_seconds: f64,
    pub is_locked: bool,
    /// The player has been told that it is locked, and has not left since.
    pub has_refused: bool,
}

impl MoverState {
    pub fn closed(mover: &Mover) -> Self {
        Self {
            phase: MoverPhase::Closed,
            openness: Interpolated::default(),
            open_seconds: 0.0,
            is_locked: mover.is_locked,
            has_refused: false,
        }
    }
}
