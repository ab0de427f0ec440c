use std::fs;

use ozone_tests::{Desktop, program, wait_until};

use crate::{
    YARD, camera_in,
    rig::{Game, launcher},
    stderr, stdout,
};

#[test]
fn a_player_walks_looks_and_toggles_the_overlay() {
    let mut game = Game::start(&["--record", "run.txt"]);
    assert_eq!(game.camera(), [0.0, 0.0, 2.0, 90.0, 0.0]);
    let walked = game.act(&["keydown", "w", "sleep", "0.5", "keyup", "w"], |camera| camera[0] > 1.0);
    assert_eq!(walked[1..], [0.0, 2.0, 90.0, 0.0]);
    let turned =
        game.act(&["sleep", "0.3", "mousemove_relative", "100", "50", "sleep", "0.2"], |camera| camera[3] != 90.0);
    let expected = [90.0 + 0.3_f64.to_degrees(), -0.15_f64.to_degrees()];
    assert!((turned[3] - expected[0]).abs() < 0.01 && (turned[4] - expected[1]).abs() < 0.01, "{turned:?}");

    game.desktop.xdotool(&["key", "shift+F9"]);
    wait_until("the expanded overlay", || (game.overlay_ink(330..640) > 100).then_some(()));
    game.desktop.xdotool(&["key", "F9"]);
    wait_until("the overlay to go", || (game.overlay_ink(0..640) < 20).then_some(()));

    game.command("/fly");
    game.act(&["keydown", "space", "sleep", "0.4", "keyup", "space"], |camera| camera[2] > 3.0);
    let end = game.camera();
    game.quit();
    let settings = fs::read_to_string(game.desktop.path("settings.ini")).unwrap().replace(' ', "");
    assert!(
        ["perf_overlay=0", "perf_overlay_expanded=1", "kept=yes"].iter().all(|line| settings.contains(line)),
        "{settings}"
    );

    let replay = game.desktop.command(program("ozone")).args(["--headless", "--replay", "run.txt"]).output();
    assert_eq!(camera_in(&stdout(&replay.unwrap())), end);
}

#[test]
fn one_recording_gives_one_path_at_any_frame_rate() {
    let desktop = Desktop::new(640, 400);
    let moves = "walk 30,0,1,90,0,0\nwalk 25,1,1,80.5,-10,5\nwalk 65,0,1,100,5,4";
    let recording = format!("ozone-recording 1\nworld yard.ozone\n{moves}\nend\n");
    for (name, text) in [("yard.ozone", YARD), ("alsa.conf", ""), ("run.txt", &recording)] {
        fs::write(desktop.path(name), text).unwrap();
    }
    let end = |flags: &[&str]| stdout(&launcher(&desktop).args(["--replay", "run.txt"]).args(flags).output().unwrap());
    let undrawn = end(&["--headless"]);
    assert!(undrawn.starts_with("step 120 at ") && camera_in(&undrawn)[0] > 15.0, "{undrawn}");
    for fps in [30, 500] {
        let settings = format!("[Settings]\nmax_fps={fps}\nwindow_width=320\nwindow_height=200");
        fs::write(desktop.path("settings.ini"), settings).unwrap();
        assert_eq!(end(&["--period"]), undrawn);
    }
}

#[test]
fn a_changed_world_is_reloaded_and_the_player_keeps_their_place() {
    let mut game = Game::start(&["--start", "-6,3,2,45,-5"]);
    fs::write(game.desktop.path("yard.ozone"), format!("{YARD}add box -6 3 0 9 1 9\n")).unwrap();
    wait_until("the reload", || game.log().contains("reloaded").then_some(()));
    assert_eq!(game.camera(), [-6.0, 3.0, 2.5, 45.0, -5.0]);
    fs::write(game.desktop.path("new.ozls"), "entity \"new\" : trigger {\n}\n").unwrap();
    game.await_log("reloaded", 2);
    game.command("/world courtyard");
    game.desktop.focus("Ozone - Courtyard");
    game.quit();
}

#[test]
fn without_a_sound_device_it_warns_once_and_plays() {
    let desktop = Desktop::new(640, 400);
    fs::write(desktop.path("alsa.conf"), "").unwrap();
    fs::write(desktop.path("run.txt"), "ozone-recording 1\nworld Courtyard\nwalk 2,0,1,0,0,0\nend").unwrap();
    let mut command = desktop.command(program("ozone"));
    let output = command.args(["--replay", "run.txt"]).env("PULSE_SERVER", "unix:/nonexistent").output().unwrap();
    assert!(stdout(&output).starts_with("step 2 at "));
    let warnings = stderr(&output);
    let about_sound: Vec<&str> =
        warnings.lines().filter(|line| line.starts_with("warning") && !line.contains("recording")).collect();
    assert_eq!(about_sound, ["warning: there is no sound device, so the game is silent"]);
}

#[test]
fn a_window_without_opengl_3_3_says_so() {
    let desktop = Desktop::new(640, 400);
    let output = desktop.command(program("ozone")).env("MESA_GL_VERSION_OVERRIDE", "3.1").output().unwrap();
    let message = stderr(&output);
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(message.contains("OpenGL 3.3 is needed"), "{message}");
}
