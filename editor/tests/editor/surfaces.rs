//! Textures, their alignment and flags.

use glam::{DVec2, DVec3};
use ozone_editor::{EditorCommand, actions::EditorAction::*};
use ozone_engine::world::Flags;

use crate::rig::*;

const TOP_FACE: Coordinates = [1.0, 1.0, 4.0];
const NEAR_FACE: Coordinates = [1.0, 2.0, 1.0];

/// What the renderer is given at the corners of the first brush's face that looks this way.
fn uvs(rig: &TestEditor, normal: DVec3) -> Vec<DVec2> {
    let faces = rig.world().drawn(rig.world().brush(rig.line(0)).unwrap()).faces();
    let face = faces.iter().find(|face| face.polygon.plane.normal.dot(normal) > 0.99).unwrap();
    face.polygon.points.iter().map(|point| rig.world().mapping(face).uv(*point)).collect()
}

#[test]
fn a_texture_goes_to_the_selected_face_or_to_all_of_the_selected_brush() {
    let mut rig = TestEditor::new(CUBE);
    rig.click(VIEW, TOP_FACE, SHIFT);
    rig.execute(EditorCommand::UseTexture("old brick.png".into()));
    assert_eq!(rig.text(), "add box 0 0 2 4 4 4 facepy_tex=\"old brick.png\"\n");
    rig.click(VIEW, NEAR_FACE, PLAIN);
    rig.execute(EditorCommand::UseTexture("moss.png".into()));
    assert_eq!(rig.text(), "add box 0 0 2 4 4 4 tex=moss.png\n");
}

#[test]
fn with_the_draw_tool_a_texture_is_for_the_next_brush_until_it_is_applied() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.run(&[DrawTool]);
    rig.execute(EditorCommand::UseTexture("moss.png".into()));
    assert_eq!(rig.text(), CUBE);
    rig.drag(TOP, [6.0, 6.0, 0.0], [8.0, 8.0, 0.0], PLAIN);
    assert!(rig.text().strip_prefix(CUBE).unwrap().contains("tex=moss.png"), "{}", rig.text());
    rig.execute(EditorCommand::UseTexture("slate.png".into()));
    rig.run(&[ApplyTexture]);
    assert!(rig.text().strip_prefix(CUBE).unwrap().contains("tex=slate.png"), "{}", rig.text());
}

#[test]
fn one_of_two_hull_faces_that_lean_the_same_way_can_be_textured() {
    let mut rig = TestEditor::new("add hull -4 -2 0 4 -2 0 -4 2 0 4 2 0 0 -2 1 0 2 1\n");
    rig.click(VIEW, [2.0, 0.0, 0.5], SHIFT);
    let targets = rig.editor.session.selected_surfaces();
    rig.editor.session.change_attributes("Flag", &targets, |attributes| attributes.flags = Flags::UNLIT).unwrap();
    let faces = rig.world().drawn(rig.world().brush(rig.line(0)).unwrap()).faces().iter();
    let unlit: Vec<_> = faces.filter(|face| rig.world().material(face).flags == Flags::UNLIT).collect();
    assert!(unlit.len() == 1 && unlit[0].polygon.plane.normal.x > 0.0);
}

#[test]
fn alt_click_gives_a_face_the_selected_ones_look_or_else_picks_its_texture_up() {
    let mut rig = TestEditor::new("add box 0 0 2 4 4 4 facepy_tex=a.png facepy_uvScaleU=2 facepy_flags=2048\n");
    rig.click(VIEW, TOP_FACE, ALT);
    assert_eq!(rig.editor.tools.draw_settings.texture, "a.png");
    rig.click(VIEW, TOP_FACE, SHIFT);
    rig.click(VIEW, NEAR_FACE, ALT);
    assert!(rig.text().ends_with(" facepz_tex=a.png facepz_uvScaleU=2 facepz_flags=2048\n"), "{}", rig.text());
}

