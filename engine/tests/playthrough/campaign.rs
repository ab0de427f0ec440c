//! The bundled campaign, by the routes in `routes/`.

use std::{env, fs, path::PathBuf};

use ozone_engine::{
    assets::{Assets, DataRoot},
    sim::{Campaign, Life, STEP_SECONDS, Save},
    world::{Difficulty, WorldSource},
};

use crate::{Playthrough, THE_END, bot::Bot, guide::Guide, route};

const LEAST_SECONDS: f64 = 120.0;
/// The bot never waits for nothing, so a level is long by its way and its fights.
const LEAST_KILLS: u32 = 20;
/// In each level, on easy, normal and hard. Each sends it back to a checkpoint.
const MOST_DEATHS: [u32; 3] = [1, 3, 6];

/// Tests run in the engine's folder.
fn route_of(level: &str) -> String {
    fs::read_to_string(format!("tests/playthrough/routes/{level}.route")).unwrap()
}

fn levels() -> Vec<WorldSource> {
    let campaign = Campaign::of(&Assets::new(DataRoot::bundled(""))).unwrap();
    campaign.levels.into_iter().map(|level| level.source).collect()
}

/// From the level that it is in.
fn play_to_the_ending(play: &mut Playthrough) {
    let names = Vec::from_iter(levels().iter().map(WorldSource::name).chain([THE_END.into()]));
    let first = names.iter().position(|name| *name == play.world.name()).unwrap();
    play.most_deaths = MOST_DEATHS[play.game.difficulty() as usize];
    for pair in names[first..].windows(2) {
        let (exit, tally) = play.finish_level(Some(&route_of(&pair[0])));
        assert_eq!([&tally.world, &exit], [&pair[0], &pair[1]]);
        assert!(tally.steps as f64 * STEP_SECONDS >= LEAST_SECONDS && tally.kills >= LEAST_KILLS, "{tally:?}");
        assert_eq!(play.dry_steps, 0, "it ran out of ammunition in {}", pair[0]);
    }
    assert_eq!(play.game.life(), Life::Won);
}

fn play_a_new_game(difficulty: Difficulty) -> Playthrough {
    let first = &levels()[0];
    let mut play = Playthrough::on(difficulty, &first.name(), first);
    play_to_the_ending(&mut play);
    play
}

#[test]
fn a_new_game_is_won_on_easy() {
    play_a_new_game(Difficulty::Easy);
}

#[test]
fn a_new_game_is_won_on_normal() {
    let play = play_a_new_game(Difficulty::Normal);
    if let Some(file) = env::var_os("OZONE_RECORD") {
        fs::write(file, play.recording.to_text()).unwrap();
    }
}

#[test]
fn a_new_game_is_won_on_hard() {
    play_a_new_game(Difficulty::Hard);
}

#[test]
fn the_campaign_is_won_from_each_save_that_a_release_wrote() {
    let own = PathBuf::from("tests/game/furnace-0.2.0.save");
    let releases = fs::read_dir("../../shared/released").inspect_err(|_| println!("there is no ../shared/released"));
    let folders = releases.into_iter().flatten().filter_map(|it| fs::read_dir(it.unwrap().path().join("saves")).ok());
    for file in folders.flatten().map(|entry| entry.unwrap().path()).chain([own]) {
        let save = Save::read(&file).unwrap();
        if let Some(source) = levels().iter().find(|level| level.name() == save.world) {
            let mut play = Playthrough::named(&save.world, source);
            play.game = save.restore(&play.world).unwrap().simulation;
            play_to_the_ending(&mut play);
        }
    }
}

/// Each level, or the one that `OZONE_LEVEL` names, from its file and with what a new game starts with.
fn levels_alone() -> impl Iterator<Item = (String, Playthrough)> {
    let names =
        env::var("OZONE_LEVEL").map_or_else(|_| levels().iter().map(WorldSource::name).collect(), |it| vec![it]);
    let difficulty = env::var("OZONE_DIFFICULTY").map_or(Difficulty::Normal, |name| name.parse().unwrap());
    names.into_iter().map(move |name| {
        let file = fs::canonicalize(format!("../game_data/Worlds/{name}/World.ozone")).unwrap();
        let play = Playthrough::on(difficulty, &name, &WorldSource::File(file));
        (route_of(&name), play)
    })
}

#[test]
fn each_level_is_won_when_started_alone() {
    for (route, mut play) in levels_alone() {
        play.most_deaths = MOST_DEATHS[play.game.difficulty() as usize];
        let name = play.world.name();
        play.finish_level(Some(&route));
        assert_eq!(play.dry_steps, 0, "it ran out of ammunition in {name}");
        if let (Ok(_), Some(file)) = (env::var("OZONE_LEVEL"), env::var_os("OZONE_RECORD")) {
            fs::write(file, play.recording.to_text()).unwrap();
        }
    }
}

#[test]
fn one_who_only_runs_dies_or_is_stopped_in_every_level() {
    for (route, mut play) in levels_alone() {
        let mut bot = Bot::with(Some(Guide::new(route::parse(&route)).without_fights()));
        bot.only_runs = true;
        let cause = play.let_play(&mut bot).expect_err("it was run through");
        let feet = play.game.player().feet();
        let hunters = play.game.npcs().filter(|npc| npc.health > 0.0 && npc.bounds.centre().distance(feet) < 60.0);
        println!("{}: {cause}, at {feet:.1}", play.world.name());
        assert!(hunters.count() > 0, "no enemy had a part in it");
    }
}
