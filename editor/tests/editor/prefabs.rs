//! Making, placing, editing, unlinking and sharing prefabs.

use std::{fs, time::Instant};

use eframe::egui::vec2;
use fastrand::Rng;
use glam::{DVec3, UVec2};
use image::RgbImage;
use ozone_editor::{
    EditorCommand,
    actions::EditorAction::{self, *},
    commands::prefabs::PrefabAction::{self, Close, Make, MakeUnique, Unlink},
    edit::{catalogue::EntityPreset, transform::Transform},
    options,
    storage::{Answer, StorageQuestion},
};
use ozone_engine::{
    camera::{Camera, Pose},
    document::{ArgId, Kind},
    export::ExportFormat,
    geometry::Aabb,
    render::{Headless, RenderTarget, Renderer, Shading, View},
    sim::{Body, Colliders},
    world::{World, WorldSource},
};
use ozone_tests::{difference, wait_until};

use crate::{
    history::do_something,
    inputs::{pick, seeds},
    rig::*,
    screen::TestUi,
};

/// An L, so that a turn or a mirror shows. Its instances are at x = 0, and at x = 10 turned to the right.
const ELBOWS: &str = "prefab elbow\nadd box 0 0 2 2 4 2\nadd box 2 0 1 2 2 2\nend\n\
                      instance elbow 0 0 0\ninstance elbow 10 0 0 90 mirror\n";

impl TestEditor {
    pub fn double_click(&mut self, pane: usize, place: Coordinates) {
        (0..2).for_each(|_| self.click(pane, place, PLAIN));
        let pointer = self.pointer(pane, place, PLAIN);
        self.editor.controller().double_click(pointer);
    }

    fn place_prefab(&mut self, name: &str, pane: usize, place: Coordinates) {
        let at = self.pointer(pane, place, PLAIN);
        self.execute(EditorCommand::Place { preset: EntityPreset::named(Kind::Instance, name), at });
    }

    fn shift(&mut self, offset: Coordinates) {
        self.execute(EditorCommand::Transform(Transform::Move(offset.into())));
    }

    fn notice(&mut self) -> String {
        self.editor.tick(Instant::now());
        self.editor.status.notice.clone().map(|notice| notice.text).unwrap_or_default()
    }
}

fn wires(world: &World) -> Vec<String> {
    let wiring = world.wiring();
    wiring.wires().map(|wire| format!("{} {}", wire.to, wiring.ends(wire).count())).collect()
}

#[test]
fn a_pillar_is_placed_eight_times_and_changed_once() {
    let mut rig = TestEditor::selecting("add box -14 0 0.5 3 1 3\nadd box -14 0 3 1 4 1\n");
    rig.run(&[Prefab(Make), Grid(6), NudgeCopy(ScreenDirection::Right)]);
    rig.run(&[Repeat; 6]);
    let instances = String::from_iter((0..8).map(|n| format!("instance prefab1 {} 0 0\n", -14 + 4 * n)));
    assert!(
        rig.text().starts_with("prefab prefab1\nadd box 0 0 0.5 ") && rig.text().ends_with(&instances),
        "{}",
        rig.text()
    );

    rig.run(&[Escape]);
    rig.double_click(FRONT, [-2.0, 0.0, 4.0]);
    rig.drag(FRONT, [-1.8, 0.0, 5.0], [-1.8, 0.0, 9.0], SHIFT);
    rig.run(&[Escape, Escape]);
    assert!(rig.editor.session.open_instance().is_none() && rig.text().ends_with(&instances));
    assert!((0..8).all(|n| is_solid(rig.world(), [f64::from(-14 + 4 * n), 0.0, 7.9])), "{}", rig.text());
    assert_near(rig.bounds(), boxed([-3.5, -1.5, 0.0], [-0.5, 1.5, 9.0]));
}

