//! An NPC inside a solid or over a void.

use glam::DVec3;
use rayon::prelude::*;

use super::{Finding, Subject, Written};
use crate::{
    audit::spawn::Spawn,
    document::Kind,
    problem::Severity,
    sim::{PawnType, Stock},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    // One that hovers keeps its height and passes through solids.
    let stock = Stock::of(subject.world.assets());
    let walks = |npc: &&Written| stock.pawn(npc.statement.text("type")).is_none_or(|kind| kind.hover.is_none());
    let walkers: Vec<&Written> = subject.all(&[Kind::Npc]).filter(walks).collect();
    let findings = walkers.into_par_iter().filter_map(|npc| {
        let spawn = Spawn::of(subject, npc, DVec3::ZERO, PawnType::SIZE);
        spawn.over_void(Severity::Warning, "npc-over-void").or_else(|| spawn.lifted("npc-in-solid"))
    });
    findings.collect()
}
