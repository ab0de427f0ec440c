//! The program in a real window. The first test is the route of `docs/tutorial.md`.

use std::fs;

use eframe::egui::Pos2;
use ozone_engine::{audit, problem::Severity, sim::Simulation, world::WorldSource};
use ozone_tests::{Desktop, wait_until};

use crate::{
    designer::{Designer, EditorWindow, walk_to},
    rig::*,
    screen::TestUi,
};

#[test]
fn a_new_user_builds_two_rooms_and_saves_checks_and_plays_them() {
    let desktop = Desktop::new(1400, 800);
    let game = desktop.path("game");
    script(&game, r#"/bin/cp "$2" played.ozone"#);
    fs::write(desktop.path("editor.ini"), format!("[Options]\nclient={}\n", game.display())).unwrap();
    let mut me = Designer::new(desktop);

    me.key("ctrl+4");

    me.click_on("brick");
    me.choose("room");
    me.drag(TOP, [-8.0, -9.0, 0.0], [8.0, -25.0, 0.0]);
    me.key("Home");
    me.shoot("room");

    me.choose("arch");
    me.choose("subtract");
    me.drag(VIEW, [-2.5, -8.0, 0.1], [2.5, -8.0, 5.5]);
    me.shoot("arch");

    me.choose("box");
    me.choose("add");
    me.click_on("planks");
    me.drag(TOP, [-8.0, -20.0, 0.0], [8.0, -25.0, 0.0]);
    me.choose("ramp");
    me.drag(TOP, [-1.0, -14.0, 0.0], [-4.0, -20.0, 0.0]);
    me.choose("stairs");
    me.drag(TOP, [1.0, -16.0, 0.0], [4.0, -20.0, 0.0]);

    me.key("p");
    me.click_on("cobbles");
    me.click(VIEW, [0.0, -11.0, 0.0]);
    me.key("o");
    me.click(TOP, [0.0, -14.0, 0.0]);
    me.key("F8");
    me.stroke(me.twin.find("Walker"), me.twin.place(TOP, [-2.5, -22.0, 0.0]));
    me.key("F4");
    me.stroke(me.twin.find("Exit"), me.twin.place(TOP, [2.5, -23.5, 0.0]));
    me.click(TOP, [2.5, -17.5, 0.0]);
    me.key("f");
    me.shoot("stairs");
    me.key("Escape ctrl+1 F12");
    me.shoot("done");

    me.window.send("key ctrl+s");
    me.window.enter("TwoRooms");
    let saved = me.window.wait_for_file("TwoRooms/World.ozone", |_| true);
    assert_eq!(saved, me.twin.text(), "a German locale and a real window change nothing");
    me.window.send("key ctrl+p");
    me.window.wait_for_file("played.ozone", |played| played == saved);

    let world = WorldSource::File(me.window.desktop.path("TwoRooms/World.ozone")).open().unwrap();
    let report = audit::run(&world, &audit::AuditOptions::default());
    assert_eq!([Severity::Error, Severity::Warning].map(|severity| report.count(severity)), [0, 0], "{report:?}");
    for part in [
        "sub hull ",
        "facepy_tex=GameData/Tex/Base/cobbles.png",
        "light point 0 -14 ",
        "npc Walker -2.5 -22 2",
        "portal Courtyard ",
    ] {
        assert!(saved.contains(part), "no `{part}` in\n{saved}");
    }
    let (arch, ramp, stairs) = ([0.0, -11.0], [[-2.5, -12.0], [-2.5, -21.5]], [[2.5, -14.0], [2.5, -21.5]]);
    let route = [arch, ramp[0], ramp[1], stairs[1], stairs[0], stairs[1], ramp[1], ramp[0], arch, [0.0, 6.0]];
    let mut game = Simulation::new(&world, None);
    assert_eq!(route.map(|goal| walk_to(&mut game, &world, goal)), [0.0, 0.0, 2.0, 2.0, 0.0, 2.0, 2.0, 0.0, 0.0, 0.0]);

    me.window.send("key ctrl+q");
    assert!(me.window.program.wait().success());
    assert!(me.window.wait_for_file("editor.ini", |_| true).contains("problems_open=1"));
}

#[test]
fn the_clipboard_the_pad_and_a_popped_out_pane_work_in_a_real_window() {
    let window = EditorWindow::on(CUBE);
    window.send("key ctrl+a ctrl+c ctrl+alt+v");
    window.wait_for_title("*");
    window.point(Pos2::new(600.0, 400.0));
    window.send("key KP_End ctrl+k");
    window.enter("pop the pane out");
    let popped = window.desktop.focus("Pane 1");
    // From below, right is -X.
    window.send(&format!("mousemove --window {popped} 200 200 key Right ctrl+s"));
    window.wait_for_file("a.ozone", |text| text == format!("{CUBE}add box -0.5 0 2 4 4 4\n"));
}

#[test]
fn closing_the_window_asks_and_a_crash_is_recovered_through_the_systems_dialog() {
    let window = EditorWindow::on(CUBE);
    window.send("key ctrl+a Prior");
    window.wait_for_title("*");
    window.send("key alt+F4");
    let has_backup = |folder: fs::DirEntry| folder.path().join("1.ozone").exists().then_some(());
    wait_until("a backup", || window.desktop.path("autosave").read_dir().ok()?.flatten().find_map(has_backup));
    let EditorWindow { program, desktop, .. } = window;
    drop(program);

    script(&desktop.path("zenity"), "echo chosen.ozone");
    let window = EditorWindow::start(desktop, &[]);
    window.send("key Return");
    window.wait_for_title("a *");
    window.send("key ctrl+shift+s");
    assert_eq!(window.wait_for_file("chosen.ozone", |_| true), "add box 0 0 2.5 4 4 4\n");
}

#[test]
fn a_minimised_editor_backs_up_its_work_and_asks_before_it_closes() {
    let window = EditorWindow::on(CUBE);
    window.send(&format!("windowsize {} 1 1 key ctrl+a Prior", window.id));
    window.wait_for_title("*");
    window.send(&format!("windowminimize --sync {}", window.id));
    let has_backup = |folder: fs::DirEntry| folder.path().join("1.ozone").exists().then_some(());
    wait_until("a backup", || window.desktop.path("autosave").read_dir().ok()?.flatten().find_map(has_backup));
    // Any key will do to ask the window manager for what a task bar's Close does.
    let close_all =
        r#"<keybind key="F7"><action name="ForEach"><then><action name="Close"/></then></action></keybind>"#;
    let rules = format!(
        r#"<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard>{close_all}</keyboard></openbox_config>"#
    );
    ozone_engine::files::write(&window.desktop.path(".config/openbox/rc.xml"), rules.as_bytes()).unwrap();
    assert!(window.desktop.command("openbox").arg("--reconfigure").status().unwrap().success());
    window.send("sleep 0.5 key F7");
    window.desktop.focus("Ozone Editor");
    wait_until("the save", || {
        window.send("key Return");
        fs::read_to_string(window.desktop.path("a.ozone")).ok().filter(|text| text != CUBE)
    });
}

#[test]
fn undo_works_under_french_german_and_russian_layouts() {
    let window = EditorWindow::on(CUBE);
    // The X key code of the key that undoes: Z's, or where a US keyboard has Z.
    for (layout, code) in [("fr", 25), ("de", 29), ("ru", 52)] {
        assert!(window.desktop.command("setxkbmap").arg(layout).status().unwrap().success());
        window.point(Pos2::new(600.0, 400.0));
        window.send("mousedown 1 mousemove_relative 50 80 mouseup 1");
        window.wait_for_title("a *");
        window.send(&format!("key ctrl+{code}"));
        window.wait_for_title("a - ");
    }
}

#[test]
fn play_opens_the_real_game_on_the_unsaved_world_and_sends_it_the_next_change() {
    ozone_tests::program("ozone");
    let wall = "add box 0 -6 2 40 40 1 tex=GameData/Tex/Base/grass.png flags=2048";
    let window = EditorWindow::on(&format!("{FLOOR}playerstart 0 0 0\n{wall}\n"));
    let is_green = || {
        let picture = window.desktop.screenshot();
        let green = picture.pixels().filter(|pixel| pixel[1] > pixel[0].saturating_add(15).max(pixel[2]));
        green.count() * 3 > picture.pixels().len()
    };
    window.send("key ctrl+p");
    window.desktop.focus("^Ozone - a");
    wait_until("the wall", || is_green().then_some(()));
    assert!(window.desktop.path("ozone.log").exists() && !window.desktop.path(".config/ozone").exists());

    window.desktop.focus("Ozone Editor");
    window.send("key ctrl+l");
    window.enter("3");
    window.send("key Delete ctrl+p");
    window.wait_for_title("a *");
    window.desktop.focus("^Ozone - a");
    // The pause menu tints the void a little.
    let is_dark = |pixel: &&image::Rgb<u8>| pixel.0.iter().all(|channel| *channel < 8);
    let shows_the_void = || window.desktop.screenshot().pixels().filter(is_dark).count() > 450_000;
    wait_until("the wall to go", || (!is_green() && shows_the_void()).then_some(()));
    assert!(fs::read_to_string(window.desktop.path("a.ozone")).unwrap().contains(wall));
    window.send("key alt+F4");
}

/// ALSA's `file` device keeps what it is given.
#[test]
fn the_sounds_panel_plays_a_file_and_does_no_harm_without_a_device() {
    let mut twin = TestUi::new(TestEditor::new(FLOOR));
    twin.key("F6");
    let first = twin.find("FILES") + eframe::egui::vec2(40.0, 22.0);
    let click_first_sound = |alsa: &str| {
        let desktop = Desktop::new(1400, 800);
        fs::write(desktop.path("alsa.conf"), alsa).unwrap();
        fs::write(desktop.path("a.ozone"), FLOOR).unwrap();
        let window = EditorWindow::start(desktop, &["a.ozone"]);
        window.send("key F6");
        window.point(first.round());
        window.send("click 1");
        window
    };

    let window = click_first_sound("pcm.!default { type file; file heard.raw; slave.pcm { type null } }");
    let has_sound = |samples: &Vec<u8>| samples.iter().filter(|byte| **byte != 0).count() > 10_000;
    wait_until("the sound", || fs::read(window.desktop.path("heard.raw")).ok().filter(has_sound));
    drop(window);

    let mut window = click_first_sound("");
    window.send("key ctrl+q");
    assert!(window.program.wait().success());
}

#[test]
fn a_maximised_window_comes_back_so_and_remembers_its_other_size() {
    let desktop = Desktop::new(1400, 800);
    fs::write(desktop.path("editor.ini"), "[Layout]\nmain_w=1000\nmain_h=600\nmain_max=1\n").unwrap();
    let mut window = EditorWindow::start(desktop, &["--period"]);
    let is_as_wide_as_the_screen = || window.desktop.xdotool(&["getwindowgeometry", &window.id]).contains(" 1400x");
    wait_until("the window to be maximised", || is_as_wide_as_the_screen().then_some(()));
    window.send("key ctrl+q");
    assert!(window.program.wait().success());
    let settings = window.wait_for_file("editor.ini", |_| true);
    assert!(["main_max=1", "main_w=1000", "main_h=600"].iter().all(|line| settings.contains(line)), "{settings}");
}
