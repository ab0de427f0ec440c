//! An NPC inside a solid or over a void.

use glam::DVec3;
use rayon::prelude::*;

use super::{Finding, Subject, Written};
use crate::{
    audit::{catalogue::hovering_pawns, spawn::Spawn},
    document::Kind,
    problem::Severity,
};

const NPC_SIZE: DVec3 = DVec3::new(1.0, 1.0, 1.8);

pub fn check(subject: &Subject) -> Vec<Finding> {
    // One that hovers keeps its height and passes through solids.
    let hovering = hovering_pawns(subject.world.assets());
    let walks = |npc: &&Written| !hovering.iter().any(|name| name.eq_ignore_ascii_case(npc.statement.text("type")));
    let walkers: Vec<&Written> = subject.all(&[Kind::Npc]).filter(walks).collect();
    let findings = walkers.into_par_iter().filter_map(|npc| {
        let spawn = Spawn::of(subject, npc, DVec3::ZERO, NPC_SIZE);
        spawn.over_void(Severity::Warning, "npc-over-void").or_else(|| spawn.lifted("npc-in-solid"))
    });
    findings.collect()
}
