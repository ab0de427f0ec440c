//! What the panes show.

use eframe::egui::{Pos2, Rect, vec2};
use glam::{DVec3, UVec2, Vec3};
use image::{RgbImage, imageops::crop_imm};
use ozone_editor::{
    EditorCommand,
    actions::EditorAction::*,
    edit::{shapes::BrushShape, transform::Transform},
    options::Flag,
    view::{self, icons},
};
use ozone_engine::{
    camera::{Camera, Pose},
    diagnostics::{Switches, System},
    document::Op,
    render::{Gpu, Headless, RenderSettings, RenderTarget, Renderer, Shading, View},
    world::World,
};
use ozone_tests::difference;

use crate::{rig::*, screen::TestUi};

fn render(gpu: &Gpu, renderer: &mut Renderer, world: &World, view: &View, size: UVec2) -> RgbImage {
    let target = RenderTarget::new(gpu, size).unwrap();
    renderer.draw(world, view, target.canvas()).unwrap();
    target.read()
}

fn pane_picture(screen: &TestUi, pane: usize) -> RgbImage {
    let rect = screen.offscreen.interface.pane_rect(pane);
    let [x, y, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()].map(|side| side as u32);
    crop_imm(&screen.offscreen.picture(), x, y, width, height).to_image()
}

#[test]
fn what_is_clicked_is_what_is_drawn_there_in_every_pane_as_the_display_scale_changes() {
    let mut rig = TestEditor::new("add box 3 -2 2 0.7 0.7 0.7 tex=GameData/Tex/Base/banner.png flags=2048\n");
    rig.editor.panes.all.iter_mut().for_each(|pane| pane.shade = view::Shade::Unlit);
    rig.run(&[Toggle(Flag::Grid)]);
    let mut screen = TestUi::new(rig);
    for (scale, pane) in [1.0, 1.25, 2.0, 1.0].into_iter().flat_map(|scale| (0..4).map(move |pane| (scale, pane))) {
        screen.offscreen.scale = scale;
        screen.key("Escape");
        // Clear of the coordinates and the compass, the only red is the banner's.
        let (picture, inside) = (screen.offscreen.picture(), screen.offscreen.interface.pane_rect(pane).shrink(45.0));
        let red = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 80 && pixel[0] / 2 > pixel[1]);
        let places: Vec<Pos2> =
            red.map(|(x, y, _)| Pos2::new(x as f32, y as f32) / scale).filter(|at| inside.contains(*at)).collect();
        let drawn = Rect::from_points(&places);
        assert!(drawn.is_positive() && drawn.width() < 30.0, "{drawn} in pane {pane} at {scale}");

        screen.click(drawn.right_center() + vec2(5.0, 0.0));
        assert!(!screen.editor().session.has_selection(), "pane {pane} at {scale}");
        screen.click(drawn.center());
        assert!(screen.editor().session.has_selection(), "pane {pane} at {scale}");
    }
}

#[test]
fn a_lit_pane_of_any_shape_is_the_games_unculled_picture_even_just_after_a_drag() {
    let mut rig = TestEditor::new("");
    rig.editor.open(Default::default()).unwrap();
    rig.run(&[Toggle(Flag::Grid), Toggle(Flag::Icons), Toggle(Flag::Wires)]);
    let mut screen = TestUi::new(rig);
    let gpu = screen.offscreen.gpu().clone();
    let mut renderer = Renderer::new(&gpu).unwrap();
    screen
        .editor()
        .execute(EditorCommand::Paste { text: "Mesh.Static GameData/Models/pine.obj 40 40 0 0 3".into(), at: None })
        .unwrap();
    for layout in view::PaneLayout::ALL {
        screen.editor().run(Layout(layout));
        let editor = screen.editor();
        let tree = editor.session.world().document().lines().last().unwrap().id();
        editor.session.select([tree]);
        screen.frame(Vec::new());
        // Its origin is outside the pane, and its branches reach in.
        let viewport = screen.editor().panes.viewport(VIEW);
        let offset = viewport.unproject(viewport.size * glam::DVec2::new(1.1, 0.7), 14.0)
            - screen.editor().session.writer(tree).unwrap().statement().position();
        screen.editor().execute(EditorCommand::Transform(Transform::Move(offset))).unwrap();
        screen.key("Escape");

        let (shown, world) = (pane_picture(&screen, VIEW), screen.offscreen.interface.editor.session.world());
        let air = world.atmosphere_at(viewport.camera.eye);
        let markers = screen.offscreen.interface.editor.session.markers().all();
        let movers = &Vec::from_iter(markers.filter_map(|marker| marker.model.clone()));
        let view = View {
            movers,
            settings: RenderSettings::default(),
            switches: Switches::all_but(&[System::Cull]),
            ..View::new(viewport.camera, &air)
        };
        let game = render(&gpu, &mut renderer, world, &view, shown.dimensions().into());
        let above_compass = |picture: &RgbImage| crop_imm(picture, 0, 0, shown.width(), shown.height() - 70).to_image();
        assert!(difference(&above_compass(&shown), &above_compass(&game)) <= 0.001, "{layout:?}");
    }
}

