//! What is wrong in the model of a door, an NPC or a pickup. Loading the world reads only the models of props.

use rustc_hash::FxHashSet;

use super::{AuditContext, Finding};
use crate::{
    document::{ArgId, Kind},
    world::Entity,
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let assets = context.world.assets();
    let definitions = &context.level.definitions;
    let mut findings = Vec::new();
    let mut seen = FxHashSet::default();
    for parsed in context.all(&[Kind::Door, Kind::Npc, Kind::Pickup]) {
        let (path, argument) = match context.world.entity(parsed.line) {
            Some(Entity::Door(door)) => (Some(&door.model), ArgId::Path),
            Some(Entity::Npc(npc)) => (definitions.pawn(&npc.kind).map(|kind| &kind.model.path), ArgId::Type),
            Some(Entity::Pickup(pickup)) => (definitions.item(&pickup.item).map(|item| &item.model.path), ArgId::Type),
            _ => continue,
        };
        // Other rules report a file that is missing.
        let Some(path) = path.filter(|path| seen.insert(*path) && assets.find(path).is_some()) else { continue };
        let mut faults = Vec::new();
        assets.model(path).report(parsed.statement.span_of(argument), &mut faults);
        findings.extend(faults.into_iter().map(|fault| parsed.finding(fault)));
    }
    findings
}
