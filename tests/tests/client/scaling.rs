//! The render scale, and the settings that a first start chooses.

use std::fs;

use image::RgbImage;
use ozone_tests::{Desktop, wait_until};

use crate::{
    YARD,
    rig::{Game, launcher},
    stdout,
};

/// The share of the far floor's pixels that repeat the one on their left, in the rig's window.
fn repeated(screen: &RgbImage) -> f64 {
    let places = (400..500).flat_map(|x| (215..245).map(move |y| (x, y)));
    places.filter(|(x, y)| screen[(*x, *y)] == screen[(x - 1, *y)]).count() as f64 / 3000.0
}

#[test]
fn the_video_menu_scales_the_world_and_leaves_the_text_sharp() {
    let game = Game::start(&[]);
    assert!(repeated(&game.desktop.screenshot()) < 0.7);
    // Pause, Settings, Video, and the render scale, from automatic to a quarter.
    game.navigate("Escape Down Down Down Return Return Down Down Down Down");
    let before = game.desktop.screenshot();
    game.desktop.xdotool(&["key", "Right"]);
    wait_until("the change", || (game.desktop.screenshot() != before).then_some(()));
    game.navigate("Escape Escape Escape");
    assert!(game.read("settings.ini").contains("render_scale=0.25"));
    wait_until("coarse pixels", || (repeated(&game.desktop.screenshot()) >= 0.75).then_some(()));
    // Only unscaled letters keep their exact colour in lines a pixel wide.
    let screen = game.desktop.screenshot();
    let is_ink = |x, y| screen[(x, y)].0 == [160, 168, 176];
    let places = (1..200).flat_map(|x| (0..260).map(move |y| (x, y)));
    assert!(places.filter(|(x, y)| is_ink(*x, *y) && !is_ink(x - 1, *y) && !is_ink(x + 1, *y)).count() > 50);
}

#[test]
fn only_a_first_start_chooses_settings() {
    let desktop = Desktop::new(700, 400);
    let recording = "ozone-recording 1\nworld yard.ozone\nwalk 2,0,0,0,0,0\nend";
    for (name, text) in [("yard.ozone", YARD), ("alsa.conf", ""), ("run.txt", recording)] {
        fs::write(desktop.path(name), text).unwrap();
    }
    let stores = |lines: &[&str]| {
        stdout(&launcher(&desktop).args(["--replay", "run.txt"]).output().unwrap());
        let settings = fs::read_to_string(desktop.path("settings.ini")).unwrap();
        assert!(lines.iter().all(|line| settings.lines().any(|stored| stored == *line)), "{settings}");
    };
    // Xvfb has no GPU.
    stores(&["period_profile=1", "window_width=640", "window_height=360", "render_scale=0"]);
    fs::write(desktop.path("settings.ini"), "[AngelTech.Window]\nwindow_width=320\nwindow_height=200\n").unwrap();
    stores(&["period_profile=0", "window_width=320"]);
}
