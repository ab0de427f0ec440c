//! Making movers, transforming them and the other things that have a direction, and seeing them move.

use glam::DVec3;
use ozone_editor::{EditorCommand, actions::EditorAction::*, edit::transform::Transform, tools::handles::HandleKind};
use ozone_engine::{geometry::Aabb, sim::MoverTrack};

use crate::{rig::*, screen::TestUi};

#[test]
fn brushes_become_one_mover_that_a_click_takes_whole_and_that_can_be_taken_apart() {
    let parts = ["add box 0 0 2 4 4 1", "sub box 0 0 2 1 1 2", "add box 3 0 2 2 4 1"];
    let before = parts.map(|part| format!("{part}\n")).concat();
    let mut rig = TestEditor::selecting(&before);
    rig.run(&[MakeMover]);
    let joined = parts.map(|part| format!("{part} partOf=mover1\n")).concat();
    assert_eq!(rig.text(), format!("mover mover1 1 0 2 move=(0,0,4)\n{joined}"));
    rig.run(&[Undo]);
    assert_eq!(rig.text(), before);
    rig.run(&[Redo, Escape]);
    rig.click(FRONT, [3.5, 0.0, 1.0], PLAIN);
    assert_eq!(rig.selected(), [0, 1, 2, 3]);
    rig.run(&[TakeMoverApart]);
    assert_eq!(rig.text(), before);
}

#[test]
fn a_door_that_becomes_a_part_hands_its_keys_and_wires_to_the_mover() {
    let door = "add box 0 0 2 4 4 1 turn=90 pivot=-2,0,0 name=gate target=bell\n";
    let mut rig = TestEditor::new(format!("{door}add box 3 0 2 2 4 1 name=knob\nrelay bell 0 0 0 remove=knob\n"));
    rig.select(&[0, 1]);
    rig.run(&[MakeMover]);
    let parts = "add box 0 0 2 4 4 1 partOf=mover1\nadd box 3 0 2 2 4 1 partOf=mover1\n";
    let mover = "mover mover1 -2 0 2 turn=90 name=gate target=bell\n";
    assert_eq!(rig.text(), format!("{mover}{parts}relay bell 0 0 0 remove=gate\n"));
    assert_eq!(rig.world().problems(), []);
}

/// Where the corners of the first mover are, a part of the way along its trip.
fn corners_under_way(rig: &TestEditor) -> Vec<DVec3> {
    let mover = &rig.world().wiring().movers()[0];
    let track = MoverTrack::of(rig.world(), mover);
    let pose = track.pose_after(track.trip_seconds() * 0.7);
    let faces = rig.world().brush(mover.brushes[0]).unwrap().whole().faces();
    faces.iter().flat_map(|face| &face.polygon.points).map(|corner| pose.to_world(*corner)).collect()
}

#[test]
fn a_transformed_mover_goes_where_the_original_would_have_been_taken() {
    let pivot = DVec3::new(1.0, 2.0, 3.0);
    let turns = [(0, 90.0), (1, 180.0), (2, 30.0)].map(|(axis, degrees)| Transform::Turn { pivot, axis, degrees });
    let mirrors = DVec3::AXES.map(|axis| Transform::Scale { pivot, factors: 1.0 - 2.0 * axis });
    for mover in [
        "add box 4 0 2 4 4 1 move=1,2,3 moveVia=0,2,0\n",
        "add box 4 0 2 4 4 1 turn=80 pivot=-2,0.5,0\n",
        "add cyl 4 0 2 1 2 3 4 spin=50 axis=1,0,0\n",
        "mover m 2 0 1 turn=-70 axis=0,1,1\nadd box 4 0 2 4 4 1 partOf=m\n",
    ] {
        for transform in turns.into_iter().chain(mirrors) {
            let mut rig = TestEditor::selecting(mover);
            let expected = Aabb::of(corners_under_way(&rig).into_iter().map(|corner| transform.point(corner)));
            rig.execute(EditorCommand::Transform(transform));
            println!("{transform:?}: {}", rig.text());
            assert_near(Aabb::of(corners_under_way(&rig)), expected);
        }
    }
}

#[test]
fn pads_traps_and_destinations_turn_and_mirror_with_the_room() {
    let mut rig = TestEditor::selecting("push -1 -1 0 1 1 1 5 0 18\nshooter 0 0 1 1 0 0\ndestination d 0 0 0 90\n");
    rig.execute(EditorCommand::Transform(Transform::Scale { pivot: DVec3::ZERO, factors: DVec3::new(-1.0, 1.0, 1.0) }));
    assert_eq!(rig.text(), "push 1 -1 0 -1 1 1 -5 0 18\nshooter 0 0 1 -1 0 0\ndestination d 0 0 0 270\n");
    // From -X to +Y, which a yaw of 180 faces.
    rig.execute(EditorCommand::Transform(Transform::Turn { pivot: DVec3::ZERO, axis: 2, degrees: 90.0 }));
    assert_eq!(rig.text(), "push -1 -1 0 1 1 1 0 5 18\nshooter 0 0 1 0 1 0\ndestination d 0 0 0 180\n");
}

