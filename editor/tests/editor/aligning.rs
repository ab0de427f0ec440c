//! Aligning textures by commands, keys, strokes and the UV view, and taking new ones in.

use glam::{DVec2, DVec3};
use ozone_editor::{
    EditorCommand,
    actions::{EditorAction, EditorAction::*, TextureAction},
    edit::{
        face_texture::TextureEdit,
        shapes::BrushShape,
        uv_drag::{UvDrag, UvHandle},
    },
    input::Modifiers,
};
use ozone_engine::{geometry::Polygon, quake::write_wad, world::Brush};

use crate::{rig::*, screen::TestUi, texture_lock::with_art};

/// A band one unit high, whose near face rises from (-4, 2, 0) to (4, 2, 3).
const SLOPING_BAND: &str = "add hull -4 2 0 4 2 3 -4 2 1 4 2 4 -4 0 0 4 0 3 -4 0 1 4 0 4 tex=wide.png\n";
const BLOCK: &str = "add box 0 0 1.5 6 3 4 uv=world tex=a.png\n";
const ON_BLOCK: Coordinates = [1.0, 2.0, 1.0];

fn edit(edit: TextureEdit) -> EditorAction {
    Texture(TextureAction::Edit(edit))
}

/// On the first brush's face that looks toward +Y.
fn uv(rig: &TestEditor, x: f64, z: f64) -> DVec2 {
    rig.world().brush(rig.line(0)).unwrap().mapping(DVec3::Y).uv(DVec3::new(x, 2.0, z))
}

fn is_whole(number: f64) -> bool {
    (number - number.round()).abs() < 1e-3
}

#[track_caller]
fn assert_uv(found: DVec2, wanted: [f64; 2]) {
    assert!(found.abs_diff_eq(wanted.into(), 1e-3), "{found} is not {wanted:?}");
}

fn on_face(text: &str, at: Coordinates) -> TestEditor {
    let mut rig = with_art(text);
    rig.click(VIEW, at, SHIFT);
    rig
}

#[test]
fn a_trim_follows_a_slope_once_from_edge_to_edge() {
    let mut rig = on_face(SLOPING_BAND, [0.0, 2.0, 2.0]);
    rig.run(&[edit(TextureEdit::NextEdge), edit(TextureEdit::FitAlong(1))]);
    let top = uv(&rig, -4.0, 1.0);
    assert!(is_whole(top.y) && uv(&rig, 4.0, 4.0).x > top.x, "{}", rig.text());
    for (x, z, v) in [(4.0, 4.0, 0.0), (-4.0, 0.0, 1.0), (4.0, 3.0, 1.0)] {
        assert!((uv(&rig, x, z).y - top.y - v).abs() < 1e-3, "{}", rig.text());
    }
}

#[test]
fn fitting_tiling_justifying_and_flipping_put_the_image_where_they_say() {
    // The UV of the face's top left corner, less whole copies, and the way from there to the bottom right one.
    let cases = [
        (TextureEdit::Fit, [0.0, 0.0], [1.0, 1.0]),
        (TextureEdit::FitAlong(0), [0.0, 0.0], [1.0, 3.0 / 6.4]),
        (TextureEdit::WholeCopies, [0.0, 0.0], [2.0, 1.0]),
        (TextureEdit::Copies(0, 3.0), [0.0, 0.25], [3.0, 0.75]),
        (TextureEdit::Justify(0, 0.0), [0.0, 0.25], [1.6, 0.75]),
        (TextureEdit::Justify(0, 1.0), [0.4, 0.25], [1.6, 0.75]),
        (TextureEdit::Justify(1, 0.0), [0.2, 0.0], [1.6, 0.75]),
        (TextureEdit::Centre, [0.7, 0.125], [1.6, 0.75]),
        (TextureEdit::Flip(0), [0.8, 0.25], [-1.6, 0.75]),
    ];
    for (change, corner, span) in cases {
        let mut rig = on_face("add box 0 0 1.5 6.4 3 4 uv=world tex=a.png\n", ON_BLOCK);
        rig.run(&[edit(change)]);
        let slip = uv(&rig, -3.2, 3.0) - DVec2::from(corner);
        assert!(is_whole(slip.x) && is_whole(slip.y), "{change:?}: {}", rig.text());
        assert_uv(uv(&rig, 3.2, 0.0) - uv(&rig, -3.2, 3.0), span);
    }
}