#[test]
fn an_instance_is_clicked_dragged_and_enclosed_as_one_thing() {
    let mut rig = TestEditor::new(ELBOWS);
    rig.drag(TOP, [-1.5, -3.0, 0.0], [1.5, 3.0, 0.0], CTRL);
    assert!(!rig.editor.session.has_selection(), "half of it was enclosed");
    rig.click(TOP, [2.5, 0.5, 0.0], PLAIN);
    rig.drag(TOP, [-0.5, 0.5, 0.0], [-0.5, 6.5, 0.0], PLAIN);
    assert_eq!(rig.text(), ELBOWS.replace("elbow 0 0 0", "elbow 0 6 0"));
    rig.run(&[Mirror(ScreenAxis::Right)]);
    assert!(is_solid(rig.world(), [2.0, 6.0, 3.0]) && !is_solid(rig.world(), [0.0, 6.0, 3.0]));
    rig.run(&[Hide]);
    rig.click(TOP, [2.5, 6.5, 0.0], PLAIN);
    assert!(!rig.editor.session.has_selection());
}

#[test]
fn what_is_drawn_in_a_turned_and_mirrored_instance_lands_there_and_in_the_others() {
    let mut rig = TestEditor::new(ELBOWS);
    assert!(is_solid(rig.world(), [10.0, 2.0, 1.0]));
    rig.double_click(TOP, [10.0, 2.0, 0.0]);
    rig.click(TOP, [0.0, 0.0, 0.0], PLAIN);
    assert!(!rig.editor.session.has_selection(), "the rest of the world is locked");
    rig.drag(TOP, [9.0, 5.0, 0.0], [11.0, 7.0, 0.0], PLAIN);
    assert_near(Aabb { max: rig.bounds().max.with_z(0.0), ..rig.bounds() }, boxed([9.0, 5.0, 0.0], [11.0, 7.0, 0.0]));
    assert!(is_solid(rig.world(), [6.0, 0.0, 0.2]));
    rig.run(&[Delete]);
    assert_eq!(rig.text(), ELBOWS);
    rig.place_prefab("elbow", TOP, [0.0, 9.0, 0.0]);
    assert!(rig.notice().contains("cannot hold itself") && rig.text() == ELBOWS);
}

#[test]
fn prefabs_nest_and_open_one_level_at_a_time() {
    let mut rig = TestEditor::selecting(ELBOWS);
    rig.run(&[Prefab(Make), Duplicate]);
    rig.shift([0.0, 10.0, 0.0]);
    rig.double_click(TOP, [2.0, 10.0, 0.0]);
    rig.double_click(TOP, [2.0, 10.0, 0.0]);
    assert_eq!(rig.editor.session.selection().open.len(), 2);
    rig.shift([0.0, 0.0, 5.0]);
    for [x, y] in [[2.0, 0.0], [2.0, 10.0], [10.0, 2.0], [10.0, 12.0]] {
        assert!(is_solid(rig.world(), [x, y, 6.0]) && !is_solid(rig.world(), [x, y, 1.0]), "{}", rig.text());
    }
    rig.run(&[Prefab(Close), Prefab(MakeUnique), Prefab(Close)]);
    assert_eq!(rig.editor.session.instances_of("elbow2").len(), 2);
    assert_eq!(rig.world().problems(), []);
}

#[test]
fn a_closed_instance_says_why_it_cannot_be_painted() {
    let mut rig = TestEditor::new(ELBOWS);
    rig.run(&[PaintTool]);
    rig.click(TOP, [0.0, 0.0, 0.0], PLAIN);
    assert!(rig.notice().contains("Double-click") && rig.text() == ELBOWS);
}

#[test]
fn wires_survive_making_copying_and_renaming_an_instance() {
    let text =
        "add box 0 0 2 4 4 1 move=0,0,4 name=bars\nrelay in 0 3 1 target=bars\nrelay outside 9 0 1 target=bars\n";
    let mut rig = TestEditor::new(text);
    rig.select(&[0, 1]);
    rig.run(&[Prefab(Make)]);
    assert_eq!(wires(rig.world()), ["prefab1.bars 1"; 2]);
    let lines = rig.editor.session.selected();
    rig.execute(EditorCommand::Rename { lines, arg: ArgId::Name, name: "east".into() });
    rig.run(&[SelectAll, Duplicate]);
    assert_eq!(wires(rig.world()), ["east.bars 1", "east.bars 1", "east2.bars 1", "east2.bars 1"]);
}

