//! The Ozone game.

mod allocations;
mod args;
mod audio;
mod batch;
mod config;
mod eye;
mod feedback;
mod game;
mod hud;
mod input;
mod level;
mod loading;
mod menu;
mod new_mod;
mod opening;
mod page;
mod play;
mod saves;
mod scene;
mod screen;
mod stage;
mod stats;
mod tape;
mod text;
mod watcher;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, error::ErrorKind};
use ozone_engine::{
    cli,
    diagnostics::{Bench, Switches, System},
    logging,
};

use args::Args;
use config::Config;
use opening::Opening;

fn main() -> ExitCode {
    let args: Args = cli::parse();
    if args.list_worlds {
        return answer(Ok(Vec::from_iter(ozone_game_data::worlds()).join("\n")));
    }
    if let Some(folder) = &args.new_mod {
        return answer(new_mod::create(folder));
    }
    let has_batch_job =
        args.shot.is_some() || args.bench.bench.is_some() || args.replay.is_some() || args.load.is_some();
    if args.headless && !has_batch_job {
        Args::command()
            .error(ErrorKind::MissingRequiredArgument, "--headless needs --shot, --bench, --replay or --load")
            .exit();
    }
    if let Err(refusal) = args.check_outputs() {
        return answer(Err(refusal.into()));
    }
    let config_file = Config::file_for(args.config.as_deref());
    logging::start(Some(&config_file.with_file_name("ozone.log")));
    exit_code(run(&args, Config::load(config_file)))
}

/// For a flag that plays nothing, and so leaves the last game's log alone.
fn answer(text: Result<String>) -> ExitCode {
    logging::start(None);
    exit_code(text.and_then(|text| Ok(cli::ignoring_closed_pipe(writeln!(io::stdout(), "{text}"))?)))
}

fn exit_code(outcome: Result<()>) -> ExitCode {
    outcome.inspect_err(|error| log::error!("{error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(args: &Args, mut config: Config) -> Result<()> {
    config.forced_period = (args.period || args.no_period).then_some(args.period);
    config.stats_file = args.stats_file.clone();
    let bench = Bench::start(&args.bench)?;
    let opening = Opening::of(args)?;
    let mut switches = Switches::all_but(&args.bench_disable);
    if args.no_cull {
        switches.set(System::Cull, false);
    }
    match (bench, &args.shot) {
        (Some(bench), shot) => {
            if shot.is_some() {
                log::warn!("--bench and --shot exclude each other, so no shot is taken");
            }
            batch::bench(bench, args, opening.load(|_| {})?, &config, switches)
        }
        (None, Some(_)) => batch::shots(args, opening.load(|_| {})?, &config, switches),
        (None, None) if args.headless && args.load.is_some() => {
            let game = opening.load(|_| {})?;
            Ok(cli::ignoring_closed_pipe(writeln!(io::stdout(), "{}", game.whereabouts()))?)
        }
        (None, None) if args.headless => batch::replay(args, opening.load(|_| {})?, &config, switches),
        (None, None) => play::run(opening, args, config, switches),
    }
}
