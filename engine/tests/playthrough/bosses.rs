//! Each boss in an open arena, against a bot with every weapon and no armour.

use glam::DVec3;
use ozone_engine::{
    sim::{Life, STEP_SECONDS, Simulation},
    world::World,
};

use crate::{
    fighter::{Fighter, Leash},
    senses::Senses,
};

const BOSSES: [&str; 2] = ["Forgemaster", "Archon"];
const TRIES: u64 = 3;
const LONGEST_SECONDS: f64 = 90.0;

/// The game once one of the two is dead, and the last phase that the boss reached.
fn fight(boss: &str, leash: Option<Leash>, seed: u64) -> (Simulation, u32) {
    let room = "levelinfo rules=ozone\nadd box 0 0 10 64 24 64\nsub box 0 0 10 60 20 60";
    let world = World::from_text(&format!("{room}\nplayerstart -12 {seed} 0 90\nnpc {boss} 12 0 0 270")).unwrap();
    let mut game = Simulation::new(&world, None);
    game.give_arsenal(&world);
    let mut fighter = Fighter::default();
    fighter.random.seed(seed);
    let seconds = |game: &Simulation| game.steps() as f64 * STEP_SECONDS;
    while game.life() == Life::Alive && boss_health(&game) > 0.0 && seconds(&game) < LONGEST_SECONDS {
        let senses = Senses { world: &world, game: &game };
        let input = fighter.input(senses, leash).unwrap_or(senses.stand());
        game.step(&world, &input);
    }
    let (health, phase) = (game.player_stats().health.value, game.npcs().next().unwrap().phase);
    println!("{boss}: after {:.0} s it has {:.0} and the bot {health:.0}", seconds(&game), boss_health(&game));
    (game, phase)
}

fn boss_health(game: &Simulation) -> f32 {
    game.npcs().next().unwrap().health
}

#[test]
fn a_bot_that_stands_still_loses_to_each_boss() {
    for (boss, seed) in BOSSES.into_iter().flat_map(|boss| (0..TRIES).map(move |seed| (boss, seed))) {
        let (game, _) = fight(boss, None, seed);
        let bar = game.npcs().next().unwrap();
        assert!(game.life() != Life::Alive && bar.health > 0.0, "{boss}, seed {seed}");
        assert!(bar.health < bar.kind.health, "the bot did shoot at the {boss}");
    }
}

#[test]
fn a_bot_that_dodges_beats_each_boss_through_all_its_phases() {
    for (boss, seed) in BOSSES.into_iter().flat_map(|boss| (0..TRIES).map(move |seed| (boss, seed))) {
        let (game, phase) = fight(boss, Some(Leash { anchor: DVec3::ZERO, length: 40.0 }), seed);
        assert_eq!((game.life(), boss_health(&game), phase), (Life::Alive, 0.0, 3), "{boss}, seed {seed}");
    }
}
