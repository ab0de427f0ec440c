//! What is wrong with a world, and what it costs to draw. It needs no GL. `docs/worldcheck.md` lists the rules.

mod catalogue;
mod finding;
mod other_file;
mod perf;
mod rules;
mod spawn;
mod start;
mod subject;
mod survey;

use std::borrow::Cow;

use rayon::prelude::*;

pub use catalogue::Catalogue;
pub use finding::{Finding, Fix};
pub use perf::{Budgets, BudgetsError, Cost, CostlyLine, Hotspot, Perf, Tally};
pub use start::Start;

use crate::{document::Line, problem::Severity, world::World};
use subject::Subject;
use survey::Survey;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Works out [`Report::perf`], and warns of what is over our renderer's budgets.
    pub perf: bool,
    /// Checks the paths in every world, script and NPC file of the data root.
    pub asset_refs: bool,
    /// Reports ceilings too low to jump under.
    pub headroom_all: bool,
    /// Searches longer for routes to exits and keys, which is too slow to follow edits.
    pub thorough: bool,
    pub budgets: Budgets,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// How many lines could be read as a statement.
    pub statements: usize,
    pub starts: Vec<Start>,
    /// The world's own in line order, then those of other files.
    pub findings: Vec<Finding>,
    pub perf: Option<Perf>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.problem.fault.severity == severity).count()
    }
}

pub fn run(world: &World, options: &Options) -> Report {
    let texts: Vec<Cow<str>> = world.document().lines().par_iter().map(Line::text).collect();
    let Survey { tally, entities, prints, mut findings } = Survey::of(world, &texts);
    // The rules would all ask for these in the same order, and wait for each other.
    Vec::from_iter(world.brushes()).par_iter().for_each(|brush| _ = (brush.whole(), world.drawn(brush)));
    let statements = prints.len();
    let subject = Subject::new(world, options, entities, prints);
    let (perf, ()) = rayon::join(
        || options.perf.then(|| Perf { tally, cost: Cost::of(&subject), budgets: options.budgets.clone() }),
        || findings.par_extend(rules::FOR_THE_WORLD.par_iter().flat_map_iter(|rule| rule(&subject))),
    );
    findings.extend(perf.iter().flat_map(|perf| rules::over_budget(&subject, perf)));

    findings.sort_by_cached_key(|Finding { problem, .. }| {
        ((problem.file != *world.file()).then(|| problem.file.clone()), problem.line, problem.fault.span.start)
    });
    findings.dedup_by(|a, b| a.problem == b.problem);
    Report { statements, starts: Start::all(&subject), findings, perf }
}
