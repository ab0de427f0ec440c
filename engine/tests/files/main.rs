//! Files as people bring them: typed by hand, saved on other systems, damaged, enormous, or from a stranger.

mod art;
mod cap;
mod confinement;
mod extremes;
mod forms;
mod fuzz;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod settings;
#[path = "../world/site.rs"]
mod site;

use ozone_engine::{
    audit::{self, AuditOptions},
    sim::{Event, Input, Simulation},
    world::{World, WorldSource},
};

const FLOOR: &str = "add box 0 0 -0.5 60 1 60\nplayerstart 0 0 0 90\n";

/// With every rule, each as it is printed.
fn findings(world: &World) -> Vec<String> {
    let options = AuditOptions { perf: true, asset_refs: true, headroom_all: true, ..AuditOptions::default() };
    audit::run(world, &options).findings.iter().map(|finding| finding.problem.to_string()).collect()
}

#[track_caller]
fn assert_says(lines: &[impl AsRef<str> + std::fmt::Debug], text: &str) {
    assert!(
        lines.iter().any(|line| line.as_ref().contains(text)),
        "`{text}` is not in {:#?}",
        &lines[..lines.len().min(20)]
    );
}

/// Follows each change of level, as a client does. Returns the messages that it shows.
fn play(world: &World, game: &mut Simulation, inputs: impl IntoIterator<Item = Input>) -> Vec<String> {
    let (mut messages, mut later_world) = (Vec::new(), None);
    for input in inputs {
        let world = later_world.as_ref().unwrap_or(world);
        let events = game.step(world, &input).into_iter();
        messages.extend(events.filter_map(|event| if let Event::Message(text) = event { Some(text) } else { None }));
        assert!(game.player().eye().is_finite() && game.camera(0.5, input.look, 60.0).axes.is_finite());
        assert!(game.npcs().all(|npc| npc.placement.origin.is_finite()));
        // All that a client asks for to draw a frame.
        _ = (game.pickups().count(), game.movers().count(), game.held(), game.prompt(world));
        _ = (game.ambience(world), game.atmosphere(world));
        if let Some(name) = game.destination() {
            match WorldSource::in_root(name, world.assets().root()).map(|source| source.open()) {
                Some(Ok(next)) => game.arrive(later_world.insert(next)),
                _ => game.stay(),
            }
        }
    }
    messages
}

fn stand(world: &World, steps: usize) -> (Simulation, Vec<String>) {
    let mut game = Simulation::new(world, None);
    let messages = play(world, &mut game, vec![Input::default(); steps]);
    (game, messages)
}

/// A trigger `t` around the start, whose script runs `body` in this hook.
fn scripted(site: &site::Site, hook: &str, body: &str, text: &str) -> World {
    site.write("Worlds/Home/t.ozls", format!("entity t : trigger {{\nactions {{\n{hook} {{\n{body}\n}}\n}}\n}}"));
    site.open(&format!("{FLOOR}trigger t -9 -9 0 9 9 9\n{text}"))
}