#[test]
fn a_bundled_button_and_gate_meet_their_wall_and_are_connected() {
    let mut rig = TestEditor::new(format!("{FLOOR}{WALL}"));
    rig.place_prefab("gate", VIEW, [-3.0, -4.0, 3.0]);
    rig.place_prefab("button", VIEW, [4.0, -4.0, 3.0]);
    rig.run(&[ConnectTool]);
    rig.click(VIEW, [-3.0, -4.25, 3.0], PLAIN);
    let wired = "instance gate -3 -4 0 name=gate1\ninstance button 4 -4 3 target=gate1\n";
    assert!(rig.text().ends_with(wired) && wires(rig.world()) == ["gate1 1"], "{}", rig.text());
    rig.click(VIEW, [-3.0, -4.25, 3.0], CTRL);
    assert_eq!(wires(rig.world()), [""; 0]);
}

#[test]
fn a_copy_takes_its_prefab_to_another_world_once() {
    let mut rig = TestEditor::new("");
    let text = TestEditor::selecting(ELBOWS).editor.session.copy();
    (0..2).for_each(|_| rig.execute(EditorCommand::Paste { text: text.clone(), at: None }));
    assert_eq!((rig.text().matches("prefab").count(), rig.world().brushes().count()), (1, 8));
}

#[test]
fn a_shared_file_is_edited_in_the_world_and_replaced_only_when_asked() {
    let mut rig = TestEditor::selecting(ELBOWS);
    rig.editor.enable_persistence(&rig.folder.path().join("kept"));
    let file = rig.folder.path().join("Prefabs/elbow.ozprefab");
    rig.run(&[SharePrefab]);
    let (first, placed) = (fs::read_to_string(&file).unwrap(), rig.text());
    assert_eq!(format!("prefab elbow\n{first}end\n{placed}"), ELBOWS);

    rig.run(&[Prefab(PrefabAction::Open), Prefab(Close)]);
    assert_eq!(rig.text(), placed, "a look leaves no copy");
    rig.double_click(TOP, [2.0, 0.0, 0.0]);
    rig.run(&[Delete, SharePrefab]);
    assert!(matches!(rig.editor.storage.question, Some(StorageQuestion::OverwritePrefab(..))));
    assert_eq!(fs::read_to_string(&file).unwrap(), first);
    rig.editor.answer(Answer::Yes);
    assert_eq!((rig.text(), rig.world().brushes().count()), (placed, 2));
    let other = rig.folder.path().join("Other.ozone");
    fs::write(&other, "instance elbow 0 0 0").unwrap();
    assert_eq!(WorldSource::File(other).open().unwrap().brushes().count(), 1);
    rig.run(&[EarlierVersions]);
    let Some(StorageQuestion::Versions(kept)) = rig.editor.storage.question.take() else { panic!("none are listed") };
    assert!(kept.iter().any(|version| fs::read_to_string(&version.file).unwrap() == first));

    rig.editor.tick(Instant::now());
    fs::write(&file, first).unwrap();
    wait_until("the file to be read again", || {
        rig.editor.tick(Instant::now());
        (rig.world().brushes().count() == 4).then_some(())
    });
}

#[test]
fn reloading_scripts_keeps_the_open_prefab_its_selection_and_undo() {
    let mut rig = TestEditor::new(ELBOWS);
    rig.double_click(TOP, [2.0, 0.0, 0.0]);
    rig.shift([0.0, 1.0, 0.0]);
    rig.run(&[ReloadArt]);
    rig.shift([0.0, 1.0, 0.0]);
    assert_near(rig.bounds(), boxed([1.0, 1.0, 0.0], [3.0, 3.0, 2.0]));
    rig.run(&[Undo, Undo]);
    assert!(rig.text() == ELBOWS && rig.editor.session.has_selected_brush());
}

fn random_prefab(random: &mut Rng) -> String {
    let mut part = |op: &str| {
        let [x, y, z] = [(); 3].map(|()| f64::from(random.i8(-6..6)) / 2.0);
        let shape = pick(random, &["box X 3 2 4", "box X 2 5 1 30", "cyl X 1 2 4 7", "pyr X 3 3 4"]);
        let texture =
            pick(random, &["brick.png uv=world", "banner.png", "planks.png facepx_tex=GameData/Tex/Base/tiles.png"]);
        format!("{op} {} tex=GameData/Tex/Base/{texture}\n", shape.replace('X', &format!("{x} {y} {z}")))
    };
    ["add", "add", "sub", "add"].map(&mut part).concat()
}

