//! The height slice, filters, layers, nested groups and wire panes.

use eframe::egui::Pos2;
use glam::DVec3;
use ozone_editor::{
    EditorCommand,
    actions::EditorAction::*,
    options::Flag,
    session::ObjectClass,
    view::{HeightSlice, pick},
};
use ozone_engine::document::Kind;

use crate::{
    inputs::{self, seeds},
    rig::*,
    screen::TestUi,
};

/// A crate and a lamp on the ground, under a smaller crate and a lamp 10 higher.
const STOREYS: &str =
    "add box 0 0 2 4 4 4\nlight point 6 0 2 9 9 9 1\nadd box 0 0 11 2 2 2\nlight point 6 0 12 9 9 9 1\n";
const LAYERS: &str = "# ---- Rock ----\nadd box 0 0 2 8 4 8\n\n# ---- Cave ----\nsub box 0 0 2 4 2 4\nadd box 20 0 1\n";

fn layers(rig: &TestEditor) -> Vec<String> {
    rig.editor.session.layers().iter().map(|layer| format!("{} {}", layer.name, layer.lines.len())).collect()
}

#[test]
fn what_is_sliced_away_cannot_be_picked_in_2d() {
    let mut rig = TestEditor::new(STOREYS);
    rig.select(&[0]);
    rig.run(&[Slice, Escape]);
    for (low, crate_, lamp) in [(0.0, 0, 1), (10.0, 2, 3)] {
        rig.execute(EditorCommand::SetSlice(Some(HeightSlice::new(low, low + 4.0))));
        for (place, line) in [([0.5, 0.5, 0.0], crate_), ([6.0, 0.0, 0.0], lamp)] {
            rig.click(TOP, place, PLAIN);
            assert_eq!(rig.selected(), [line]);
            rig.run(&[Escape]);
        }
        rig.drag(FRONT, [-9.0, 0.0, -2.0], [9.0, 0.0, 15.0], CTRL);
        assert_eq!(rig.selected(), [crate_, lamp]);
        rig.run(&[Escape]);
    }
    let at = rig.pointer(VIEW, [0.0, 2.0, 2.0], PLAIN).at;
    assert!(pick::first(&rig.editor.session, &rig.editor.panes.viewport(VIEW), at).is_some(), "3D shows all");
    rig.drag(TOP, [-9.0, -9.0, 0.0], [-7.0, -7.0, 0.0], PLAIN);
    assert_eq!(rig.bounds().min.z, 10.0, "the top view draws on the slice's floor");
}

#[test]
fn the_slice_is_the_storey_that_the_selection_is_in() {
    // Rooms from 0 to 5 and from 6 to 14, whose wall is at y = -8.
    let rooms = "add box 0 0 7 20 18 20\nsub box 0 0 2.5 16 5 16\nsub box 0 0 10 16 8 16\n";
    for (thing, low, high) in [
        ("instance button 0 -8 9", 6.0, 14.0),
        ("add box 0 -8.25 3 1 1 1", 0.0, 5.0),
        ("light point 0 0 13 9 9 9 1", 6.0, 14.0),
        ("add box 0 0 7 2 2 2", 6.0, 14.0),
        ("add box 0 0 9.5 8 1 8", 9.0, 13.0),
        ("add box 40 0 3 2 2 2", 2.0, 6.0),
    ] {
        let mut rig = TestEditor::new(format!("{rooms}{thing}\n"));
        rig.select(&[3]);
        rig.run(&[Slice]);
        assert_eq!(rig.editor.panes.slice, Some(HeightSlice { low, high }), "{thing}");
    }
}

#[test]
fn a_filter_hides_its_kind_from_clicks_and_from_select_all() {
    let mut rig = TestEditor::selecting(&format!("{STOREYS}instance pillar -9 0 0\n"));
    rig.run(&[Filter(ObjectClass::Lights)]);
    assert_eq!(rig.selected(), [0, 2, 4]);
    rig.run(&[Filter(ObjectClass::Instances), SelectAll]);
    assert_eq!(rig.selected(), [0, 2]);
    for place in [[6.0, 0.0, 0.0], [-9.0, 0.0, 0.0]] {
        rig.click(TOP, place, PLAIN);
        assert!(!rig.editor.session.has_selection());
    }
    assert_eq!(rig.editor.session.hidden_objects().len(), 5);
    rig.run(&[ShowAll, SelectAll]);
    assert_eq!(rig.selected(), [0, 1, 2, 3, 4]);
}

#[test]
fn new_things_go_into_the_current_layer_and_no_earlier_cutter_cuts_them() {
    let mut rig = TestEditor::new(LAYERS);
    rig.editor.session.choose_layer("Rock");
    rig.run(&[Place(Kind::PointLight)]);
    rig.click(TOP, [9.0, 9.0, 0.0], PLAIN);
    assert_eq!(rig.selected(), [2]);
    rig.run(&[Escape]);
    rig.drag(TOP, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], PLAIN);
    assert!(is_solid(rig.world(), [0.0, 0.0, 1.5]));
    assert_eq!(layers(&rig), ["Rock 3", "Cave 2"]);
    rig.click(TOP, [20.0, 0.0, 0.0], PLAIN);
    rig.run(&[Duplicate, NewLayer, Escape]);
    rig.drag(TOP, [-9.0, -9.0, 0.0], [-7.0, -7.0, 0.0], PLAIN);
    rig.editor.session.rename_layer("Layer 1", "Attic").unwrap();
    assert_eq!(layers(&rig), ["Rock 3", "Cave 3", "Attic 1"]);
    assert_eq!(rig.editor.session.current_layer(), "Attic");
}

