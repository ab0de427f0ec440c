//! Starts, items, monsters, fog, layers and groups.

use glam::{DVec3, Vec3};
use ozone_engine::{
    audit::{self, AuditOptions},
    quake::Remark,
};

use crate::{OpenedMap, maps::*, wired_maps::at};

#[test]
fn things_stand_on_the_floor_and_face_the_way_they_did() {
    let map = OpenedMap::new(
        [
            entity("worldspawn", &[("wad", "art.wad")], &floor()),
            at("info_player_deathmatch", "20 40 24", &[("angle", "90")]),
            at("monster_army", "100 0 24", &[("angle", "180"), ("targetname", "guard")]),
            at("monster_ogre", "100 90 24", &[("spawnflags", "768")]),
            at("item_health", "4 4 100", &[]),
            at("item_health", "44 4 0", &[("spawnflags", "2")]),
            at("weapon_supershotgun", "-60 0 16", &[]),
            at("weapon_nailgun", "-60 0 16", &[("spawnflags", "1792")]),
            at("info_null", "0 0 0", &[("targetname", "p1")]).repeat(2),
        ]
        .concat(),
    );
    let expected = [
        "playerstart 1 -2 0 0",
        "pickup scattergun 1 -2 0.8 0",
        "npc Trooper 5 0 0 270 patrol=- name=guard",
        "npc Grenadier 5 -4.5 0 90 patrol=- difficulty=hard",
        "pickup HealthPack 1 -1 0.8 0",
        "pickup MegaHealth 3 -1 0.8 0",
        "pickup scattergun -3 0 0.8 0",
    ];
    let statements = map.statements();
    assert_eq!(statements[statements.len() - 7..], expected);
    assert_eq!(map.remarks(Remark::NoEquivalent), [("info_null", 2)]);
    assert_eq!(map.remarks(Remark::Omitted), [("weapon_nailgun", 1)]);
    assert!(map.text.contains("# quake: \"classname\" \"info_null\" \"origin\" \"0 0 0\" \"targetname\" \"p1\"\n"));
}

#[test]
fn every_row_of_the_table_names_something_that_the_game_has() {
    let table = str::from_utf8(ozone_game_data::file("Import/quake.csv").unwrap()).unwrap();
    let rows = table.lines().filter(|row| !row.starts_with('#')).skip(2).map(|row| Vec::from_iter(row.split(',')));
    let things = rows.zip(-50..).map(|(row, x)| at(row[0], &format!("{} 99 24", 8 * x), &[("spawnflags", row[1])]));
    let map = OpenedMap::new(level("") + &String::from_iter(things));
    assert_eq!(map.remarks(Remark::NoEquivalent), [("monster_zombie", 1)]);
    let findings = audit::run(&map.world, &AuditOptions::default()).findings;
    let rules = findings.iter().map(|finding| finding.problem.fault.rule);
    assert_eq!(
        Vec::from_iter(rules.filter(|rule| rule.starts_with("unknown") || rule.starts_with("missing"))),
        [""; 0]
    );
}

#[test]
fn fog_thickens_as_in_quake_and_is_absent_without_the_key() {
    let fog = |keys| OpenedMap::new(entity("worldspawn", keys, &floor())).world.atmosphere_at(DVec3::Z).fog;
    assert_eq!(fog(&[]).density, 0.0);
    let fog = fog(&[("fog", "0.03 1 0 .2")]);
    assert_eq!(fog.colour, Vec3::new(1.0, 0.0, 0.2));
    for distance in (0..400).map(|units| units as f32) {
        let past = (distance - fog.start).max(0.0);
        let share = (1.0 - (-past * fog.density).exp()).min(past / (fog.end - fog.start));
        let in_quake = 1.0 - (-(0.03 / 64.0 * distance * 20.0).powi(2)).exp();
        assert!((share - in_quake).abs() < 0.06, "{share} and {in_quake} at {distance}");
    }
}

#[test]
fn layers_become_sections_and_groups_become_groups() {
    let holder = |kind, name, id, keys: &[(&str, &str)], x| {
        let own = [("_tb_type", kind), ("_tb_name", name), ("_tb_id", id)];
        entity("func_group", &[&own, keys].concat(), &cuboid([x, 0, 0], [x + 40, 40, 40], "clip"))
    };
    let map = OpenedMap::new(
        [
            level(""),
            holder("_tb_layer", "Attic", "1", &[("_tb_layer_sort_index", "1"), ("_tb_layer_locked", "1")], 0),
            holder(
                "_tb_layer",
                "Sketch",
                "2",
                &[("_tb_layer_sort_index", "0"), ("_tb_layer_omit_from_export", "1")],
                20,
            ),
            holder("_tb_group", "Stairs", "3", &[("_tb_layer", "1")], 40),
            holder("_tb_group", "Step", "4", &[("_tb_group", "3"), ("_tb_transformation", "1 0 0 99")], 60),
            holder("_tb_group", "Stairs", "5", &[("_tb_group", "5")], 80),
            at("monster_dog", "0 0 24", &[("_tb_group", "4")]),
        ]
        .concat(),
    );
    let expected = "\
# editor: group=Stairs (5)
add box 5 -1 1  2 2 2 contents=clip

# ---- Sketch ----
# add box 2 -1 1  2 2 2 contents=clip

# ---- Attic ----
# editor: locked
add box 1 -1 1  2 2 2 contents=clip
# editor: locked group=Stairs
add box 3 -1 1  2 2 2 contents=clip
# editor: locked group=Stairs > Step
add box 4 -1 1  2 2 2 contents=clip
# editor: locked group=Stairs > Step
npc Mite 0 0 0 90 patrol=-
";
    assert!(map.text.contains(expected), "{}", map.text);
}
