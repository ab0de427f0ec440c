//! Merging, extruding, baking, repeating round a circle, and drawing liquids and ladders. The oracles are the format's
//! rule for what is solid, what a ray sees before and after, and the game.

use glam::{DVec2, DVec3, Vec2};
use ozone_editor::{actions::EditorAction::*, edit::shapes::BrushShape, input::Modifiers, options::CircleSettings};
use ozone_engine::{
    document::Op,
    geometry::TraceRay,
    sim::{Buttons, Input, Simulation},
    world::{TraceFilter, World},
};

use crate::{inputs, rig::*, texture_lock::with_art};

const CTRL_SHIFT: Modifiers = Modifiers { ctrl: true, ..SHIFT };
/// 8 by 8 and 4 deep, in a thick floor.
const PIT: &str = "add box 0 0 -3 40 6 40\nsub box 0 0 -2 8 4 8\n";

#[derive(Debug)]
struct Seen {
    point: DVec3,
    image: String,
    uv: DVec2,
}

fn seen(world: &World, from: DVec3, to: DVec3) -> Option<Seen> {
    let hit = world.trace(TraceRay::between(from, to), &TraceFilter::DRAWN)?;
    let mapping = world.brush(hit.face?.brush)?.mapping(hit.normal);
    let image = mapping.surface.material.image.as_ref().and_then(|image| image.path()).unwrap_or_default().to_owned();
    Some(Seen { point: hit.point, image, uv: mapping.uv(hit.point) })
}

#[track_caller]
fn assert_same_texel(old: &Seen, new: &Seen, text: &str) {
    let slip = new.uv - old.uv;
    assert!(old.image == new.image && slip.abs_diff_eq(slip.round(), 3e-3), "{old:?} became {new:?}\n{text}");
}

fn point_within(random: &mut fastrand::Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| (2.0 * random.f64() - 1.0) * reach))
}

fn random_brush(random: &mut fastrand::Rng, op: &str, size: f64) -> String {
    let DVec3 { x, y, z } = (point_within(random, 2.5) * 2.0).round() / 2.0;
    let turn = inputs::pick(random, &["", "", "rot=30", "pitch=90", "roll=20"]);
    let keys = ["uv=world tex=wide.png", "uv=world tex=a.png uvRot=30 facepy_tex=b.png", "tex=b.png facenx_tex=a.png"];
    match random.usize(..3) {
        0 => {
            format!("{op} cyl {x} {y} {z} {0} {0} {size} 6 {turn} {1}\n", size / 2.0, inputs::pick(random, &keys[..2]))
        }
        _ => format!("{op} box {x} {y} {z} {size} {} {size} {turn} {}\n", size + 1.0, inputs::pick(random, &keys)),
    }
}

#[test]
fn baking_leaves_the_same_solid_with_the_same_texels_and_no_cutter() {
    let mut compared = 0;
    for mut random in inputs::seeds(16) {
        let last = inputs::pick(&mut random, &[("sub", 3.0), ("intersect", 7.0)]);
        let brushes = [("add", 6.0), ("sub", 3.0), ("sub", 2.0), last];
        let text = String::from_iter(brushes.map(|(op, size)| random_brush(&mut random, op, size)));
        let mut rig = with_art(&text);
        let before = rig.world().clone();
        rig.run(&[SelectAll, Bake]);
        assert!(rig.world().brushes().all(|brush| brush.op() == Op::Add), "{}", rig.text());
        for _ in 0..150 {
            let inner = point_within(&mut random, 5.0);
            assert_eq!(is_solid(&before, inner), is_solid(rig.world(), inner), "at {inner} in\n{text}");
            let eye = point_within(&mut random, 1.0).normalize() * 20.0;
            let Some(old) = seen(&before, eye, inner) else { continue };
            let new = seen(rig.world(), eye, inner).unwrap();
            assert!(old.point.distance(new.point) < 1e-3);
            assert_same_texel(&old, &new, &format!("{text}\n{}", rig.text()));
            compared += 1;
        }
        rig.run(&[Undo]);
        assert_eq!(rig.text(), text);
    }
    assert!(compared > 300, "{compared}");
}

#[test]
fn a_baked_doorway_is_three_boxes_and_other_cutters_stay_live() {
    let window = "sub box 5 -4.5 4 2 2 1\n";
    let mut rig = TestEditor::new(format!("{FLOOR}# editor: group=Gate\n{WALL}sub box 0 -4.5 2.5 4 5 1\n{window}"));
    rig.select(&[3]);
    rig.run(&[Bake]);
    assert_eq!(rig.text().matches("# editor: group=Gate\nadd box").count(), 3, "{}", rig.text());
    assert!(rig.text().starts_with(FLOOR) && rig.text().ends_with(window) && rig.text().matches("sub").count() == 1);
    assert!(!is_solid(rig.world(), [5.0, -4.5, 4.0]) && !is_solid(rig.world(), [0.0, -4.5, 2.0]));
}

