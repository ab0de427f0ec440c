use std::path::PathBuf;

use ozone_engine::{
    document::Edit,
    problem::{Fault, Severity},
};

use super::{
    inputs::{quake_levels, real_worlds, seeds},
    lock_levels::LockLevel,
    names::script,
    *,
};

/// A near room with the start and a far one with the exit, on line 6. What a test adds begins on line 7.
const ROOMS: &str = "add box 0 0 3 60 20 60\nsub box 0 0 6 10 12 10\nsub box 0 -12 3 10 6 10\nsub box 0 -6 2 3 4 3\n\
                     playerstart 0 3 0\nportal - -2 -16 0 2 -15 4\n";
/// In the doorway between them.
const DOOR: &str = "add box 0 -6 2 3 4 0.5 move=0,0,4";
const BUTTON: &str = "0.5 0.5 0.5 move=0,0,0.1 moveWait=0";
/// A ledge in the near room, too high to jump onto, with a key on it.
const LEDGE: &str = "pickup Key 4 0 7.5\nadd box 3.5 0 3.5 3 7 10\n";

/// As in `7: this door never opens (it waits for ...)`.
fn verdicts(world: &World) -> Vec<String> {
    let findings = audit::run(world, &AuditOptions { thorough: true, ..AuditOptions::default() }).findings;
    let problems = findings.into_iter().map(|finding| finding.problem);
    let of_solver = problems.filter(|problem| matches!(problem.fault.rule, "locked" | "unreachable"));
    let tell = |fault: &Fault| match fault.rule {
        "locked" => format!("{} ({})", fault.message, fault.hint.as_deref().unwrap()),
        _ => fault.message.clone(),
    };
    of_solver.map(|problem| format!("{}: {}", problem.line, tell(&problem.fault))).collect()
}

#[track_caller]
fn assert_says(text: &str, expected: &[&str]) {
    assert_eq!(verdicts(&World::from_text(&format!("{ROOMS}{text}")).unwrap()), expected, "{text}");
}

/// The door on line 7 keeps the player from the exit.
#[track_caller]
fn assert_shut(text: &str, cause: &str) {
    assert_says(text, &[&format!("7: this door never opens, and the player cannot get to the exit ({cause})")]);
}

#[test]
fn a_door_needs_its_key_on_this_side() {
    assert_says(&format!("{DOOR} key=Key\npickup key 3 3 0.5"), &[]);
    assert_shut(&format!("{DOOR} key=Key"), "it needs a `Key`, and the level has none");
    assert_shut(
        &format!("{DOOR} key=Key\npickup Key 0 -12 0.5"),
        "it needs the key on line 8, which lies beyond this very door",
    );
}

#[test]
fn a_key_that_is_out_of_reach_is_named_with_its_door() {
    let door = "7: this door never opens, and the player cannot get to the exit \
                (it needs the key on line 8, which is out of the player's reach)";
    assert_says(&format!("{DOOR} key=Key\n{LEDGE}"), &[door, "8: the player cannot get to this key from the start"]);
}

#[test]
fn a_button_is_used_only_within_sight() {
    let level = |y| format!("{DOOR} moveOn=trigger name=gate\nadd box 0 {y} 2 {BUTTON} moveOn=use target=gate");
    assert_says(&level(-4), &[]);
    assert_shut(&level(-7), "it waits for the button on line 8, which lies beyond this very door");
}

#[test]
fn what_a_shot_or_a_death_opens_counts_as_open() {
    let gate = format!("{DOOR} moveOn=trigger name=gate\n");
    assert_says(&format!("{gate}add box 0 -12 2 {BUTTON} moveOn=shot target=gate"), &[]);
    assert_says(&format!("{gate}npc Walker 0 -12 0 target=gate"), &[]);
    assert_says("add box 0 -6 2 3 4 0.5 health=20", &[]);
    assert_shut(
        &format!("{gate}npc Walker 0 0 0 target=gate waits name=guard\ntrigger - -1 -13 0 1 -11 3 target=guard"),
        "it waits for the NPC on line 8, which waits for the trigger on line 9, which lies beyond this very door",
    );
}

