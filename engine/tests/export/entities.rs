//! What a world's lights, movers and creatures become in a map, and what an imported one gets back.

use ozone_engine::{document::Edit, export::ExportNote};

use crate::{ROOM, WrittenMap, map_reader::ReadEntity, maps, notes, open};

pub type Keys<'a> = &'a [(&'a str, &'a str)];

#[track_caller]
pub fn assert_keys(entity: &ReadEntity, expected: Keys) {
    assert_eq!(Vec::from_iter(expected.iter().map(|(key, _)| (*key, entity.key(key)))), expected);
}

#[test]
fn starts_creatures_and_items_go_back_by_the_table() {
    let lines = "playerstart 1 2 0 90\nnpc brute 3 0 0 0\nnpc Dragon 0 0 0\npickup MegaHealth 0 -4 0.8\nWindZone 0 0 0 1 1 1 1 0 0 1\n";
    let map = WrittenMap::of_text(&format!("{ROOM}{lines}"));
    assert_keys(map.one("info_player_start"), &[("origin", "20 -40 24"), ("angle", "")]);
    assert_keys(map.one("monster_ogre"), &[("origin", "60 0 24"), ("angle", "90")]);
    assert_keys(map.one("item_health"), &[("origin", "-16 64 0"), ("spawnflags", "2")]);
    assert_eq!(notes(&map.summary, ExportNote::NoEquivalent), ["WindZone", "npc Dragon"]);
}

#[test]
fn each_enemy_and_each_supply_comes_back_as_itself() {
    let enemies = "Raider Stalker Trooper Grenadier Drone Bulwark Mite Marksman Forgemaster Archon";
    let supplies = "scattergun chaingun grenade_launcher rocket_launcher railgun Bullets BulletsLarge Shells \
        ShellsLarge Rockets RocketsLarge Cells CellsLarge HealthSmall HealthPack MegaHealth LightArmor MediumArmor \
        HeavyArmor Overdrive Aegis Rebreather";
    let npcs = enemies.split(' ').map(|name| format!("npc {name} 3 0 0\n"));
    let pickups = supplies.split(' ').map(|name| format!("pickup {name} 0 3 0.8\n"));
    let map = WrittenMap::of_text(&format!("{ROOM}{}", String::from_iter(npcs.chain(pickups))));
    let world = open(&map.path());
    let lists = world.entity_lists();
    assert_eq!(Vec::from_iter(lists.npcs.iter().map(|npc| &*npc.kind)).join(" "), enemies);
    assert!(Vec::from_iter(lists.pickups.iter().map(|pickup| &*pickup.item)).join(" ").ends_with(supplies));
}

#[test]
fn a_door_travels_as_far_and_waits_for_its_trigger() {
    let lines = "add box 0 0 2 2 4 0.5 move=0,-3,0 moveSpeed=2 moveWait=0 moveOn=trigger name=gate\n\
                 trigger gate 3 3 0 4 4 2 once\n";
    let map = WrittenMap::of_text(&format!("{ROOM}{lines}"));
    // It is 10 thick along its way, and goes 60.
    let door = [("angle", "90"), ("lip", "-50"), ("speed", "40"), ("wait", "-1"), ("targetname", "gate")];
    assert_keys(map.one("func_door"), &door);
    assert_keys(map.one("trigger_once"), &[("target", "gate")]);
}

#[test]
fn a_lift_is_started_from_its_top() {
    let map = WrittenMap::of_text(&format!("{ROOM}add box 0 0 0.25 4 0.5 4 move=0,0,5 moveOn=ride\n"));
    let (lift, trigger) = (map.one("func_door"), map.one("trigger_multiple"));
    assert_keys(lift, &[("angle", "-1"), ("lip", "-90"), ("targetname", trigger.key("target"))]);
    assert!(!trigger.key("target").is_empty() && trigger.brushes[0].distance([0.0, 0.0, 12.0].into()) < 0.0);
}

#[test]
fn what_is_seen_through_or_walked_through_is_no_part_of_the_world() {
    let map = WrittenMap::of_text("add box 0 0 0 2 2 2 flags=128 alpha=0.5\nadd box 9 0 0 2 2 2 flags=268435456\n");
    assert_keys(map.one("func_wall"), &[("alpha", "0.5")]);
    assert_eq!([map.one("func_illusionary"), map.one("worldspawn")].map(|entity| entity.brushes.len()), [1, 0]);
}

#[test]
fn a_group_stays_one_whatever_its_name_holds() {
    let tag = "# editor: group=The \"east\" stairs\\\n";
    let map = WrittenMap::of_text(&format!("{tag}add box 0 0 0\n{tag}add box 5 0 0\n{tag}npc Walker 0 0 1\n"));
    let group = map.one("func_group");
    assert_eq!((group.key("_tb_name"), group.brushes.len()), ("The 'east' stairs", 2));
    assert_keys(map.one("monster_knight"), &[("_tb_group", group.key("_tb_id"))]);
}

