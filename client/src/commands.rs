//! What the console's commands do.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use ozone_engine::{diagnostics::perf_command, problem::nearest, sim::Mode, world::WorldSource};

use crate::{
    game::Game,
    level::{Level, Watcher},
    play::Play,
};

struct Command {
    name: &'static str,
    help: &'static str,
    /// Gets the rest of the line, and returns what to print.
    run: fn(&mut Play, &str) -> Result<String>,
}

const COMMANDS: &[Command] = &[
    Command { name: "help", help: "list the commands", run: help },
    Command { name: "world", help: "open a world by name or path; alone, name this one", run: world },
    Command { name: "worlds", help: "list the worlds", run: worlds },
    Command { name: "fly", help: "fly, or walk again", run: |play, _| Ok(toggle_mode(&mut play.game, Mode::Fly)) },
    Command {
        name: "noclip",
        help: "fly through solids, or walk again",
        run: |play, _| Ok(toggle_mode(&mut play.game, Mode::Noclip)),
    },
    Command { name: "showcollisions", help: "outline the solids; orange ones are invisible", run: show_collisions },
    Command {
        name: "where",
        help: "print the camera, as --shot-cam takes it",
        run: |play, _| Ok(play.game.whereabouts()),
    },
    Command {
        name: "perf",
        help: "the overlay; or expanded, on, off, reset, top, dump, csv, list, isolate",
        run: perf,
    },
    Command { name: "quit", help: "leave the game", run: quit },
];

pub fn run(play: &mut Play, line: &str) {
    log::info!("> {line}");
    let line = line.trim().trim_start_matches('/');
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let result = match COMMANDS.iter().find(|command| command.name.eq_ignore_ascii_case(name)) {
        Some(command) => (command.run)(play, rest.trim()),
        None => Err(match nearest(name, COMMANDS.iter().map(|command| command.name)) {
            Some(meant) => anyhow!("there is no command /{name}; did you mean /{meant}?"),
            None => anyhow!("there is no command /{name}; /help lists them"),
        }),
    };
    match result {
        Ok(reply) => log::info!("{reply}"),
        Err(error) => log::error!("{error:#}"),
    }
}

fn help(_: &mut Play, _: &str) -> Result<String> {
    Ok(COMMANDS.iter().map(|command| format!("/{} - {}", command.name, command.help)).collect::<Vec<_>>().join("\n"))
}

fn world(play: &mut Play, name: &str) -> Result<String> {
    if play.game.tape.is_playing() && !name.is_empty() {
        bail!("a recording is playing");
    }
    if !name.is_empty() {
        let source = WorldSource::find(Path::new(name.trim_matches('"')), play.game.world.assets().root().disk())?;
        let game = Game::new(Level { source, art: None }, None)?;
        play.game.tape.stop()?;
        (play.watcher, play.game) = (Watcher::new(&game.level), game);
        play.name_window();
    }
    Ok(format!("world {}", play.game.level.source.name()))
}

fn worlds(play: &mut Play, _: &str) -> Result<String> {
    let worlds = WorldSource::all(play.game.world.assets().root().disk());
    Ok(worlds.iter().map(WorldSource::name).collect::<Vec<_>>().join(", "))
}

fn toggle_mode(game: &mut Game, mode: Mode) -> String {
    game.input.mode = if game.input.mode == mode { Mode::Walk } else { mode };
    format!("{:?} mode", game.input.mode).to_lowercase()
}

fn show_collisions(play: &mut Play, _: &str) -> Result<String> {
    play.stage.shows_collisions ^= true;
    Ok(format!("collisions {}", if play.stage.shows_collisions { "shown" } else { "hidden" }))
}

fn perf(play: &mut Play, rest: &str) -> Result<String> {
    let words: Vec<&str> = rest.split_whitespace().collect();
    perf_command(&words, &mut play.stage.perf, play.config.folder()).map_err(|error| anyhow!(error))
}

fn quit(play: &mut Play, _: &str) -> Result<String> {
    play.is_over = true;
    Ok("goodbye".into())
}
