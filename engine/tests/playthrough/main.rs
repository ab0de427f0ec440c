//! Whole levels, played by input alone with their enemies live.

mod arsenal;
mod bosses;
mod bot;
mod campaign;
mod duels;
mod fighter;
mod generated;
mod guide;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod planner;
mod quake;
mod route;
mod scout;
mod senses;
mod skirmish;

use std::path::PathBuf;

use arsenal::{gun_of, is_loaded};
use bot::Bot;
use guide::Guide;
use ozone_engine::{
    files,
    sim::{Event, Mode, Recording, STEP_SECONDS, Simulation, Tally},
    world::{Difficulty, World, WorldSource},
};
use senses::Senses;
use tempfile::TempDir;

/// Ten minutes.
const LONGEST_LEVEL: usize = 10 * 60 * 60;
const THE_END: &str = "the end";

/// A gun, a guard, a key across a pit, and an exit behind a door that the key unlocks.
const YARD: &str = "
add box 0 0 -0.5 40 1 20
add box 0 16 -0.5 6 1 6
add box 0 12 -3.5 40 1 20
add box -18 12 -2 4 2 4
add box 15 0 4 10 8 20
sub box 15.5 0 3 7 6 18
sub box 11 0 2 3 4 4
add box 11 0 2 0.5 4 4 move=(0,0,3.9) key=Key
playerstart -17 0 0 90
pickup pistol_01 -13 -6 0.7
pickup Key 0 17 0.7
npc Walker 6 -6 0
portal Tower 16 6 0 18 8 4 -17 0 0
";

/// A guard, a flooded tunnel under a wall, and a ladder to the exit.
const TOWER: &str = "
add box 0 0 -4 40 8 12
add box 0 0 6 2 12 60
sub box 0 0 -3.5 12 7 4
zone water -6 -2 -7 6 2 0 name=tunnel
add box 17 0 4 6 8 12
zone ladder 13 -1 0 14 1 8 name=ladder
playerstart -17 0 0 90
npc Skaarj -3 4 0
portal Beyond 17 -2 8 19 2 12
";

/// A door to use, a pit to jump, a lift, a ladder down, a pool, and a ceiling to walk on.
const OBSTACLES: &str = "
add box 0 0 -0.5 30 1 12
add box 0 0 2 0.5 4 12 move=(0,0,4) moveOn=use
add box 26 0 -0.5 12 1 12
add box 34 0 -0.5 4 1 4 move=(0,0,8) moveOn=ride
add box 40 0 3.5 8 9 12
zone ladder 44 -1 0 45 1 8.3 name=ladder
add box 62 0 -4 36 8 12
sub box 56 0 -3 10 6 12
add box 56 0 1 1 8 12
zone water 51 -6 -6 61 6 -0.3 name=pool
add box 80 0 10.5 30 1 12
zone gravity 70 -6 0 95 6 10 gravity=-18 name=upside_down
playerstart -13 0 0 90
pickup pistol_01 -10 2 0.7
npc Walker 10 3 0
npc Gunner 30 4 0
npc Skaarj 66 3 0
portal Beyond 90 -2 7 92 2 10
";

const OBSTACLES_ROUTE: &str = "
take pistol_01
go -2 0
use 0 0 2
go 14.5 0
clear 20
jump 21 0 0
await 34 0 0
go 34 0
ride 34 0 8
go 43 0 8
go 45 0 0
go 53 0 -6
go 59 0 -6
go 63 0 0
find 68 4 0
go 74 0 10
go 91 0 10
";

struct Playthrough {
    world: World,
    game: Simulation,
    recording: Recording,
    /// In each level, for a bot with a route.
    most_deaths: u32,
    /// The steps in which no gun had ammunition.
    dry_steps: u32,
}

impl Playthrough {
    fn of(file: PathBuf) -> Self {
        Self::named(&file.to_string_lossy(), &WorldSource::File(file.clone()))
    }

    fn named(name: &str, source: &WorldSource) -> Self {
        Self::on(Difficulty::Normal, name, source)
    }

    fn on(difficulty: Difficulty, name: &str, source: &WorldSource) -> Self {
        let world = source.open().unwrap();
        let mut recording = Recording::new(name, &world, None);
        recording.difficulty = difficulty;
        Self { game: Simulation::on(difficulty, &world, None), recording, world, most_deaths: 0, dry_steps: 0 }
    }

