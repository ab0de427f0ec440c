//! Whole levels, played by input alone with their enemies live.

mod bot;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;

use std::path::PathBuf;

use bot::Bot;
use ozone_engine::{
    files,
    sim::{Event, Mode, Simulation, Tally},
    world::{World, WorldSource},
};
use tempfile::TempDir;

/// Five minutes.
const LONGEST_LEVEL: usize = 5 * 60 * 60;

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

struct Playthrough {
    world: World,
    game: Simulation,
}

impl Playthrough {
    fn of(file: PathBuf) -> Self {
        let world = WorldSource::File(file).open().unwrap();
        Self { game: Simulation::new(&world, None), world }
    }

    /// Plays on to an exit, and through it if it leads anywhere. Returns the world that it names.
    fn finish_level(&mut self) -> (String, Tally) {
        let mut bot = Bot::default();
        for _ in 0..LONGEST_LEVEL {
            let input = bot.input(&self.world, &self.game);
            assert_eq!(input.mode, Mode::Walk);
            for event in self.game.step(&self.world, &input) {
                match event {
                    Event::Leaving { world, tally } => {
                        self.world = WorldSource::in_root(&world, self.world.assets().root()).unwrap().open().unwrap();
                        self.game.arrive(&self.world);
                        return (world, tally);
                    }
                    Event::DeadEnd { world, tally } => return (world, tally),
                    Event::GameOver(tally) => panic!("the last life is lost: {tally:?}"),
                    _ => {}
                }
            }
        }
        panic!("stuck at {}: {:?}", self.game.player().feet(), self.game.tally());
    }

    /// Each level must end at the exit to the next of `worlds`.
    fn play_to(mut self, worlds: [&str; 2]) -> Simulation {
        let mut kills = 0;
        for expected in worlds {
            let (next, tally) = self.finish_level();
            println!("{tally:?}, leaving with {} health", self.game.hero().health.value);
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
    assert_eq!(first.hero().deaths, 0);
    assert!(first == second);
}

#[test]
fn the_real_campaign_is_played_from_its_start_to_its_second_exit() {
    let is_first = |file: &PathBuf| file.parent().is_some_and(|folder| folder.ends_with("Sektor_01_SilentPines"));
    if let Some(file) = inputs::real_worlds().into_iter().find(is_first) {
        Playthrough::of(file).play_to(["Sektor_02_MegacityGrid", "Sektor_03_AegisBaseAlpha"]);
    }
}
