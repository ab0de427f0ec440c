//! `ozone-perf matrix`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use ozone_engine::{
    cli::printable,
    diagnostics::{Column, Percentiles, Switches, System},
};

use crate::{
    client::{BenchOptions, Client, ClientOptions},
    run::BenchRun,
    terminal::{self, change, count, failed_row, progress_bar, table},
    worlds::{self, BenchWorld},
};

/// Switching these off changes nothing in the client.
const EDITOR_ONLY: [System; 2] = [System::Overlays, System::Grid];
/// The metadata that all runs share.
const CONDITIONS: [&str; 6] = ["frames", "warmup", "phase", "resolution", "disabled", "renderer"];

#[derive(clap::Args)]
pub struct MatrixArgs {
    /// World files, folders to search for them, or names of bundled worlds [default: every bundled world]
    #[arg(value_name = "WORLD")]
    worlds: Vec<PathBuf>,

    #[command(flatten)]
    bench: BenchOptions,

    /// Also run with each system off in turn, and show what it costs; `--ablate=lights,props` tries only those
    #[arg(long, value_name = "A,B", value_delimiter = ',', num_args = 0.., require_equals = true)]
    #[arg(hide_possible_values = true)]
    ablate: Option<Vec<System>>,

    #[command(flatten)]
    client: ClientOptions,
}

/// What the tables show of a run.
struct Figures {
    ms: Percentiles,
    stutters: usize,
    draw_calls: String,
    triangles: String,
}

impl Figures {
    fn of(run: &BenchRun) -> Self {
        let counter =
            |name| run.table.counter(name).map(Column::mean).map_or("-".to_owned(), |mean| count(mean.round()));
        Self {
            ms: run.frame_ms,
            stutters: run.stutters().len(),
            draw_calls: counter("draw.calls"),
            triangles: counter("draw.triangles"),
        }
    }
}

struct Runner<'a> {
    client: Client,
    options: &'a BenchOptions,
    switches: Switches,
    progress: ProgressBar,
    /// The conditions of the first run, for the heading.
    conditions: Option<String>,
    failures: usize,
}

impl Runner<'_> {
    /// A failure is printed at once, and the other runs go on.
    fn measure(&mut self, world: &BenchWorld, without: Option<System>) -> Option<Figures> {
        let name = printable(&world.label) + &without.map(|system| format!(" without {system}")).unwrap_or_default();
        self.progress.set_message(name.clone());
        let switches = without.map_or(self.switches, |system| self.switches.without(system));
        let outcome = self.client.bench(&world.argument, self.options, switches);
        self.progress.inc(1);
        match outcome {
            Ok(run) => {
                self.conditions.get_or_insert_with(|| run.conditions(&CONDITIONS));
                Some(Figures::of(&run))
            }
            Err(error) => {
                self.progress.suspend(|| eprintln!("error: {name}: {error:#}"));
                self.failures += 1;
                None
            }
        }
    }

    /// Ends by repeating the full run, since a change means little until it exceeds the gap between two equal runs.
    fn ablate(&mut self, world: &BenchWorld, full: &Figures, systems: &[System]) -> String {
        let mut runs: Vec<_> =
            systems.iter().map(|system| (system.to_string(), self.measure(world, Some(*system)))).collect();
        let median = |figures: &Option<Figures>| figures.as_ref().map_or(f64::INFINITY, |figures| figures.ms.p50);
        runs.sort_by(|(_, a), (_, b)| median(a).total_cmp(&median(b)));
        runs.push(("nothing, again".to_owned(), self.measure(world, None)));

        let row = |name: &str, figures: Option<&Figures>| match figures {
            Some(Figures { ms, draw_calls, triangles, .. }) => [
                name.to_owned(),
                format!("{:.2}", ms.p50),
                format!("{:.2}", full.ms.p50 - ms.p50),
                change(full.ms.p50, ms.p50),
                draw_calls.clone(),
                triangles.clone(),
            ],
            None => failed_row(name),
        };
        let rest = runs.iter().map(|(name, figures)| row(name, figures.as_ref()));
        let title = format!("{} without", world.label);
        let headings = [&title, ">p50 ms", ">costs ms", ">change", ">draw calls", ">triangles"];
        table(headings, [row("nothing", Some(full))].into_iter().chain(rest))
    }
}

pub fn run(args: &MatrixArgs) -> Result<ExitCode> {
    let mut worlds = worlds::gather(&args.worlds)?;
    let client = args.client.find()?;
    if worlds.is_empty() {
        worlds.extend(client.bundled_worlds()?.into_iter().map(BenchWorld::named));
        ensure!(!worlds.is_empty(), "the client lists no bundled worlds; name a world file or folder");
    }
    let switches = Switches::all_but(&args.bench.picture.disable);
    let systems = args.ablate.as_deref().map(|chosen| systems_to_ablate(chosen, switches));
    let runs_per_world = systems.as_ref().map_or(1, |systems| systems.len() + 2);
    let progress = progress_bar(worlds.len() * runs_per_world)?;
    let mut runner = Runner { client, options: &args.bench, switches, progress, conditions: None, failures: 0 };

    let mut rows = Vec::new();
    let mut ablations = Vec::new();
    for world in &worlds {
        let figures = runner.measure(world, None);
        rows.push(figures.as_ref().map_or_else(|| failed_row(&world.label), |figures| world_row(world, figures)));
        if let Some((full, systems)) = figures.zip(systems.as_ref()) {
            ablations.push(runner.ablate(world, &full, systems));
        }
        runner.progress.set_position((rows.len() * runs_per_world) as u64);
    }
    runner.progress.finish_and_clear();

    let headings = ["world", ">p50 ms", ">p95 ms", ">p99 ms", ">FPS", ">stutters", ">draw calls", ">triangles"];
    terminal::print(&[vec![runner.conditions.unwrap_or_default(), table(headings, rows)], ablations].concat())?;
    ensure!(runner.failures == 0, "{} of the runs failed", runner.failures);
    Ok(ExitCode::SUCCESS)
}

fn systems_to_ablate(chosen: &[System], switches: Switches) -> Vec<System> {
    let wanted =
        |system: &System| if chosen.is_empty() { !EDITOR_ONLY.contains(system) } else { chosen.contains(system) };
    System::all().filter(|system| wanted(system) && switches.on(*system)).collect()
}

fn world_row(world: &BenchWorld, figures: &Figures) -> [String; 8] {
    let Figures { ms, stutters, draw_calls, triangles } = figures;
    let [p50, p95, p99] = [ms.p50, ms.p95, ms.p99].map(|ms| format!("{ms:.2}"));
    let fps = format!("{:.1}", ms.fps());
    [world.label.clone(), p50, p95, p99, fps, stutters.to_string(), draw_calls.clone(), triangles.clone()]
}
