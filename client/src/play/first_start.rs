//! Settings that suit the machine, for a player who has none yet.

use glam::UVec2;

use crate::{
    config::{Config, table},
    floor::FloorTimer,
    screen::{Screen, Window},
};

/// A busy frame of the default profile takes about ten floors, and there should be 60 in a second.
const MOST_FLOOR_MS: f64 = 1000.0 / 60.0 / 10.0;
const SMALLER_WINDOWS: [UVec2; 2] = [UVec2::new(960, 540), UVec2::new(640, 360)];

pub fn choose_profile(window: &Window, config: &mut Config) {
    // However many cores fill its pixels, a software rasteriser sets up triangles on one.
    if window.gpu().is_software() || floor_ms(window) > MOST_FLOOR_MS {
        log::info!("this machine draws slowly, so the Period profile is on; see Settings > Picture");
        config.suggest(table::PERIOD, 1.0);
    }
}

/// The default size at the display's scale, or the next that the screen has room for.
pub fn choose_size(window: &Window, config: &mut Config) {
    let room = window.work_area().size;
    let scaled = |size: UVec2| (size.as_dvec2() * window.display_scale()).round().as_uvec2();
    let mut sizes = [config.window_size()].into_iter().chain(SMALLER_WINDOWS).map(scaled);
    if let Some(size) = sizes.find(|size| size.cmple(room).all()) {
        config.suggest(table::WIDTH, size.x.into());
        config.suggest(table::HEIGHT, size.y.into());
    }
}

fn floor_ms(window: &Window) -> f64 {
    let mut floor = FloorTimer::new(window);
    floor.sample(window, window.canvas());
    floor.median_ms()
}
