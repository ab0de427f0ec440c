//! No fix takes away what play needs, alone or with the others.

use ozone_engine::document::Edit;

use super::*;

const BLOCK: &str = "box 0 0 4 8 8 8\n";

/// As in `duplicate 4: Remove the line`.
fn offered(world: &World) -> Vec<String> {
    let tell = |Finding { problem, fix, .. }: Finding| {
        Some(format!("{} {}: {}", problem.fault.rule, problem.line, fix?.label))
    };
    findings(world).into_iter().filter_map(tell).collect()
}

#[track_caller]
fn assert_no_fix(text: &str, finding: &str) {
    let world = staged(text);
    assert!(told(&world).contains(&format!("warning {finding}")), "{text}: {:?}", told(&world));
    assert!(!offered(&world).iter().any(|fix| fix.starts_with(&format!("{finding}:"))), "{text}");
}

fn with_edits(mut world: World, edits: impl IntoIterator<Item = Edit>) -> World {
    for edit in edits {
        world.apply(edit);
    }
    world
}

/// A room of 3 by 3 by 3 cells, each a line of its own. The middle one is on the 14th.
fn cells(op: &str) -> String {
    (0..27).map(|n| format!("{op} box {} {} {}\n", n % 3 * 2 - 2, n / 3 % 3 * 2 - 2, n / 9 * 2 + 2)).collect()
}

#[test]
fn a_sub_that_leaves_no_wall_is_needed_all_the_same() {
    assert_clean(&format!("{BLOCK}{}", cells("sub")));
    assert_trips(&format!("{BLOCK}{}sub box 0 0 4 3 3 3", cells("sub")), &["warning idle-sub 31"]);

    // The six neighbours swallow all the faces of the last, and leave it the very middle.
    let around = ["2 0 4 3 6 6", "-2 0 4 3 6 6", "0 2 4 6 6 3", "0 -2 4 6 6 3", "0 0 6 6 3 6", "0 0 2 6 3 6"];
    let around = String::from_iter(around.map(|numbers| format!("sub box {numbers}\n")));
    assert_clean(&format!("{BLOCK}{around}sub box 0 0 4"));
}

#[test]
fn a_buried_brush_that_fills_a_gap_stays() {
    assert_no_fix(&cells("add"), "buried-brush 16");
    assert_eq!(offered(&staged(&format!("{BLOCK}box 0 0 4"))), ["buried-brush 4: Remove the line"]);
}

#[test]
fn nothing_is_removed_or_moved_while_a_slip_may_explain_it() {
    assert_no_fix(&format!("{BLOCK}sub bxo 0 0 4 6 6 6\nbox 0 0 2"), "buried-brush 5");
    assert_no_fix(&format!("sub box 0 0 4 6 6 6\n{BLOCK}box 0 0 2"), "buried-brush 5");
    assert_no_fix(&format!("{BLOCK}box 0 0 4 mvoe=9,0,0"), "buried-brush 4");
    assert_no_fix("box 0 0 4 8 8 8 alpha=0.5\nbox 0 0 4", "buried-brush 4");
    assert_no_fix("box 0 0 4 8 8 8 tex=grate.png\nbox 0 0 4", "buried-brush 4");
    assert_no_fix("bxo 0 0 4 8 8 8\nsub box 0 0 4", "idle-sub 4");
    assert_no_fix(&format!("sub box 0 0 4 6 6 6\n{BLOCK}npc Brute 0 0 1"), "npc-in-solid 5");
    assert_no_fix("box 0 0 4\nintersect box 0 0 -1 200 2 200", "erased-brush 3");

    let far_slip = staged(&format!("{BLOCK}box 0 0 4\nbox 30 0 4 flgas=2048"));
    assert!(offered(&far_slip).contains(&"buried-brush 4: Remove the line".into()));
}

#[test]
fn a_sub_is_not_moved_onto_a_floor_or_furniture() {
    assert_no_fix("sub box 0 0 5 4 4 4\nbox 0 0 5 20 1 4", "idle-sub 3");
    assert_no_fix(&format!("sub box 0 0 4 6 6 6\n{BLOCK}box 0 0 4 1 12 1"), "idle-sub 3");
    assert_eq!(offered(&staged(&format!("sub box 0 0 4 6 6 6\n{BLOCK}"))), ["idle-sub 3: Move it below line 4"]);
}

