//! Withholds the fixes that rely on geometry which is about to change.
//!
//! A crate looks buried while the `sub` that makes its room is misspelt. To remove the crate and then mend the `sub`
//! would lose it, so the crate's fix is offered only once the `sub` is right.

use rustc_hash::FxHashMap;

use super::Finding;
use crate::{document::LineId, problem::Severity, world::World};

pub fn withhold_unsafe_fixes(world: &World, findings: &mut [Finding]) {
    let mut pending_changes = FxHashMap::<LineId, usize>::default();
    for line in findings.iter().filter(|finding| asks_for_rewrite(finding)).filter_map(|finding| finding.line) {
        *pending_changes.entry(line).or_default() += 1;
    }
    if pending_changes.is_empty() {
        return;
    }
    // A line that was left out has no bounds, so it may belong anywhere.
    let is_left_out = |line: &LineId| world.brush(*line).is_none() && world.entity(*line).is_none();
    let has_left_out_lines = pending_changes.keys().any(is_left_out);

    for finding in findings {
        let Some(bounds) = finding.fix.as_ref().and_then(|fix| fix.relies_on) else { continue };
        let has_other_change = |line: LineId| {
            let own = usize::from(finding.line == Some(line) && asks_for_rewrite(finding));
            pending_changes.get(&line).is_some_and(|count| *count > own)
        };
        if has_left_out_lines || world.brushes_touching(bounds).any(|brush| has_other_change(brush.line())) {
            finding.fix = None;
        }
    }
}

/// A removal that a rule offers changes no geometry, and neither does a file that turns up.
fn asks_for_rewrite(finding: &Finding) -> bool {
    let fault = &finding.problem.fault;
    let is_removal = finding.fix.as_ref().is_some_and(|fix| fix.is_removal);
    fault.severity >= Severity::Warning && !is_removal && !fault.rule.ends_with("-asset")
}
