//! The Ozone game.

mod args;
mod audio;
mod batch;
mod config;
mod feedback;
mod game;
mod hud;
mod input;
mod level;
mod loading;
mod menu;
mod opening;
mod page;
mod play;
mod saves;
mod scene;
mod screen;
mod stage;
mod stats;
mod tape;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, error::ErrorKind};
use ozone_engine::{
    diagnostics::{Bench, Switches, System},
    logging,
};

use args::Args;
use config::Config;
use opening::Opening;

fn main() -> ExitCode {
    let args = Args::parse();
    if args.list_worlds {
        ozone_game_data::worlds().for_each(|name| println!("{name}"));
        return ExitCode::SUCCESS;
    }
    if args.headless && args.shot.is_none() && args.bench.bench.is_none() && args.replay.is_none() {
        Args::command()
            .error(ErrorKind::MissingRequiredArgument, "--headless needs --shot, --bench or --replay")
            .exit();
    }
    let config_file = Config::file_for(args.config.as_deref());
    logging::start(Some(&config_file.with_file_name("ozone.log")));
    match run(&args, Config::load(config_file)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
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
        (None, Some(file)) => batch::shots(file, args, opening.load(|_| {})?, &config, switches),
        (None, None) if args.headless => batch::replay(args, opening.load(|_| {})?, &config, switches),
        (None, None) => play::run(opening, args, config, switches),
    }
}
