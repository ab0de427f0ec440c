//! The terrain tool.

use std::fs;

use glam::{DVec2, DVec3, UVec2};
use ozone_editor::{
    EditorCommand,
    actions::EditorAction::*,
    input::Modifiers,
    storage::Answer,
    terrain::TerrainBrush::{self, Flatten, Hole, Lower, Paint, Raise, Ramp, Scatter, Smooth},
};
use ozone_engine::{
    geometry::{Aabb, TraceRay},
    sim::settle,
    world::{Terrain as Ground, TraceFilter, World, WorldSource, grid},
};

use crate::{history, inputs, rig::*};

/// 72 by 72 cells of half a unit, so that patches meet in view.
const FLAT: &str = "heightmap \"\" GameData/Tex/Base/grass.png 0 0 0 1 36 32 36 cells=72\n";
const VALLEY: &str = "heightmap GameData/Tex/Terrain/valley.png GameData/Tex/Base/grass.png 0 0 -3 1 90 8 90\n";

fn ground(rig: &TestEditor) -> &Ground {
    &rig.world().entity_lists().terrains[0].1
}

fn height(rig: &TestEditor, x: f64, y: f64) -> f64 {
    ground(rig).height_at(DVec2::new(x, y)).unwrap()
}

fn stroke(rig: &mut TestEditor, brush: TerrainBrush, radius: f64, [from, to]: [[f64; 2]; 2], keys: Modifiers) {
    rig.run(&[Terrain(brush)]);
    rig.editor.options.terrain.radius = radius;
    rig.drag(TOP, [from[0], from[1], 0.0], [to[0], to[1], 0.0], keys);
}

fn paint(rig: &mut TestEditor, texture: &str, y: f64) {
    rig.run(&[Terrain(Paint)]);
    rig.execute(EditorCommand::UseTexture(format!("GameData/Tex/Base/{texture}.png")));
    stroke(rig, Paint, 2.0, [[-6.0, y], [6.0, y]], PLAIN);
}

/// The height, the paint and the hole at every vertex of every terrain.
fn samples(world: &World) -> Vec<(f32, [u8; 4], bool)> {
    let all = world.entity_lists().terrains.iter().flat_map(|(_, one)| {
        grid(UVec2::ZERO, one.size()).map(|at| (one.height(at), one.shares(at), one.is_hole(at.min(one.size() - 2))))
    });
    all.collect()
}

fn afresh(rig: &TestEditor) -> World {
    World::new(rig.world().file().to_path_buf(), rig.world().document().clone(), rig.world().assets().clone())
}

#[test]
fn a_drag_makes_a_flat_terrain_that_needs_no_image() {
    let mut rig = TestEditor::new("");
    stroke(&mut rig, TerrainBrush::New, 1.0, [[-12.0, -8.0], [12.0, 8.0]], PLAIN);
    assert_near(ground(&rig).bounds(), boxed([-12.0, -8.0, -0.125], [12.0, 8.0, -0.125]));
    assert_eq!((ground(&rig).size(), rig.world().problems()), (UVec2::new(25, 17), vec![]));
    rig.run(&[Undo]);
    assert_eq!(rig.text(), "");
}

#[test]
fn each_sculpting_brush_does_what_it_says_and_only_under_itself() {
    let mut rig = TestEditor::new(FLAT);
    stroke(&mut rig, Raise, 4.0, [[-8.0, 0.0], [8.0, 0.0]], PLAIN);
    let ridge = height(&rig, 0.0, 0.0);
    assert!(ridge > 0.8 && height(&rig, 0.0, 2.0) < ridge && height(&rig, 0.0, 4.5) == 0.0, "{ridge}");
    stroke(&mut rig, Lower, 4.0, [[-8.0, 10.0], [8.0, 10.0]], PLAIN);
    assert!((height(&rig, 0.0, 10.0) + ridge).abs() < 0.01);

    stroke(&mut rig, Smooth, 6.0, [[-8.0, 10.0], [8.0, 10.0]], PLAIN);
    assert!((-0.9 * ridge..-0.1).contains(&height(&rig, 0.0, 10.0)));

    stroke(&mut rig, Ramp, 1.5, [[0.0, -12.0], [0.0, 0.0]], PLAIN);
    for y in [-12.0, -9.0, -5.0, -2.0] {
        assert!((height(&rig, 1.0, y) - ridge * (1.0 + y / 12.0)).abs() < 0.002, "at {y}");
    }
    assert_eq!(height(&rig, 3.5, -8.0), 0.0);

    let level = height(&rig, 5.0, 0.0);
    stroke(&mut rig, Flatten, 3.0, [[5.0, 0.0], [5.0, 12.0]], PLAIN);
    assert!([3.0, 6.0, 10.0].iter().all(|y| (height(&rig, 5.0, *y) - level).abs() < 0.002));
}