    /// Plays on to an exit, and through it if it leads anywhere. Returns the world that it names, or [`THE_END`].
    fn finish_level(&mut self, route: Option<&str>) -> (String, Tally) {
        let seed = std::env::var("OZONE_BOT_SEED").map_or(1, |seed| seed.parse().unwrap());
        let mut bot = Bot::with(route.map(|text| Guide::new(route::parse(text)))).with_seed(seed);
        let outcome = self.let_play(&mut bot);
        let (leg, legs_left) = bot.guide.as_ref().map_or(("its own way", 0), |guide| (guide.leg(), guide.legs_left()));
        let (game, feet) = (&self.game, self.game.player().feet());
        let (world, tally) = outcome.unwrap_or_else(|cause| {
            let near = game.npcs().filter(|npc| npc.health > 0.0 && npc.bounds.centre().distance(feet) < 40.0);
            let near = Vec::from_iter(near.map(|npc| format!("{} at {:.1}", npc.kind.name, npc.bounds.centre())));
            panic!("{cause}, at {feet:.1} on {leg}\nenemies near: {near:?}\n{:?}", game.tally())
        });
        assert!(legs_left <= 1, "the level ended early, on {leg}");
        println!("{:.0} s, {} health: {tally:?}", tally.steps as f64 * STEP_SECONDS, game.player_stats().health.value);
        if game.destination().is_some() {
            self.world = WorldSource::in_root(&world, self.world.assets().root()).unwrap().open().unwrap();
            self.game.arrive(&self.world);
        }
        (world, tally)
    }

    fn let_play(&mut self, bot: &mut Bot) -> Result<(String, Tally), String> {
        for _ in 0..LONGEST_LEVEL {
            let senses = Senses { world: &self.world, game: &self.game };
            let has_shots = senses.hotbar().any(|(_, item)| gun_of(item).is_some() && is_loaded(&self.game, item));
            self.dry_steps += u32::from(!has_shots);
            let input = bot.input(senses)?;
            assert_eq!(input.mode, Mode::Walk);
            self.recording.push(input);
            let events = self.game.step(&self.world, &input);
            self.recording.note_state(&self.game);
            for event in events {
                bot.note(&event);
                match event {
                    Event::Leaving { world, tally } | Event::DeadEnd { world, tally } => return Ok((world, tally)),
                    Event::Ended { tally, .. } => return Ok((THE_END.into(), tally)),
                    Event::Died if bot.guide.is_some() && self.game.tally().deaths > self.most_deaths => {
                        return Err("it died".into());
                    }
                    Event::Died => println!("{:9}It dies at {:.1}", "", self.game.player().feet()),
                    Event::GameOver(_) => return Err("the last life is lost".into()),
                    Event::Message(text) => println!("{:9}{text}", ""),
                    _ => {}
                }
            }
        }
        Err("time is up".into())
    }

    /// Each level must end at the exit to the next of `worlds`.
    fn play_to(mut self, worlds: [&str; 2]) -> Simulation {
        let mut kills = 0;
        for expected in worlds {
            let (next, tally) = self.finish_level(None);
            assert_eq!(next, expected);
            kills += tally.kills;
        }
        assert!(kills >= 2, "it fought only {kills}");
        self.game
    }
}

#[test]
fn a_course_of_two_levels_is_played_through_and_the_same_each_time() {
    let folder = TempDir::new().unwrap();
    let file = |name: &str| folder.path().join(format!("GameData/Worlds/{name}/World.ozone"));
    for (name, text) in [("Yard", YARD), ("Tower", TOWER)] {
        files::write(&file(name), text.as_bytes()).unwrap();
    }
    let [first, second] = [(); 2].map(|()| Playthrough::of(file("Yard")).play_to(["Tower", "Beyond"]));
    assert_eq!(first.player_stats().deaths, 0);
    assert!(first == second);
}

#[test]
fn the_real_campaign_is_played_from_its_start_to_its_second_exit() {
    let is_first = |file: &PathBuf| file.parent().is_some_and(|folder| folder.ends_with("Sektor_01_SilentPines"));
    if let Some(file) = inputs::real_worlds().into_iter().find(is_first) {
        Playthrough::of(file).play_to(["Sektor_02_MegacityGrid", "Sektor_03_AegisBaseAlpha"]);
    }
}

#[test]
fn a_route_is_followed_past_every_kind_of_obstacle() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("World.ozone");
    files::write(&file, OBSTACLES.as_bytes()).unwrap();
    let (next, tally) = Playthrough::of(file).finish_level(Some(OBSTACLES_ROUTE));
    assert_eq!((next.as_str(), tally.kills), ("Beyond", 3));
}
