//! One benchmark run, and the figures that the text and HTML reports both show.

use std::path::Path;

use anyhow::{Context, Result};
use ozone_engine::{
    cli::printable,
    diagnostics::{Column, FrameTable, Percentiles, is_stutter, mean},
    files,
};

const CULPRITS: usize = 3;
/// A scope is blamed for a stutter if it explains this much of the extra time.
const BLAMED_SHARE: f64 = 0.1;

pub struct BenchRun {
    pub table: FrameTable,
    pub frame_ms: Percentiles,
    pub mean_ms: f64,
}

/// A scope's or a counter's figures over the run.
pub struct Series<'a> {
    pub column: &'a Column,
    pub mean: f64,
    pub spread: Percentiles,
}

pub struct SlowFrame<'a> {
    pub row: usize,
    pub frame: u64,
    pub ms: f64,
    pub times_median: f64,
    /// The scopes that rose most above their own medians.
    culprits: Vec<ScopeRise<'a>>,
}

struct ScopeRise<'a> {
    name: &'a str,
    ms: f64,
}

impl SlowFrame<'_> {
    pub fn blame(&self) -> String {
        let culprits: Vec<_> =
            self.culprits.iter().map(|ScopeRise { name, ms }| format!("{name} +{ms:.1} ms")).collect();
        if culprits.is_empty() { "outside every scope".to_owned() } else { culprits.join(", ") }
    }
}

impl BenchRun {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = files::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let table = FrameTable::from_csv(&bytes).with_context(|| path.display().to_string())?;
        Ok(Self { frame_ms: table.percentiles(), mean_ms: mean(table.ms.iter().copied()), table })
    }

    /// What was measured: the client's world or the editor's document.
    pub fn subject(&self) -> Option<&str> {
        self.table.get("world").or(self.table.get("document"))
    }

    /// The program and the metadata that has a value.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let metadata = self.table.metadata.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        [("program", self.table.program.as_str())].into_iter().chain(metadata).filter(|(_, value)| !value.is_empty())
    }

    /// These of its settings, on one line.
    pub fn conditions(&self, keys: &[&str]) -> String {
        let settings = self.settings().filter(|(key, _)| keys.contains(key));
        printable(&settings.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" "))
    }

    /// The time of a clear and one textured quad, where the run measured that.
    pub fn floor_ms(&self) -> Option<f64> {
        self.table.get("floor_ms")?.parse().ok().filter(|ms| *ms > 0.0)
    }

    /// The scopes that ran, costliest first.
    pub fn scopes(&self) -> Vec<Series<'_>> {
        let mut scopes = non_zero(&self.table.scopes);
        scopes.sort_by(|a, b| b.mean.total_cmp(&a.mean));
        scopes
    }

    /// The counters that were ever above zero, in the file's order, which keeps related ones together.
    pub fn counters(&self) -> Vec<Series<'_>> {
        non_zero(&self.table.counters)
    }

    /// A scope's mean as a percentage of the mean frame.
    pub fn share(&self, scope: &Series) -> f64 {
        if self.mean_ms > 0.0 { 100.0 * scope.mean / self.mean_ms } else { 0.0 }
    }

    /// Worst first, judged against the median of the whole run.
    pub fn stutters(&self) -> Vec<SlowFrame<'_>> {
        let scopes = self.scopes();
        let median = self.frame_ms.p50;
        let describe = |(row, &ms): (usize, &f64)| {
            let mut culprits: Vec<_> = scopes
                .iter()
                .map(|&Series { column, spread, .. }| ScopeRise {
                    name: &column.name,
                    ms: column.values[row] - spread.p50,
                })
                .filter(|rise| rise.ms >= BLAMED_SHARE * (ms - median))
                .collect();
            culprits.sort_by(|a, b| b.ms.total_cmp(&a.ms));
            culprits.truncate(CULPRITS);
            SlowFrame { row, frame: self.table.frames[row], ms, times_median: ms / median, culprits }
        };
        let mut slow: Vec<_> =
            self.table.ms.iter().enumerate().filter(|(_, ms)| is_stutter(**ms, median)).map(describe).collect();
        slow.sort_by(|a, b| b.ms.total_cmp(&a.ms));
        slow
    }
}

fn non_zero(columns: &[Column]) -> Vec<Series<'_>> {
    let series = columns.iter().map(|column| Series { column, mean: column.mean(), spread: column.percentiles() });
    series.filter(|series| series.spread.max > 0.0).collect()
}
