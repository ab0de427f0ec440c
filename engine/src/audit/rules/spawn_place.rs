//! A start, an NPC or a pickup that is over a void or inside a solid.

use rayon::prelude::*;

use super::{AuditContext, Finding, SourceLine};
use crate::{
    audit::{
        spawn_check::SpawnCheck,
        support::{Occupant, Supports},
    },
    document::Kind,
    problem::Severity,
    world::Entity,
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let supports = Supports::of(context);
    let first_start = context.all(&[Kind::PlayerStart]).take(1);
    let spawns: Vec<&SourceLine> = first_start.chain(context.all(&[Kind::Npc, Kind::Pickup])).collect();
    spawns.into_par_iter().filter_map(|parsed| check_one(context, &supports, parsed)).collect()
}

fn check_one(context: &AuditContext, supports: &Supports, parsed: &SourceLine) -> Option<Finding> {
    let spawn_as = |occupant| SpawnCheck::new(context, supports, parsed, occupant);
    match context.world.entity(parsed.line)? {
        Entity::Start(_) => {
            let spawn = spawn_as(Occupant::Player);
            spawn.over_void(Severity::Error, "start-over-void").or_else(|| spawn.lifted("start-in-solid"))
        }
        Entity::Npc(npc) => match context.level.definitions.pawn(&npc.kind) {
            Some(kind) if kind.passes_walls() => None,
            Some(kind) if kind.flies() => spawn_as(Occupant::Npc).lifted("npc-in-solid"),
            _ => {
                let spawn = spawn_as(Occupant::Npc);
                spawn.over_void(Severity::Warning, "npc-over-void").or_else(|| spawn.lifted("npc-in-solid"))
            }
        },
        Entity::Pickup(_) => {
            let spawn = spawn_as(Occupant::Pickup);
            spawn.over_void(Severity::Warning, "pickup-over-void").or_else(|| spawn.sunk("pickup-in-solid"))
        }
        _ => None,
    }
}
