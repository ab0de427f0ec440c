//! Keeps the window and its settings in step, whichever of them changes.

use glam::UVec2;
use raylib::prelude::WindowState;

use crate::{
    config::{Config, table},
    screen::Window,
};

/// What the window was last told, or last seen to be.
pub struct Video {
    wanted_size: UVec2,
    seen_size: UVec2,
    is_fullscreen: bool,
    has_vsync: bool,
}

impl Video {
    pub fn open(config: &Config) -> anyhow::Result<(Self, Window)> {
        let mut window = Window::open(config.window_size(), |builder| _ = builder.resizable())?;
        window.raylib.set_window_min_size(320, 200);
        let wanted_size = config.window_size();
        let seen_size = window.canvas().size;
        Ok((Self { wanted_size, seen_size, is_fullscreen: false, has_vsync: false }, window))
    }

    /// Returns whether the window has moved, and the pointer with it.
    pub fn sync(&mut self, window: &mut Window, config: &mut Config) -> bool {
        let size = window.canvas().size;
        let raylib = &mut window.raylib;
        if self.has_vsync != config.is_on(table::VSYNC) {
            self.has_vsync ^= true;
            let hint = WindowState::default().set_vsync_hint(true);
            if self.has_vsync { raylib.set_window_state(hint) } else { raylib.clear_window_state(hint) }
        }
        let is_resized = std::mem::replace(&mut self.seen_size, size) != size;
        if self.is_fullscreen != config.is_on(table::FULLSCREEN) {
            self.is_fullscreen ^= true;
            raylib.toggle_borderless_windowed();
            return true;
        }
        if !self.is_fullscreen && self.wanted_size != config.window_size() {
            self.wanted_size = config.window_size();
            raylib.set_window_size(self.wanted_size.x as i32, self.wanted_size.y as i32);
        } else if !self.is_fullscreen && is_resized {
            self.wanted_size = size;
            config.set_window_size(size);
        }
        is_resized
    }
}