#[test]
fn a_duplicate_stays_in_its_layer_and_leaves_the_current_one_alone() {
    let mut rig = TestEditor::new(LAYERS);
    rig.select(&[1]);
    rig.run(&[Duplicate]);
    assert_eq!(layers(&rig), ["Rock 2", "Cave 2"]);
    assert_eq!(rig.editor.session.current_layer(), "Cave");
}

#[test]
fn moving_things_between_layers_never_changes_the_level() {
    for mut random in seeds(30) {
        let brush = |at: usize| {
            let heading = if at.is_multiple_of(4) { format!("# ---- L{} ----\n", at / 4) } else { String::new() };
            let op = inputs::pick(&mut random, &["add", "add", "sub"]);
            format!("{heading}{op} box {} {} 0 5 5 5\n", random.i8(-5..5) * 2, random.i8(-1..2) * 2)
        };
        let mut rig = TestEditor::new(String::from_iter((0..12).map(brush)));
        let points = || (0..100).map(|at| DVec3::new(f64::from(at % 25) - 12.2, f64::from(at / 25) * 2.0 - 3.2, 0.0));
        let solid = Vec::from_iter(points().map(|point| is_solid(rig.world(), point)));
        for _ in 0..8 {
            let layer = format!("L{}", random.u8(..3));
            let session = &mut rig.editor.session;
            let lines = random.choose_multiple(session.objects().collect::<Vec<_>>(), 2);
            let others = Vec::from_iter(session.objects().map(|line| (line, session.layer_of(line))));
            session.select(lines.clone());
            session.move_to_layer(&layer).unwrap();
            for (line, old) in &others {
                assert_eq!(session.layer_of(*line), *if lines.contains(line) { &layer } else { old });
            }
            assert!(points().map(|point| is_solid(rig.world(), point)).eq(solid.iter().copied()), "{}", rig.text());
            assert_eq!(layers(&rig).len(), 3);
        }
    }
}

#[test]
fn groups_nest_and_a_double_click_goes_one_level_in() {
    let mut rig = TestEditor::new(String::from_iter((0..4).map(|n| format!("add box {} 0 0 2 2 2\n", n * 4))));
    let count = |rig: &TestEditor| rig.editor.session.selected().len();
    rig.select(&[0, 1]);
    rig.run(&[Group]);
    rig.click(TOP, [8.0, 0.5, 0.0], CTRL);
    rig.run(&[Group, Escape]);
    assert_eq!(rig.text().matches("group=Group 2 > Group 1\n").count(), 2);
    rig.click(TOP, [0.0, 0.5, 0.0], PLAIN);
    assert_eq!(count(&rig), 3);
    for members in [2, 1] {
        rig.double_click(TOP, [-0.5, 0.5, 0.0]);
        assert_eq!(count(&rig), members);
    }
    rig.click(TOP, [8.0, 0.5, 0.0], PLAIN);
    assert_eq!(count(&rig), 1, "a click stays within the outer group");
    rig.click(TOP, [-0.5, 0.5, 0.0], PLAIN);
    rig.run(&[Duplicate]);
    assert_eq!(rig.text().matches("group=Group 2 > Group 3\n").count(), 2);
    rig.run(&[SelectAll, Ungroup]);
    assert!(!rig.text().contains("Group 2") && rig.text().matches("group=").count() == 4);
}

#[test]
fn a_wire_pane_shows_whole_brushes_within_the_slice_and_no_edges_of_cuts() {
    let mut rig = TestEditor::new("add box 0 0 0 10 2 8\nsub box 5 0 0 4 4 2\nadd box -2 0 20 2 2 2\n");
    rig.run(&[Toggle(Flag::Grid)]);
    let mut screen = TestUi::new(rig);
    let has_line = |screen: &TestUi, x: f64, y: f64| {
        let (Pos2 { x, y }, picture) = (screen.place(TOP, [x, y, 0.0]), screen.offscreen.picture());
        (0..9).any(|near| picture.get_pixel(x as u32 + near % 3 - 1, y as u32 + near / 3 - 1)[0] > 80)
    };
    assert!(has_line(&screen, 5.0, 0.0), "the edge that the cutter takes away");
    for place in (0..20).flat_map(|step| [[3.0, 1.5 + f64::from(step) / 10.0], [1.0 + f64::from(step) / 15.0, 1.0]]) {
        assert!(!has_line(&screen, place[0], place[1]), "{place:?}");
    }
    assert!(has_line(&screen, -3.0, 0.0) && has_line(&screen, 7.0, 0.0));
    screen.editor().execute(EditorCommand::SetSlice(Some(HeightSlice::new(0.0, 8.0)))).unwrap();
    screen.editor().run(Filter(ObjectClass::Cutters));
    screen.settle();
    assert!(has_line(&screen, -5.0, 0.0) && !has_line(&screen, -3.0, 0.0) && !has_line(&screen, 7.0, 0.0));
}