#[test]
fn one_stroke_of_the_paint_tool_is_one_step() {
    let mut rig = TestEditor::new(CUBE);
    rig.editor.tools.draw_settings.texture = "a.png".into();
    rig.run(&[PaintTool]);
    rig.drag(VIEW, [0.0, -1.0, 4.0], NEAR_FACE, PLAIN);
    assert_eq!(rig.text(), "add box 0 0 2 4 4 4 facepy_tex=a.png facepz_tex=a.png\n");
    rig.run(&[Undo]);
    assert_eq!(rig.text(), CUBE);
}

#[test]
fn fit_lays_the_texture_on_each_face_exactly_once() {
    let mut rig = TestEditor::selecting("add box 1.5 -7 2.25 3 5 7\n");
    rig.run(&[FitTexture]);
    for normal in [DVec3::X, DVec3::NEG_Y, DVec3::Z] {
        let uvs = uvs(&rig, normal);
        let size = uvs.iter().fold(DVec2::MIN, |a, b| a.max(*b)) - uvs.iter().fold(DVec2::MAX, |a, b| a.min(*b));
        assert!(size.abs_diff_eq(DVec2::ONE, 1e-4) && uvs.iter().all(|uv| uv.abs_diff_eq(uv.round(), 1e-4)), "{uvs:?}");
    }
}

#[test]
fn a_locked_texture_travels_with_its_brush() {
    let mut rig = TestEditor::selecting("add box 0 0 2 4 4 4 uv=world uvScaleU=2\n");
    let before = uvs(&rig, DVec3::Y);
    rig.run(&[
        Nudge(ScreenDirection::Right),
        Nudge(ScreenDirection::Up),
        Turn { about: ScreenAxis::Up, degrees: 90.0 },
    ]);
    for (before, after) in before.iter().zip(uvs(&rig, DVec3::X)) {
        assert!((after - before).abs_diff_eq((after - before).round(), 1e-4), "{before} became {after}");
    }
}

#[test]
fn a_locked_texture_that_is_not_square_travels_too() {
    let mut rig = TestEditor::new("add box 0 0 2 4 4 4 uv=world tex=oztex/tileset/trim.png\n");
    let tileset = rig.folder.path().join("oztex/tileset");
    std::fs::create_dir_all(&tileset).unwrap();
    image::RgbImage::new(24, 8).save(tileset.join("trim.png")).unwrap();
    rig.run(&[ReloadArt, SelectAll]);
    let before = uvs(&rig, DVec3::Y);
    rig.run(&[Nudge(ScreenDirection::Up)]);
    for (before, after) in before.iter().zip(uvs(&rig, DVec3::Y)) {
        assert!((after - before).abs_diff_eq((after - before).round(), 1e-4), "{before} became {after}");
    }
}

#[test]
fn replace_all_finds_the_image_under_any_key_and_spelling() {
    let text = |old: &str, miscased: &str| {
        format!(
            "box 0 0 0 texPath={old}\nbox 4 0 0 tex=b.png facepy_surfTex={miscased}\n# {}\nMesh.Static m.obj 0 0 0 0 tex={old}\n",
            "GameData/Tex/Base/rock.png"
        )
    };
    let mut rig = TestEditor::new(text("GameData/Tex/Base/rock.png", "GameData\\tex\\base\\ROCK.png"));
    rig.execute(EditorCommand::ReplaceTexture { old: "GameData/Tex/Base/rock.png".into(), new: "new.png".into() });
    assert_eq!(rig.text(), text("new.png", "new.png"));
}

#[test]
fn a_tileset_slot_goes_by_the_name_of_its_image() {
    let mut rig = TestEditor::new("add box 0 0 2 4 4 4 0 1\n");
    let tileset = rig.folder.path().join("oztex/tileset");
    std::fs::create_dir_all(&tileset).unwrap();
    image::RgbImage::new(2, 2).save(tileset.join("moss.png")).unwrap();
    rig.run(&[ReloadArt, SelectAll, PickTexture]);
    assert_eq!(rig.editor.tools.draw_settings.texture, "oztex/tileset/moss.png");
    rig.execute(EditorCommand::ReplaceTexture { old: "GameData/oztex/tileset/moss.png".into(), new: "new.png".into() });
    assert_eq!(rig.text(), "add box 0 0 2 4 4 4 0 1 tex=new.png\n");
}
