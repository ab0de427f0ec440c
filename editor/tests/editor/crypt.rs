//! The steps of `docs/tutorial-crypt.md` in a real window, and a walk through the level that they build.

use ozone_engine::{
    audit,
    document::Kind,
    problem::Severity,
    sim::{Input, Simulation},
    world::{Contents, World, WorldSource},
};
use ozone_tests::Desktop;

use crate::{
    designer::{Designer, picture_folder, walk_to},
    rig::*,
};

const FILE: &str = "Crypt/World.ozone";

/// In the Top pane.
fn at([x, y]: [i32; 2]) -> Coordinates {
    [x.into(), y.into(), 0.0]
}

fn drag(me: &mut Designer, from: [i32; 2], to: [i32; 2]) {
    me.drag(TOP, at(from), at(to));
}

fn look(me: &mut Designer, from: [i32; 2], toward: [i32; 2]) {
    me.look(at(from), at(toward));
}

fn place(me: &mut Designer, name: &str, spot: [i32; 2]) {
    me.choose(name);
    me.click(TOP, at(spot));
}

fn place_on_wall(me: &mut Designer, name: &str, spot: Coordinates) {
    me.choose(name);
    me.click(VIEW, spot);
}

fn set_base_and_height(me: &mut Designer, base: f64, height: f64) {
    me.set("Base", base);
    me.set("Height", height);
}

/// Presses `keys` in the 3D pane for the picture, and then goes back to two panes and no light.
fn picture(me: &mut Designer, name: &str, keys: &str) {
    if picture_folder().is_some() {
        me.save(FILE);
        me.hover(VIEW);
        me.key(keys);
        me.shoot(&format!("crypt-{name}"));
        me.key("alt+2 ctrl+2");
    }
}

fn draw_the_rock(me: &mut Designer) {
    me.key("ctrl+a Delete ctrl+2 alt+2 5");
    me.click_on("Level");
    me.click_on("Add a sky");
    me.set("Brightness", 0.2);
    me.choose("box, cliff_mossy");
    set_base_and_height(me, -14.0, 32.0);
    drag(me, [-24, -44], [24, 20]);
    me.choose("sphere");
    me.set("Base", -4.0);
    me.set("Sides", 7.0);
    drag(me, [13, 2], [37, 26]);
}

fn carve_two_storeys(me: &mut Designer) {
    me.choose("box, subtract, crypt");
    set_base_and_height(me, -11.0, 18.0);
    drag(me, [15, -23], [21, -17]);
    me.choose("tomb_floor");
    set_base_and_height(me, -12.0, 2.0);
    drag(me, [-7, -25], [7, -15]);
    me.choose("ossuary");
    set_base_and_height(me, -10.0, 8.0);
    drag(me, [-15, -32], [15, -8]);
    drag(me, [-22, -23], [-16, -17]);
    me.choose("water");
    drag(me, [-7, -25], [7, -15]);
    me.choose("box, crypt");
    me.set("Base", 0.0);
    drag(me, [-14, -40], [14, 4]);
    me.choose("arch, ashlar");
    me.set("Base", 8.0);
    me.set("Sides", 16.0);
    drag(me, [-8, -40], [8, 4]);
}

fn bend_the_corridor(me: &mut Designer) {
    me.choose("rubble");
    me.set("Height", 7.0);
    drag(me, [10, 11], [38, 17]);
    drag(me, [-3, 3], [3, 9]);
    me.choose("repeat round");
    me.set("Count", 4.0);
    me.set("Angle", 90.0);
    me.click(TOP, at([8, 6]));
    place(me, "player start", [22, 14]);
    me.set("Yaw", 270.0);
    picture(me, "plan", "Escape ctrl+4 Home");
    me.key("Home");
    look(me, [30, 16], [20, 11]);
    place_on_wall(me, "torch", [20.0, 11.0, 11.0]);
    look(me, [1, 10], [-3, 5]);
    place_on_wall(me, "torch", [-3.0, 5.0, 11.0]);
}