#[test]
fn fit_keeps_the_brushs_own_mapping_and_stands_it_upright() {
    let mut rig = on_face("add box 0 0 1.5 6 3 4 tex=a.png\n", ON_BLOCK);
    rig.run(&[FitTexture]);
    assert_eq!(rig.text(), "add box 0 0 1.5 6 3 4 tex=a.png facepz_uvScaleU=0.0625 facepz_uvScaleV=-0.0625\n");
}

#[test]
fn on_a_face_the_keys_for_brushes_move_turn_and_size_the_texture() {
    let mut rig = on_face(BLOCK, ON_BLOCK);
    let mut keys_after = |action| {
        rig.run(&[action]);
        let keys = rig.text().replace(BLOCK.trim_end(), "").trim().to_owned();
        rig.run(&[Undo]);
        keys
    };
    assert_eq!(keys_after(Nudge(ScreenDirection::Right)), "facepz_uvOffsetU=0.875");
    assert_eq!(keys_after(NudgeCopy(ScreenDirection::Forward)), "facepz_uvOffsetV=0.0625");
    assert_eq!(keys_after(Turn { about: ScreenAxis::Up, degrees: 90.0 }), "facepz_uvRot=90");
    assert!(keys_after(Nudge(ScreenDirection::Up)).starts_with("facepz_uvRot=15 "));
    assert!(keys_after(Scale(2.0)).starts_with("facepz_uvScaleU=0.5 facepz_uvScaleV=0.5"));
}

/// For each edge that two faces share, how far their UVs differ at its ends.
fn seams<'a>(faces: &[(&'a Brush, &'a Polygon)]) -> Vec<[DVec2; 2]> {
    let mut slips = Vec::new();
    for (index, (brush, polygon)) in faces.iter().enumerate() {
        for (other, own) in &faces[..index] {
            let shared = polygon.points.iter().filter(|at| own.points.iter().any(|point| point.distance(**at) < 1e-3));
            let slip =
                |at: &DVec3| brush.mapping(polygon.plane.normal).uv(*at) - other.mapping(own.plane.normal).uv(*at);
            slips.extend(<[DVec2; 2]>::try_from(Vec::from_iter(shared.map(slip))));
        }
    }
    slips
}

fn selected_faces(rig: &TestEditor) -> Vec<(&Brush, &Polygon)> {
    let session = &rig.editor.session;
    let faces = session.selection().faces.iter();
    faces.map(|face| (rig.world().brush(face.line).unwrap(), session.polygon(*face).unwrap())).collect()
}

#[test]
fn a_stroke_wraps_a_texture_round_corners_in_one_step() {
    let text = "add box 0 0 1.5 5 3 4 uv=world tex=a.png facepz_tex=wide.png facepz_uvRot=20\n";
    let mut rig = on_face(text, ON_BLOCK);
    rig.drag(VIEW, ON_BLOCK, [1.0, 0.0, 3.0], Modifiers { alt: true, ..SHIFT });
    let slips = seams(&selected_faces(&rig));
    assert!(slips.len() == 1 && slips[0].iter().all(|slip| is_whole(slip.x) && is_whole(slip.y)), "{}", rig.text());
    assert!(rig.text().contains("facepy_tex=wide.png"));
    rig.run(&[Undo]);
    assert_eq!(rig.text(), text);
}

