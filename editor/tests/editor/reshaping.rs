//! Pulling faces, clipping, hollowing and moving vertices.

use glam::DVec3;
use ozone_editor::{
    actions::EditorAction::*,
    view::{Ray, cast},
};
use ozone_engine::problem::Severity;

use crate::{inputs, rig::*};

fn random_point(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| random.f64() * 6.0 - 3.0)) + DVec3::Z * 2.0
}

#[test]
fn shift_drag_pulls_the_face_under_the_pointer_and_those_in_its_plane() {
    let mut rig = TestEditor::selecting_unlocked(&format!("{CUBE}add cyl 6 0 4 1 1 4\nadd box -6 0 1\n"));
    rig.drag(VIEW, [1.0, 1.0, 4.0], [1.0, 1.0, 6.0], SHIFT);
    assert_eq!(rig.text(), "add box 0 0 3 4 6 4\nadd cyl 6 0 6 1 1 6\nadd box -6 0 1\n");
}

#[test]
fn in_2d_the_nearest_edge_is_pulled_and_never_through_the_brush() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.drag(TOP, [-2.2, 1.0, 0.0], [-5.2, 1.0, 0.0], SHIFT);
    assert_near(rig.bounds(), boxed([-5.0, -2.0, 0.0], [2.0, 2.0, 4.0]));
    rig.drag(TOP, [-5.0, 1.0, 0.0], [11.0, 1.0, 0.0], SHIFT);
    assert_near(rig.bounds(), boxed([-1.0, -2.0, 0.0], [2.0, 2.0, 4.0]));
}

#[test]
fn a_clip_keeps_one_side_or_the_other_or_both() {
    let kept = [0, 1, 2].map(|flips| {
        let mut rig = TestEditor::selecting("add box 0 0 2 4 4 4 uv=world tex=a.png facepy_tex=b.png # note\n");
        rig.run(&[ClipTool]);
        rig.drag(TOP, [-3.0, -3.0, 0.0], [3.0, 3.0, 0.0], PLAIN);
        rig.run(&[&vec![CycleKeep; flips][..], &[Clip]].concat());
        assert!(
            rig.text().lines().all(|l| l.starts_with("add hull") && l.ends_with("tex=a.png facepy_tex=b.png # note"))
        );
        [[1.0, -1.0, 2.0], [-1.0, 1.0, 2.0]].map(|point| is_solid(rig.world(), point))
    });
    assert!(kept[0][0] != kept[0][1] && kept[1] == kept[0].map(|is_kept| !is_kept) && kept[2] == [true; 2], "{kept:?}");
}

#[test]
fn a_square_clip_leaves_boxes() {
    let mut rig = TestEditor::selecting_unlocked(CUBE);
    rig.run(&[ClipTool]);
    rig.drag(TOP, [1.0, -3.0, 0.0], [1.0, 3.0, 0.0], PLAIN);
    rig.run(&[CycleKeep, CycleKeep, Clip]);
    assert_eq!(rig.text(), "add box -0.5 0 2 3 4 4\nadd box 1.5 0 2 1 4 4\n");
}

#[test]
fn moving_a_vertex_makes_a_hull_and_in_2d_takes_those_behind_it() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.run(&[VertexTool]);
    rig.drag(FRONT, [2.0, 0.0, 4.0], [2.0, 0.0, 0.0], PLAIN);
    let hull = rig.editor.session.writer(rig.line(0)).unwrap();
    assert_eq!(hull.statement().points().len(), 6, "{}", rig.text());
    assert!(is_solid(rig.world(), [-1.0, 1.9, 2.0]) && !is_solid(rig.world(), [1.0, -1.9, 2.0]));

    rig.drag(VIEW, [-2.0, 2.0, 4.0], [-2.0, 2.0, 6.0], ALT);
    assert_eq!(rig.bounds().max.z, 6.0);
    assert!(!is_solid(rig.world(), [-1.9, -1.9, 5.0]));
}

#[test]
fn a_vertex_cannot_flatten_its_brush() {
    let mut rig = TestEditor::selecting("add pyr 0 0 4 4 4 4\n");
    rig.run(&[VertexTool]);
    rig.drag(FRONT, [0.0, 0.0, 4.0], [0.0; 3], PLAIN);
    assert_eq!(rig.bounds().size().z, 1.0);
    assert_eq!(rig.editor.status.notice.as_ref().unwrap().severity, Severity::Error);
}

#[test]
fn hollowing_leaves_exactly_the_shell() {
    for text in [CUBE, "add box 0 0 2 4 4 3 30\n", "add cyl 0 0 4 2 2 4 8\n", "add pyr 0 0 4 5 5 4\n"] {
        let mut rig = TestEditor::selecting(text);
        let whole = rig.world().brush(rig.line(0)).unwrap().clone();
        rig.run(&[Hollow]);
        let mut random = fastrand::Rng::with_seed(1);
        for point in (0..2000).map(|_| random_point(&mut random)) {
            let walls = rig.world().brushes().filter(|wall| wall.contains(point, 0.0)).count();
            assert_eq!(
                walls,
                usize::from(whole.contains(point, 0.0) && !whole.contains(point, -0.5)),
                "{text} at {point}"
            );
        }
    }
}

#[test]
fn flush_touching_and_turned_cutters_show_what_the_oracle_calls_solid() {
    let moves = [
        Nudge(ScreenDirection::Right),
        Nudge(ScreenDirection::Left),
        Nudge(ScreenDirection::Forward),
        Nudge(ScreenDirection::Up),
        Nudge(ScreenDirection::Down),
        TurnStep(1.0),
        Turn { about: ScreenAxis::Right, degrees: 90.0 },
        Scale(0.5),
    ];
    for mut random in inputs::seeds(12) {
        let mut rig = TestEditor::selecting(CUBE);
        rig.run(&[Grid(5), Duplicate, CycleOp]);
        for _ in 0..4 {
            rig.run(&[inputs::pick(&mut random, &moves)]);
            assert!(
                rig.world().brushes().flat_map(|b| rig.world().drawn(b).faces()).all(|face| face.polygon.area() > 1e-9)
            );
            for _ in 0..20 {
                let (origin, target) = (DVec3::new(9.0, 8.0, 7.0), random_point(&mut random));
                let ray = Ray { origin, direction: (target - origin).normalize() };
                let hit = cast::surface(&rig.editor.session, ray, &|_| true).map_or(25.0, |hit| hit.distance);
                assert!((0..100).all(|step| !is_solid(rig.world(), ray.at((hit - 1e-3) * f64::from(step) / 99.0))));
                assert!(hit == 25.0 || is_solid(rig.world(), ray.at(hit + 1e-6)), "{}", rig.text());
            }
        }
    }
}

#[test]
fn a_door_stays_one_when_it_becomes_a_hull_and_its_travel_turns_with_it() {
    let mut rig = TestEditor::selecting_unlocked("add box 0 0 2 4 4 4 move=(4,0,0) name=gate\n");
    rig.run(&[Turn { about: ScreenAxis::Up, degrees: 90.0 }, VertexTool]);
    rig.drag(FRONT, [2.0, 0.0, 4.0], [2.0, 0.0, 3.0], PLAIN);
    assert!(
        rig.text().starts_with("add hull ") && rig.text().ends_with(" move=(0,-4,0) name=gate\n"),
        "{}",
        rig.text()
    );
}
