//! Where the spawn rule puts the player.

use glam::DVec3;

use super::{Finding, Subject};
use crate::{audit::spawn::Spawn, document::Kind, problem::Severity, sim::Body};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let Some(start) = subject.all(&[Kind::PlayerStart]).next() else { return Vec::new() };
    let spawn = Spawn::of(subject, start, DVec3::ZERO, Body::PLAYER_SIZE);
    let falls = spawn.over_void(Severity::Error, "start-over-void");
    Vec::from_iter(falls.or_else(|| spawn.lifted("start-in-solid")))
}
