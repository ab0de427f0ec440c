//! What wiring becomes in a map, and that an import reads it back.

use std::path::Path;

use ozone_engine::world::World;

use crate::{ROOM, WrittenMap, entities::assert_keys, maps, open, wired_maps::wired_entities};

/// The statements that fire, listen or move, sorted. They lack the ids that an import makes up, and small decimals.
fn wiring_of(world: &World) -> Vec<String> {
    let is_id = |word: &str| word.starts_with("link=") || word.starts_with("doors_");
    let coarse = |part: &str| match part.trim_end_matches([' ', ',']).parse::<f64>() {
        Ok(number) => format!("{:.2} ", number + 0.001),
        Err(_) => part.to_owned(),
    };
    let lines = world.document().lines().iter().map(|line| line.text().into_owned());
    let plain = ["#", "add ", "zone ", "level", "light", "Particle", "playerstart", "emitter"];
    let wired = lines.filter(|line| !line.is_empty() && !plain.iter().any(|start| line.starts_with(start)));
    let mut lines = Vec::from_iter(wired.map(|line| {
        let words = line.split(' ').skip(if line.starts_with("mover") { 2 } else { 0 });
        let words = Vec::from_iter(words.map(|word| if is_id(word) { "link" } else { word }));
        words.join(" ").split_inclusive([' ', ',', '=']).map(coarse).collect::<String>().replace("-0.00", "0.00")
    }));
    lines.sort();
    lines
}

#[track_caller]
fn assert_same_wiring(world: &World, map: &WrittenMap) {
    let (before, after) = (wiring_of(world), wiring_of(&open(&map.path())));
    let only_in =
        |own: &[String], other: &[String]| Vec::from_iter(own.iter().filter(|line| !other.contains(line)).cloned());
    assert_eq!((only_in(&before, &after), only_in(&after, &before)), (vec![], vec![]), "{}", world.name());
    assert_eq!(before.len(), after.len());
}

#[test]
fn every_class_goes_back_to_itself() {
    let entities = wired_entities();
    let (world, map) = WrittenMap::of_map(&(maps::level("") + &entities));
    for class in entities.split("\"classname\" \"").skip(1).filter_map(|rest| rest.split('"').next()) {
        assert_eq!(map.all(class).len(), entities.matches(&format!("\"{class}\"")).count(), "{class}");
    }
    assert_keys(map.one("trigger_changelevel"), &[("map", "e2")]);
    assert_same_wiring(&world, &map);
}

#[test]
fn a_real_level_keeps_its_wiring() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/quake/id/e1m1.map");
    if !file.is_file() {
        return println!("skipped: there is no {}", file.display());
    }
    let world = open(&file);
    assert_same_wiring(&world, &WrittenMap::of(&world));
}

#[test]
fn an_edit_beats_the_comment_of_an_import() {
    let comment =
        r#"# quake: "classname" "trigger_relay" "origin" "0 0 0" "targetname" "a" "target" "b" "note" "mine""#;
    let map = WrittenMap::of_text(&format!("{ROOM}{comment}\nrelay c 1 0 1 target=d delay=2\n"));
    let keys = [("targetname", "c"), ("target", "d"), ("delay", "2"), ("origin", "20 0 20"), ("note", "mine")];
    assert_keys(map.one("trigger_relay"), &keys);
}

#[test]
fn several_targets_go_through_relays() {
    let button = "add box 0 0 2 1 1 0.5 move=0,0.2,0 moveOn=use target=gate,lamp remove=wall\n";
    let map = WrittenMap::of_text(&format!("{ROOM}{button}light point 0 0 4 255 255 255 1 name=lamp on=0\n"));
    let relays = map.all("trigger_relay");
    assert!(relays.iter().all(|relay| relay.key("targetname") == map.one("func_button").key("target")));
    let wires = Vec::from_iter(relays.iter().map(|relay| [relay.key("target"), relay.key("killtarget")]));
    assert_eq!(wires, [["", "wall"], ["gate", ""], ["lamp", ""]]);
    assert_keys(map.one("light"), &[("targetname", "lamp"), ("spawnflags", "1")]);
}

#[test]
fn a_train_keeps_its_way_and_what_breaks_is_removed_by_a_shot() {
    let lines = "add box 0 0 1 2 2 4 follow=a\nPathNode a 0 0 1 next=b\nPathNode b 5 0 1 next=a\n\
                 add box 5 5 1 2 2 2 health=30 name=crate difficulty=hard\n";
    let map = WrittenMap::of_text(&format!("{ROOM}{lines}"));
    assert_eq!(
        Vec::from_iter(map.all("path_corner").iter().map(|corner| corner.key("origin"))),
        ["-20 -40 0", "80 -40 0"]
    );
    assert_keys(map.one("func_wall"), &[("targetname", "crate"), ("spawnflags", "768")]);
    assert_keys(map.one("trigger_once"), &[("killtarget", "crate"), ("health", "30"), ("spawnflags", "768")]);
}

#[test]
fn a_jump_pad_throws_as_high_under_quakes_gravity() {
    let map = WrittenMap::of_text(&format!("{ROOM}push 0 0 0 1 1 1 0 0 18\n"));
    let speed: f64 = map.one("trigger_push").key("speed").parse().unwrap();
    // Ours rises 9, which is 180 of Quake's units.
    assert!(((10.0 * speed).powi(2) / (2.0 * 800.0) - 180.0).abs() < 0.1);
}
