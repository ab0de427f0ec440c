//! What is wrong with a world, and what it costs to draw. It needs no GL. `docs/worldcheck.md` lists the rules.

mod budgets;
mod context;
mod finding;
mod fix_guard;
mod known_names;
mod line_scan;
mod mover_travel;
mod options;
mod perf;
mod rules;
mod script_effects;
mod solver;
mod source_file;
mod source_line;
mod spawn_check;
mod start_info;
mod support;

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use budgets::{Budgets, BudgetsError};
pub use finding::{Finding, Fix};
pub use known_names::KnownNames;
pub use options::AuditOptions;
pub use perf::{CostlyLine, Hotspot, LightCost, OriginalStats, Perf, RenderCost};
pub use start_info::StartInfo;

use crate::{
    document::Line,
    problem::{Problem, Severity},
    world::{Brush, GeometryCache, World},
};
use context::AuditContext;
use line_scan::LineScan;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AuditReport {
    /// How many lines could be read as a statement.
    pub statements: usize,
    pub starts: Vec<StartInfo>,
    /// The world's own in line order, then those of other files.
    pub findings: Vec<Finding>,
    pub perf: Option<Perf>,
}

impl AuditReport {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.problem.fault.severity == severity).count()
    }
}

pub fn run(world: &World, options: &AuditOptions) -> AuditReport {
    let texts: Vec<Cow<str>> = world.document().lines().par_iter().map(Line::text).collect();
    let LineScan { original_stats, entities, hashes, mut findings } = LineScan::of(world, &texts);
    let of_single_lines = findings.len();
    trim_and_subdivide(world);
    let statements = hashes.len();
    let context = AuditContext::new(world, options, entities, hashes);
    let (perf, ()) = rayon::join(
        || options.perf.then(|| Perf::of(&context, original_stats)),
        || findings.par_extend(rules::FOR_THE_WORLD.par_iter().flat_map_iter(|rule| rule(&context))),
    );
    findings[..of_single_lines].iter_mut().for_each(|finding| finding.move_to_prefab(world));
    rules::drop_repeats(&mut findings);
    fix_guard::withhold_unsafe_fixes(world, &mut findings);
    if let Some(perf) = &perf {
        findings.extend(rules::over_budget::check(&context, perf));
    }
    findings.iter_mut().for_each(|finding| finding.move_to_instance(world));

    findings.sort_by_cached_key(|Finding { problem, .. }| {
        let other_file = (problem.file != *world.file()).then(|| problem.file.clone());
        (other_file, problem.line, problem.fault.span.start)
    });
    // Each instance repeats the findings of its prefab's lines, and not always side by side.
    let mut told = FxHashSet::default();
    findings.retain(|Finding { problem: Problem { file, line, source, fault }, .. }| {
        told.insert((
            file.clone(),
            *line,
            source.clone(),
            fault.span.clone(),
            fault.message.clone(),
            fault.hint.clone(),
        ))
    });
    AuditReport { statements, starts: StartInfo::all(&context), findings, perf }
}

/// This is done on demand. The rules would all ask for it in the same order, and wait for each other.
///
/// Whatever reads the faces of every brush goes through a [`GeometryCache`], as this does. The world would otherwise
/// keep them, at many times the size of its brushes.
fn trim_and_subdivide(world: &World) {
    const BRUSHES_PER_TASK: usize = 256;
    Vec::from_iter(world.brushes().flat_map(Brush::cells)).par_chunks(BRUSHES_PER_TASK).for_each(|brushes| {
        let cache = GeometryCache::new(world);
        for brush in brushes {
            cache.is_whole(brush);
            cache.subdivision(brush);
        }
    });
}