#[test]
fn lights_keep_their_place_hue_aim_and_reach() {
    let lines = "light spot 1 0 6  1 0 0  255 0 0 1 12 0.866 0.5\nlight directional 0 10 10 255 255 255 1\n";
    let map = WrittenMap::of_text(&format!("{ROOM}{lines}"));
    let spot = map.one("light");
    let keys = [("origin", "20 0 120"), ("_color", "1 0 0"), ("angle", "120"), ("_softangle", "60")];
    assert_keys(spot, &keys);
    assert!(spot.key("mangle").ends_with(" -90 0"));
    assert_keys(map.one("worldspawn"), &[("_sunlight", "256"), ("_sunlight_mangle", "90 -45 0")]);
    assert!(
        (open(&map.path()).entity_lists().lights.iter().find_map(|light| light.radius).unwrap() - 12.0).abs() < 0.1
    );
}

#[test]
fn an_imported_map_gets_its_entities_back() {
    let leaves = maps::cuboid([0, 0, 0], [8, 64, 96], "wide") + &maps::cuboid([8, 0, 0], [16, 32, 96], "wide");
    let entities: [(&str, Keys, &str); 11] = [
        ("light", &[("origin", "9 9 99"), ("light", "150"), ("delay", "2"), ("wait", "2"), ("style", "4")], ""),
        ("light_torch_small_walltorch", &[("origin", "0 9 64"), ("light", "200"), ("wait", "")], ""),
        ("func_door", &[("angle", "-1"), ("targetname", "d1"), ("sounds", "2")], &leaves),
        ("func_detail", &[], &maps::cuboid([90, 0, 0], [99, 9, 9], "stone")),
        (
            "trigger_once",
            &[("target", "d1"), ("message", "It opens")],
            &maps::cuboid([0, 99, 0], [9, 120, 9], "trigger"),
        ),
        ("monster_enforcer", &[("origin", "64 64 24"), ("angle", "135")], ""),
        ("monster_army", &[("origin", "-64 64 24")], ""),
        ("monster_dog", &[("origin", "0 -64 24"), ("spawnflags", "768")], ""),
        ("info_teleport_destination", &[("origin", "1 2 3"), ("targetname", "t")], ""),
        ("weapon_supershotgun", &[("origin", "-100 100 0")], ""),
        ("item_rockets", &[("origin", "100 100 0"), ("spawnflags", "1")], ""),
    ];
    let text = maps::level("") + &String::from_iter(entities.map(|(class, keys, own)| maps::entity(class, keys, own)));
    let (_, map) = WrittenMap::of_map(&text);
    assert_eq!(map.entities.len(), 2 + entities.len());
    for (class, keys, brushes) in entities {
        assert_keys(map.one(class), keys);
        assert_eq!(map.one(class).brushes.len(), brushes.matches('{').count(), "{class}");
    }
}

#[test]
fn an_omitted_layer_stays_out_of_play() {
    let layer = [("_tb_type", "_tb_layer"), ("_tb_id", "1"), ("_tb_layer_omit_from_export", "1")];
    let monster = maps::entity("monster_dog", &[("origin", "0 0 24"), ("_tb_layer", "1")], "");
    let (_, map) = WrittenMap::of_map(&(maps::level("") + &maps::entity("func_group", &layer, "") + &monster));
    assert!(map.all("monster_dog").is_empty());
}

#[test]
fn what_is_deleted_from_an_import_stays_gone_and_what_is_added_is_its_own() {
    let dog = maps::entity("monster_dog", &[("origin", "0 64 24"), ("targetname", "d")], "");
    let camera = maps::entity("info_intermission", &[("origin", "0 0 64")], "");
    let ogre = maps::entity("monster_ogre", &[("origin", "64 0 24"), ("targetname", "o")], "");
    let (mut world, before) = WrittenMap::of_map(&(maps::level("") + &dog + &camera + &ogre));
    let mut edit = Edit::default();
    edit.remove(world.line_of(world.entity_lists().npcs[0].id).unwrap()).insert(None, "add box 3 3 1");
    world.apply(edit);

    let after = WrittenMap::of(&world);
    assert_eq!([&before, &after].map(|map| map.all("monster_dog").len()), [1, 0]);
    assert_keys(after.one("info_intermission"), &[("origin", "0 0 64")]);
    assert!(after.one("monster_ogre").brushes.is_empty());
    assert_eq!(after.one("worldspawn").brushes.len(), before.one("worldspawn").brushes.len() + 1);
}