fn random_transform(random: &mut Rng) -> Transform {
    let pivot = DVec3::new(1.0, -0.5, 2.0);
    match random.u8(..4) {
        0 => Transform::Move(DVec3::from([(); 3].map(|()| f64::from(random.i8(-3..3))))),
        1 => Transform::Scale { pivot, factors: 1.0 - 2.0 * pick(random, &DVec3::AXES) },
        _ => Transform::Turn { pivot, axis: random.usize(..3), degrees: pick(random, &[90.0, 180.0, 30.0, -72.5]) },
    }
}

/// The copy is unlinked first and transformed afterwards, so the instance's own transform has no part in it.
#[test]
fn an_instance_equals_its_unlinked_copy_in_picture_and_in_collision() {
    let headless = Headless::new().unwrap();
    let mut renderer = Renderer::new(headless.gpu()).unwrap();
    let target = RenderTarget::new(headless.gpu(), UVec2::new(320, 240)).unwrap();
    let mut hits = 0;
    for mut random in seeds(12) {
        let [inner, outer] = [(); 2].map(|()| random_prefab(&mut random));
        let text =
            format!("prefab a\n{inner}end\nprefab b\n{outer}instance a 3 0 1 90 mirror\nend\ninstance b 0 0 0\n");
        let [mut linked, mut copy] = [(); 2].map(|()| TestEditor::selecting(&text));
        copy.run(&[Prefab(Unlink), Prefab(Unlink)]);
        for transform in [(); 3].map(|()| random_transform(&mut random)) {
            [&mut linked, &mut copy].into_iter().for_each(|rig| rig.execute(EditorCommand::Transform(transform)));
        }
        let copy = World::from_text(&copy.text()).unwrap();
        assert_eq!((copy.prefabs().instances().count(), copy.brushes().count()), (0, 8));
        let worlds = [linked.world(), &copy];
        let centre = linked.bounds().centre();

        let pose = Pose { eye: centre, yaw: random.f64() * 360.0, pitch: random.f64() * 120.0 - 60.0 };
        let [a, b]: [RgbImage; 2] = worlds.map(|world| {
            let air = world.atmosphere_at(centre);
            let view = View { shading: Shading::Unlit, ..View::new(Camera::orthographic(pose, 14.0, 40.0), &air) };
            renderer.draw(world, &view, target.canvas()).unwrap();
            target.read()
        });
        assert!(difference(&a, &RgbImage::new(320, 240)) > 0.05, "it shows");
        assert!(difference(&a, &b) <= 0.001, "{} of the pixels differ in\n{}", difference(&a, &b), linked.text());

        let colliders = worlds.map(|world| Colliders::new(world, Aabb::around(centre, DVec3::splat(40.0))));
        for _ in 0..40 {
            let mut way = || DVec3::from([(); 3].map(|()| random.f64() - 0.5));
            let from = centre + way().normalize() * 20.0;
            let motion = centre + way() * 6.0 - from;
            let body = Body::upright(from, Body::PLAYER_SIZE);
            let [a, b] = [0, 1].map(|world| colliders[world].sweep(&body, motion).map_or(2.0, |hit| hit.fraction));
            assert!((a - b).abs() < 1e-3, "{a} is not {b} in\n{}", linked.text());
            hits += usize::from(a < 1.0);
        }
    }
    assert!(hits > 200);
}

#[test]
fn an_instance_is_exported_as_its_unlinked_copy() {
    let text =
        format!("{FLOOR}{WALL}instance gate 0 -4 0 name=g\ninstance button 6 -4 3 target=g\ninstance lift 9 9 0 90\n");
    let mut rig = TestEditor::new(text);
    let export = |rig: &TestEditor, name: &str| {
        let folder = rig.folder.path().join(name);
        fs::create_dir(&folder).unwrap();
        let formats = [(ExportFormat::Map, "out.map"), (ExportFormat::Glb, "out.glb")];
        formats
            .map(|(format, file)| fs::read(&format.write(rig.world(), &folder.join(file)).unwrap().files[0]).unwrap())
    };
    let linked = export(&rig, "linked");
    rig.run(&[SelectAll, Prefab(Unlink), SelectAll, Prefab(Unlink), SelectAll, Ungroup, Ungroup]);
    assert!(!rig.text().contains("instance") && !rig.text().contains("group"));
    let [map, glb] = export(&rig, "unlinked");
    assert_eq!(String::from_utf8_lossy(&linked[0]), String::from_utf8_lossy(&map));
    assert_eq!(linked[1].len(), glb.len());
}