#[test]
fn a_texture_wraps_under_an_arch_and_along_its_front() {
    let mut rig = with_art("");
    rig.editor.tools.draw_settings.texture = "wide.png".into();
    rig.run(&[Draw(BrushShape::Arch)]);
    rig.drag(FRONT, [-4.0, 0.0, 0.0], [4.0, 0.0, 6.0], PLAIN);
    let all = Vec::from_iter(rig.editor.session.faces_to_align());
    let centre = rig.bounds().centre().with_z(1.0);
    let mut wrap = |is_wanted: &dyn Fn(&Polygon) -> bool| {
        let session = &mut rig.editor.session;
        let faces = Vec::from_iter(all.iter().copied().filter(|face| is_wanted(session.polygon(*face).unwrap())));
        session.select_faces(faces);
        rig.run(&[Texture(TextureAction::Wrap)]);
        seams(&selected_faces(&rig))
    };
    let underside = wrap(&|polygon| polygon.plane.distance(centre) > 3.0);
    assert_eq!(underside.len(), 9);
    assert!(underside.iter().flatten().all(|slip| is_whole(slip.x) && is_whole(slip.y)), "{underside:?}");
    let front = wrap(&|polygon| polygon.plane.normal.y > 0.9);
    // On the pier it is U that runs across the band.
    assert!(front.len() == 9 && front.iter().flatten().all(|slip| (slip.x - slip.x.round()).abs() < 0.01), "{front:?}");
    for (brush, polygon) in selected_faces(&rig) {
        let (a, b) = polygon.edges().max_by(|x, y| x.0.distance(x.1).total_cmp(&y.0.distance(y.1))).unwrap();
        let along = brush.mapping(DVec3::Y).uv(a) - brush.mapping(DVec3::Y).uv(b);
        assert!(along.x.abs() < 0.01, "{along}");
    }
}

#[test]
fn the_uv_views_handles_snap_to_the_corners_and_edges_of_the_face() {
    let rig = on_face(SLOPING_BAND, [0.0, 2.0, 2.0]);
    let session = &rig.editor.session;
    let mut face = session.face_texture(session.selection().faces[0]).unwrap();
    // From (0, 2) to (4, 1).
    face.tile = face.tile.copy_at(DVec3::new(1.0, 2.0, 1.5));
    let dragged = |handle: UvHandle, x: f64, z: f64, slants| {
        let from = face.tile.point(handle.uv());
        UvDrag { face: face.clone(), handle, from }.tile(from + DVec3::new(x, 0.0, z), 0.1, slants)
    };
    let slope = |edge: DVec3| edge.z / edge.x;
    assert!(dragged(UvHandle::Body, 0.07, 1.05, false).origin.abs_diff_eq(DVec3::new(0.0, 2.0, 3.0), 1e-6));
    assert!(dragged(UvHandle::Side { axis: 0, at: 0.0 }, -3.93, 0.0, false).u.abs_diff_eq(DVec3::X * 8.0, 1e-6));
    assert!((slope(dragged(UvHandle::Side { axis: 0, at: 1.0 }, 0.0, 1.4, true).u) - 0.375).abs() < 1e-6);
    assert!((slope(dragged(UvHandle::Corner(DVec2::X), -0.3, 0.65, false).u) - 0.375).abs() < 1e-6);
}

#[test]
fn a_drag_in_the_uv_view_moves_the_texture_in_one_step() {
    let mut screen = TestUi::new(on_face(BLOCK, ON_BLOCK));
    let from = screen.find("Drag the texture") - eframe::egui::vec2(0.0, 80.0);
    screen.drag(from, from + eframe::egui::vec2(40.0, 0.0));
    assert!(screen.text().contains("facepz_uvOffsetU="), "{}", screen.text());
    screen.key("ctrl+z");
    assert_eq!(screen.text(), BLOCK);
}

