//! What the console's commands do.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use ozone_engine::{
    diagnostics::{System, perf_command},
    problem::nearest,
    sim::Mode,
    world::WorldSource,
};

use super::Play;
use crate::{
    config::table,
    game::Game,
    menu::{Order, Sheet},
    saves::{self, SaveSlot},
    tape::Tape,
};

/// Gets the rest of the line, and returns what to print.
type Run = fn(&mut Play, &str) -> Result<String>;

struct Command {
    name: &'static str,
    help: &'static str,
    run: Run,
    /// What can follow its name.
    words: fn(&Play) -> Vec<String>,
}

const fn command(name: &'static str, help: &'static str, run: Run) -> Command {
    Command { name, help, run, words: |_| Vec::new() }
}

const COMMANDS: &[Command] = &[
    command("help", "list the commands", help),
    Command { words: world_names, ..command("world", "open a world by name or path; alone, name this one", world) },
    Command { words: mission_names, ..command("campaign", "start the campaign, or one of its missions", campaign) },
    command("worlds", "list the worlds", |play, _| Ok(world_names(play).join(", "))),
    Command { words: slot_names, ..command("save", "save to a slot", |play, name| with_slot(play, name, Order::Save)) },
    Command {
        words: slot_names,
        ..command("load", "load a slot", |play, name| with_slot(play, name, Order::LoadSlot))
    },
    Command { words: summonable, ..command("summon", "get an item, or put an NPC ahead", summon) },
    command("fly", "fly, or walk again", |play, _| Ok(toggle_mode(&mut play.game, Mode::Fly))),
    command("noclip", "fly through solids, or walk again", |play, _| Ok(toggle_mode(&mut play.game, Mode::Noclip))),
    command("showcollisions", "outline the solids; orange ones are invisible", show_collisions),
    command("where", "print the camera, as --shot-cam takes it", |play, _| Ok(play.game.whereabouts())),
    command("advanced", "open the settings", advanced),
    Command {
        words: perf_words,
        ..command("perf", "the overlay; or expanded, on, off, reset, top, dump, csv, list, isolate", perf)
    },
    command("quit", "leave the game", quit),
];

pub(super) fn run(play: &mut Play, line: &str) {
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
        Ok(reply) if reply.is_empty() => {}
        Ok(reply) => log::info!("{reply}"),
        Err(error) => log::error!("{error:#}"),
    }
}

fn help(_: &mut Play, _: &str) -> Result<String> {
    Ok(COMMANDS.iter().map(|command| format!("/{} - {}", command.name, command.help)).collect::<Vec<_>>().join("\n"))
}

/// The lines that Tab can make of what is typed.
pub(super) fn completions(play: &Play, typed: &str) -> Vec<String> {
    let typed = format!("/{}", typed.trim_start().trim_start_matches('/')).to_lowercase();
    let lines = COMMANDS.iter().flat_map(|command| match typed.split_once(' ') {
        None => vec![format!("/{} ", command.name)],
        Some(_) => (command.words)(play).iter().map(|word| format!("/{} {word}", command.name)).collect(),
    });
    lines.filter(|line| line.to_lowercase().starts_with(&typed)).collect()
}

fn world(play: &mut Play, name: &str) -> Result<String> {
    if name.is_empty() {
        return Ok(format!("world {}", play.game.level.source.name()));
    }
    let source = WorldSource::find(Path::new(name.trim_matches('"')), play.game.world.assets().root().disk())?;
    let reply = format!("world {}", source.name());
    play.carry_out(Order::Start(source)).map(|()| reply)
}

fn campaign(play: &mut Play, name: &str) -> Result<String> {
    let mut levels = play.campaign.iter().flat_map(|campaign| &campaign.levels);
    let Some(level) = levels.find(|level| name.is_empty() || level.mission.eq_ignore_ascii_case(name)) else {
        bail!("there is no mission `{name}`; give one of {}", mission_names(play).join(", "));
    };
    let (reply, source) = (format!("mission {}", level.mission), level.source.clone());
    play.carry_out(Order::Start(source)).map(|()| reply)
}

fn mission_names(play: &Play) -> Vec<String> {
    play.campaign.iter().flat_map(|campaign| &campaign.levels).map(|level| level.mission.clone()).collect()
}

fn world_names(play: &Play) -> Vec<String> {
    play.worlds().iter().map(WorldSource::name).collect()
}

fn slot_names(_: &Play) -> Vec<String> {
    saves::slots().map(|slot| slot.name.into()).collect()
}

/// With no name, the quick save.
fn with_slot(play: &mut Play, name: &str, order: fn(SaveSlot) -> Order) -> Result<String> {
    let slot = saves::slots().find(|slot| name.is_empty() || slot.name.eq_ignore_ascii_case(name));
    let slot = slot.ok_or_else(|| anyhow!("there is no slot `{name}`; give one of {}", slot_names(play).join(", ")))?;
    play.carry_out(order(slot)).map(|()| String::new())
}

fn summon(play: &mut Play, name: &str) -> Result<String> {
    let game = &mut play.game;
    ensure!(matches!(game.tape, Tape::Off), "a recording cannot hold /summon");
    let events = game.simulation.summon(&game.world, name).map_err(|cause| anyhow!(cause))?;
    game.present(events);
    Ok(format!("summoned {name}"))
}

fn summonable(play: &Play) -> Vec<String> {
    let stock = play.game.simulation.stock();
    stock.items().map(|item| item.name.clone()).chain(stock.pawns().map(|pawn| pawn.name.clone())).collect()
}

fn perf_words(_: &Play) -> Vec<String> {
    let verbs = ["expanded", "on", "off", "reset", "top", "dump", "csv", "list"].map(String::from);
    verbs.into_iter().chain(System::all().map(|system| format!("isolate {system}"))).collect()
}

fn advanced(play: &mut Play, _: &str) -> Result<String> {
    play.console.is_open = false;
    play.menu.open(Sheet::Settings);
    Ok(String::new())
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
    let mut perf = play.config.perf(play.stage.switches);
    let reply = perf_command(&words, &mut perf, play.config.folder()).map_err(|error| anyhow!(error))?;
    play.config.set(table::OVERLAY, perf.overlay);
    play.config.set(table::EXPANDED, perf.expanded);
    play.stage.switches = perf.switches;
    Ok(reply)
}

fn quit(play: &mut Play, _: &str) -> Result<String> {
    play.is_over = true;
    Ok("goodbye".into())
}