#[test]
fn random_edits_of_prefabs_groups_and_layers_are_undone_to_the_same_bytes() {
    let text = format!(
        "\u{feff}# A world.\r\n{ELBOWS}# ---- Hall ----\n{FLOOR}instance door -4 0 0\n# ---- Top ----\n{CUBE}light point 0 0 6 9 9 9 1"
    );
    let own = [Make, PrefabAction::Open, PrefabAction::Open, Close, MakeUnique, Unlink].map(Prefab);
    let actions: Vec<EditorAction> = [&own[..], &[Group, Ungroup, NewLayer, MoveToLayer, SelectAll, Slice]].concat();
    let mut edits_in_place = 0;
    for mut random in seeds(24) {
        let mut rig = TestEditor::new(&text);
        rig.editor.tools.draw_settings.sides = 6;
        for _ in 0..80 {
            let before = (rig.text(), rig.editor.session.open_instance());
            let spot = [random.f64() * 16.0 - 5.0, random.f64() * 4.0 - 2.0, 0.0];
            match random.u8(..10) {
                0..3 => rig.run(&[pick(&mut random, &actions)]),
                3 => rig.double_click(TOP, spot),
                4 if random.bool() => rig.place_prefab(pick(&mut random, &["elbow", "torch", "gate"]), TOP, spot),
                4 => rig.editor.session.choose_layer(pick(&mut random, &["Default", "Hall", "Top"])),
                _ => do_something(&mut rig, &mut random),
            }
            edits_in_place += usize::from(before.1.is_some() && before.0 != rig.text());
        }
        let lines =
            |world: &World| Vec::from_iter(world.document().lines().iter().map(|line| line.text().into_owned()));
        let last = rig.text();
        assert_eq!(lines(rig.world()), lines(&World::from_text(&last).unwrap()));
        while rig.editor.session.undo().is_some() {}
        assert_eq!(rig.text(), text);
        while rig.editor.session.redo().is_some() {}
        assert_eq!(rig.text(), last);
    }
    assert!(edits_in_place > 30, "{edits_in_place}");
}

#[test]
fn a_prefab_is_dragged_from_the_browser_and_edited_from_the_inspector() {
    let mut rig = TestEditor::new(FLOOR);
    rig.run(&[BrowserTab(options::BrowserTab::Prefabs)]);
    let mut screen = TestUi::new(rig);
    screen.drag(screen.find("pillar"), screen.place(TOP, [2.0, 2.0, 0.0]));
    assert_eq!(screen.text(), format!("{FLOOR}instance pillar 2 2 0\n"));
    screen.click_on("Unlink");
    assert_eq!(screen.text().matches("group=pillar 1").count(), 3);
    screen.key("ctrl+z");
    screen.click_on("Edit");
    assert!(screen.shows("Editing the prefab pillar"));
    screen.click_on("Done");
    assert_eq!(screen.text(), format!("{FLOOR}instance pillar 2 2 0\n"));
}

#[test]
fn out_can_be_typed_into_an_open_prefab_and_taken_out_again() {
    let with = |keys: &str| format!("prefab guard\n  npc Walker 0 0 0{keys}\nend\ninstance guard 4 0 0\n");
    let mut screen = TestUi::new(TestEditor::selecting(&with("")));
    screen.key("shift+g");
    screen.key("ctrl+a");
    let mut fill = |label, text| {
        screen.click(screen.field(label) + vec2(110.0, 0.0));
        screen.key("ctrl+a");
        screen.key("Delete");
        screen.enter(text);
        (screen.text(), screen.texts.iter().any(|(text, ..)| text == "out"))
    };
    assert_eq!(fill("Signals", "out"), (with(" target=out"), true));
    assert_eq!(fill("Name", "self"), (with(" target=out name=self"), true));
    assert_eq!(fill("Signals", ""), (with(" name=self"), false));
}