fn trim_the_ramp(me: &mut Designer) {
    me.choose("ramp, tomb_floor");
    set_base_and_height(me, 0.0, 8.0);
    drag(me, [-4, -12], [4, 4]);
    look(me, [12, -22], [3, -4]);
    me.key("p");
    me.click(VIEW, [8.0, -12.0, 0.0]);
    me.choose("box, skull_band");
    me.set("Height", 2.0);
    drag(me, [3, -12], [4, 4]);
    me.key("shift+t");
    me.drag(VIEW, [3.5, 4.0, 1.0], [3.5, 4.0, 9.0]);
    me.key("m");
    me.drag_with("ctrl", TOP, [3.5, -9.0, 0.0], [-3.5, -9.0, 0.0]);
    me.click_with("shift", VIEW, [4.0, -6.0, 4.0]);
    me.key("shift+i shift+e alt+f bracketright bracketright");
    picture(me, "trim", "ctrl+1");
}

fn place_eight_pillars(me: &mut Designer) {
    place(me, "pillar", [-9, -32]);
    me.drag_with("ctrl", TOP, at([-9, -32]), at([-9, -24]));
    me.key("ctrl+r ctrl+r");
    me.choose("select its instances");
    me.drag_with("ctrl", TOP, at([-9, -32]), at([9, -32]));
    me.key("ctrl+f shift+g");
    look(me, [-2, -14], [6, -32]);
    place_on_wall(me, "torch", [8.2, -31.8, 4.0]);
    look(me, [0, -39], [0, -20]);
    picture(me, "pillars", "ctrl+1 alt+1");
    me.click_on("Done");
}

fn set_the_ambush(me: &mut Designer) {
    const RAIDERS: [[i32; 2]; 3] = [[-12, -4], [12, -4], [-12, -37]];
    place(me, "statue", [0, -38]);
    place(me, "sarcophagus", [0, -33]);
    me.key("alt+Left");
    place(me, "pickup scattergun", [0, -15]);
    me.choose("raider");
    RAIDERS.into_iter().for_each(|spot| me.click_with("shift", TOP, at(spot)));
    place(me, "goldkey", [0, -28]);
    me.key("j");
    RAIDERS.into_iter().for_each(|spot| me.click(TOP, at(spot)));
}

fn add_the_door_and_the_lift(me: &mut Designer) {
    look(me, [-4, -20], [14, -20]);
    place_on_wall(me, "doorway", [14.0, -20.0, 3.0]);
    me.choose("box, highland door");
    me.set("Height", 6.0);
    drag(me, [14, -23], [15, -17]);
    me.key("shift+f");
    me.choose("make a door");
    me.click_on("Lock and behaviour");
    me.fill("Key", "GoldKey");
    me.choose("boards");
    set_base_and_height(me, -1.0, 1.0);
    drag(me, [15, -23], [21, -17]);
    me.choose("make a lift");
    place(me, "point light", [18, -20]);
}

fn wire_the_gate(me: &mut Designer) {
    me.set("Base", -10.0);
    place(me, "exit", [-19, -20]);
    place(me, "point light", [0, -20]);
    me.set("Colour", 70.0);
    me.set_nth("Colour", 2, 255.0);
    me.set("Intensity", 2.5);
    look(me, [10, -24], [-15, -22]);
    me.key("p");
    me.choose("tomb_floor");
    me.click(VIEW, [-10.0, -20.0, -10.0]);
    me.choose("crypt");
    me.click(VIEW, [-8.0, -20.0, -2.0]);
    place_on_wall(me, "gate", [-15.0, -20.0, -7.0]);
    place_on_wall(me, "torch", [-15.0, -15.0, -6.0]);
    place_on_wall(me, "torch", [-15.0, -26.0, -6.0]);
    place_on_wall(me, "button", [-15.0, -26.0, -8.0]);
    me.key("j");
    me.click(VIEW, [-15.25, -19.0, -5.0]);
    me.key("m");
    if picture_folder().is_some() {
        look(me, [-2, -28], [-15, -22]);
        me.key("Escape z");
        me.click(VIEW, [-14.5, -26.0, -8.0]);
        picture(me, "gate", "alt+1");
        me.key("z");
    }
}

fn sculpt_the_hill(me: &mut Designer) {
    me.set("Base", 8.0);
    place(me, "new terrain", [16, -8]);
    me.key("Home");
    me.choose("raise");
    me.set("Radius", 36.0);
    drag(me, [-6, -48], [-6, 24]);
    drag(me, [0, 24], [0, -48]);
    drag(me, [8, -56], [8, 32]);
    me.choose("flatten");
    me.set("Radius", 8.0);
    drag(me, [56, 14], [30, 14]);
    me.choose("paint the ground, highland path");
    me.set("Radius", 4.0);
    drag(me, [76, 18], [32, 14]);
    me.key("m");
    for rock in [[-20, 12], [28, 21]] {
        me.click(TOP, at(rock));
        me.choose("cut for the selection");
    }
    me.choose("scatter");
    me.set("Radius", 16.0);
    drag(me, [56, -12], [8, -40]);
    drag(me, [56, 40], [8, 36]);
    place(me, "sun", [70, 14]);
    place(me, "player start", [62, 16]);
    me.key("Escape Home");
    picture(me, "hill", "ctrl+1 alt+1");
}