#[test]
fn four_textures_can_be_painted_and_a_fifth_only_in_place_of_one_that_is_gone() {
    let mut rig = TestEditor::new(FLAT);
    for (texture, y) in [("dirt", -8.0), ("rock", 0.0), ("sand", 8.0)] {
        paint(&mut rig, texture, y);
    }
    let layers = [20, 36, 52, 68].map(|y| ground(&rig).main_layer([UVec2::new(36, y); 3]));
    assert_eq!(layers, [1, 2, 3, 0]);

    let full = rig.text();
    paint(&mut rig, "snow", 14.0);
    assert!(rig.text() == full && rig.editor.status.shows_error() && !rig.editor.session.is_in_gesture());
    (0..3).for_each(|_| stroke(&mut rig, Paint, 5.0, [[-12.0, 0.0], [12.0, 0.0]], SHIFT));
    paint(&mut rig, "snow", 14.0);
    assert!(rig.text().contains("texture3=GameData/Tex/Base/snow.png"));
}

#[test]
fn a_hole_lets_bodies_and_rays_through_and_filling_it_leaves_no_patch() {
    let mut rig = TestEditor::new(format!("{FLAT}add box 0 0 -9 30 2 30\n"));
    stroke(&mut rig, Hole, 2.0, [[-3.0, 0.0], [3.0, 0.0]], PLAIN);
    for (y, floor) in [(0.0, -8.0), (4.0, 0.0)] {
        let above = DVec3::new(0.3, y, 3.0);
        let hit = rig.world().trace(TraceRay::between(above, above.with_z(-20.0)), &TraceFilter::SOLID).unwrap();
        assert!((hit.point.z - floor).abs() < 1e-6 && (settle(rig.world(), above).feet.z - floor).abs() < 0.01);
    }
    stroke(&mut rig, Hole, 4.0, [[-3.0, 0.0], [3.0, 0.0]], SHIFT);
    assert!(!ground(&rig).has_holes() && !rig.text().contains("terrainPatch"));
}

#[test]
fn the_hole_for_a_building_stays_within_its_walls() {
    let mut rig = TestEditor::new(format!("{FLAT}add box 0.2 0 0 6 4 4\n"));
    rig.select(&[1]);
    rig.run(&[CutTerrain]);
    let is_open = |x: f64, y: f64| ground(&rig).height_at(DVec2::new(x, y)).is_none();
    assert!(
        is_open(-2.4, -1.9) && is_open(2.9, 1.9) && !is_open(-2.7, 0.0) && !is_open(3.1, 0.0) && !is_open(0.0, 2.1)
    );
}

#[test]
fn cutting_again_for_a_cave_that_was_lowered_closes_the_gap_over_it() {
    let mut rig = TestEditor::new(format!("{FLAT}add box 0 0 1 4 4 24\n"));
    stroke(&mut rig, Raise, 10.0, [[-12.0, 0.0], [12.0, 0.0]], PLAIN);
    let block = rig.world().brushes().next().unwrap().line();
    rig.editor.session.select([block]);
    rig.run(&[CutTerrain, SelectTool]);
    let is_open = |rig: &TestEditor, y: f64| ground(rig).height_at(DVec2::new(0.2, y)).is_none();
    assert!(is_open(&rig, 4.0) && is_open(&rig, 11.0));
    rig.execute(EditorCommand::Transform(ozone_editor::edit::transform::Transform::Move(DVec3::NEG_Z * 2.0)));
    rig.run(&[CutTerrain]);
    assert!(!is_open(&rig, 4.0) && is_open(&rig, 11.0));
}

#[test]
fn scattered_models_keep_their_distance_stand_on_the_ground_and_move_with_it() {
    let mut rig = TestEditor::new(format!("{FLAT}add box 0 0 3 6 1 20\n"));
    rig.editor.options.terrain.spacing = 2.0;
    stroke(&mut rig, Scatter, 5.0, [[-10.0, 0.0], [10.0, 0.0]], PLAIN);
    stroke(&mut rig, Raise, 8.0, [[-10.0, 0.0], [10.0, 0.0]], PLAIN);
    let feet = Vec::from_iter(rig.world().entity_lists().props.iter().map(|(_, prop)| prop.placement().origin));
    assert!(feet.len() > 12, "{}", feet.len());
    for (at, foot) in feet.iter().enumerate() {
        assert!(feet[..at].iter().all(|other| other.truncate().distance(foot.truncate()) > 1.98));
        assert!(foot.x.abs() > 2.99 && (foot.z - height(&rig, foot.x, foot.y)).abs() < 0.2 && foot.z > 0.0, "{foot}");
    }
    stroke(&mut rig, Scatter, 9.0, [[-12.0, 0.0], [12.0, 0.0]], SHIFT);
    assert!(rig.world().entity_lists().props.is_empty());
}

