//! Writes the entities of a map that does things.

use crate::maps::{cuboid, entity};

/// A point entity.
pub fn at(class: &str, origin: &str, keys: &[(&str, &str)]) -> String {
    entity(class, &[&[("origin", origin)], keys].concat(), "")
}

/// An entity of one box.
pub fn boxed(class: &str, min: [i32; 3], max: [i32; 3], keys: &[(&str, &str)]) -> String {
    entity(class, keys, &cuboid(min, max, if class.starts_with("trigger") { "trigger" } else { "stone" }))
}

/// One of each class that fires, listens or moves, with most of their keys.
pub fn wired_entities() -> String {
    let block = |class, x, keys: &[(&str, &str)]| boxed(class, [x, 100, 0], [x + 20, 160, 80], keys);
    [
        block("func_door", -400, &[("angle", "90"), ("sounds", "1"), ("spawnflags", "8")]),
        block("func_door", -380, &[("angle", "270"), ("sounds", "1"), ("lip", "20")]),
        block(
            "func_door",
            -340,
            &[
                ("angle", "-1"),
                ("targetname", "the gate"),
                ("spawnflags", "33"),
                ("dmg", "50"),
                ("message", "Not \\\"yet\\\""),
            ],
        ),
        block("func_door_secret", -300, &[("angle", "90"), ("spawnflags", "3")]),
        block("func_door_secret", -260, &[("spawnflags", "4"), ("targetname", "count"), ("t_width", "10")]),
        block("func_button", -220, &[("angle", "180"), ("target", "the gate"), ("delay", "2"), ("wait", "-1")]),
        block("func_button", -180, &[("health", "5"), ("target", "count"), ("killtarget", "wall")]),
        block("func_plat", -140, &[("targetname", "lift")]),
        block("func_train", -100, &[("target", "p1"), ("speed", "200")]),
        block("func_wall", -60, &[("targetname", "wall"), ("spawnflags", "1024")]),
        block("trigger_once", 0, &[("target", "lift"), ("message", "Two\\nlines"), ("spawnflags", "256")]),
        block("trigger_multiple", 40, &[("target", "darts"), ("wait", "2")]),
        block("trigger_secret", 80, &[]),
        block("trigger_teleport", 120, &[("target", "there"), ("targetname", "lift"), ("spawnflags", "3")]),
        block("trigger_push", 160, &[("angle", "-1"), ("speed", "50")]),
        block("trigger_monsterjump", 200, &[("angle", "90")]),
        block("trigger_hurt", 240, &[("dmg", "20")]),
        block("trigger_changelevel", 280, &[("map", "e2")]),
        at("trigger_counter", "0 0 40", &[("targetname", "count"), ("target", "relay"), ("count", "3")]),
        at("trigger_relay", "0 0 60", &[("targetname", "relay"), ("target", "darts"), ("delay", "0.5")]),
        at("info_teleport_destination", "20 40 17", &[("targetname", "there"), ("angle", "90")]),
        at("path_corner", "0 -100 0", &[("targetname", "p1"), ("target", "p2"), ("wait", "2")]),
        at("path_corner", "0 -200 0", &[("targetname", "p2"), ("target", "p1")]),
        at("trap_spikeshooter", "0 20 40", &[("targetname", "darts"), ("angle", "90"), ("spawnflags", "1")]),
        at("monster_knight", "100 0 24", &[("target", "p2"), ("spawnflags", "1")]),
        at("monster_ogre", "200 0 24", &[("target", "count")]),
        at("item_key2", "300 0 24", &[("target", "count")]),
        at("misc_explobox", "304 -56 0", &[]),
    ]
    .concat()
}