fn assert_can_be_finished(world: &World) {
    let mut game = Simulation::new(world, None);
    let heights = |game: &mut Simulation, route: &[[f32; 2]]| {
        Vec::from_iter(route.iter().map(|goal| walk_to(game, world, *goal)))
    };
    let to_the_hall = [[40.0, 14.0], [8.0, 14.0], [1.0, 10.0], [0.0, 4.0], [0.0, -4.0], [0.0, -20.0]];
    assert_eq!(heights(&mut game, &to_the_hall), [8.0, 8.0, 8.0, 8.0, 4.0, 0.0]);
    assert_eq!(game.npcs().count(), 0);
    heights(&mut game, &[[0.0, -28.0]]);
    assert_eq!(game.npcs().count(), 3, "the key brings the ambush");

    heights(&mut game, &[[4.0, -20.0], [18.0, -20.0]]);
    for _ in 0..180 {
        game.step(world, &Input::default());
    }
    let to_the_button = [[12.0, -20.0], [10.0, -28.0], [-12.0, -28.0], [-13.7, -26.0]];
    assert_eq!(heights(&mut game, &to_the_button), [-10.0; 4]);
    heights(&mut game, &[[-12.0, -20.0], [-19.0, -20.0]]);
    assert_eq!(game.destination(), Some("Courtyard"));
}

#[test]
fn a_mapper_builds_a_crypt_that_can_be_played_to_its_exit() {
    let mut me = Designer::new(Desktop::new(1400, 800));
    for step in [
        draw_the_rock,
        carve_two_storeys,
        bend_the_corridor,
        trim_the_ramp,
        place_eight_pillars,
        set_the_ambush,
        add_the_door_and_the_lift,
        wire_the_gate,
        sculpt_the_hill,
    ] {
        step(&mut me);
        me.save(FILE);
    }
    if let Some(folder) = picture_folder() {
        // The first picture is the game's, from the top of the ramp.
        let mut game = me.window.desktop.command(ozone_tests::program("ozone"));
        game.args(["--headless", "--world", FILE, "--start=0,3,11,0,-14", "--shot"]);
        assert!(game.arg(folder.join("editor-crypt-hall.png")).status().unwrap().success());
    }

    let world = WorldSource::File(me.window.desktop.path(FILE)).open().unwrap();
    let report = audit::run(&world, &audit::AuditOptions::default());
    assert_eq!([Severity::Error, Severity::Warning].map(|severity| report.count(severity)), [0, 0], "{report:?}");

    let session = &me.twin.editor().session;
    let pillars = session.instances_of("pillar");
    assert_eq!(pillars.len(), 8);
    for pillar in pillars {
        let parts = session.with_placed(pillar).filter_map(|line| session.markers().get(line));
        let lights = Vec::from_iter(parts.filter(|part| part.kind == Kind::PointLight));
        assert!(matches!(lights[..], [light] if light.anchor.x.abs() < 8.0), "each has a torch that faces inward");
    }

    let parapets = world.brushes().filter(|brush| brush.bounds().size().abs_diff_eq([1.0, 16.0, 10.0].into(), 1e-3));
    let sides = Vec::from_iter(parapets.map(|brush| brush.mapping_of_polygon(glam::DVec3::X)));
    assert_eq!(sides.len(), 2);
    for side in sides {
        let [foot, head, top] = [[-12.0, 0.0], [4.0, 8.0], [4.0, 10.0]].map(|[y, z]| side.uv([4.0, y, z].into()).y);
        assert!((foot - head).abs() < 1e-3 && ((top - head).abs() - 0.25).abs() < 1e-3, "one row runs up the slope");
    }

    let pool = world.brushes().find(|brush| brush.contents() == Contents::Liquid).unwrap();
    assert_near(pool.bounds(), boxed([-7.0, -25.0, -12.0], [7.0, -15.0, -10.25]));
    assert!(!is_solid(&world, [0.0, -20.0, 15.9]) && is_solid(&world, [7.0, -20.0, 14.0]), "the vault");
    assert_can_be_finished(&world);
}
