//! A place that a teleporter, a script or a portal sends the player to, and that has no room or no ground.

use std::collections::BTreeMap;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{AuditContext, Finding};
use crate::{
    audit::{
        script_effects::ScriptedTeleport,
        source_file::SourceFile,
        spawn_check::SpawnCheck,
        support::{Occupant, Support, Supports},
    },
    document::{ArgId, Kind},
    problem::{Fault, Severity},
    sim::{Body, EYE_HEIGHT, settle},
    world::{Portal, WorldSource},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let mut findings = within_the_world(context);
    // Opening other worlds is too slow to follow edits.
    if context.options.thorough {
        findings.extend(beyond_portals(context));
    }
    findings
}

fn beyond_portals(context: &AuditContext) -> Vec<Finding> {
    let mut by_world = BTreeMap::<&str, Vec<&Portal>>::new();
    for portal in context.world.entity_lists().portals.iter().filter(|portal| !portal.arrives_at_start) {
        by_world.entry(&portal.world).or_default().push(portal);
    }
    let mut findings = Vec::new();
    for (name, portals) in by_world {
        let source = WorldSource::in_root(name, context.world.assets().root());
        let Some(other) = source.and_then(|source| source.open().ok()) else { continue };
        let beyond = AuditContext::new(&other, context.options, Vec::new(), Vec::new());
        let supports = Supports::of(&beyond);
        findings.extend(portals.into_iter().filter_map(|portal| {
            let (rule, message) = fault_at(&beyond, &supports, portal.arrival, "portal")?;
            let hint = format!("`sx sy sz` are the place of the feet in {name}; `atStart` uses its `playerstart`");
            Some(
                context
                    .finding(context.world.line_of(portal.id)?, |span| Fault::warning(rule, span, message).hint(hint)),
            )
        }));
    }
    findings
}

/// The rule that is broken, and how. `sender` is what puts the player's feet there.
fn fault_at(context: &AuditContext, supports: &Supports, feet: DVec3, sender: &str) -> Option<(&'static str, String)> {
    let body = Body::upright(feet, Body::PLAYER_SIZE);
    if context.solid_around(feet + DVec3::Z * EYE_HEIGHT).is_some() {
        return Some(("arrival-in-solid", format!("this `{sender}` puts the player inside a solid")));
    }
    let is_over_void =
        !settle(context.world, feet).has_ground && supports.under(&body, Occupant::Player) == Support::None;
    is_over_void
        .then(|| ("arrival-over-void", format!("there is no ground under where this `{sender}` puts the player")))
}

fn within_the_world(context: &AuditContext) -> Vec<Finding> {
    let teleporters = context.world.entity_lists().teleporters.iter();
    let used: FxHashSet<&str> = teleporters.filter(|it| it.who.includes_player()).map(|it| &*it.destination).collect();
    if used.is_empty() && context.scripts.teleports.is_empty() {
        return Vec::new();
    }
    let supports = Supports::of(context);
    let destinations = context.all(&[Kind::Destination]).filter(|it| used.contains(it.statement.text(ArgId::Name)));
    let of_destinations = destinations.filter_map(|parsed| {
        let spawn = SpawnCheck::new(context, &supports, parsed, Occupant::Player);
        spawn.over_void(Severity::Warning, "arrival-over-void").or_else(|| spawn.lifted("arrival-in-solid"))
    });
    let of_scripts = context.scripts.teleports.iter().filter_map(|teleport| scripted(context, &supports, teleport));
    of_destinations.chain(of_scripts).collect()
}

fn scripted(context: &AuditContext, supports: &Supports, teleport: &ScriptedTeleport) -> Option<Finding> {
    const HINT: &str = "a script gives the place of the eye, with the height second";
    // A script from elsewhere may be meant for another world.
    if !context.is_in_world_folder(&teleport.script.file) {
        return None;
    }
    let (rule, message) = fault_at(context, supports, teleport.feet, "teleport")?;
    let assets = context.world.assets();
    let file = SourceFile::read(assets.root(), assets.scripts().file_of(&teleport.script.name)?).ok()?;
    file.finding(teleport.line, "teleport", |span| Some(Fault::warning(rule, span, message).hint(HINT)))
}
