//! What the console's commands do.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use ozone_engine::{
    diagnostics::{System, perf_command},
    problem::nearest,
    sim::Mode,
    world::WorldSource,
};

use super::ClientApp;
use crate::{
    config::table,
    demo::Demo,
    game::Game,
    menu::{MenuCommand, MenuPage},
    saves::{self, SaveSlot},
};

/// Gets the rest of the line, and returns what to print.
type CommandHandler = fn(&mut ClientApp, &str) -> Result<String>;

struct ConsoleCommand {
    name: &'static str,
    help: &'static str,
    run: CommandHandler,
    /// What can follow its name.
    words: fn(&ClientApp) -> Vec<String>,
}

const fn command(name: &'static str, help: &'static str, run: CommandHandler) -> ConsoleCommand {
    ConsoleCommand { name, help, run, words: |_| Vec::new() }
}

const COMMANDS: &[ConsoleCommand] = &[
    command("help", "list the commands", help),
    ConsoleCommand {
        words: world_names,
        ..command("world", "open a world by name or path; alone, name this one", world)
    },
    ConsoleCommand {
        words: mission_names,
        ..command("campaign", "start the campaign, or one of its missions", campaign)
    },
    command("worlds", "list the worlds", |app, _| Ok(world_names(app).join(", "))),
    ConsoleCommand {
        words: slot_names,
        ..command("save", "save to a slot", |app, name| with_slot(app, name, MenuCommand::Save))
    },
    ConsoleCommand {
        words: slot_names,
        ..command("load", "load a slot", |app, name| with_slot(app, name, MenuCommand::LoadSlot))
    },
    ConsoleCommand { words: summonable, ..command("summon", "get an item, or put an NPC ahead", summon) },
    ConsoleCommand {
        words: givable,
        ..command("give", "get an item, or with `all` every weapon and full ammunition", give)
    },
    command("fly", "fly, or walk again", |app, _| Ok(toggle_mode(&mut app.game, Mode::Fly))),
    command("noclip", "fly through solids, or walk again", |app, _| Ok(toggle_mode(&mut app.game, Mode::Noclip))),
    command("showcollisions", "outline the solids; orange ones are invisible", show_collisions),
    command("where", "print the camera, as --shot-cam takes it", |app, _| Ok(app.game.position_line())),
    command("advanced", "open the settings", advanced),
    ConsoleCommand {
        words: perf_words,
        ..command("perf", "the overlay; or expanded, on, off, reset, top, dump, csv, list, isolate", perf)
    },
    command("quit", "leave the game", quit),
];

