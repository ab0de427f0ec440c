//! One file for each rule. To add one, write its `check` and list it here.

mod actor_model;
mod arrival_place;
mod asset_refs;
mod buried_brush;
mod buried_light;
mod duplicate;
mod flag_and_value;
mod headroom;
mod idle_cutter;
mod loose_wire;
mod misnamed_script;
mod never_signalled;
pub mod over_budget;
mod path_node;
mod path_spelling;
mod reading;
mod script_reference;
mod signal_loop;
mod small_mesh;
mod spawn_place;
mod start_count;
mod stray_mesh;
mod sun_at_origin;
mod unknown_name;
mod unloaded_path;
mod unnamed_zone;
mod unreachable;

use rustc_hash::FxHashSet;

use super::{Finding, context::AuditContext, source_line::SourceLine};
use crate::world::BrushKeys;

/// A suggestion looks through every known name, so a rule with very many findings gives one only for the first.
const MOST_SUGGESTIONS: usize = 200;

pub const FOR_EACH_LINE: &[fn(&SourceLine, &mut Vec<Finding>)] = &[path_spelling::check];

pub const FOR_EACH_BRUSH: &[fn(&SourceLine, &BrushKeys, &mut Vec<Finding>)] = &[flag_and_value::check];

pub const FOR_THE_WORLD: &[fn(&AuditContext) -> Vec<Finding>] = &[
    reading::check,
    duplicate::check,
    buried_brush::check,
    idle_cutter::check,
    actor_model::check,
    arrival_place::check,
    asset_refs::check,
    buried_light::check,
    headroom::check,
    loose_wire::check,
    misnamed_script::check,
    never_signalled::check,
    path_node::check,
    script_reference::check,
    signal_loop::check,
    small_mesh::check,
    start_count::check,
    spawn_place::check,
    stray_mesh::check,
    sun_at_origin::check,
    unknown_name::check,
    unloaded_path::check,
    unnamed_zone::check,
    unreachable::check,
];

/// A finding of the first rule says nothing new on a line that has one of the second.
const IMPLIED: [(&str, &str); 3] =
    [("never-signalled", "locked"), ("locked", "unknown-item"), ("unreachable", "pickup-in-solid")];

pub fn drop_repeats(findings: &mut Vec<Finding>) {
    let told: FxHashSet<_> = findings.iter().map(|finding| (finding.problem.fault.rule, finding.line)).collect();
    findings.retain(|Finding { problem, line, .. }| {
        !IMPLIED.iter().any(|(rule, cause)| problem.fault.rule == *rule && told.contains(&(*cause, *line)))
    });
}
