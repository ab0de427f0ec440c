//! Drawing brushes, and moving them about.

use glam::DVec3;
use ozone_editor::{
    EditorCommand,
    actions::EditorAction::{self, *},
    edit::{shapes::BrushShape, solid},
    input::Pointer,
    session::CsgMove,
    tools::handles::HandleKind,
    view::{Ray, cast},
};
use ozone_engine::{diagnostics::profiler, document::Op, world::Brush};

use crate::rig::*;

const STONE: &str = "tex=GameData/Tex/Base/stone.png uv=world";

#[test]
fn a_drag_with_nothing_selected_draws_a_snapped_box_and_shows_its_size() {
    let mut rig = TestEditor::new(FLOOR);
    rig.hold(VIEW, [0.9, 1.1, 0.0], [4.1, -3.9, 0.0], PLAIN);
    assert_eq!(rig.editor.tools.drag().unwrap().readout, "3 × 5 × 2");
    rig.let_go();
    assert_eq!(rig.text(), format!("{FLOOR}add box 2.5 -1.5 1 3 2 5 {STONE}\n"));
    assert_eq!(rig.selected(), [1]);
}

#[test]
fn alt_in_the_middle_of_a_drawing_sets_its_height() {
    let mut rig = TestEditor::new(FLOOR);
    rig.hold(VIEW, [0.0; 3], [4.0, 4.0, 0.0], PLAIN);
    [0.0, 3.0].into_iter().for_each(|z| rig.hover(rig.pointer(VIEW, [4.0, 4.0, z], ALT)));
    rig.let_go();
    assert_near(rig.bounds(), boxed([0.0; 3], [4.0, 4.0, 5.0]));
}

#[test]
fn every_figure_fills_the_box_that_was_dragged() {
    use BrushShape::*;
    for shape in [Box, Ramp, Stairs, Arch, Cylinder, Cone, Sphere, Pyramid] {
        let mut rig = TestEditor::new(FLOOR);
        rig.run(&[Draw(shape)]);
        *rig.editor.tools.draw_settings.depth_mut() = 4.0;
        rig.drag(TOP, [1.0, 1.0, 0.0], [5.0, 5.0, 0.0], PLAIN);
        assert_near(rig.bounds(), boxed([1.0, 1.0, 0.0], [5.0, 5.0, 4.0]));
        assert!(rig.world().problems().is_empty(), "{shape:?}: {:?}", rig.world().problems());
    }
}

#[test]
fn a_room_is_sealed_around_the_dragged_box_and_is_one_group() {
    let mut rig = TestEditor::new("");
    rig.run(&[Draw(BrushShape::Room)]);
    rig.drag(TOP, [-4.0, -6.0, 0.0], [4.0, 6.0, 0.0], PLAIN);
    for (direction, distance) in DVec3::AXES.into_iter().zip([4.0, 6.0, 4.0]) {
        for direction in [direction, -direction] {
            let hit = cast::surface(&rig.editor.session, Ray { origin: DVec3::Z * 4.0, direction }, &|_| true);
            assert_eq!(hit.map(|hit| hit.distance), Some(distance));
        }
    }
    assert_eq!(rig.text().matches("# editor: group=Room 1\nadd box ").count(), 6);
}

#[test]
fn ramps_and_stairs_rise_the_way_that_they_are_dragged() {
    for (shape, way) in [BrushShape::Ramp, BrushShape::Stairs].into_iter().flat_map(|f| [(f, 1.0), (f, -1.0)]) {
        let mut rig = TestEditor::new("");
        rig.run(&[Draw(shape)]);
        rig.drag(TOP, [0.0; 3], [2.0, 8.0 * way, 0.0], PLAIN);
        assert!(is_solid(rig.world(), [1.0, 7.5 * way, 1.7]) && !is_solid(rig.world(), [1.0, 0.5 * way, 0.7]));
    }
}

#[test]
fn a_cutter_drawn_on_a_wall_goes_through_it_and_the_next_shape_cuts_too() {
    let mut rig = TestEditor::new(format!("{WALL}add box 0 -5.25 4 16 8 0.5\n"));
    rig.run(&[SetOp(Op::Sub), Draw(BrushShape::Arch)]);
    rig.drag(VIEW, [-2.0, -4.0, 0.1], [2.0, -4.0, 5.0], PLAIN);
    assert_near(rig.bounds(), boxed([-2.0, -5.5, 0.0], [2.0, -4.0, 5.0]));
    assert!(!is_solid(rig.world(), [0.0, -5.3, 4.9]) && is_solid(rig.world(), [1.9, -4.5, 4.9]));
    rig.run(&[Draw(BrushShape::Cylinder)]);
    assert_eq!(rig.editor.tools.draw_settings.op, Op::Sub);
}