pub(super) fn run(app: &mut ClientApp, line: &str) {
    log::info!("> {line}");
    let line = line.trim().trim_start_matches('/');
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let result = match COMMANDS.iter().find(|command| command.name.eq_ignore_ascii_case(name)) {
        Some(command) => (command.run)(app, rest.trim()),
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

fn help(_: &mut ClientApp, _: &str) -> Result<String> {
    Ok(COMMANDS.iter().map(|command| format!("/{} - {}", command.name, command.help)).collect::<Vec<_>>().join("\n"))
}

/// The lines that Tab can make of what is typed.
pub(super) fn completions(app: &ClientApp, typed: &str) -> Vec<String> {
    let typed = format!("/{}", typed.trim_start().trim_start_matches('/')).to_lowercase();
    let lines = COMMANDS.iter().flat_map(|command| match typed.split_once(' ') {
        None => vec![format!("/{} ", command.name)],
        Some(_) => (command.words)(app).iter().map(|word| format!("/{} {word}", command.name)).collect(),
    });
    lines.filter(|line| line.to_lowercase().starts_with(&typed)).collect()
}

fn world(app: &mut ClientApp, name: &str) -> Result<String> {
    if name.is_empty() {
        return Ok(format!("world {}", app.game.level.source.name()));
    }
    let source = WorldSource::find(Path::new(name.trim_matches('"')), app.game.world.assets().root().disk())?;
    let reply = format!("world {}", source.name());
    app.execute(MenuCommand::Start(source)).map(|()| reply)
}

fn campaign(app: &mut ClientApp, name: &str) -> Result<String> {
    let mut levels = app.campaign.iter().flat_map(|campaign| &campaign.levels);
    let Some(level) = levels.find(|level| name.is_empty() || level.mission.eq_ignore_ascii_case(name)) else {
        bail!("there is no mission `{name}`; give one of {}", mission_names(app).join(", "));
    };
    let reply = format!("mission {}", level.mission);
    let source = level.source.clone();
    app.execute(MenuCommand::Start(source)).map(|()| reply)
}

fn mission_names(app: &ClientApp) -> Vec<String> {
    app.campaign.iter().flat_map(|campaign| &campaign.levels).map(|level| level.mission.clone()).collect()
}

fn world_names(app: &ClientApp) -> Vec<String> {
    app.worlds().iter().map(WorldSource::name).collect()
}

fn slot_names(_: &ClientApp) -> Vec<String> {
    saves::slots().map(|slot| slot.name.into()).collect()
}

/// With no name, the quick save.
fn with_slot(app: &mut ClientApp, name: &str, command_for: fn(SaveSlot) -> MenuCommand) -> Result<String> {
    let slot = saves::slots().find(|slot| name.is_empty() || slot.name.eq_ignore_ascii_case(name));
    let slot = slot.ok_or_else(|| anyhow!("there is no slot `{name}`; give one of {}", slot_names(app).join(", ")))?;
    app.execute(command_for(slot)).map(|()| String::new())
}

fn summon(app: &mut ClientApp, name: &str) -> Result<String> {
    let game = &mut app.game;
    ensure!(matches!(game.demo, Demo::Off), "a recording cannot hold /summon");
    let events = game.simulation.summon(&game.world, name).map_err(|cause| anyhow!(cause))?;
    game.present(events);
    Ok(format!("summoned {name}"))
}

fn give(app: &mut ClientApp, name: &str) -> Result<String> {
    let game = &mut app.game;
    ensure!(matches!(game.demo, Demo::Off), "a recording cannot hold /give");
    ensure!(!name.is_empty(), "name an item, or `all`");
    ensure!(game.simulation.definitions().pawn(name).is_none(), "`{name}` is an NPC; /summon puts one ahead");
    let events = if name.eq_ignore_ascii_case("all") {
        game.simulation.give_arsenal(&game.world)
    } else {
        game.simulation.summon(&game.world, name).map_err(|cause| anyhow!(cause))?
    };
    game.present(events);
    Ok(format!("gave {name}"))
}

fn givable(app: &ClientApp) -> Vec<String> {
    let items = app.game.simulation.definitions().items().map(|item| item.name.clone());
    ["all".to_owned()].into_iter().chain(items).collect()
}

fn summonable(app: &ClientApp) -> Vec<String> {
    let definitions = app.game.simulation.definitions();
    definitions.items().map(|item| item.name.clone()).chain(definitions.pawns().map(|pawn| pawn.name.clone())).collect()
}

fn perf_words(_: &ClientApp) -> Vec<String> {
    let verbs = ["expanded", "on", "off", "reset", "top", "dump", "csv", "list"].map(String::from);
    verbs.into_iter().chain(System::all().map(|system| format!("isolate {system}"))).collect()
}

fn advanced(app: &mut ClientApp, _: &str) -> Result<String> {
    app.console.is_open = false;
    app.menu.open(MenuPage::Settings);
    Ok(String::new())
}

fn toggle_mode(game: &mut Game, mode: Mode) -> String {
    game.input.mode = if game.input.mode == mode { Mode::Walk } else { mode };
    format!("{:?} mode", game.input.mode).to_lowercase()
}

fn show_collisions(app: &mut ClientApp, _: &str) -> Result<String> {
    app.frame_renderer.shows_collisions ^= true;
    Ok(format!("collisions {}", if app.frame_renderer.shows_collisions { "shown" } else { "hidden" }))
}

fn perf(app: &mut ClientApp, rest: &str) -> Result<String> {
    let words: Vec<&str> = rest.split_whitespace().collect();
    let mut perf = app.config.perf(app.frame_renderer.switches);
    let reply = perf_command(&words, &mut perf, app.config.folder()).map_err(|error| anyhow!(error))?;
    app.config.set(table::OVERLAY, perf.overlay);
    app.config.set(table::EXPANDED, perf.expanded);
    app.frame_renderer.switches = perf.switches;
    Ok(reply)
}

fn quit(app: &mut ClientApp, _: &str) -> Result<String> {
    app.is_over = true;
    Ok("goodbye".into())
}