#[test]
fn a_copy_takes_its_patches_along_and_is_sculpted_apart() {
    let mut rig = TestEditor::new(FLAT);
    stroke(&mut rig, Raise, 4.0, [[-8.0, 0.0], [8.0, 0.0]], PLAIN);
    let (text, shape) = (rig.text(), samples(rig.world()));
    rig.run(&[SelectAll, Duplicate]);
    assert_eq!((samples(rig.world()), rig.selected().len()), (shape.repeat(2), 1));
    rig.run(&[Nudge(ScreenDirection::Up)]);
    stroke(&mut rig, Lower, 4.0, [[0.0, -8.0], [0.0, 8.0]], PLAIN);
    rig.run(&[Delete]);
    assert!(rig.text().starts_with("heightmap") && !rig.text().contains("terrain2"));
    assert_eq!(rig.text().lines().next(), text.lines().next());
}

#[test]
fn sculpting_a_bundled_image_is_saved_in_the_world_alone() {
    let mut rig = TestEditor::new(VALLEY);
    let before = samples(rig.world());
    stroke(&mut rig, Raise, 6.0, [[-8.0, 0.0], [8.0, 0.0]], PLAIN);
    paint(&mut rig, "dirt", 0.0);
    stroke(&mut rig, Hole, 2.0, [[-3.0, 6.0], [3.0, 6.0]], PLAIN);
    let copy = rig.folder.path().join("copy/World.ozone");
    rig.run(&[SaveAs]);
    rig.editor.answer(Answer::Chosen(copy.clone()));
    assert_eq!(fs::read_dir(copy.parent().unwrap()).unwrap().count(), 1);
    let reopened = samples(&WorldSource::File(copy).open().unwrap());
    assert!(reopened == samples(rig.world()) && reopened != before);
    assert!(samples(&WorldSource::File(rig.file()).open().unwrap()) == before);
}

#[test]
fn random_strokes_among_other_edits_undo_to_the_original_bytes_and_ground() {
    const BRUSHES: [TerrainBrush; 9] = [TerrainBrush::New, Raise, Lower, Smooth, Flatten, Ramp, Paint, Hole, Scatter];
    for mut random in inputs::seeds(6) {
        let original = [
            inputs::pick(&mut random, &[FLAT, VALLEY]).as_bytes(),
            b"\r\n",
            CUBE.as_bytes(),
            b"sub cyl 1 0 5 1 1 3 6\n",
        ]
        .concat();
        let mut rig = TestEditor::new(&original);
        rig.editor.tools.draw_settings.sides = 6;
        let ground = samples(rig.world());
        for _ in 0..30 {
            let ends = [(); 2].map(|()| [(); 2].map(|()| random.f64() * 32.0 - 16.0));
            let keys = inputs::pick(&mut random, &[PLAIN, PLAIN, SHIFT, CTRL]);
            stroke(&mut rig, inputs::pick(&mut random, &BRUSHES), 0.25 + 7.0 * random.f64(), ends, keys);
            for (_, terrain) in &rig.world().entity_lists().terrains {
                assert_eq!(terrain.bounds(), Aabb::of(grid(UVec2::ZERO, terrain.size()).map(|at| terrain.vertex(at))));
            }
            rig.run(&[SelectTool]);
            inputs::pick(&mut random, &[history::do_something, history::build_something])(&mut rig, &mut random);
        }
        let (last_text, last_ground) = (rig.text(), samples(rig.world()));
        assert!(last_ground == samples(&afresh(&rig)));
        while rig.editor.session.undo().is_some() {}
        assert!(rig.world().document().to_bytes() == original && samples(rig.world()) == ground);
        while rig.editor.session.redo().is_some() {}
        assert!(rig.text() == last_text && samples(rig.world()) == last_ground);
    }
}

#[test]
fn scattered_models_go_into_the_current_layer() {
    let mut rig = TestEditor::new(format!("# ---- Trees ----\n# ---- Ground ----\n{FLAT}"));
    rig.editor.session.choose_layer("Trees");
    stroke(&mut rig, Scatter, 8.0, [[-10.0, 0.0], [10.0, 0.0]], PLAIN);
    let layers = Vec::from_iter(rig.editor.session.layers().into_iter().map(|layer| layer.lines.len()));
    let models = rig.world().entity_lists().props.len();
    assert!(models > 1 && layers == [models, 1], "{}", rig.text());
}
