//! The Ozone game.
#![cfg_attr(not(test), windows_subsystem = "windows")]

mod allocations;
mod args;
mod audio;
mod batch;
mod config;
mod demo;
mod feedback;
mod floor;
mod frame_camera;
mod game;
mod game_renderer;
mod gibs;
mod hud;
mod input;
mod launch;
mod level;
mod loading;
mod marks;
mod menu;
mod monitor;
mod new_mod;
mod npc_effects;
mod play;
mod powers;
mod random;
mod saves;
mod scene;
mod screen;
mod stats;
mod text;
mod ui;
mod upscaler;
mod view_motion;
mod watcher;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, error::ErrorKind};
use ozone_engine::{
    cli, desktop,
    diagnostics::{Bench, Switches, System},
    logging,
};

use args::ClientArgs;
use config::Config;
use launch::LaunchRequest;

fn main() -> ExitCode {
    desktop::start();
    let args: ClientArgs = cli::parse();
    if args.list_worlds {
        return answer(Ok(Vec::from_iter(ozone_game_data::worlds()).join("\n")));
    }
    if let Some(folder) = &args.new_mod {
        return answer(new_mod::create(folder));
    }
    let has_batch_job =
        args.shot.is_some() || args.bench.bench.is_some() || args.replay.is_some() || args.load.is_some();
    if args.headless && !has_batch_job {
        ClientArgs::command()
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
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    log::error!("{error:#}");
    desktop::show_fatal_error(&format!("{error:#}"));
    ExitCode::FAILURE
}

fn run(args: &ClientArgs, mut config: Config) -> Result<()> {
    config.forced_period = (args.period || args.no_period).then_some(args.period);
    config.stats_file = args.stats_file.clone();
    let bench = Bench::start(&args.bench)?;
    let launch = LaunchRequest::of(args)?;
    let mut switches = Switches::all_but(&args.bench_disable);
    if args.no_cull {
        switches.set(System::Cull, false);
    }
    if let Some(every) = args.bench_replay {
        return batch::timed_replay::run(every, args, launch, &config, switches);
    }
    match (bench, &args.shot) {
        (Some(bench), shot) => {
            if shot.is_some() {
                log::warn!("--bench and --shot exclude each other, so no shot is taken");
            }
            batch::bench(bench, args, launch.load(|_| {})?, &config, switches)
        }
        (None, Some(_)) => batch::shots(args, launch.load(|_| {})?, &config, switches),
        (None, None) if args.headless => {
            if args.stats_file.is_some() {
                log::warn!("no frame is drawn, so --stats-file is not written; --bench-replay draws a recording");
            }
            let mut game = launch.load(|_| {})?;
            game.play_to_end();
            Ok(cli::ignoring_closed_pipe(writeln!(io::stdout(), "{}", game.position_line()))?)
        }
        (None, None) => play::run(launch, args, config, switches),
    }
}
