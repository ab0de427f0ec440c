//! `ozone-perf replay`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use ozone_engine::{cli::printable, diagnostics::Switches};

use crate::{
    client::{ClientOptions, PictureOptions},
    run::BenchRun,
    terminal::{self, failed_row, progress_bar, table},
    views,
};

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// Recordings that the game made, or `tools/record-routes`
    #[arg(value_name = "RECORDING", required = true)]
    recordings: Vec<PathBuf>,

    /// Time only every Nth step. The game still runs them all
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,

    /// How many of the slowest views to name in each
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,

    #[command(flatten)]
    picture: PictureOptions,

    #[command(flatten)]
    client: ClientOptions,
}

pub fn run(args: &ReplayArgs) -> Result<ExitCode> {
    args.recordings.iter().try_for_each(|file| check_recording(file))?;
    let client = args.client.find()?;
    let switches = Switches::all_but(&args.picture.disable);
    let progress = progress_bar(args.recordings.len())?;
    let mut conditions = None;
    let mut rows = Vec::new();
    let mut notes = Vec::new();
    let mut slowest = Vec::new();
    for file in &args.recordings {
        let name = printable(&file.file_name().unwrap_or_default().to_string_lossy());
        progress.set_message(name.clone());
        let timed = client.time_replay(file, args.every, &args.picture, switches);
        match timed.and_then(|run| Ok((row(&name, &run)?, run))) {
            Ok((row, run)) => {
                conditions
                    .get_or_insert_with(|| run.conditions(&["every", "resolution", "profile", "disabled", "renderer"]));
                rows.push(row);
                notes.extend(signs_of_straying(&run).map(|sign| format!("note: {name} may have strayed: {sign}")));
                slowest.push(views::slowest(&run, &format!("{name}, step"), args.top));
            }
            Err(error) => {
                progress.suspend(|| eprintln!("error: {name}: {error:#}"));
                rows.push(failed_row(&name));
            }
        }
        progress.inc(1);
    }
    progress.finish_and_clear();

    let failures = rows.len() - slowest.len();
    let headings = ["recording", ">frames", ">floor ms", ">p50 ms", ">floors", ">p95 ms", ">floors", ">max ms"];
    terminal::print(
        &[vec![conditions.unwrap_or_default(), table(headings, rows), notes.join("\n")], slowest].concat(),
    )?;
    ensure!(failures == 0, "{failures} of the runs failed");
    Ok(ExitCode::SUCCESS)
}

/// So that a slip in the last name does not show only after the other runs.
fn check_recording(file: &Path) -> Result<()> {
    ensure!(file.is_file(), "{} is not a file", file.display());
    let is_route = file.extension().is_some_and(|extension| extension == "route");
    ensure!(!is_route, "{} is a route; `tools/record-routes FOLDER` makes a recording of each", file.display());
    Ok(())
}

/// A replay that no longer goes the recorded way times other views, such as one wall.
fn signs_of_straying(run: &BenchRun) -> impl Iterator<Item = &str> {
    let signs = [("world_changed", "its world has changed since it was made"), ("deaths", "the player died")];
    signs.into_iter().filter(|(key, _)| run.table.get(key).is_some_and(|value| value != "0")).map(|(_, sign)| sign)
}

fn row(name: &str, run: &BenchRun) -> Result<[String; 8]> {
    let floor = run.floor_ms().context("the client did not measure the floor")?;
    let ms = run.frame_ms;
    Ok([
        name.to_owned(),
        run.table.ms.len().to_string(),
        format!("{floor:.2}"),
        format!("{:.2}", ms.p50),
        format!("{:.1}", ms.p50 / floor),
        format!("{:.2}", ms.p95),
        format!("{:.1}", ms.p95 / floor),
        format!("{:.2}", ms.max),
    ])
}
