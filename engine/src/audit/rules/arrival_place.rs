//! A place that a teleporter or a script sends the player to, and that has no room or no ground.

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
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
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
    let body = Body::upright(teleport.feet, Body::PLAYER_SIZE);
    let eye = teleport.feet.with_z(teleport.feet.z + EYE_HEIGHT);
    let (rule, message) = if context.solid_around(eye).is_some() {
        ("arrival-in-solid", "this `teleport` puts the player inside a solid")
    } else if !settle(context.world, teleport.feet).has_ground
        && supports.under(&body, Occupant::Player) == Support::None
    {
        ("arrival-over-void", "there is no ground under where this `teleport` puts the player")
    } else {
        return None;
    };
    let assets = context.world.assets();
    let file = SourceFile::read(assets.root(), assets.scripts().file_of(&teleport.script.name)?).ok()?;
    file.finding(teleport.line, "teleport", |span| Some(Fault::warning(rule, span, message).hint(HINT)))
}
