//! The bundled campaign, by the routes in `routes/`.

use std::{env, fs};

use ozone_engine::{
    assets::{Assets, DataRoot},
    sim::{Campaign, Life, STEP_SECONDS},
    world::WorldSource,
};

use crate::{Playthrough, THE_END};

const LEVELS: [&str; 3] = ["Highwater", "Furnace", "Apogee"];
const LEAST_SECONDS: f64 = 120.0;
/// The bot never waits for nothing, so a level is long by its way and its fights.
const LEAST_KILLS: u32 = 20;

/// Tests run in the engine's folder.
fn route_of(level: &str) -> String {
    fs::read_to_string(format!("tests/playthrough/routes/{level}.route")).unwrap()
}

#[test]
fn a_new_game_is_played_to_the_ending() {
    let campaign = Campaign::of(&Assets::new(DataRoot::bundled(""))).unwrap();
    assert_eq!(campaign.levels.len(), LEVELS.len());
    let mut play = Playthrough::named(LEVELS[0], &campaign.levels[0].source);
    for (level, next) in LEVELS.into_iter().zip([LEVELS[1], LEVELS[2], THE_END]) {
        let (exit, tally) = play.finish_level(Some(&route_of(level)));
        assert_eq!((tally.world.as_str(), exit.as_str()), (level, next));
        assert!(tally.steps as f64 * STEP_SECONDS >= LEAST_SECONDS && tally.kills >= LEAST_KILLS, "{tally:?}");
        assert!(play.game.inventory().find("selenite_blade").is_some(), "the first level's blade is not carried on");
    }
    assert_eq!((play.game.life(), play.game.player_stats().deaths), (Life::Won, 0));
    if let Some(file) = env::var_os("OZONE_RECORD") {
        fs::write(file, play.recording.to_text()).unwrap();
    }
}

#[test]
fn each_level_is_won_when_started_alone() {
    let only = env::var("OZONE_LEVEL");
    // The test above starts the first level alone.
    for level in only.as_deref().map_or(LEVELS[1..].to_vec(), |level| vec![level]) {
        let file = fs::canonicalize(format!("../game_data/Worlds/{level}/World.ozone")).unwrap();
        let mut play = Playthrough::named(level, &WorldSource::File(file));
        play.finish_level(Some(&route_of(level)));
        if let (Ok(_), Some(file)) = (&only, env::var_os("OZONE_RECORD")) {
            fs::write(file, play.recording.to_text()).unwrap();
        }
    }
}
