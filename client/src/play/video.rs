//! Keeps the window and its settings in step, whichever of them changes.

use glam::{UVec2, Vec3};
use raylib::prelude::WindowState;

use super::first_start;
use crate::{
    config::{Config, table},
    monitor::DesktopArea,
    screen::{Screen, Window},
};

const SMALLEST_WINDOW: UVec2 = UVec2::new(320, 200);

/// What the window was last told, or last seen to be.
pub struct Video {
    wanted_size: UVec2,
    /// The wanted size, or less where the screen has no room for that.
    given_size: UVec2,
    seen: DesktopArea,
    /// In full screen, the area to come back to.
    windowed: Option<DesktopArea>,
    has_vsync: bool,
    pub refresh_rate: f64,
}

impl Video {
    pub fn open(config: &mut Config) -> anyhow::Result<(Self, Window)> {
        // raylib centres a window that is larger than the work area far off the screen, so it starts small.
        let mut window = Window::open(SMALLEST_WINDOW, |builder| {
            builder.resizable().hidden();
            if cfg!(target_os = "macos") {
                builder.highdpi();
            }
        })?;
        window.raylib.set_window_min_size(SMALLEST_WINDOW.x as i32, SMALLEST_WINDOW.y as i32);
        if config.is_first_start() {
            first_start::choose_size(&window, config);
        }
        let wanted_size = config.window_size();
        let given_size = window.place(window.work_area().resized(wanted_size));
        window.raylib.clear_window_state(WindowState::default().set_window_hidden(true));
        // Mesa sizes the back buffer anew only as it shows one, so the first frame would be cut to the small window.
        window.gpu().clear(window.canvas(), Vec3::ZERO);
        window.present();
        window.poll_events();
        let refresh_rate = window.refresh_rate();
        let seen = window.area();
        Ok((Self { wanted_size, given_size, seen, windowed: None, has_vsync: false, refresh_rate }, window))
    }

    /// Returns whether the window has moved, and the pointer with it.
    pub fn sync(&mut self, window: &mut Window, config: &mut Config) -> bool {
        if self.has_vsync != config.is_on(table::VSYNC) {
            self.has_vsync ^= true;
            let hint = WindowState::default().set_vsync_hint(true);
            if self.has_vsync { window.raylib.set_window_state(hint) } else { window.raylib.clear_window_state(hint) }
        }
        let area = window.area();
        let before = std::mem::replace(&mut self.seen, area);
        if area != before {
            // It may be on another monitor now.
            self.refresh_rate = window.refresh_rate();
        }
        let is_resized = area.size != before.size;
        match (self.windowed, config.is_on(table::FULLSCREEN)) {
            (None, true) => self.windowed = Some(window.enter_fullscreen()),
            (Some(windowed), false) => {
                window.leave_fullscreen(windowed);
                self.windowed = None;
            }
            (Some(_), true) => return is_resized,
            (None, false) if self.wanted_size != config.window_size() => {
                self.wanted_size = config.window_size();
                window.unmaximise();
                self.given_size = window.place(area.resized(self.wanted_size));
            }
            (None, false) => {
                if is_resized && area.size != self.given_size {
                    self.wanted_size = area.size;
                    self.given_size = area.size;
                    config.set_window_size(area.size);
                }
                return is_resized;
            }
        }
        true
    }
}