#[test]
fn a_counter_needs_all_of_its_signals() {
    let level = |last: &str| {
        format!(
            "{DOOR} moveOn=trigger name=gate\nrelay plates 0 0 1 count=2 target=gate\n\
             trigger - 3 3 0 4 4 1 once target=plates\n{last}"
        )
    };
    assert_says(&level("trigger - -4 3 0 -3 4 1 once target=plates"), &[]);
    assert_says(&level("").replace(" once", ""), &[]);
    assert_shut(&level(""), "it waits for the counter on line 8, which gets only 1 of its 2 signals");
    assert_shut(
        &level("trigger - 3 -13 0 4 -12 1 once target=plates"),
        "it waits for the counter on line 8, which gets only 1 of its 2 signals without the trigger on line 10, \
         which lies beyond this very door",
    );
}

#[test]
fn a_wall_that_is_removed_or_absent_is_no_lock() {
    let wall = "add box 0 -6 2 3 4 0.5";
    assert_says(&format!("{wall} removable name=wall\ntrigger - 3 3 0 4 4 1 remove=wall"), &[]);
    let on_hard = "7: this door never opens, and the player cannot get to the exit on hard \
                   (it needs a `Key`, and the level has none)";
    assert_says(&format!("{DOOR} key=Key\npickup Key 3 3 0.5 difficulty=easy,normal"), &[on_hard]);
}

#[test]
fn lifts_pads_and_teleporters_lead_up_once_they_work() {
    let ways = [
        ("lift", "never moves", "add box 0.5 0 0 3 0.5 3 move=0,0,7 moveOn=trigger"),
        ("pad", "is never switched on", "push 0 0 0 1 1 0.3 0 0 18 on=0"),
        ("teleporter", "is never switched on", "teleporter top 0 0 0 1 1 3 on=0"),
    ];
    for (noun, fault, way) in ways {
        let level = |z| format!("{way} name=up\ntrigger - 4 3 {z} 5 4 9 target=up\n{LEDGE}destination top 4 -3 7");
        assert_says(&level(0).replace("- 4 3 0 5", "- -5 3 0 -4"), &[]);
        let cause = format!("it waits for the trigger on line 8, which lies beyond this very {noun}");
        assert_says(&level(7), &[&format!("7: this {noun} {fault}, and the player cannot get to a key ({cause})")]);
    }
}

#[test]
fn an_exit_must_be_switched_on() {
    let exit = "portal - 3 3 0 4 4 3 name=exit on=0\n";
    assert_says(&format!("{exit}pickup Coin 0 -12 0.5 target=exit"), &[]);
    let never =
        "7: this exit is never switched on (it waits for the pickup on line 8, which is out of the player's reach)";
    assert_says(&format!("{exit}pickup Coin 0 0 11 target=exit"), &[never]);
}

#[test]
fn each_lock_takes_a_key() {
    let doors = format!("{DOOR} key=Key\nadd box 0 -13 3 10 6 0.5 move=0,0,6 key=Key\npickup Key 3 3 0.5\n");
    let short = "8: there are too few of `Key` for the player to get to the exit \
                 (the locks on lines 7, 8 each take one, and the player finds 1)";
    assert_says(&doors, &[short]);
    assert_says(&format!("{doors}pickup Key 3 -9 0.5"), &[]);
    assert_says(&doors.replace("key=Key", "key=Key name=both"), &[]);
}

#[test]
fn what_a_script_may_do_counts_as_done() {
    let says = |command| {
        let data = Data::new().file("Worlds/Here/pad.ozls", script("pad", command));
        let shed = "add box 0 0 3 10 6 10\nsub box 0 0 2 8 4 8\nsub box 0 4.5 2 3 4 2\nportal - -1 -1 0 1 1 3\n\
                    add box 0 4.5 2 3 4 0.5 move=0,0,4 key=Key name=gate\nrelay opener 0 0 9 remove=gate\n\
                    trigger pad -46 -46 0 -44 -44 3";
        verdicts(&data.staged(shed)).iter().filter(|verdict| verdict.contains("exit")).count()
    };
    assert_eq!(says("msg \"Nothing happens\""), 1);
    for command in ["grant_item \"Key\"", "open_door \"gate\"", "fire \"opener\"", "teleport 0 2 2"] {
        assert_eq!(says(command), 0, "{command}");
    }
}