#[test]
fn a_cylinder_drawn_on_a_wall_lies_along_its_normal() {
    let mut rig = TestEditor::new(WALL);
    rig.run(&[Draw(BrushShape::Cylinder), SetOp(Op::Sub)]);
    rig.drag(VIEW, [-1.0, -4.0, 2.0], [1.0, -4.0, 4.0], PLAIN);
    assert_near(rig.bounds(), boxed([-1.0, -5.0, 2.0], [1.0, -4.0, 4.0]));
    assert!(!is_solid(rig.world(), [0.0, -4.9, 3.9]) && is_solid(rig.world(), [0.9, -4.5, 3.9]));
}

#[test]
fn the_hole_follows_its_cutter_while_the_button_is_down() {
    let mut rig = TestEditor::new(format!("{WALL}sub box 0 -4.5 2 3 4 2\n"));
    let is_open = |rig: &TestEditor, x| {
        let ray = Ray { origin: DVec3::new(x, 0.0, 2.0), direction: DVec3::NEG_Y };
        cast::surface(&rig.editor.session, ray, &|_| true).is_none()
    };
    rig.select(&[1]);
    rig.hold(FRONT, [-0.7, 0.0, 1.0], [4.3, 0.0, 1.0], PLAIN);
    assert!(is_open(&rig, 5.0) && !is_open(&rig, 0.0));
    rig.run(&[Escape]);
    assert!(is_open(&rig, 0.0) && !is_open(&rig, 5.0));
}

#[test]
fn a_cutter_cuts_only_what_it_has_been_put_after() {
    let mut rig = TestEditor::new(format!("add box 0 0 2 2 2 2\nadd box 50 0 0\n# editor: group=G\n{CUBE}"));
    rig.select(&[0]);
    rig.run(&[CycleOp]);
    assert!(is_solid(rig.world(), [0.0, 0.0, 2.0]));
    rig.run(&[Reorder(CsgMove::Later)]);
    assert!(!is_solid(rig.world(), [0.0, 0.0, 2.0]));
    rig.run(&[Reorder(CsgMove::Earlier), CycleOp]);
    assert_eq!(rig.text(), format!("add box 50 0 0\nintersect box 0 0 2 2 2 2\n# editor: group=G\n{CUBE}"));
}

#[test]
fn a_drag_moves_level_or_with_alt_upright_or_with_shift_along_one_axis() {
    let grab = [-1.5, 2.0, 0.5];
    for (to, keys, position) in
        [([1.5, 3.0, 0.5], PLAIN, "3 1 2"), ([-1.5, 2.0, 3.0], ALT, "0 0 4.5"), ([1.5, 3.0, 0.5], SHIFT, "3 0 2")]
    {
        let mut rig = TestEditor::selecting(CUBE);
        rig.sweep(rig.pointer(VIEW, grab, PLAIN), rig.pointer(VIEW, to, keys));
        rig.let_go();
        assert_eq!(rig.text(), format!("add box {position} 4 4 4\n"));
    }
}

#[test]
fn a_gizmo_arrow_moves_along_its_axis_only() {
    for axis in 0..3 {
        let mut rig = TestEditor::selecting(CUBE);
        let arrow = rig.handles(VIEW).into_iter().find(|handle| handle.kind == HandleKind::Arrow(axis)).unwrap();
        let start = Pointer { pane: VIEW, at: arrow.path[1], keys: PLAIN };
        rig.sweep(start, Pointer { at: start.at + (arrow.path[1] - arrow.path[0]), ..start });
        let offset = rig.bounds().centre() - arrow.at;
        assert!(offset[axis] >= 1.0 && offset[axis] == offset.length() && offset[axis] % 0.5 == 0.0, "{offset}");
    }
}

#[test]
fn a_ring_turns_the_brush_with_the_pointer_in_whole_steps() {
    let mut rig = TestEditor::selecting("add box 0 0 0 8 2 2\n");
    rig.run(&[RotateTool]);
    rig.drag(TOP, [3.2, 0.0, 0.0], [2.7, 1.6, 0.0], PLAIN);
    assert_eq!(rig.text(), "add box 0 0 0 8 2 2 330\n");
    rig.run(&[Undo]);
    rig.drag(FRONT, [3.2, 0.0, 0.0], [2.3, 0.0, 2.3], PLAIN);
    assert!(is_solid(rig.world(), [2.5, 0.0, 2.5]) && !is_solid(rig.world(), [2.5, 0.0, -2.5]));
}