#[test]
fn a_cutter_stays_for_a_locked_brush_that_it_cuts() {
    let mut rig = TestEditor::new(format!("# editor: locked\n{FLOOR}{CUBE}sub box 0 0 0 2 4 2\n"));
    rig.select(&[3]);
    rig.run(&[Bake]);
    assert!(rig.text().starts_with(&format!("# editor: locked\n{FLOOR}")) && rig.world().brushes().count() > 3);
    assert!(!is_solid(rig.world(), [0.0, 0.0, -0.5]) && !is_solid(rig.world(), [0.0, 0.0, 1.0]));
}

#[test]
fn a_merge_is_the_hull_and_a_face_that_stays_keeps_its_texels() {
    let text = "add box -3 0 1 2 2 4 tex=a.png\nadd box 3 0 2 2 4 2 uv=world tex=wide.png facepy_uvRot=20\n";
    let mut rig = with_art(text);
    let before = rig.world().clone();
    rig.run(&[SelectAll, Merge]);
    assert_eq!((rig.world().brushes().count(), rig.selected()), (1, vec![0]));
    // The roof runs from (-4, 2) up to (2, 4).
    assert!(is_solid(rig.world(), [-1.0, 0.0, 2.9]) && !is_solid(rig.world(), [-1.0, 0.0, 3.1]));
    for (eye, at) in
        [([-9.0, 0.3, 1.2], [-3.0, 0.3, 1.2]), ([9.0, 0.3, 3.0], [3.0, 0.3, 3.0]), ([3.2, 0.4, 9.0], [3.2, 0.4, 2.0])]
    {
        let [old, new] = [&before, rig.world()].map(|world| seen(world, eye.into(), at.into()).unwrap());
        assert_same_texel(&old, &new, &rig.text());
    }

    let mut rig = TestEditor::selecting(&format!("{CUBE}add box 4 0 2 4 4 4\n"));
    rig.run(&[Merge]);
    assert_eq!(rig.text(), "add box 2 0 2 8 4 4\n");
    let mut rig = TestEditor::selecting(PIT);
    rig.run(&[Merge]);
    assert!(rig.text() == PIT && rig.editor.status.shows_error());
}

#[test]
fn two_faces_are_bridged_by_a_new_brush() {
    let text = "add box -4 0 1 2 2 2\nadd box 4 0 1 2 2 2\n";
    let mut rig = TestEditor::new(text);
    let facing = |line, facet| ozone_editor::session::SelectedFace { line: rig.line(line), facet };
    let faces = vec![facing(0, DVec3::X), facing(1, DVec3::NEG_X)];
    rig.editor.session.select_faces(faces);
    rig.run(&[Merge]);
    assert_near(rig.bounds(), boxed([-3.0, -1.0, 0.0], [3.0, 1.0, 2.0]));
    assert!(rig.text().ends_with(text));
}

#[test]
fn an_extruded_face_is_a_new_brush_on_which_the_textures_run_on() {
    let text = "add box 0 0 2 4 4 4 tex=a.png facepy_tex=wide.png\n";
    let mut rig = with_art(text);
    let before = rig.world().clone();
    rig.run(&[SelectAll]);
    rig.drag(TOP, [1.9, 1.0, 0.0], [4.9, 1.0, 0.0], CTRL_SHIFT);
    assert_near(rig.bounds(), boxed([2.0, -2.0, 0.0], [5.0, 2.0, 4.0]));
    assert!(rig.text().ends_with(text));
    let from_above = |world: &World, x: f64| seen(world, DVec3::new(x, 0.3, 9.0), DVec3::new(x, 0.3, 0.0)).unwrap();
    let [near, far] = [0.1, 1.7].map(|x| from_above(&before, x));
    assert_same_texel(&Seen { uv: 2.0 * far.uv - near.uv, ..far }, &from_above(rig.world(), 3.3), &rig.text());
    let [old, new] =
        [&before, rig.world()].map(|world| seen(world, DVec3::new(9.0, 0.3, 1.1), DVec3::new(0.0, 0.3, 1.1)));
    assert_same_texel(&old.unwrap(), &new.unwrap(), &rig.text());
    rig.run(&[Undo]);
    assert_eq!(rig.text(), text);

    rig.click(VIEW, [0.5, 0.5, 4.0], SHIFT);
    rig.editor.options.grid = 0.5;
    rig.run(&[Extrude]);
    assert_near(rig.bounds(), boxed([-2.0, -2.0, 4.0], [2.0, 2.0, 4.5]));
}