#[test]
fn a_room_that_was_drawn_and_carved_shows_no_crack() {
    let mut rig = TestEditor::new("");
    rig.run(&[Draw(BrushShape::Room)]);
    rig.editor.tools.draw_settings.thickness = 2.0;
    rig.drag(TOP, [-6.0, -4.0, 0.0], [6.0, 12.0, 0.0], PLAIN);
    rig.editor.panes.all[VIEW].pose = Pose { eye: DVec3::new(0.0, 10.0, 4.0), ..Pose::default() };
    for (shape, x) in [(BrushShape::Arch, -5.0), (BrushShape::Cylinder, 1.0)] {
        rig.run(&[Draw(shape), SetOp(Op::Sub)]);
        rig.drag(VIEW, [x, -4.0, 1.0], [x + 3.0, -4.0, 5.0], PLAIN);
        rig.run(&[Nudge(ScreenDirection::Back), Nudge(ScreenDirection::Back), TurnStep(1.0)]);
    }
    let (headless, air, mut random) = (Headless::new().unwrap(), Default::default(), fastrand::Rng::with_seed(3));
    let mut renderer = Renderer::new(headless.gpu()).unwrap();
    for _ in 0..40 {
        let eye = DVec3::new(random.f64() * 10.0 - 5.0, random.f64() * 10.0 - 3.0, 1.0 + random.f64() * 6.0);
        let camera = Camera::perspective(
            Pose { eye, yaw: random.f64() * 120.0 - 60.0, pitch: random.f64() * 60.0 - 30.0 },
            80.0,
        );
        let view = View { background: Vec3::new(1.0, 0.0, 1.0), shading: Shading::Unlit, ..View::new(camera, &air) };
        let picture = render(headless.gpu(), &mut renderer, rig.world(), &view, UVec2::new(400, 300));
        assert!(picture.pixels().all(|pixel| pixel.0 != [255, 0, 255]), "from {eye}");
    }
}

#[test]
fn no_icon_or_label_is_culled_while_any_of_it_is_in_the_pane() {
    const NAME: &str = "WWWWWWWWWWWWWWWWWWWWWWWW";
    let mut screen = TestUi::new(TestEditor::selecting(&format!("pickup {NAME} 0 0 0\n")));
    // The painted extent, measured in the middle of the pane.
    let (middle, pane) = (screen.place(TOP, [0.0; 3]), screen.offscreen.interface.pane_rect(TOP));
    let label =
        screen.texts.iter().find(|(text, rect, _)| text == NAME && pane.contains_rect(*rect)).unwrap().1.expand(3.0);
    let extents = [label.translate(-middle.to_vec2()), Rect::from_center_size(Pos2::ZERO, vec2(24.0, 24.0))];

    let editor = screen.editor();
    let (mut random, mut culled) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let pane = random.usize(..4);
        editor.panes.all[pane].zoom = 10.0_f64.powf(random.f64() * 4.0 - 3.0);
        let viewport = editor.panes.viewport(pane);
        let at = viewport.size * (glam::DVec2::new(random.f64(), random.f64()) * 3.0 - 1.0);
        let depth = if pane == VIEW { 10.0_f64.powf(random.f64() * 2.9) } else { 0.0 };
        editor.panes.all[pane].shift(-viewport.unproject(at, depth));
        let shown = Rect::from_min_size(Pos2::ZERO, vec2(viewport.size.x as f32, viewport.size.y as f32));
        let is_visible =
            extents.iter().any(|extent| extent.translate(vec2(at.x as f32, at.y as f32)).intersects(shown));
        let is_kept = !icons::in_pane(&editor.session, &editor.panes.viewport(pane)).is_empty();
        assert!(is_kept || !is_visible, "at {at} in pane {pane}");
        culled += usize::from(!is_kept);
    }
    assert!(culled > 12_000, "{culled}");
}

#[test]
fn a_thumbnail_has_the_proportions_of_its_image() {
    const MAGENTA: image::Rgb<u8> = image::Rgb([255, 0, 255]);
    for (width, height) in [(512, 128), (16, 32), (64, 64)] {
        let mut rig = TestEditor::new("");
        let tileset = rig.folder.path().join("oztex/tileset");
        std::fs::create_dir_all(&tileset).unwrap();
        RgbImage::from_pixel(width, height, MAGENTA).save(tileset.join("swatch.png")).unwrap();
        rig.run(&[ReloadArt]);
        let mut screen = TestUi::new(rig);
        screen.click_on("Search textures");
        screen.enter("swatch");
        let picture = screen.offscreen.picture();
        let swatch = picture.enumerate_pixels().filter(|(.., pixel)| **pixel == MAGENTA);
        let shown = Rect::from_points(&Vec::from_iter(swatch.map(|(x, y, _)| Pos2::new(x as f32, y as f32)))).size();
        let error = shown.x * height as f32 / width as f32 - shown.y;
        assert!(shown.max_elem() > 60.0 && error.abs() < 3.0, "{width}x{height} shows as {shown}");
    }
}

#[test]
fn only_what_is_selected_wears_the_selections_orange() {
    for line in ["sub box 0 0 0 8 8 8", "trigger - -4 -4 0 4 4 4", "relay a 0 0 1", "mover a 0 0 1"] {
        let mut screen = TestUi::new(TestEditor::new(line));
        let orange = |screen: &TestUi| {
            let is_orange =
                |[r, g, b]: [u8; 3]| r > 130 && (0.6..0.78).contains(&(f32::from(g) / f32::from(r))) && b < r / 2;
            pane_picture(screen, TOP).pixels().filter(|pixel| is_orange(pixel.0)).count()
        };
        let unselected = orange(&screen);
        screen.key("ctrl+a");
        screen.settle();
        assert!(unselected < 10 && orange(&screen) > 30, "{line}: {unselected}, then {}", orange(&screen));
    }
}