#[test]
fn in_a_world_too_large_to_flood_a_key_behind_its_door_is_still_found() {
    let level = |x| {
        let shed = "add box 0 4.5 2 3 4 0.5 move=0,0,4 key=Key\nadd box 0 0 3 10 6 10\nsub box 0 0 2 8 4 8\n\
                    sub box 0 4.5 2 3 4 2\nadd box 0 0 -1 4000 2 4000";
        verdicts(&staged(&format!("pickup Key {x} 0 0.5\n{shed}")))
    };
    assert_eq!(level(1500), [""; 0]);
    let cause = "(it needs the key on line 3, which lies beyond this very door)";
    assert_eq!(level(0), [format!("4: this door never opens, and the player cannot get to a key {cause}")]);
}

#[test]
fn the_solver_and_the_generator_agree_on_which_levels_can_be_finished() {
    let mut outcomes = [0, 0];
    for mut random in seeds(60) {
        let level = LockLevel::new(&mut random);
        let world = World::from_text(&level.text).unwrap();
        assert_eq!(world.problems(), []);
        let verdicts = verdicts(&world);
        let is_finished = !verdicts.iter().any(|verdict| verdict.contains("exit"));
        assert_eq!(is_finished, level.can_be_finished(), "{verdicts:#?}\n{}", level.text);
        outcomes[usize::from(is_finished)] += 1;
    }
    assert!(outcomes.iter().all(|count| *count >= 12), "{outcomes:?}");
}

#[test]
fn real_levels_raise_no_false_alarm() {
    const RULES: [&str; 8] = [
        "locked",
        "unreachable",
        "loose-wire",
        "not-removable",
        "never-signalled",
        "signal-loop",
        "arrival-in-solid",
        "arrival-over-void",
    ];
    let mut alarms = Vec::new();
    for file in quake_levels().into_iter().chain(real_worlds()) {
        let world = WorldSource::File(file).open().unwrap();
        let findings = audit::run(&world, &AuditOptions { thorough: true, ..AuditOptions::default() }).findings;
        let faults = findings.into_iter().map(|finding| finding.problem.fault);
        let faults = faults.filter(|fault| RULES.contains(&fault.rule) && fault.severity >= Severity::Warning);
        alarms.extend(faults.map(|fault| format!("{}: {}", world.name(), fault.message)));
    }
    alarms.sort();
    // Each has been checked against its level.
    let true_alarms = [
        "Dust_Ravine: the player cannot get to this key from the start",
        "e2m2: nothing is named `r4_1`",
        "e3m4: nothing is named `plat3`",
        "e4m3: nothing is named `lit2`",
    ];
    assert!(alarms.is_empty() && real_worlds().is_empty() || alarms == true_alarms, "{alarms:#?}");
}

#[test]
fn a_real_levels_key_is_missed_when_it_lies_at_the_exit() {
    let is_chosen = |file: &PathBuf| ["e0m1.map", "e1m2.map", "e1m5.map"].iter().any(|name| file.ends_with(name));
    for file in quake_levels().into_iter().filter(is_chosen) {
        let mut world = WorldSource::File(file).open().unwrap();
        let (lists, mut edit) = (world.entity_lists(), Edit::default());
        let [x, y, z] = lists.portals[0].bounds.centre().to_array();
        for key in lists.pickups.iter().filter(|pickup| pickup.item.ends_with("Key")) {
            edit.replace(world.line_of(key.id).unwrap(), &format!("pickup {} {x} {y} {z}", key.item));
        }
        world.apply(edit);
        let verdicts = verdicts(&world);
        println!("{}: {verdicts:#?}", world.name());
        assert!(verdicts.iter().any(|verdict| verdict.contains("the exit (it needs the key")), "{}", world.name());
    }
}