#[test]
fn scaling_keeps_the_opposite_side_and_the_primitive_where_it_can() {
    let mut rig = TestEditor::selecting("add cyl 0 0 4 2 2 4 8\n");
    rig.run(&[ScaleTool]);
    rig.drag(TOP, [2.0, 2.0, 0.0], [4.0, 4.0, 0.0], PLAIN);
    assert_eq!(rig.text(), "add cyl 1 1 4 3 3 4 8\n");
    rig.drag(TOP, [4.0, 1.0, 0.0], [8.0, 1.0, 0.0], PLAIN);
    assert!(rig.text().starts_with("add hull "));
    assert_near(rig.bounds(), boxed([-2.0, -2.0, 0.0], [8.0, 4.0, 4.0]));
}

#[test]
fn arrow_keys_go_by_the_pane_that_the_pointer_is_in() {
    for (pane, position) in [(VIEW, "0.5 -0.5 2"), (TOP, "0.5 -0.5 2"), (FRONT, "0.5 0 2.5")] {
        let mut rig = TestEditor::selecting(CUBE);
        rig.hover(rig.pointer(pane, [0.0; 3], PLAIN));
        rig.run(&[Nudge(ScreenDirection::Right), Nudge(ScreenDirection::Forward)]);
        assert_eq!(rig.text(), format!("add box {position} 4 4 4\n"));
    }
}

#[test]
fn repeat_does_the_last_copy_and_its_moves_again() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.drag(TOP, [-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], CTRL);
    rig.run(&[Nudge(ScreenDirection::Up), Repeat, Repeat]);
    let steps: String = ["4 0 2.5", "8 0 3", "12 0 3.5"].map(|position| format!("add box {position} 4 4 4\n")).concat();
    assert_eq!(rig.text(), CUBE.to_owned() + &steps);
}

#[test]
fn copied_text_is_pasted_onto_the_surface_under_the_pointer() {
    let mut rig = TestEditor::new(format!("{FLOOR}add box 9 9 9 2 2 2  # crate\n"));
    rig.select(&[1]);
    let copied = rig.editor.session.copy();
    assert_eq!(copied, "add box 9 9 9 2 2 2  # crate\n");
    rig.execute(EditorCommand::Paste { text: copied, at: Some(rig.pointer(VIEW, [-3.0, 2.0, 0.0], PLAIN)) });
    assert!(rig.text().ends_with("add box -3 2 1 2 2 2  # crate\n"));
    assert!(rig.editor.execute(EditorCommand::Paste { text: "a shopping list".into(), at: None }).is_err());
}

#[test]
fn four_hundred_quarter_turns_with_saves_between_restore_the_numbers() {
    let text = "add box 0.5 0.25 1 1 2 0.5 0\nadd hull 1 0 0 3.5 0 0 1 1 0 1 0 1.5 rot=0\nzone water 0 0 0 2 1 1 name=z\n\
                playerstart 0.5 1 0 90\nlight spot 1 1 1 2 1 0 9 9 9 1 5 0.9\n";
    let mut rig = TestEditor::selecting(text);
    for turn in 1..=400 {
        rig.run(&[Turn { about: ScreenAxis::Up, degrees: 90.0 }]);
        assert_eq!(rig.bounds().min % 0.5, DVec3::ZERO, "off the grid after {turn} turns");
        if turn % 7 == 0 {
            rig.run(&[Save]);
            rig.editor.open(rig.editor.storage.file.source().cloned().unwrap()).unwrap();
            rig.run(&[SelectAll]);
        }
    }
    assert_eq!(rig.text(), text);
}

/// The corners of each selected brush.
fn corners(rig: &TestEditor) -> Vec<Vec<DVec3>> {
    let of_brush = |brush: &Brush| solid::corners(brush.whole().faces().iter().map(|face| &face.polygon));
    rig.editor.session.selected_brushes().map(of_brush).collect()
}

