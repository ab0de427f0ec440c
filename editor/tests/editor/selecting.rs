//! Clicking, drilling, the marquee, hiding, locking and groups.

use ozone_editor::{Request, actions::EditorAction::*, input::Button};

use crate::rig::*;

const THREE: &str = "add box -6 0 1\nadd box 0 0 1\nadd box 6 0 1\n";

#[test]
fn a_click_selects_ctrl_toggles_and_the_void_clears() {
    let mut rig = TestEditor::new(THREE);
    for (x, keys, selected) in [(-6.0, PLAIN, &[0][..]), (6.0, CTRL, &[0, 2]), (-6.0, CTRL, &[2]), (-3.0, PLAIN, &[])] {
        rig.click(VIEW, [x, 1.0, 1.0], keys);
        assert_eq!(rig.selected(), selected);
    }
}

#[test]
fn the_wall_of_a_hole_selects_its_cutter_and_the_hole_itself_what_is_behind() {
    let mut rig = TestEditor::new(format!("{FLOOR}{WALL}sub box 0 -4.5 3 4 4 2\n"));
    rig.click(VIEW, [0.0, -4.5, 1.0], PLAIN);
    assert_eq!(rig.selected(), [2]);
    rig.click(VIEW, [0.0, -4.5, 3.0], PLAIN);
    assert_eq!(rig.selected(), [0]);
}

#[test]
fn in_2d_the_smallest_thing_wins_and_ctrl_wheel_drills_to_the_rest() {
    let mut rig = TestEditor::new(format!("add box 0 0 9 30 1 30\n{CUBE}{FLOOR}"));
    rig.click(TOP, [1.0, 1.0, 0.0], PLAIN);
    assert_eq!(rig.selected(), [1]);
    for (notches, selected) in [(1.0, 0), (1.0, 2), (1.0, 2), (-1.0, 0)] {
        rig.wheel(rig.pointer(TOP, [1.0, 1.0, 0.0], CTRL), notches);
        assert_eq!(rig.selected(), [selected]);
    }
}

#[test]
fn a_marquee_takes_what_is_wholly_inside_it() {
    let mut rig = TestEditor::new(format!("{THREE}{FLOOR}npc Walker -3 0 0\n"));
    rig.drag(TOP, [-8.0, -3.0, 0.0], [5.5, 3.0, 0.0], CTRL);
    assert_eq!(rig.selected(), [0, 1, 4]);
    rig.drag(TOP, [9.0, 5.0, 0.0], [4.0, -5.0, 0.0], PLAIN);
    assert_eq!(rig.selected(), [2]);
}

#[test]
fn models_and_terrain_are_picked_by_their_triangles() {
    let mut rig =
        TestEditor::new("heightmap none.png none.png 0 0 0 1 40 1 40\nMesh.Static GameData/Models/pine.obj 0 0 0 0\n");
    let tree = rig.editor.session.bounds(rig.line(1)).unwrap();
    rig.click(FRONT, tree.centre().to_array(), PLAIN);
    assert_eq!(rig.selected(), [1]);
    rig.run(&[Escape]);
    rig.click(TOP, (tree.max * 0.98).to_array(), PLAIN);
    assert_eq!(rig.selected(), [0]);
}

#[test]
fn hidden_things_cannot_be_picked_and_hiding_changes_no_text() {
    let mut rig = TestEditor::new(THREE);
    rig.select(&[1]);
    rig.run(&[Hide, SelectAll]);
    assert_eq!(rig.selected(), [0, 2]);
    rig.select(&[0]);
    rig.run(&[Isolate]);
    rig.click(VIEW, [6.0, 1.0, 1.0], PLAIN);
    assert_eq!(rig.selected(), [0; 0]);
    rig.run(&[ShowAll, SelectAll]);
    assert!(rig.selected() == [0, 1, 2] && rig.editor.is_saved());
}

#[test]
fn groups_locks_and_bookmarks_survive_saving_as_comments() {
    let mut rig = TestEditor::new(THREE);
    let pose = rig.editor.panes.all[VIEW].pose;
    rig.select(&[0, 2]);
    rig.run(&[Group, SelectInverse, Lock, SetBookmark(2), Save]);
    let statements: Vec<String> = rig.text().lines().filter(|line| !line.starts_with('#')).map(Into::into).collect();
    assert_eq!(statements, THREE.lines().collect::<Vec<_>>());

    let mut rig = TestEditor::new(std::fs::read(rig.file()).unwrap());
    rig.click(VIEW, [0.0, 1.0, 1.0], PLAIN);
    assert_eq!(rig.selected(), [0; 0]);
    rig.click(VIEW, [6.0, 1.0, 1.0], PLAIN);
    assert_eq!(rig.selected(), [1, 5]);
    rig.run(&[Frame, GoToBookmark(2), Ungroup, UnlockAll]);
    assert_eq!(rig.editor.panes.all[VIEW].pose, pose);
    assert_eq!(rig.text(), format!("{THREE}# editor camera 2: {pose}\n"));
}

