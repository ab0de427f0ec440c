//! The window on screens of other sizes and scales, and keyboards of other layouts.

use std::fs;

use ozone_tests::{Desktop, wait_until};

use crate::{
    YARD,
    rig::{Game, launcher},
    stdout,
};

#[test]
fn a_window_larger_than_the_screen_fits_it() {
    let settings = "[AngelTech.Window]\nwindow_width=1920\nwindow_height=1080\n[Settings]\nperiod_profile=1\n";
    let game = Game::open(&[("settings.ini", settings)], &["--world", "yard.ozone"]);
    let window = game.desktop.focus("Ozone - yard");
    let info = stdout(&game.desktop.command("xwininfo").args(["-id", &window]).output().unwrap());
    let [left, top, width, height] = ["Absolute upper-left X:", "Absolute upper-left Y:", "Width:", "Height:"]
        .map(|name| info.lines().find_map(|line| line.trim().strip_prefix(name)?.trim().parse::<i32>().ok()).unwrap());
    // The window manager's frame takes a few pixels, and its title bar must show.
    assert!((0..5).contains(&left) && (10..40).contains(&top), "{info}");
    assert!((635..=640).contains(&(left + width)) && (390..=400).contains(&(top + height)), "{info}");
}

#[test]
fn a_first_start_sizes_the_window_by_the_displays_scale() {
    let desktop = Desktop::new(900, 500);
    let recording = "ozone-recording 1\nworld yard.ozone\nwalk 2,0,0,0,0,0\nend";
    for (name, text) in [("yard.ozone", YARD), ("alsa.conf", ""), ("run.txt", recording)] {
        fs::write(desktop.path(name), text).unwrap();
    }
    // Desktops state a scale of 125% in this way.
    let scale = ["-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 120"];
    stdout(&desktop.command("xprop").args(scale).output().unwrap());
    stdout(&launcher(&desktop).args(["--replay", "run.txt"]).output().unwrap());
    let settings = fs::read_to_string(desktop.path("settings.ini")).unwrap();
    assert!(settings.contains("window_width=800") && settings.contains("window_height=450"), "{settings}");
}

#[test]
fn the_list_of_keys_follows_the_keyboards_layout() {
    let game = Game::start(&[]);
    // Pause, Settings and the keys.
    game.navigate("Escape Down Down Down Return Up Up Up Return");
    let shown_in = |layout: &str, is_right: &dyn Fn(&image::RgbImage) -> bool| {
        stdout(&game.desktop.command("setxkbmap").arg(layout).output().unwrap());
        wait_until(layout, || Some(game.desktop.screenshot()).filter(is_right))
    };
    let american = game.desktop.screenshot();
    shown_in("fr", &|screen| *screen != american);
    shown_in("us", &|screen| *screen == american);
}
