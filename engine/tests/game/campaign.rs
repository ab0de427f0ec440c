use ozone_engine::sim::{Campaign, Event, Life};

use crate::{FLOOR, Game, back, entity, forward};

fn with_stats(name: &str, kind: &str, stats: &str) -> (String, String) {
    (format!("Game/{name}.ozls"), format!("entity \"{name}\" : {kind} {{ stats {{\n{stats}\n}} }}"))
}

#[test]
fn all_that_a_copy_of_the_released_highwater_takes_from_the_bundle_is_there() {
    for ground in ["meadow", "rock", "shore", "trail"] {
        assert!(ozone_game_data::file(&format!("Tex/Terrain/highwater_{ground}.png")).is_some(), "{ground}");
    }
    let game = Game::new("");
    for objective in ["reach_gate", "ring_bell", "take_key", "open_hall", "kill_warden"] {
        assert!(game.world.assets().scripts().get(&format!("highwater_{objective}")).is_some(), "{objective}");
    }
}

#[test]
fn a_roots_own_campaign_runs_from_its_start_sector_through_the_worlds_that_exist() {
    let definitions = [
        with_stats("zulu", "game", "start_sector = middle"),
        with_stats("tour", "campaign", "sectors = skipped,middle,last"),
        with_stats("skipped", "sector", "missions = three"),
        with_stats("middle", "sector", "missions = one,lost,two"),
        with_stats("last", "sector", "missions = three"),
        with_stats("one", "mission", "world = Home\nvista = \"1,-2,3,90,-5\""),
        with_stats("lost", "mission", "world = Nowhere"),
        with_stats("two", "mission", "world = Courtyard"),
        with_stats("three", "mission", "world = Home"),
    ];
    let game = Game::with(&definitions.each_ref().map(|(path, text)| (&**path, &**text)), "");
    let levels = Campaign::of(game.world.assets()).unwrap().levels;
    let told = Vec::from_iter(levels.iter().map(|level| format!("{} {}", level.mission, level.source.name())));
    assert_eq!(told, ["one Home", "two Courtyard", "three Home"]);
    assert_eq!(levels[0].vista, "1,-2,3,90,-5".parse().ok());
}

#[test]
fn a_secret_counts_once_and_the_ending_sums_every_level() {
    let finale =
        entity("finale", "trigger", "on_enter {\nepilogue \"One\"\nepilogue \"Two\"\ncredit Art Me\nend_game\n}");
    let away = format!("{FLOOR}playerstart 0 0 0 90\ntrigger far 0 9 0 1 11 4 secret\ntrigger finale 5 -2 0 7 2 4");
    let mut game = Game::with(
        &[("finale.ozls", &finale), ("Worlds/Away/World.ozone", &away)],
        "trigger nook 2 -2 0 3 2 4 secret\npickup Coin 1 0 1\nportal Away 9 -2 0 10 2 4 0 0 0",
    );
    game.hold(forward(), 40).hold(back(), 40);
    assert_eq!((game.play.tally().discovered, game.play.tally().secrets), (1, 1));
    game.until(forward(), |game| game.play.life() == Life::Won);
    assert_eq!(game.messages().iter().filter(|text| text.contains("secret")).count(), 1);

    let Some(Event::Ended { ending, tally, totals }) = game.events.pop() else { panic!("{:?}", game.events) };
    assert_eq!(ending.epilogue, ["One", "Two"]);
    assert_eq!(ending.credits, [("Art".into(), "Me".into())]);
    assert_eq!([tally.discovered, tally.secrets, totals.discovered, totals.secrets, totals.collected], [0, 1, 1, 2, 1]);
    assert_eq!(totals.steps, game.hold(forward(), 10).play.steps());
}

#[test]
fn a_cutscene_takes_the_view_and_the_controls_and_gives_them_back() {
    let scene = entity("scene", "trigger", "on_enter {\ncamera \"1,2,9,90,-30\" 2\ndamage 40\n}");
    let mut game = Game::with(&[("scene.ozls", &scene)], "trigger scene 2 -2 0 3 2 4");
    game.until(forward(), |game| game.play.cutscene().is_some());
    let feet = game.feet();
    game.hold(forward(), 115);
    assert_eq!(game.play.cutscene(), "1,2,9,90,-30".parse().ok());
    assert!(game.feet().distance(feet) < 0.01 && game.play.player_stats().health.value == 100.0);
    game.hold(forward(), 15);
    assert!(game.play.cutscene().is_none() && game.feet().x > feet.x + 0.5);
}

#[test]
fn a_restart_keeps_only_what_came_into_the_level() {
    let away = format!("{FLOOR}playerstart 0 0 0 90\npickup Armor 3 0 1");
    let mut game =
        Game::with(&[("Worlds/Away/World.ozone", &away)], "pickup smg_01 1 0 1\nportal Away 5 -2 0 6 2 4 0 0 0");
    game.until(forward(), |game| game.has("Armor"));
    game.play.restart(&game.world);
    assert!(game.has("smg_01") && !game.has("Armor") && game.feet().x == 0.0 && game.play.pickups().count() == 1);
}

#[test]
fn a_music_emitter_takes_over_within_its_radius() {
    let mut game =
        Game::new("emitter music 9 0 2 path=band.ogg radius=3\nemitter sound 0 0 0 path=drip.wav volume=0.5");
    let music = |game: &Game| game.play.ambience(&game.world).music.map(str::to_owned);
    assert_eq!(music(&game), None);
    game.until(forward(), |game| music(game).as_deref() == Some("band.ogg"));
    assert!((game.feet().x - 6.0).abs() < 0.2);
    let loops = Vec::from_iter(game.play.speakers().map(|speaker| (&*speaker.path, speaker.radius, speaker.volume)));
    assert_eq!(loops, [("drip.wav", 30.0, 0.5)]);
}
