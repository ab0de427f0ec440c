//! What doors, triggers and their wires become. The numbers are worked out by hand from Quake's rules.

use ozone_engine::{quake::Remark, world::WorldSource};
use tempfile::TempDir;

use crate::{OpenedMap, maps::*, real_maps, wired_maps::*};

/// The statements that are neither brushes nor the level's own.
fn wiring_of(map: &OpenedMap) -> Vec<&str> {
    let plain = ["add ", "zone ", "levelinfo ", "playerstart ", "pickup scattergun"];
    map.statements().into_iter().filter(|line| !plain.iter().any(|start| line.starts_with(start))).collect()
}

#[test]
fn every_class_becomes_its_statement() {
    let map = OpenedMap::new(level("") + &wired_entities());
    map.assert_well_formed();
    let expected = [
        "mover door_2 -19.5 -6.5 2 move=0,-2.6,0 moveSpeed=5 moveWait=0 moveOn=near key=GoldKey link=doors_2",
        "mover door_3 -18.5 -6.5 2 move=0,2,0 moveSpeed=5 moveWait=0 moveOn=near key=GoldKey link=doors_2",
        "mover door_4 -16.5 -6.5 2 move=0,0,3.6 moveSpeed=5 moveWait=3 moveOn=trigger startOpen toggle silent \
         lockedMessage=\"Not 'yet'\" crush=50 name=the_gate",
        "mover door_secret_5 -14.5 -6.5 2 moveVia=-1,0,0 move=-1,-3,0 moveSpeed=2.5 moveWait=0 moveOn=shot",
        "mover door_secret_6 -12.5 -6.5 2 moveVia=0,0,-0.5 move=1,0,-0.5 moveSpeed=2.5 moveWait=5 moveOn=trigger \
         name=count",
        "mover button_7 -10.5 -6.5 2 move=-0.8,0,0 moveSpeed=2 moveWait=0 moveOn=touch,use target=the_gate delay=2",
        "mover button_8 -8.5 -6.5 2 move=0.8,0,0 moveSpeed=2 moveWait=1 moveOn=shot health=5 target=count remove=wall",
        "mover plat_9 -6.5 -6.5 2 move=0,0,-3.6 moveSpeed=7.5 moveOn=ride startOpen held name=lift",
        "mover train_10 -5 -5 0 follow=p1 moveSpeed=10 silent",
        "mover wall_11 -2.5 -6.5 2 name=wall difficulty=easy,normal",
        "trigger - 0 -8 0  1 -5 4 target=lift message=\"Two\\nlines\" difficulty=normal,hard once",
        "trigger - 2 -8 0  3 -5 4 repeat=2 target=darts",
        "trigger - 4 -8 0  5 -5 4 once secret",
        "teleporter there 6 -8 0  7 -5 4 who=player silent waits name=lift",
        "push 8 -8 0  9 -5 4  0 0 25",
        // 10 each way, times the root of 18 / 40.
        "push 10 -8 0  11 -5 4  0 -6.708204 6.708204 who=npc silent",
        "hurt 12 -8 0  13 -5 4  20",
        "portal - 14 -8 0  15 -5 4 atStart",
        "relay count 0 0 2 target=relay count=3 once",
        "relay relay 0 0 3 target=darts delay=0.5",
        "destination there 1 -2 1 0",
        "PathNode p1 0 5 0 next=p2 wait=2",
        "PathNode p2 0 10 0 next=p1",
        "shooter 0 -1 2  0 -1 0 damage=18 speed=25 name=darts",
        "npc Raider 5 0 0 90 patrol=p2 deaf",
        "npc Grenadier 10 0 0 90 patrol=- target=count",
        "pickup GoldKey 15 0 0.8 0 target=count",
        "Mesh.Static GameData/Models/Props/drum.glb 16 2 0 0 1.2 explode=160",
    ];
    let written = wiring_of(&map);
    assert_eq!(written.len(), expected.len(), "{written:#?}");
    written.iter().zip(expected).for_each(|(line, expected)| assert_eq!(*line, expected));
    let wiring = map.world.wiring();
    assert!(wiring.wires().all(|wire| wiring.ends(wire).next().is_some()));
    assert!(wiring.movers().iter().all(|mover| mover.brushes.len() + mover.props.len() == 1));
}

#[test]
fn names_that_a_line_cannot_hold_stay_apart() {
    let relay = |name, target| at("trigger_relay", "0 0 0", &[("targetname", name), ("target", target)]);
    let map = OpenedMap::new(
        level("") + &relay("a b", "a,b") + &relay("a,b", "a_b") + &relay("a_b", "-") + &relay("-", "a b"),
    );
    map.assert_well_formed();
    let wiring = map.world.wiring();
    let relays = &map.world.entity_lists().relays;
    let ends = wiring.wires().map(|wire| Vec::from_iter(wiring.ends(wire).map(|end| end.id)));
    assert_eq!(Vec::from_iter(ends), [1, 2, 3, 0].map(|next| [relays[next].id]));
}

#[test]
fn a_signal_does_not_reach_a_hurt_but_a_killtarget_does() {
    let hurt = boxed("trigger_hurt", [0, 0, 0], [20, 20, 20], &[("targetname", "acid")]);
    let relay = |key| at("trigger_relay", "0 0 0", &[("targetname", "r"), (key, "acid")]);
    let map = OpenedMap::new(level("") + &hurt + &relay("target") + &relay("killtarget"));
    let expected = [
        "hurt 0 -1 0  1 0 1  5 name=acid_volume",
        "relay r 0 0 0 target=acid",
        "relay r 0 0 0 remove=acid,acid_volume",
    ];
    assert_eq!(wiring_of(&map), expected);
}

#[test]
fn an_exit_leads_to_the_map_beside_this_one() {
    let folder = TempDir::new().unwrap();
    let next = write(folder.path(), "e2.map", level(""));
    let map = OpenedMap::at(&write_map(folder.path(), level("") + &wired_entities()));
    let found = WorldSource::in_root(&map.world.entity_lists().portals[0].world, map.world.assets().root());
    assert_eq!(found.unwrap().display_path().canonicalize().unwrap(), next.canonicalize().unwrap());
}

#[test]
fn real_levels_lose_only_what_has_no_part_in_a_game_for_one() {
    let idle = ["info_intermission", "info_player_coop", "info_player_deathmatch", "info_null", "air_bubbles"];
    for file in real_maps().iter().filter(|file| !file.components().any(|part| part.as_os_str() == "odd")) {
        let remarks = ozone_engine::quake::import(file).unwrap().summary.remarks;
        let classes = [Remark::NoEquivalent, Remark::Motionless].map(|remark| remarks.get(&remark));
        let lost = classes.into_iter().flatten().flatten().filter(|(class, _)| !idle.contains(&class.as_str()));
        // A few zombies are ornaments, and one path corner has no name.
        let lost = lost
            .filter(|(class, count)| !matches!((class.as_str(), count), ("monster_zombie", ..4) | ("path_corner", 1)));
        assert_eq!(Vec::from_iter(lost), [], "{}", file.display());
    }
}
