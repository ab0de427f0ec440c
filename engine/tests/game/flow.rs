use glam::{DVec3, Vec2};
use ozone_engine::{
    camera::Pose,
    sim::{Buttons, Event, Input, Life, Simulation},
    world::{World, WorldSource, Zone},
};

use crate::{DUMMY, EAST, FLOOR, Game, back, entity, forward, holding, inputs::real_worlds, still};

const AWAY: (&str, &str) = ("Worlds/Away/World.ozone", "add box 0 0 4.5 60 1 30\nplayerstart -20 0 5 0");
const EXIT: &str = "portal Away 5 -2 0 6 2 4 10 0 5";

fn announcer(name: &str, kind: &str) -> String {
    entity(name, kind, &format!("on_enter {{ say \"in {name}\" }}\non_exit {{ say \"out {name}\" }}"))
}

/// The steps of the first three wounds, and their sizes, for a player who is put into a zone.
fn wounds_in(world: &World, zone: &Zone) -> Vec<(u64, f32)> {
    let mut game = Simulation::new(world, Some(Pose { eye: zone.bounds.centre() + DVec3::Z * 2.0, ..Pose::default() }));
    let steps = (1..=200).flat_map(|step| game.step(world, &still()).into_iter().map(move |event| (step, event)));
    let wounds = steps.filter_map(|(step, event)| match event {
        Event::Hurt { damage, from: None } => Some((step, damage)),
        _ => None,
    });
    wounds.take(3).collect()
}

#[test]
fn lava_and_acid_in_the_real_test_world_hurt_at_their_scripted_rates() {
    for file in real_worlds().into_iter().filter(|file| file.to_string_lossy().contains("EngineTest")) {
        let world = WorldSource::File(file).open().unwrap();
        let wounds =
            |name| wounds_in(&world, world.entity_lists().zones.iter().find(|zone| zone.name == name).unwrap());
        assert_eq!(wounds("path_lava"), [(30, 8.0), (60, 8.0), (90, 8.0)]);
        assert_eq!(wounds("path_acid"), [(60, 5.0), (120, 5.0), (180, 5.0)]);
        assert_eq!(wounds("path_water"), []);
    }
}

/// The audit calls this key unreachable. It lies in a room from (-36, 22) to (-10, 38).
#[test]
fn charging_the_shrine_of_dust_ravine_from_every_side_does_not_get_its_key() {
    for file in real_worlds().into_iter().filter(|file| file.to_string_lossy().contains("Dust_Ravine")) {
        let text = std::fs::read_to_string(file).unwrap();
        let world = World::from_text(&text.replace("\nnpc ", "\n# npc ")).unwrap();
        let key = DVec3::new(-22.0, 35.0, 1.0);
        let gets_it = |from: DVec3, buttons: Buttons| {
            let mut game = Simulation::new(&world, Some(Pose { eye: from + DVec3::Z * 2.0, ..Pose::default() }));
            (0..300).any(|step| {
                let way = key - game.player().feet();
                let look = Vec2::X * way.x.atan2(-way.y).to_degrees() as f32;
                let buttons = if step % 20 == 0 { Buttons::SPRINT } else { buttons | Buttons::SPRINT };
                let events = game.step(&world, &Input { look, buttons, ..forward() });
                events.iter().any(|event| matches!(event, Event::Collected { at, .. } if *at == key))
            })
        };
        assert!(gets_it(DVec3::new(-12.0, 30.0, 0.0), Buttons::empty()));
        let sides = (0..=10).map(|step| f64::from(step) * 3.0).flat_map(|along| {
            let (x, y) = (-38.0 + along, 20.0 + along * 2.0 / 3.0);
            [
                [x.min(-12.0), 20.0, 0.0],
                [x.min(-12.0), 41.0, 0.0],
                [-38.0, y, 0.0],
                [-8.0, y + 4.0, 0.0],
                [x, 30.0, 11.0],
            ]
        });
        for (from, buttons) in sides.flat_map(|from| [(from, Buttons::JUMP), (from, Buttons::CROUCH)]) {
            assert!(!gets_it(from.into(), buttons), "from {from:?}");
        }
    }
}