/// The 3D pane looks along -Y, with +X to its right and +Z up. Each case says where a point goes, from the pivot.
#[test]
fn turning_and_mirroring_take_every_corner_where_their_names_say() {
    use ScreenAxis::{Forward, Right, Up};
    let text =
        "add box 1 2 3 2 1 4 30\nadd pyr 4 0 3 2 3 2\nadd cyl -3 0 2 0.5 1 2 6\nadd hull 0 0 0 3 0 0 0 2 0 0 0 1\n";
    let (sin, cos) = 15.0_f64.to_radians().sin_cos();
    let turn_left = |p: DVec3| DVec3::new(p.y, -p.x, p.z);
    let turn_left_a_step = |p: DVec3| DVec3::new(p.x * cos + p.y * sin, p.y * cos - p.x * sin, p.z);
    let tip_away = |p: DVec3| DVec3::new(p.x, -p.z, p.y);
    let roll_right = |p: DVec3| DVec3::new(p.z, p.y, -p.x);
    let cases: [(EditorAction, &dyn Fn(DVec3) -> DVec3); 7] = [
        (Turn { about: Up, degrees: 90.0 }, &turn_left),
        (TurnStep(1.0), &turn_left_a_step),
        (Turn { about: Right, degrees: 90.0 }, &tip_away),
        (Turn { about: Forward, degrees: 90.0 }, &roll_right),
        (Mirror(Right), &|p| p.with_x(-p.x)),
        (Mirror(Forward), &|p| p.with_y(-p.y)),
        (Mirror(Up), &|p| p.with_z(-p.z)),
    ];
    // The second round starts from brushes that lean every way.
    let mut rig = TestEditor::selecting(text);
    for (action, expected) in cases.iter().chain(&cases) {
        let before = corners(&rig);
        let centre = rig.bounds().centre();
        rig.run(&[*action]);
        let after = corners(&rig);
        let mean = |brush: &[DVec3]| brush.iter().sum::<DVec3>() / brush.len() as f64;
        // A turn's pivot may lie half a cell from the centre, which shifts every corner alike.
        let shift = mean(&after[0]) - (centre + expected(mean(&before[0]) - centre));
        let most_shift = if matches!(action, Mirror(_)) { 1e-3 } else { rig.editor.options.grid };
        assert!(shift.length() < most_shift, "{action:?} shifted by {shift}");
        for (old, new) in before.iter().zip(&after) {
            assert_eq!(old.len(), new.len(), "{action:?}");
            for corner in old {
                let wanted = centre + expected(corner - centre) + shift;
                let is_there = new.iter().any(|found| found.abs_diff_eq(wanted, 1e-3));
                assert!(is_there, "{action:?} should take {corner} to {wanted}:\n{}", rig.text());
            }
        }
    }
}

#[test]
fn dragging_one_brush_among_ten_thousand_rebuilds_only_its_neighbours() {
    let text: String = (0..10_000).map(|n| format!("add box {} {} 2 4 4 4\n", n % 100 * 6, n / 100 * 6)).collect();
    let mut rig = TestEditor::new(text);
    rig.select(&[0]);
    profiler::begin_frame();
    rig.drag(TOP, [-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], PLAIN);
    profiler::end_frame();
    let count = |name| profiler::with(|profiler| profiler.last_counter(name));
    assert!((4..=12).contains(&count("ed.brushesRebuilt")), "{}", count("ed.brushesRebuilt"));
    assert_eq!(count("ed.chunksRebuilt"), 4);
}

#[test]
fn a_cutter_drawn_on_a_carved_wall_stops_at_the_next_room() {
    let mut rig = TestEditor::new("add box 0 -14 4 16 8 20\nsub box 0 -12 4 10 6 10\n");
    rig.run(&[Draw(BrushShape::Box), SetOp(Op::Sub)]);
    rig.drag(VIEW, [-2.0, -4.0, 1.0], [2.0, -4.0, 5.0], PLAIN);
    assert_near(rig.bounds(), boxed([-2.0, -7.0, 1.0], [2.0, -4.0, 5.0]));
}

#[test]
fn from_above_a_thin_arch_is_a_gateway_and_a_deep_one_a_vault() {
    let mut rig = TestEditor::new("add box 0 0 4 40 10 40\n");
    rig.run(&[Draw(BrushShape::Arch), SetOp(Op::Sub)]);
    *rig.editor.tools.draw_settings.depth_mut() = 6.0;
    rig.drag(TOP, [-3.0, 12.0, 0.0], [3.0, 10.0, 0.0], PLAIN);
    rig.drag(TOP, [-3.0, 8.0, 0.0], [3.0, -8.0, 0.0], PLAIN);
    // Both open along Y, so the crown is clear from end to end and the haunches are not.
    for y in [11.9, 10.1, 7.9, 0.0, -7.9] {
        assert!(!is_solid(rig.world(), [0.0, y, 5.8]) && is_solid(rig.world(), [2.8, y, 5.8]), "{y}");
    }
}