#[test]
fn copies_round_a_circle_stand_evenly_and_look_like_the_original() {
    let mut rig = with_art("add box 7 1 1 2 2 1 uv=world tex=wide.png\n");
    let original = seen(rig.world(), DVec3::new(7.3, 1.2, 30.0), DVec3::new(7.3, 1.2, 0.0)).unwrap();
    for (degrees, gap) in [(360.0, 72.0_f64), (180.0, 45.0)] {
        rig.editor.options.circle = CircleSettings { count: 5, degrees, rise: 0.5 };
        rig.run(&[SelectAll, CircleTool]);
        rig.click(TOP, [1.0, 1.0, 0.0], PLAIN);
        assert_eq!(rig.selected().len(), 5);
        for index in (0..5).map(f64::from) {
            let at = 1.0 + DVec2::from_angle(-(gap * index).to_radians()).rotate(DVec2::new(6.3, 0.2));
            let copy = seen(rig.world(), at.extend(30.0), at.extend(0.0)).unwrap();
            assert!((copy.point.z - 2.0 - 0.5 * index).abs() < 1e-6);
            assert_same_texel(&original, &copy, &rig.text());
        }
        rig.run(&[Undo]);
        assert_eq!(rig.world().brushes().count(), 1);
    }
}

fn played(world: &World, steps: usize, input: Input) -> Simulation {
    let mut game = Simulation::new(world, None);
    (0..steps).for_each(|_| _ = game.step(world, &input));
    game
}

#[test]
fn a_drag_across_a_pit_fills_it_with_water_to_swim_in_or_lava_that_burns() {
    for (shape, burns) in [(BrushShape::Water, false), (BrushShape::Lava, true)] {
        let mut rig = TestEditor::new(format!("{PIT}playerstart 0 0 -4 0\n"));
        rig.run(&[SetOp(Op::Sub), Draw(shape)]);
        rig.drag(TOP, [-4.0, -4.0, 0.0], [4.0, 4.0, 0.0], PLAIN);
        assert_eq!(rig.world().problems(), []);
        let surface = seen(rig.world(), DVec3::new(1.0, 1.0, 5.0), DVec3::new(1.0, 1.0, -9.0)).unwrap();
        assert!(surface.point.z == -0.25 && surface.image.contains(&format!("{shape:?}").to_lowercase()));
        let health = |steps| played(rig.world(), steps, Input::default()).player_stats().health.value;
        assert_eq!(health(30) < health(0), burns);
        let swimmer = played(rig.world(), 90, Input { buttons: Buttons::JUMP, ..Input::default() });
        assert!(burns || swimmer.player().feet().z > -1.5, "{}", swimmer.player().feet());
    }
}

#[test]
fn each_drawn_zone_has_a_name_of_its_own_and_the_audit_finds_nothing() {
    let mut rig = TestEditor::new(format!("{FLOOR}{WALL}playerstart 0 12 0 0\n"));
    let lines = |rig: &TestEditor| {
        let findings = ozone_engine::audit::run(rig.world(), &Default::default()).findings;
        Vec::from_iter(findings.into_iter().map(|finding| finding.problem.to_string()))
    };
    let before = lines(&rig);
    for (shape, x) in
        [(BrushShape::Water, -8.0), (BrushShape::Water, -4.0), (BrushShape::Lava, 0.0), (BrushShape::Ladder, 4.0)]
    {
        rig.run(&[Escape, Escape, Draw(shape)]);
        rig.drag(TOP, [x, -4.0, 0.0], [x + 2.0, -3.0, 0.0], PLAIN);
    }
    assert_eq!(lines(&rig), before);
    let text = rig.text();
    assert!(
        ["water1", "water2", "lava1", "ladder1"].iter().all(|name| text.contains(&format!("name={name}"))),
        "{text}"
    );
}

#[test]
fn a_ladder_drawn_on_a_wall_or_from_above_leads_on_to_it() {
    let drags = [(VIEW, [-1.0, -4.0, 0.1], [1.0, -4.0, 6.0]), (TOP, [-1.0, -4.0, 0.0], [1.0, -3.0, 0.0])];
    for (pane, from, to) in drags {
        let mut rig = TestEditor::new(format!("{FLOOR}add box 0 -12 3 16 6 16\nplayerstart 0 0 0 0\n"));
        rig.run(&[Draw(BrushShape::Ladder)]);
        rig.drag(pane, from, to, PLAIN);
        assert_eq!(rig.world().problems(), []);
        assert_near(rig.bounds(), boxed([-1.0, -4.0, 0.0], [1.0, -3.2, 6.3]));
        let feet = played(rig.world(), 170, Input { walk: Vec2::Y, ..Input::default() }).player().feet();
        assert!((feet.z - 6.0).abs() < 0.1 && feet.y < -5.0, "{feet}");
    }
}