#[test]
fn a_hazard_hurts_at_its_rate_and_stops_when_it_is_left_for_the_sky_zone() {
    let tick = "if ($flag0 == 1) {\n$n += 1\nif ($n == 30) {\nplayerstat health -= 8\n$n = 0\n}\n}";
    let pit = entity(
        "pit",
        "skyzone",
        &format!("on_enter {{ wtflag 0 1 }}\non_exit {{ wtflag 0 0 }}\non_tick {{\n{tick}\n}}"),
    );
    let mut game = Game::with(&[("pit.ozls", &pit)], "zone sky -50 -50 -9 50 50 50\nzone water -2 -2 0 2 2 3 name=pit");
    assert_eq!(wounds_in(&game.world, &game.world.entity_lists().zones[1]), [(30, 8.0), (60, 8.0), (90, 8.0)]);
    assert_eq!(game.wait(60).hold(forward(), 200).health(), 84.0);
}

#[test]
fn only_the_smallest_zone_runs_hooks_and_the_old_one_exits_first() {
    let [hall, pool, hum] = ["hall", "pool", "hum"].map(|name| announcer(name, "skyzone"));
    let zones =
        "zone reverb -9 -9 0 12 9 9 name=hall\nzone water 4 -2 0 6 2 3 name=pool\nzone sound 15 -2 0 17 2 3 name=hum";
    let mut game = Game::with(&[("a.ozls", &hall), ("b.ozls", &pool), ("c.ozls", &hum)], zones);
    assert_eq!(
        game.hold(forward(), 170).messages(),
        ["in hall", "out hall", "in pool", "out pool", "in hall", "out hall"]
    );
    assert!(game.has_heard("splash") && game.has_heard("step"));
}

#[test]
fn zones_tell_the_client_of_water_echo_and_music() {
    let files = [("air.ozls", "entity \"air\" : skyzone { music = \"tune.ogg\" }"), ("tune.ogg", "")];
    let zones = "zone water -1 -1 0 1 1 3\nzone reverb -5 -5 0 5 5 5\nzone sky -9 -9 0 30 9 9 name=air";
    let mut game = Game::with(&files, zones);
    for (input, steps, is_inside) in [(still(), 1, true), (forward(), 100, false)] {
        game.hold(input, steps);
        let ambience = game.play.ambience(&game.world);
        assert_eq!([ambience.is_underwater, ambience.reverb.is_some()], [is_inside; 2]);
        assert_eq!(ambience.music, Some("GameData/tune.ogg"));
    }
}

#[test]
fn starting_in_a_trigger_enters_it_and_once_allows_one_entry() {
    let [a, b] = ["a", "b"].map(|name| announcer(name, "trigger"));
    let mut game =
        Game::with(&[("a.ozls", &a), ("b.ozls", &b)], "trigger a -1 -1 0 1 1 4\ntrigger b -2 -1 0 2 1 4 once");
    assert_eq!(game.hold(forward(), 30).hold(back(), 30).messages(), ["in a", "in b", "out a", "out b", "in a"]);
}

#[test]
fn a_portal_takes_the_player_and_the_inventory_to_its_spawn_point() {
    let mut game = Game::with(&[AWAY, DUMMY], &format!("{EXIT}\nnpc Dummy 0 9 0\npickup rifle_01 2 0 1"));
    let steps = game.until(forward(), |game| game.world.name() == "Away") as u64;
    assert!(game.feet().distance(DVec3::new(10.0, 0.0, 5.0)) < 0.01, "the point gives the feet");
    assert_eq!(
        (game.play.look(), game.held(), game.play.npcs().count(), game.play.portals().count()),
        (EAST, Some("rifle_01"), 0, 0)
    );
    let Some(Event::Leaving { tally, .. }) = game.events.last() else { panic!("{:?}", game.events) };
    assert_eq!((&*tally.world, tally.steps, tally.kills, tally.npcs, tally.collected), ("Home", steps, 0, 1, 1));
}

#[test]
fn a_portal_with_a_yaw_turns_the_player() {
    let mut game = Game::with(&[AWAY], &format!("{EXIT} syaw=-45"));
    game.until(forward(), |game| game.world.name() == "Away");
    assert_eq!(game.play.look(), Vec2::new(315.0, 0.0));
}

