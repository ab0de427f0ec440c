//! A scripted view of the level.

use serde::{Deserialize, Serialize};

use crate::camera::Pose;

/// While it lasts, the game is seen from a fixed camera, and the player neither acts nor comes to harm.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutscene {
    pub pose: Pose,
    pub seconds_left: f64,
}