#[test]
fn a_repeat_that_play_can_count_on_stays() {
    for line in ["pickup Key 0 0 1", "npc Brute 0 0 0", "trigger t 0 0 0 1 1 1", "zone water 0 0 0 1 1 1 name=z"] {
        assert_no_fix(&format!("{line}\n{line}"), "duplicate 4");
    }
    assert_no_fix("particles snow 9\nparticles rain 9\nparticles snow 9", "duplicate 5");
    assert_no_fix(&format!("{BLOCK}box 4 0 4 8 8 8 uvScaleU=2\n{BLOCK}"), "duplicate 5");
    assert_eq!(offered(&staged(&format!("{BLOCK}box 4 0 4 8 2 2\n{BLOCK}"))), ["duplicate 5: Remove the line"]);
}

#[test]
fn naming_zones_changes_no_zones_name() {
    let world = staged("zone water 0 0 0 4 4 4\nzone ladder 0 0 0 1 1 9\nzone water 9 0 0 14 4 4");
    let names = |world: &World| Vec::from_iter(world.entity_lists().zones.iter().map(|zone| zone.name.clone()));
    let edits = Vec::from_iter(findings(&world).into_iter().filter_map(|finding| Some(finding.fix?.edit)));
    for edit in &edits {
        assert_eq!(names(&with_edits(world.clone(), [edit.clone()])), names(&world));
    }
    let named = with_edits(world.clone(), edits);
    assert_eq!((names(&named), told(&named)), (names(&world), vec![]));
}

#[test]
fn a_trigger_keeps_the_name_of_its_mover() {
    let data = Data::new().file("Worlds/Here/bridge2.ozls", names::script("bridge2", "damage 8"));
    let with_mover =
        |name| told(&data.staged(&format!("trigger bridge 0 0 0 1 1 1\nbox 0 0 4 move=0,9,0 name={name}")));
    assert_eq!(with_mover("bridge"), [""; 0]);
    assert_eq!(with_mover("gate"), ["warning misnamed-script 3"]);
}

#[test]
fn a_body_is_not_moved_off_its_lift_nor_a_pickup_out_of_reach() {
    assert_no_fix("box 0 0 10 8 1 8 move=0,0,4\nbox 0 0 11.5 0.5 1.8 9\nnpc Brute 0 0 10.5", "npc-in-solid 5");
    assert_no_fix("box 0 0 4 0.4 8 8\npickup Key 0 0 2", "pickup-in-solid 4");
    assert_no_fix("box 0 0 4 8 0.4 8\npickup Key 0 0 4", "pickup-in-solid 4");
    assert_eq!(offered(&staged("box 0 0 1\npickup Key 0 0 1.8")), ["pickup-in-solid 4: Move it to 0 0 2.5"]);
}

#[test]
fn random_worlds_keep_their_solids_floors_and_faces() {
    let mut applied = std::collections::BTreeSet::new();
    for mut random in inputs::seeds(400) {
        let text = voxels::random_world(&mut random);
        let world = World::from_text(&text).unwrap();
        let found = findings(&world).into_iter();
        let fixes = Vec::from_iter(found.filter_map(|finding| Some((finding.problem.fault.rule, finding.fix?))));
        applied.extend(fixes.iter().map(|(rule, fix)| (*rule, fix.label.starts_with("Move"))));
        let mut shuffled = Vec::from_iter(fixes.iter().map(|(_, fix)| fix));
        random.shuffle(&mut shuffled);

        let before = voxels::Voxels::of(&text);
        for chosen in shuffled.chunks(1).chain([&shuffled[..]]) {
            let fixed = with_edits(world.clone(), chosen.iter().map(|fix| fix.edit.clone()));
            let fixed = String::from_utf8(fixed.document().to_bytes()).unwrap();
            let after = voxels::Voxels::of(&fixed);
            let context = format!("{text}\nbecame\n{fixed}");
            assert!(before.floors().is_subset(&after.solid), "a floor is lost: {context}");
            assert_eq!(before.movers, after.movers, "{context}");
            if !chosen.iter().any(|fix| fix.label.starts_with("Move")) {
                assert!(before.solid == after.solid, "the solid has changed: {context}");
                assert!(before.visible == after.visible, "the picture has changed: {context}");
            }
        }
    }
    let kinds = ["buried-brush", "duplicate", "erased-brush", "idle-sub", "unknown-statement", "unknown-key"];
    assert!(kinds.iter().all(|rule| applied.contains(&(*rule, false))) && applied.contains(&("idle-sub", true)));
}