#[test]
fn a_two_way_portal_leads_back_once_the_player_has_stepped_away() {
    let mut game = Game::with(&[AWAY], &format!("{EXIT} bidir"));
    game.until(forward(), |game| game.world.name() == "Away");
    assert_eq!(game.wait(300).world.name(), "Away");
    game.hold(forward(), 40).until(back(), |game| game.world.name() == "Home");
    assert!((game.feet().x - 4.3).abs() < 0.1);
    assert_eq!(game.wait(300).world.name(), "Home", "standing where one left is not taking the portal again");
    game.hold(back(), 10).until(forward(), |game| game.world.name() == "Away");
}

#[test]
fn a_portal_to_a_missing_world_says_so_once_and_play_goes_on() {
    for name in ["Nowhere", "../../Outside"] {
        let mut game = Game::with(&[("../Outside/World.ozone", FLOOR)], &format!("portal {name} 5 -2 0 6 2 4"));
        assert!(game.hold(forward(), 100).feet().x > 12.0);
        assert_eq!(game.messages(), [format!("The way leads to {name}, but that world is missing")]);
        assert_eq!(game.count(|event| matches!(event, Event::DeadEnd { .. })), 1);
    }
}

#[test]
fn a_world_that_cannot_be_loaded_leaves_the_player_where_they_were() {
    let mut game = Game::with(&[AWAY], "portal Away -1 -1 0 1 1 4");
    game.play.step(&game.world, &still());
    assert_eq!((game.play.step(&game.world, &forward()), game.play.destination()), (vec![], Some("Away")));
    game.play.stay();
    assert!(game.hold(forward(), 60).feet().x > 7.0 && game.world.name() == "Home");
}

#[test]
fn death_waits_restores_the_levels_inventory_and_the_third_ends_the_game() {
    let spikes = entity("spikes", "trigger", "on_enter { damage 500 }");
    let text = "trigger spikes 8 -2 0 12 2 4\npickup Armor 3 0 1\npickup Key 5 0 1\nlevelinfo 0 8 2";
    let mut game = Game::with(&[("spikes.ozls", &spikes)], text);
    for deaths in 1..=2 {
        game.until(forward(), |game| game.play.life() != Life::Alive);
        assert!(game.has("Armor") && game.health() == 0.0);
        assert_eq!(game.until(forward(), |game| game.play.life() == Life::Alive), 120);
        assert_eq!(
            (game.feet().x, game.health(), game.play.player_stats().mana.value, game.play.player_stats().deaths),
            (0.0, 100.0, 100.0, deaths)
        );
        assert!(!game.has("Armor") && game.has("Key") && game.play.pickups().count() == 1);
    }
    game.until(forward(), |game| game.play.life() == Life::GameOver);
    assert!(matches!(game.events.last(), Some(Event::GameOver(tally)) if tally.deaths == 3));
    assert_eq!(game.play.step(&game.world, &forward()), []);
}

#[test]
fn a_mission_counts_its_objectives_and_ends_at_the_next_missions_world() {
    let define = |name: &str, kind: &str, stats: &str| {
        let hooks = format!("on_start {{ msg \"{name} starts\" }}\non_complete {{ msg \"{name} done\" }}");
        (
            format!("Game/{name}.ozls"),
            format!("entity \"{name}\" : {kind} {{\nstats {{\n{stats}\n}}\nactions {{\n{hooks}\n}}\n}}"),
        )
    };
    let files = [
        define("m1", "mission", "world = Home\nobjectives = cull,loot\nnext = m2"),
        define("m2", "mission", "world = Away"),
        define("cull", "objective", "type = kill\ntarget = walker"),
        define("loot", "objective", "type = collect\ntarget = *\ncount = 5"),
    ];
    let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).chain([AWAY]).collect();
    let mut game = Game::with(&files, &format!("{EXIT}\npickup rifle_01 0 0 1\nnpc Walker 15 0 0"));
    game.until(Input { look: Vec2::new(90.0, -4.0), ..holding(Buttons::FIRE) }, |game| game.play.tally().kills == 1);
    let shown = game.play.objectives().iter().map(|goal| (&*goal.title, goal.progress, goal.is_complete));
    assert_eq!(Vec::from_iter(shown), [("Kill walker", 1, true), ("Collect items", 1, false)]);
    game.until(forward(), |game| game.world.name() == "Away");
    let scripted =
        game.wait(1).messages().into_iter().filter(|text| text.ends_with("starts") || text.ends_with("done"));
    assert_eq!(
        Vec::from_iter(scripted),
        ["m1 starts", "cull starts", "loot starts", "cull done", "m1 done", "m2 starts"]
    );
}
