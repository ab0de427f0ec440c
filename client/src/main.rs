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
mod page;
mod play;
mod saves;
mod scene;
mod screen;
mod stage;
mod stats;
mod tape;

use std::{path::Path, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser, error::ErrorKind};
use ozone_engine::{
    diagnostics::{Bench, Switches, System},
    logging,
    sim::Recording,
    world::WorldSource,
};

use args::Args;
use config::Config;
use game::Game;
use level::Level;
use tape::Tape;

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
    let game = start_game(args)?;
    let mut switches = Switches::all_but(&args.bench_disable);
    if args.no_cull {
        switches.set(System::Cull, false);
    }
    match (bench, &args.shot) {
        (Some(bench), shot) => {
            if shot.is_some() {
                log::warn!("--bench and --shot exclude each other, so no shot is taken");
            }
            batch::bench(bench, args, game, &config, switches)
        }
        (None, Some(file)) => batch::shots(file, args, game, &config, switches),
        (None, None) if args.headless => batch::replay(args, game, &config, switches),
        (None, None) => play::run(game, config, switches, !args.says_what_to_play()),
    }
}

fn start_game(args: &Args) -> Result<Game> {
    let recording = args.replay.as_deref().map(tape::read).transpose()?;
    let recorded_world = recording.as_ref().map(|recording| Path::new(&recording.world));
    let name = args.world.as_deref().or(recorded_world).or(args.world_dir.as_deref());
    let source = name.map_or(Ok(WorldSource::default()), |name| WorldSource::find(name, None))?;
    let start = recording.as_ref().map_or(args.start, |recording| recording.start);
    let mut game = Level { source, art: args.world_dir.clone() }.begin(start, |_| {})?;
    if let Some(recording) = recording {
        if recording.checksum != Recording::checksum_of(&game.world) {
            log::warn!("{} has changed since the recording, so the replay may stray", game.world.file().display());
        }
        game.tape = Tape::play(recording);
    } else if let Some(file) = &args.record {
        game.tape = Tape::record(Recording::new(&game.level.argument(), &game.world, start), file)?;
    }
    Ok(game)
}