#[test]
fn dropped_images_and_wads_are_copied_beside_the_world_and_replace_nothing() {
    let mut rig = with_art(BLOCK);
    let from = tempfile::TempDir::new().unwrap();
    let [image, wad, broken] = ["my sign.PNG", "base.wad", "broken.png"].map(|name| from.path().join(name));
    let textures = [("lamp", 32, 250), ("wall", 64, 7)];
    let textures =
        textures.map(|(name, side, index)| (name, image::GrayImage::from_pixel(side, side, image::Luma([index]))));
    std::fs::write(&wad, write_wad(textures.iter().map(|(name, indices)| (*name, indices)))).unwrap();
    std::fs::write(&broken, "no image").unwrap();
    for (side, path) in [(4, "Tex/my sign.PNG"), (4, "Tex/my sign.PNG"), (8, "Tex/my sign-2.PNG")] {
        image::RgbImage::new(side, side).save(&image).unwrap();
        rig.editor.drop_files(std::slice::from_ref(&image));
        assert_eq!(rig.editor.tools.draw_settings.texture, path);
        assert_eq!(rig.world().assets().image(path).asset.pixels().width(), side);
    }
    rig.editor.drop_files(&[broken, wad]);
    assert_eq!(rig.editor.tools.draw_settings.texture, "Tex/base/lamp.png");
    assert!(rig.editor.status.notice.as_ref().unwrap().text.contains("broken.png"));

    rig.run(&[SelectAll]);
    rig.execute(EditorCommand::UseTexture("Tex/base/lamp.png".into()));
    assert!(rig.text().ends_with("tex=Tex/base/lamp.png fullbright=Tex/base/lamp~fullbright.png\n"), "{}", rig.text());
    rig.execute(EditorCommand::UseTexture("Tex/base/wall.png".into()));
    assert!(rig.text().ends_with("tex=Tex/base/wall.png uvScaleU=0.5 uvScaleV=0.5\n"), "{}", rig.text());
    let [wall, lamp] = ["wall", "lamp"].map(|name| format!("Tex/base/{name}.png"));
    rig.execute(EditorCommand::ReplaceTexture { old: wall.clone(), new: lamp.clone() });
    assert!(rig.text().ends_with("tex=Tex/base/lamp.png fullbright=Tex/base/lamp~fullbright.png\n"), "{}", rig.text());
    rig.execute(EditorCommand::ReplaceTexture { old: lamp, new: wall });
    assert!(rig.text().ends_with("tex=Tex/base/wall.png uvScaleU=0.5 uvScaleV=0.5\n"), "{}", rig.text());

    // A texel is a twentieth of a unit, so 64 of them span 3.2 where a copy usually spans 4.
    rig.run(&[Escape]);
    rig.drag(TOP, [8.0, 8.0, 0.0], [10.0, 10.0, 0.0], PLAIN);
    assert!(rig.text().ends_with("uvScaleU=1.25 uvScaleV=1.25\n"), "{}", rig.text());
}

#[test]
fn add_textures_takes_a_typed_path_and_the_browser_shows_what_came() {
    let from = tempfile::TempDir::new().unwrap();
    let image = from.path().join("poster.png");
    image::RgbImage::new(4, 4).save(&image).unwrap();
    let mut rig = TestEditor::new(BLOCK);
    rig.run(&[AddTextures]);
    rig.editor.answer(ozone_editor::storage::Answer::Typed(image));
    let screen = TestUi::new(rig);
    assert!(screen.shows("poster") && !screen.shows("brick"));
}

#[test]
fn the_browser_lists_the_textures_in_use_and_the_recent_ones() {
    let mut rig =
        TestEditor::new("add box 0 0 0 tex=GameData/Tex/Base/planks.png facepy_tex=GameData/Tex/Base/metal.png\n");
    rig.editor.options.browser_tab = ozone_editor::options::BrowserTab::Textures;
    let mut screen = TestUi::new(rig);
    let listed = |screen: &TestUi, name: &str| screen.texts.iter().any(|(text, ..)| text == name);
    screen.click_on("In use");
    assert!(listed(&screen, "planks") && listed(&screen, "metal") && !listed(&screen, "brick"));
    screen.click_on("metal");
    screen.click_on("Recent");
    assert!(listed(&screen, "metal") && !listed(&screen, "planks"));
}
