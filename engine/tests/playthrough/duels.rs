//! Each weapon against each enemy, in an open arena. With `--nocapture` it prints the table of `docs/weapons.md`.

use std::fmt::Write;

use glam::DVec3;
use ozone_engine::{
    sim::{Input, Life, STEP_SECONDS, Simulation},
    world::World,
};

use crate::{
    fighter::{Fighter, Leash},
    senses::Senses,
};

const WEAPONS: [&str; 7] =
    ["machete", "revolver", "scattergun", "chaingun", "grenade_launcher", "rocket_launcher", "railgun"];
/// With how many of each come at once. One alone seldom lives to attack.
const ENEMIES: [(&str, u32); 8] = [
    ("Raider", 4),
    ("Stalker", 3),
    ("Trooper", 4),
    ("Grenadier", 2),
    ("Drone", 3),
    ("Bulwark", 2),
    ("Mite", 10),
    ("Marksman", 2),
];
const RANGES: [f64; 2] = [5.0, 35.0];
/// The bot stands this long before it fights, as a player would who has just met them.
const REACTION_SECONDS: f64 = 0.4;
const LONGEST_SECONDS: f64 = 30.0;
const TRIES: u64 = 3;

/// The means of the tries. One that is lost or never ends counts as the longest.
#[derive(Clone, Copy, Default)]
struct Outcome {
    seconds: f64,
    damage: f64,
    /// The ammunition used, as a share of what can be carried.
    ammo: f64,
}

impl Outcome {
    /// In seconds. Ten health are worth one, and a full load of ammunition a minute.
    fn cost(self) -> f64 {
        self.seconds + self.damage / 10.0 + self.ammo * 60.0
    }
}

fn arena(enemy: &str, count: u32, range: f64) -> World {
    let mut text =
        "levelinfo rules=ozone\nadd box 0 0 10 84 24 84\nsub box 0 0 10 80 20 80\nplayerstart -15 0 0 90\n".to_owned();
    for index in 0..count {
        let aside = (f64::from(index) - f64::from(count - 1) / 2.0) * 8.0 / f64::from(count);
        _ = writeln!(text, "npc {enemy} {} {aside} 0 270", range - 15.0);
    }
    World::from_text(&text).unwrap()
}

fn duel(world: &World, start: &Simulation, weapon: &str) -> Outcome {
    let mut mean = Outcome::default();
    for seed in 0..TRIES {
        let mut game = start.clone();
        let ammo = |game: &Simulation| {
            let view = game.ammo_for(game.definitions().item(weapon).unwrap());
            view.map_or(0.0, |view| f64::from(view.amount) / f64::from(view.limit))
        };
        let mut fighter = Fighter::default();
        fighter.only = Some(weapon.into());
        fighter.random.seed(seed);
        let mut seconds = 0.0;
        while game.npcs().any(|npc| npc.health > 0.0) && seconds < LONGEST_SECONDS {
            let senses = Senses { world, game: &game };
            let input = fighter.input(senses, Some(Leash { anchor: DVec3::ZERO, length: 60.0 }));
            let command = input.and_then(|input| input.command);
            let input = if seconds < REACTION_SECONDS { Some(Input { command, ..senses.stand() }) } else { input };
            game.step(world, &input.unwrap_or(senses.stand()));
            seconds = if game.life() == Life::Alive { seconds + STEP_SECONDS } else { LONGEST_SECONDS };
        }
        let health = |game: &Simulation| f64::from(game.player_stats().health.value);
        mean.seconds += seconds / TRIES as f64;
        mean.damage += (health(start) - health(&game)) / TRIES as f64;
        mean.ammo += (ammo(start) - ammo(&game)) / TRIES as f64;
    }
    mean
}

#[test]
fn no_weapon_wins_everywhere_and_none_nowhere() {
    let mut wins = [0; WEAPONS.len()];
    let mut table = format!("| Enemy | Range | {} |\n|{}\n", WEAPONS.join(" | "), "---|".repeat(WEAPONS.len() + 2));
    for ((enemy, count), range) in ENEMIES.into_iter().flat_map(|enemy| RANGES.map(|range| (enemy, range))) {
        let world = arena(enemy, count, range);
        let mut start = Simulation::new(&world, None);
        start.give_arsenal(&world);
        let outcomes = WEAPONS.map(|weapon| duel(&world, &start, weapon));
        let best = (0..WEAPONS.len()).min_by(|a, b| outcomes[*a].cost().total_cmp(&outcomes[*b].cost())).unwrap();
        wins[best] += 1;
        _ = write!(table, "| {count} {enemy} | {range} |");
        for (index, Outcome { seconds, damage, .. }) in outcomes.into_iter().enumerate() {
            let bold = if index == best { "**" } else { "" };
            _ = write!(table, " {bold}{seconds:.1} s, {damage:.0}{bold} |");
        }
        table.push('\n');
    }
    println!("{table}");
    assert!(wins.iter().all(|wins| (1..=ENEMIES.len()).contains(wins)), "{wins:?}");
}
