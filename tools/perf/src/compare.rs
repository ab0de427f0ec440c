//! `ozone-perf compare`, the regression gate.

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use ozone_engine::{cli::printable, diagnostics::Column};

use crate::{
    run::BenchRun,
    terminal::{self, change, count, table},
};

const TOLERANCE_PERCENT: f64 = 10.0;
/// Keeps a rise of exactly the tolerance from failing on a rounding error.
const ROUNDING_MS: f64 = 1e-9;
const TOP_SCOPES: usize = 12;

/// Runs that differ in these drew different pictures.
const MUST_MATCH: [&str; 8] = ["world", "resolution", "camera", "view", "move", "views", "steps", "every"];
/// Every table should have these, so it is worth a note even when both lack one.
const EXPECTED: [&str; 2] = ["world", "resolution"];
/// A difference in these is often the point of the comparison.
const MAY_DIFFER: [&str; 6] = ["frames", "warmup", "phase", "profile", "disabled", "renderer"];

#[derive(clap::Args)]
pub struct CompareArgs {
    /// The frame table from before the change
    baseline: PathBuf,
    /// The frame table from after it
    candidate: PathBuf,
}

/// One figure in both runs.
struct FigurePair<'a> {
    name: &'a str,
    old: f64,
    new: f64,
}

pub fn run(args: &CompareArgs) -> Result<ExitCode> {
    let before = BenchRun::load(&args.baseline)?;
    let after = BenchRun::load(&args.candidate)?;
    let conflicts = conflicts(&before, &after);
    ensure!(
        conflicts.is_empty(),
        "cannot compare {} with {}, because they show different things:\n  {}",
        args.baseline.display(),
        args.candidate.display(),
        conflicts.join("\n  ")
    );

    let old = before.frame_ms;
    let new = after.frame_ms;
    let regressed = new.p95 > old.p95 * (1.0 + TOLERANCE_PERCENT / 100.0) + ROUNDING_MS;
    let frame_rows = [
        FigurePair { name: "p50", old: old.p50, new: new.p50 },
        FigurePair { name: "p95", old: old.p95, new: new.p95 },
        FigurePair { name: "p99", old: old.p99, new: new.p99 },
        FigurePair { name: "max", old: old.max, new: new.max },
        FigurePair { name: "mean", old: before.mean_ms, new: after.mean_ms },
    ];
    let mut scopes = paired_means(&before.table.scopes, &after.table.scopes);
    scopes.sort_by(|a, b| (b.new - b.old).abs().total_cmp(&(a.new - a.old).abs()));
    scopes.truncate(TOP_SCOPES);
    let milliseconds = |ms| format!("{ms:.3}");
    terminal::print(&[
        notes(&before, &after).join("\n"),
        side_by_side("frame (ms)", &frame_rows, milliseconds),
        side_by_side("scope (mean ms)", &scopes, milliseconds),
        side_by_side("counter (mean)", &paired_means(&before.table.counters, &after.table.counters), count),
        format!(
            "{}: p95 went from {:.2} to {:.2} ms ({}; the limit is +{TOLERANCE_PERCENT}%)",
            if regressed { "REGRESSION" } else { "OK" },
            old.p95,
            new.p95,
            change(old.p95, new.p95)
        ),
    ])?;
    Ok(ExitCode::from(u8::from(regressed)))
}

fn setting<'a>(run: &'a BenchRun, key: &str) -> Option<&'a str> {
    if key == "world" { run.subject() } else { run.table.get(key) }
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

/// Describes how the runs differ in `key`, if both record it. `1,0` and `1.0,-0` are the same camera.
fn difference(before: &BenchRun, after: &BenchRun, key: &str) -> Option<String> {
    let (old, new) = setting(before, key).zip(setting(after, key))?;
    let same = old == new || numbers(old).is_some_and(|old| Some(old) == numbers(new));
    let [old, new] = [old, new].map(|value| if value.is_empty() { "empty".into() } else { format!("`{value}`") });
    (!same).then(|| printable(&format!("{key} is {old} in the baseline and {new} in the candidate")))
}

fn conflicts(before: &BenchRun, after: &BenchRun) -> Vec<String> {
    let mut conflicts: Vec<_> = MUST_MATCH.iter().filter_map(|key| difference(before, after, key)).collect();
    let moves =
        |run: &BenchRun| run.table.get("move").and_then(numbers).is_some_and(|step| step.iter().any(|n| *n != 0.0));
    if moves(before) || moves(after) {
        let lengths = ["frames", "warmup"].into_iter().filter_map(|key| difference(before, after, key));
        conflicts.extend(lengths.map(|length| format!("the camera moves every frame, and {length}")));
    }
    conflicts
}

fn notes(before: &BenchRun, after: &BenchRun) -> Vec<String> {
    let unchecked = MUST_MATCH.into_iter().filter_map(|key| {
        let who = match (setting(before, key), setting(after, key)) {
            (None, Some(_)) => "the baseline does not record",
            (Some(_), None) => "the candidate does not record",
            (None, None) if EXPECTED.contains(&key) => "neither run records",
            _ => return None,
        };
        Some(format!("{who} `{key}`, so it is not checked"))
    });
    let differences = MAY_DIFFER.into_iter().filter_map(|key| difference(before, after, key));
    unchecked.chain(differences).map(|note| format!("note: {note}")).collect()
}

/// Each name's mean before and after, unless both are zero. A column that a run lacks counts as zero.
fn paired_means<'a>(before: &'a [Column], after: &'a [Column]) -> Vec<FigurePair<'a>> {
    let mean = |columns: &[Column], name| columns.iter().find(|column| column.name == name).map(Column::mean);
    let kept = before.iter().map(|old| FigurePair {
        name: &old.name,
        old: old.mean(),
        new: mean(after, old.name.as_str()).unwrap_or(0.0),
    });
    let added = after.iter().filter(|new| mean(before, new.name.as_str()).is_none());
    let added = added.map(|new| FigurePair { name: &new.name, old: 0.0, new: new.mean() });
    kept.chain(added).filter(|pair| pair.old > 0.0 || pair.new > 0.0).collect()
}

fn side_by_side(title: &str, rows: &[FigurePair], format: impl Fn(f64) -> String) -> String {
    let rows =
        rows.iter().map(|&FigurePair { name, old, new }| [name.to_owned(), format(old), format(new), change(old, new)]);
    table([title, ">baseline", ">candidate", ">change"], rows)
}
