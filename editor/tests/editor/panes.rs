//! Cameras, and what is remembered of the panes.

use glam::{DVec2, DVec3};
use ozone_editor::{
    EditorCommand,
    actions::{EditorAction::*, KeyPress},
    input::{Button, Pointer},
    view::{self, Facing},
};

use crate::rig::*;

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_2d_panes_follow_each_other() {
    let mut rig = TestEditor::new(CUBE);
    let pointer = rig.pointer(TOP, [7.0, 3.0, 0.0], PLAIN);
    rig.wheel(pointer, 3.0);
    assert!(rig.pointer(TOP, [7.0, 3.0, 0.0], PLAIN).at.abs_diff_eq(pointer.at, 1e-6));
    rig.press(Button::Middle, pointer);
    rig.release(Button::Middle, Pointer { at: pointer.at + 40.0, ..pointer });
    let [top, front] = [TOP, FRONT].map(|pane| rig.pointer(pane, [7.0, 3.0, 0.0], PLAIN).at);
    assert!(top.abs_diff_eq(pointer.at + 40.0, 1e-6) && (front.x - top.x).abs() < 1e-6);
    assert!(rig.editor.panes.all[FRONT].zoom < 0.03);

    rig.run(&[LinkPanes]);
    rig.wheel(pointer, 3.0);
    assert_eq!(rig.pointer(FRONT, [7.0, 3.0, 0.0], PLAIN).at, front);
}

#[test]
fn an_orbit_keeps_the_clicked_point_under_the_pointer() {
    let mut rig = TestEditor::new(CUBE);
    let pointer = rig.pointer(VIEW, [1.0, 2.0, 3.0], ALT);
    rig.press(Button::Right, pointer);
    rig.editor.controller().mouse_moved(DVec2::new(200.0, 40.0));
    rig.release(Button::Right, pointer);
    assert_eq!(rig.editor.panes.all[VIEW].pose.yaw, 35.0);
    assert!(rig.pointer(VIEW, [1.0, 2.0, 3.0], ALT).at.abs_diff_eq(pointer.at, 1e-6) && rig.editor.requests.is_empty());
}

#[test]
fn framing_brings_all_of_the_selection_into_every_pane_whatever_its_shape() {
    let mut rig = TestEditor::selecting("add box 300 -90 40 60 10 200\n");
    for (pane, size) in
        rig.editor.panes.all.iter_mut().zip([[200.0, 900.0], [900.0, 200.0], [300.0; 2], [500.0, 100.0]])
    {
        pane.size = size.into();
    }
    rig.run(&[Frame]);
    for (pane, corner) in (0..4).flat_map(|pane| rig.bounds().corners().map(|corner| (pane, corner))) {
        let at = rig.pointer(pane, corner, PLAIN).at;
        assert!(at.cmpge(DVec2::ZERO).all() && at.cmple(rig.editor.panes.all[pane].size).all());
    }
}

#[test]
fn framing_a_floor_from_a_level_view_ends_in_its_room() {
    let mut rig = TestEditor::new("add box 0 0 0 200 60 200\nsub box 0 0 6 30 12 30\nadd box 0 0 -0.25 6 0.5 6\n");
    rig.editor.panes.all[VIEW].pose.pitch = 0.0;
    let floor = rig.editor.session.world().brushes().find(|brush| brush.bounds().size().z < 1.0).unwrap().line();
    rig.execute(EditorCommand::Reveal(floor));
    let eye = rig.editor.panes.all[VIEW].pose.eye;
    assert!(eye.truncate().abs().max_element() < 15.0 && (1.0..12.0).contains(&eye.z), "{eye}");
}

#[test]
fn a_second_of_flying_goes_as_far_at_any_frame_rate() {
    let ends = [30, 60, 500].map(|rate| {
        let mut rig = TestEditor::new("");
        rig.editor.key(KeyPress { letter: "Q", position: "Q", modifiers: PLAIN }, true);
        (0..rate).for_each(|_| _ = rig.editor.controller().fly(1.0 / f64::from(rate), false));
        rig.editor.panes.all[VIEW].pose.eye
    });
    assert!(ends.iter().all(|end| end.abs_diff_eq(DVec3::new(5.0, 16.0, 26.0), 1e-9)), "{ends:?}");
}

#[test]
fn the_layout_and_each_worlds_cameras_come_back() {
    let mut rig = TestEditor::new(CUBE);
    rig.editor.enable_persistence(rig.folder.path());
    rig.run(&[Layout(view::PaneLayout::Stacked), Face(Facing::Left), Shade(view::Shade::Unlit), PopOut]);
    rig.editor.panes.splits = [0.25, 0.75];
    let before = rig.editor.panes.clone();
    rig.run(&[New]);

    let mut editor = editor_in(&rig.folder);
    editor.panes.all.iter_mut().for_each(|pane| pane.size = before.all[0].size);
    editor.open(ozone_engine::world::WorldSource::File(editor.options.recent[0].clone())).unwrap();
    assert_eq!(editor.panes, before);
}

#[test]
fn the_originals_settings_are_read_and_clamped_and_strange_sections_are_kept() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("editor.ini");
    std::fs::write(
        &file,
        "[Views]\nlayout=9\ndetached_mask=4\ndetach_w=1\n[Options]\ngizmo_snap=2\n[Mine]\nkey=kept\n",
    )
    .unwrap();
    let mut editor = editor_in(&folder);
    assert_eq!(
        (editor.panes.docked(), editor.options.popped_out_size[0], editor.options.grid),
        (vec![0, 1, 3], 320.0, 2.0)
    );
    editor.enable_persistence(folder.path());
    editor.save_settings().unwrap();
    assert!(std::fs::read_to_string(file).unwrap().contains("[Mine]\nkey=kept"));
}

#[test]
fn a_shift_right_drag_in_the_top_pane_stands_the_3d_camera_on_the_floor_and_aims_it() {
    let mut rig = TestEditor::new(format!("{FLOOR}add box 0 0 9 40 1 40\n"));
    let [from, to] = [[3.0, 4.0, 0.0], [9.0, 4.0, 0.0]].map(|place| rig.pointer(TOP, place, SHIFT));
    rig.press(Button::Right, from);
    rig.release(Button::Right, to);
    let pose = rig.editor.panes.all[VIEW].pose;
    assert_eq!(pose.eye, DVec3::new(3.0, 4.0, ozone_engine::sim::EYE_HEIGHT));
    assert!(pose.axes().z_axis.abs_diff_eq(DVec3::X, 1e-6) && rig.editor.requests.is_empty());
}