#[test]
fn a_copy_of_a_group_is_a_group_of_its_own_and_a_double_click_takes_one_member() {
    let mut rig = TestEditor::selecting(THREE);
    rig.run(&[Group, Grid(7), NudgeCopy(ScreenDirection::Back)]);
    assert_eq!(rig.text().matches("group=Group 2\n").count(), 3);
    let member = rig.pointer(TOP, [6.0, 8.0, 0.0], PLAIN);
    rig.editor.controller().double_click(member);
    rig.run(&[Delete]);
    assert_eq!(rig.text().matches("group=Group 2\n").count(), 2);
}

#[test]
fn touching_and_similar_widen_the_selection() {
    let mut rig =
        TestEditor::new(format!("{CUBE}add box 3 0 1 tex=a.png\nadd box 9 0 1 tex=a.png\npickup Key 0 0 1\n"));
    rig.select(&[0]);
    rig.run(&[SelectTouching]);
    assert_eq!(rig.selected(), [0, 1, 3]);
    rig.select(&[1]);
    rig.run(&[SelectSimilar]);
    assert_eq!(rig.selected(), [1, 2]);
}

#[test]
fn similar_goes_by_shape_and_operation_too_and_same_texture_by_that_alone() {
    let boxes = ["add box 0 0 0 1 2 3", "add box 4 0 0 3 2 1 45", "add box 8 0 0 1 2 4", "sub box 0 4 0 1 2 3"];
    let mut rig =
        TestEditor::new(boxes.map(|line| format!("{line} tex=a.png\n")).concat() + "add box 0 9 0 1 2 3 tex=b.png");
    for (action, selected) in [(SelectSimilar, &[0, 1][..]), (SelectSameTexture, &[0, 1, 2, 3])] {
        rig.select(&[0]);
        rig.run(&[action]);
        assert_eq!(rig.selected(), selected);
    }
    let is_on = |op| ozone_editor::ActionState::of(&rig.editor, SetOp(op)).is_on;
    assert!(!is_on(ozone_engine::document::Op::Add) && !is_on(ozone_engine::document::Op::Sub));
}

#[test]
fn in_2d_a_volume_is_picked_by_its_outline_and_leaves_a_lamp_its_clicks() {
    for volume in ["zone water -5 -5 0 5 5 4", "trigger - -5 -5 0 5 5 4", "hurt -5 -5 0 5 5 4"] {
        let mut rig = TestEditor::new(format!("{FLOOR}{volume}\nlight point 0.1 0 2 255 255 255 1 8\n"));
        for (place, selected) in [([5.1, 2.0, 0.0], 1), ([0.0; 3], 2), ([3.0, 3.0, 0.0], 0)] {
            rig.click(TOP, place, PLAIN);
            assert_eq!(rig.selected(), [selected], "{volume}");
            rig.run(&[Escape]);
        }
    }
}

#[test]
fn a_right_click_selects_and_asks_for_the_menu() {
    let mut rig = TestEditor::new(THREE);
    let pointer = rig.pointer(VIEW, [6.0, 1.0, 1.0], PLAIN);
    rig.press(Button::Right, pointer);
    rig.release(Button::Right, pointer);
    assert_eq!((rig.selected(), rig.editor.requests), (vec![2], vec![Request::ContextMenu(pointer)]));
}

#[test]
fn an_enemy_is_picked_by_its_model_but_nothing_is_put_on_top_of_it() {
    let mut rig = TestEditor::new(format!("{FLOOR}npc Brute 0 0 0\n"));
    let body = rig.editor.session.markers().get(rig.line(1)).unwrap().body;
    let chest = [0.0, 0.0, body.max.z * 0.75];
    rig.click(VIEW, chest, PLAIN);
    assert_eq!(rig.selected(), [1]);
    assert_eq!(rig.editor.tool_view(VIEW).landing(rig.pointer(VIEW, chest, PLAIN).at).point.z, 0.0);
}