#[test]
fn dots_set_where_a_mover_slides_to_and_what_it_turns_about() {
    let mut rig = TestEditor::selecting("add box 0 0 2 4 4 1 move=0,0,5\n");
    assert!(!rig.handles(TOP).iter().any(|handle| matches!(handle.kind, HandleKind::Travel { .. })));
    rig.drag(FRONT, [0.0, 0.0, 7.0], [3.5, 0.0, 2.0], PLAIN);
    assert_eq!(rig.text(), "add box 0 0 2 4 4 1 move=(3.5,0,0)\n");

    let mut rig = TestEditor::selecting("add box 0 0 2 4 4 1 turn=90\n");
    rig.drag(TOP, [0.0, 0.0, 2.0], [-2.0, 0.5, 2.0], PLAIN);
    assert_eq!(rig.text(), "add box 0 0 2 4 4 1 turn=90 pivot=(-2,0.5,0)\n");
}

#[test]
fn a_hinge_stays_where_it_is_when_a_face_is_pulled() {
    let mut rig = TestEditor::selecting_unlocked("add box 0 0 2 4 4 1 turn=90 pivot=-2,0,0\n");
    rig.drag(VIEW, [2.0, 0.0, 3.0], [4.0, 0.0, 3.0], SHIFT);
    assert_eq!(rig.text(), "add box 1 0 2 6 4 1 turn=90 pivot=(-3,0,0)\n");
}

fn pixel(screen: &mut TestUi, place: Coordinates) -> [u8; 3] {
    let at = screen.place(VIEW, place);
    let pixel = *screen.offscreen.picture().get_pixel(at.x as u32, at.y as u32);
    [pixel[0], pixel[1], pixel[2]]
}

#[test]
fn the_preview_moves_a_door_out_of_the_way_and_changes_no_text() {
    let text = "add box 0 0 2 4 4 1 move=9,0,0 moveSpeed=30\n";
    let mut screen = TestUi::new(TestEditor::new(text));
    screen.editor().run(Toggle(ozone_editor::options::Flag::Grid));
    screen.editor().run(Shade(ozone_editor::view::Shade::Unlit));
    screen.settle();
    let look = |screen: &mut TestUi| [[0.3, 0.5, 2.3], [9.3, 0.5, 2.3]].map(|place| pixel(screen, place));
    let [door, empty] = look(&mut screen);
    assert_ne!(door, empty);
    screen.editor().run(PreviewMotion);
    let has_arrived = (0..120).any(|_| {
        screen.frame(Vec::new());
        let [home, far_end] = look(&mut screen);
        home == empty && far_end != empty
    });
    assert!(has_arrived);
    screen.editor().run(PreviewMotion);
    screen.settle();
    assert_eq!((look(&mut screen), screen.text()), ([door, empty], text.to_owned()));
}

#[test]
fn a_waiting_enemy_is_a_ghost_and_a_model_that_breaks_is_drawn() {
    let seen = |things: &str| {
        let mut rig = TestEditor::new(format!("{FLOOR}{things}\n"));
        rig.run(&[Toggle(ozone_editor::options::Flag::Icons)]);
        TestUi::new(rig).offscreen.picture()
    };
    let differs = |a: &str, b: &str| {
        let [a, b] = [a, b].map(seen);
        // Within the 3D pane.
        a.enumerate_pixels()
            .filter(|(x, y, pixel)| (260..600).contains(x) && (130..380).contains(y) && b.get_pixel(*x, *y) != *pixel)
            .count()
    };
    let [enemy, ghost] = ["npc Brute 3 10 4", "npc Brute 3 10 4 waits"];
    assert!(differs(ghost, "") > 100 && differs(ghost, enemy) > 100);
    assert!(differs("Mesh.Static GameData/Models/pine.obj 0 0 0 0 health=5", "") > 100);
}

#[test]
fn one_command_makes_a_door_or_a_lift_that_finds_its_floor() {
    let made = |parts: &str, action| {
        let mut rig = TestEditor::new(format!("{FLOOR}{parts}"));
        rig.select(&Vec::from_iter(1..=parts.lines().count()));
        rig.run(&[action]);
        rig.text()
    };
    assert!(made("add box 0 0 3 4 6 1 turn=90\n", MakeDoor).ends_with(" 4 6 1 move=(0,0,6)\n"));
    assert!(made("add box 0 0 0.5 4 1 4\n", MakeLift).ends_with(" move=(0,0,8) moveOn=ride\n"));
    let lift = made("add box 0 0 9.5 4 1 4\nadd box 2 0 11 1 2 4\n", MakeLift);
    assert!(lift.contains(" move=(0,0,-9) moveOn=ride\n") && lift.matches("partOf").count() == 2, "{lift}");
    assert!(!made("sub box 0 0 0 4 4 4\n", MakeDoor).contains("move"));
}
