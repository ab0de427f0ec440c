//! Settings that suit the machine, for a player who has none yet.

use glam::{IVec2, UVec2};
use raylib::window;

use crate::{
    config::{Config, table},
    floor::FloorTimer,
    screen::{Screen, Window},
};

/// A busy frame of the default profile takes about ten floors, and there should be 60 in a second.
const MOST_FLOOR_MS: f64 = 1000.0 / 60.0 / 10.0;
const SMALLER_WINDOWS: [UVec2; 2] = [UVec2::new(960, 540), UVec2::new(640, 360)];

pub fn choose_settings(window: &Window, config: &mut Config) {
    // However many cores fill its pixels, a software rasteriser sets up triangles on one.
    if window.gpu().is_software() || floor_ms(window) > MOST_FLOOR_MS {
        log::info!("this machine draws slowly, so the Period profile is on; see Settings > Picture");
        config.suggest(table::PERIOD, 1.0);
    }
    let monitor = window::get_current_monitor();
    let desktop = IVec2::new(window::get_monitor_width(monitor), window::get_monitor_height(monitor)).as_uvec2();
    let mut sizes = [config.window_size()].into_iter().chain(SMALLER_WINDOWS);
    if let Some(size) = sizes.find(|size| size.cmple(desktop).all()) {
        config.suggest(table::WIDTH, size.x.into());
        config.suggest(table::HEIGHT, size.y.into());
    }
}

fn floor_ms(window: &Window) -> f64 {
    let mut floor = FloorTimer::new(window);
    floor.sample(window, window.canvas());
    floor.median_ms()
}
