//! Imported levels in play. The player starts at the origin and walks along +X.

use glam::Vec2;
use ozone_engine::{
    sim::{Buttons, Event, Input, Simulation},
    world::Difficulty,
};

use crate::{OpenedMap, maps::*, to_quake, wired_maps::*};

type Keys<'a> = &'a [(&'a str, &'a str)];

fn forward() -> Input {
    Input { walk: Vec2::Y, look: Vec2::new(90.0, 0.0), ..Input::default() }
}

/// Across the player's way.
fn barrier(class: &str, x: i32, keys: Keys) -> String {
    boxed(class, [x, -64, 0], [x + 16, 64, 96], keys)
}

/// In Quake's units, after two seconds. With nothing in the way it is 400.
fn walked(entities: &[String]) -> f64 {
    to_quake(OpenedMap::new(level("") + &entities.concat()).play(forward(), 120).player().feet()).x
}

#[test]
fn the_player_runs_and_jumps_as_in_quake() {
    let map = OpenedMap::new(level(""));
    let velocity = to_quake(map.play(forward(), 20).player().velocity());
    let feet = to_quake(map.play(Input { buttons: Buttons::JUMP, ..forward() }, 20).player().feet());
    assert!((velocity.x - 320.0).abs() < 1.0 && (feet.z - 45.5).abs() < 1.0, "{velocity} {feet}");
    assert_eq!(map.play(forward(), 1).inventory().held().unwrap().name, "scattergun");
}

#[test]
fn a_door_opens_by_nearness_its_key_or_its_wires() {
    let door = |keys: Keys| barrier("func_door", 200, &[&[("angle", "-1"), ("speed", "400")], keys].concat());
    let trigger = |x, keys: Keys| barrier("trigger_once", x, keys);
    let (named, counted) = (door(&[("targetname", "d")]), [("target", "c")]);
    let counter = at("trigger_counter", "0 0 0", &[("targetname", "c"), ("target", "d")]);
    let wall = barrier("func_wall", 200, &[("targetname", "w")]);
    for (case, (entities, opens)) in [
        (vec![door(&[])], true),
        (vec![named.clone()], false),
        (vec![named.clone(), trigger(50, &[("target", "d")])], true),
        (vec![named.clone(), trigger(50, &[("target", "d"), ("delay", "3")])], false),
        (vec![named.clone(), trigger(50, &[("target", "d"), ("spawnflags", "512")])], false),
        (vec![named.clone(), counter.clone(), trigger(30, &counted)], false),
        (vec![named.clone(), counter, trigger(30, &counted), trigger(70, &counted)], true),
        (vec![named, boxed("func_button", [40, -32, 0], [90, 32, 8], &[("angle", "-2"), ("target", "d")])], true),
        (vec![door(&[("spawnflags", "8")]), at("item_key1", "60 0 24", &[])], false),
        (vec![door(&[("spawnflags", "8")]), at("item_key2", "60 0 24", &[])], true),
        (vec![wall.clone()], false),
        (vec![wall, trigger(50, &[("killtarget", "w")])], true),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(walked(&entities) > 220.0, opens, "case {case}");
    }
}

#[test]
fn a_signal_to_one_leaf_opens_the_leaf_that_touches_it() {
    let aside = boxed("func_door", [200, 64, 0], [216, 128, 96], &[("angle", "-1"), ("targetname", "d")]);
    let leaves = [aside, barrier("func_door", 200, &[("angle", "-1"), ("speed", "400")])];
    assert!(walked(&leaves) < 200.0);
    assert!(walked(&[leaves.concat(), barrier("trigger_once", 50, &[("target", "d")])]) > 220.0);
}

#[test]
fn a_shot_opens_a_secret_door() {
    let map = OpenedMap::new(level("") + &barrier("func_door_secret", 100, &[("angle", "90")]));
    let reached = |buttons| to_quake(map.play(Input { buttons, ..forward() }, 240).player().feet()).x;
    assert!(reached(Buttons::empty()) < 100.0 && reached(Buttons::FIRE) > 140.0);
}

#[test]
fn plats_trains_pushes_and_teleporters_move_the_player() {
    let under = |class, top: i32, keys: Keys| boxed(class, [-32, -32, top - 16], [32, 32, top], keys);
    let corner = |origin, keys: Keys| at("path_corner", origin, keys);
    let path =
        corner("-32 -32 -15", &[("targetname", "a"), ("target", "b")]) + &corner("68 18 -15", &[("targetname", "b")]);
    let destination = at("info_teleport_destination", "200 100 0", &[("targetname", "t")]);
    for (entities, steps, expected) in [
        (under("func_plat", 101, &[("height", "100")]), 90, [0.0, 0.0, 101.0]),
        (under("func_plat", 101, &[("height", "100"), ("targetname", "p")]), 90, [0.0; 3]),
        (under("func_train", 300, &[("target", "a")]) + &path, 90, [100.0, 50.0, 1.0]),
        (under("trigger_teleport", 16, &[("target", "t")]) + &destination, 30, [200.0, 100.0, 0.0]),
        (under("trigger_teleport", 16, &[("target", "t"), ("targetname", "n")]) + &destination, 30, [0.0; 3]),
    ] {
        let feet = to_quake(OpenedMap::new(level("") + &entities).play(Input::default(), steps).player().feet());
        assert!(feet.abs_diff_eq(expected.into(), 2.0), "{feet} is not {expected:?}");
    }
    // From the top of the pad, 400 a second rises 100.
    let map = OpenedMap::new(level("") + &under("trigger_push", 16, &[("angle", "-1"), ("speed", "40")]));
    let height = to_quake(map.play(Input::default(), 33).player().feet()).z;
    assert!((112.0..124.0).contains(&height), "{height}");
}

#[test]
fn skills_decide_which_monsters_are_there() {
    let monster = |flags| at("monster_army", "300 300 24", &[("spawnflags", flags)]);
    let map = OpenedMap::new(level("") + &["2048", "256", "768", "1792"].map(monster).concat());
    assert_eq!(Difficulty::ALL.map(|skill| Simulation::on(skill, &map.world, None).npcs().count()), [1, 2, 3]);
}

#[test]
fn an_exit_with_no_map_beside_it_ends_the_game() {
    let map = OpenedMap::new(level("") + &barrier("trigger_changelevel", 100, &[("map", "e2")]));
    let mut game = Simulation::new(&map.world, None);
    assert!(
        (0..60).any(|_| game.step(&map.world, &forward()).iter().any(|event| matches!(event, Event::Ended { .. })))
    );
}
