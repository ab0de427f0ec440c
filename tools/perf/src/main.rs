//! Reports on, compares and collects the frame tables that `--bench` writes.

mod client;
mod compare;
mod html;
mod matrix;
mod plot;
mod report;
mod run;
mod terminal;
mod worlds;

use std::process::ExitCode;

use clap::Parser;

/// Kept apart from 1, so that a script can tell a slow build from a bad file.
const COULD_NOT_RUN: u8 = 2;

/// Reports on, compares and collects the frame tables that `ozone --bench` writes
#[derive(Parser)]
#[command(
    name = "ozone-perf",
    version,
    after_help = "Exit status: 0 on success, 1 when `compare` finds a regression, 2 on any error."
)]
enum Command {
    /// Show a run's percentiles, costliest scopes, counters and stutters
    Report(report::Args),
    /// Show two runs side by side, and exit with 1 if p95 is more than 10% worse
    Compare(compare::Args),
    /// Benchmark several worlds into one table
    Matrix(matrix::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Report(args) => report::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Matrix(args) => matrix::run(&args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(COULD_NOT_RUN)
    })
}
