//! Reports on, compares and collects the frame tables that `--bench` writes.

mod client;
mod compare;
mod html;
mod matrix;
mod plot;
mod replay;
mod report;
mod run;
mod terminal;
mod views;
mod worlds;

use std::process::ExitCode;

use clap::Parser;
use ozone_engine::cli;

/// Kept apart from 1, so that a script can tell a slow build from a bad file.
const COULD_NOT_RUN: u8 = 2;

const AFTER_HELP: &str = "\
Exit status: 0 on success, 1 when `compare` finds a regression, 2 on any error.

Examples:
  ozone-perf matrix                          Benchmark every bundled world
  ozone-perf replay run.rec --every 30       Time a recording, and name its slowest views
  ozone-perf report frames.csv --html        Explain one run, with plots
  ozone-perf compare before.csv after.csv    Fail if the second is slower";

/// Reports on, compares and collects the frame tables that `ozone --bench` writes
#[derive(Parser)]
#[command(name = "ozone-perf", version, after_help = AFTER_HELP)]
enum PerfCommand {
    /// Show a run's percentiles, costliest scopes, counters and stutters
    Report(report::ReportArgs),
    /// Show two runs side by side, and exit with 1 if p95 is more than 10% worse
    Compare(compare::CompareArgs),
    /// Benchmark several worlds into one table
    Matrix(matrix::MatrixArgs),
    /// Time recordings with the game running, beside the floor, and name their slowest views
    Replay(replay::ReplayArgs),
}

fn main() -> ExitCode {
    let outcome = match cli::parse() {
        PerfCommand::Report(args) => report::run(&args),
        PerfCommand::Compare(args) => compare::run(&args),
        PerfCommand::Matrix(args) => matrix::run(&args),
        PerfCommand::Replay(args) => replay::run(&args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(COULD_NOT_RUN)
    })
}
