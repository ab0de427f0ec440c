use super::*;

pub fn script(name: &str, command: &str) -> String {
    format!("entity \"{name}\" : skyzone {{\n actions {{\n on_enter {{\n {command}\n }}\n }}\n}}\n")
}

#[test]
fn a_portal_must_lead_to_a_world() {
    let data = Data::new().file("Worlds/Caverns/World.ozone", STAGE).file("Worlds/Hollow/notes.txt", "");
    assert_eq!(told(&data.staged("portal Hollow 0 0 0 1 1 1")), ["warning missing-world 3"]);
    assert_eq!(fixed(data.staged("portal Cavrens 0 0 0 1 1 1")), "portal Caverns 0 0 0 1 1 1");
}

#[test]
fn a_path_node_must_lead_to_a_node() {
    let nodes = |next| format!("PathNode gate 0 0 0 next={next}\nPathNode tower 5 0 0 next=gate");
    assert_trips(&nodes("gate,towre"), &["warning missing-node 3"]);
    assert_eq!(hint(&staged(&nodes("towre"))), "did you mean `tower`?");
    assert_clean(&nodes("gate,tower"));
}

#[test]
fn two_path_nodes_cannot_share_a_name() {
    assert_trips("PathNode a 0 0 0\nPathNode a 5 0 0", &["warning node-name-taken 4"]);
    assert_clean("PathNode a 0 0 0\nPathNode b 5 0 0");
}

#[test]
fn npcs_and_pickups_are_stock_or_defined() {
    let text = "npc Ghoul 0 0 0\npickup Lantern 0 0 1";
    assert_trips(text, &["warning unknown-npc 3", "warning unknown-item 4"]);
    let data = Data::new()
        .file("Pawn/PawnDefs/Ghoul.cfg", "name=Ghoul\n")
        .file("Items/light.ozls", "entity \"Lantern\" : pickup {\n}\n");
    assert_eq!(told(&data.staged(text)), [""; 0]);
    assert_eq!(fixed(staged("npc Wlaker 0 0 0")), "npc Walker 0 0 0");
}

#[test]
fn a_moving_brushs_key_is_an_item() {
    assert_trips("add box 4 0 2 1 4 2 move=0,0,4 key=Lantern", &["warning unknown-item 3"]);
    let level = |key| format!("add box 4 0 2 1 4 2 move=0,0,4 key={key}\npickup Medkit 0 0 1");
    assert_eq!(fixed(staged(&level("Mdekit"))), level("Medkit"));
}

#[test]
fn a_script_must_name_what_exists() {
    for (wrong, rule, right) in [
        ("play_sound \"splsh.wav\"", "missing-asset", "play_sound \"splash.wav\""),
        ("play_sound \"SPLASH.wav\"", "path-case", "play_sound \"GameData/Worlds/Here/splash.wav\""),
        ("spawn_pawn \"Ghoul\" 0 0 0", "unknown-npc", "spawn_pawn \"walker\" 0 0 0"),
        ("grant_item \"Lantern\"", "unknown-item", "grant_item \"Medkit\""),
        ("change_world \"There\"", "missing-world", "change_world \"Here\""),
        ("objective lost += 1", "missing-definition", "objective hunt += 1"),
    ] {
        let data = Data::new().file("Worlds/Here/splash.wav", "").file("hunt.ozls", "entity \"hunt\" : objective {\n}");
        let data = data.file("Worlds/Here/pool.ozls", script("pool", wrong));
        assert_eq!(told(&data.staged("")), [format!("warning {rule} pool.ozls:4")]);
        assert_eq!(told(&data.file("Worlds/Here/pool.ozls", script("pool", right)).staged("")), [""; 0]);
    }
}

#[test]
fn a_shared_script_is_checked_for_the_worlds_that_use_it() {
    let data = Data::new().file("Game/bell.ozls", script("bell", "play_sound \"gone.wav\""));
    assert_eq!(told(&data.staged("")), [""; 0]);
    assert_eq!(told(&data.staged("trigger bell 0 0 0 1 1 1")), ["warning missing-asset bell.ozls:4"]);
}

#[test]
fn a_broken_script_counts_only_against_its_own_worlds() {
    let broken = script("bell", "ring 3");
    let (shared, expected) =
        (Data::new().file("Game/bell.ozls", &broken), ["warning script-unknown-command bell.ozls:4"]);
    assert_eq!(told(&shared.staged("")), [""; 0]);
    assert_eq!(told(&shared.staged("trigger bell 0 0 0 1 1 1")), expected);
    assert_eq!(told(&Data::new().file("Worlds/Here/bell.ozls", &broken).staged("")), expected);
}

#[test]
fn a_zone_needs_no_script_but_should_not_just_miss_one() {
    let data = Data::new().file("Worlds/Here/lava.ozls", script("lava_1", "damage 8"));
    let zone = |name| format!("zone water 0 0 0 4 4 4 name={name}");
    assert_eq!(told(&data.staged(&format!("{}\ntrigger bridge 0 0 0 1 1 1", zone("pond")))), [""; 0]);
    assert_eq!(told(&data.staged(&format!("{}\n{}", zone("lava_1"), zone("lava_2")))), [""; 0]);
    assert_eq!(told(&data.staged(&zone("lvaa_1"))), ["warning misnamed-script 3"]);
    assert_eq!(fixed(data.staged(&zone("lvaa_1"))), zone("lava_1"));
}

#[test]
fn a_door_must_take_a_key_that_exists() {
    let door = "door GameData/Models/door.glb 4 0 0 0";
    assert_clean(door);
    let level = |key| format!("{door} key={key}\npickup Key 0 0 1");
    assert_eq!(fixed(staged(&level("Kye"))), level("Key"));
}

#[test]
fn faults_in_the_files_of_the_worlds_npcs_and_mission_are_shown() {
    let data = Data::new()
        .file("Pawn/PawnDefs/Ghoul.cfg", "speed=fast\n")
        .file("Game/m.ozls", "entity \"m\" : mission {\n stats {\n world = Here\n objectives = gone\n }\n}\n");
    let rules = |text| Vec::from_iter(findings(&data.staged(text)).iter().map(|found| found.problem.fault.rule));
    assert_eq!(rules(""), ["missing-definition"]);
    assert!(rules("npc ghoul 0 0 0").contains(&"bad-value"));
}
