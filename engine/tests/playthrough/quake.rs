//! LibreQuake's levels, some with their monsters and the rest without, by the way that the scout finds.

use ozone_engine::{
    document::Edit,
    sim::{Body, Mode, PawnType, STEP_SECONDS, Simulation},
    world::{World, WorldSource},
};

use crate::{inputs, scout};

/// Takes every NPC out. One whose death fires something leaves a relay, which fires a second after the NPC would
/// have been woken or teleported in, or else a second after the level starts.
fn turn_monsters_off(world: &mut World) {
    let (lists, wiring) = (world.entity_lists(), world.wiring());
    let mut edit = Edit::default();
    for npc in &lists.npcs {
        let object = wiring.object(npc.id).unwrap();
        let body = Body::upright(npc.feet, PawnType::SIZE).bounds();
        let around = lists.teleporters.iter().filter(|teleporter| teleporter.bounds.touches(&body));
        let summons = around.filter_map(|teleporter| wiring.object(teleporter.id)?.name()).next().or(object.name());
        let lists = [("target", &object.outputs.targets), ("remove", &object.outputs.removes)];
        let fires = lists.iter().filter(|(_, names)| !names.is_empty());
        let fires = Vec::from_iter(fires.map(|(key, names)| format!("{key}={}", names.join(",")))).join(" ");
        let head = summons.map_or("relay monster 0 0 0 start".into(), |name| format!("relay {name} 0 0 0"));
        if fires.is_empty() {
            edit.remove(object.line);
        } else {
            edit.replace(object.line, &format!("{head} once delay=1 difficulty={} {fires}", object.difficulties));
        }
    }
    world.apply(edit);
}

/// Finds a way, and then plays its input alone in a new game.
pub fn play_through(world: &World) -> Result<(), String> {
    let inputs = scout::find_exit(world)?;
    let mut game = Simulation::new(world, None);
    let mut ended_at = None;
    for (step, input) in inputs.iter().enumerate() {
        assert!(input.mode == Mode::Walk);
        ended_at = ended_at.or(game.step(world, input).iter().any(scout::is_ending).then_some(step + 1));
    }
    assert_eq!((ended_at, game.player_stats().deaths), (Some(inputs.len()), 0));
    println!(
        "{}: {:.0} s, {} health, {:?}",
        world.name(),
        inputs.len() as f64 * STEP_SECONDS,
        game.player_stats().health.value,
        game.tally()
    );
    Ok(())
}

fn play(level: &str, has_monsters: bool) {
    let mut levels = inputs::quake_levels().into_iter().filter(|file| file.iter().any(|part| part == "librequake"));
    if let Some(file) = levels.find(|file| file.file_stem().is_some_and(|stem| stem == level)) {
        let mut world = WorldSource::File(file).open().unwrap();
        if !has_monsters {
            turn_monsters_off(&mut world);
        }
        play_through(&world).unwrap();
    }
}

macro_rules! levels {
    ($has_monsters:literal: $($level:ident),*) => {$(
        #[test]
        fn $level() {
            play(stringify!($level), $has_monsters);
        }
    )*};
}

levels!(true: e0m1, e1m1, e1m2);
levels!(false: e0m2, e1m5, e2m2, e3m4, e4m3);

#[test]
#[ignore = "plays the level that OZONE_LEVEL names"]
fn any_other() {
    play(&std::env::var("OZONE_LEVEL").unwrap(), std::env::var_os("OZONE_NO_MONSTERS").is_none());
}
