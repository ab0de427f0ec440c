//! The monitor that the window is on, and the window's place on it.
#![expect(unsafe_code, reason = "raylib has no form of these calls")]

use std::ffi::{c_int, c_void};

use glam::{IVec2, UVec2};
use raylib::{prelude::WindowState, window};

use crate::screen::{Window, glfwGetCurrentContext};

const GLFW_AUTO_ICONIFY: c_int = 0x0002_0006;
/// For a monitor that does not say.
const USUAL_REFRESH_RATE: f64 = 60.0;

unsafe extern "C" {
    fn glfwGetMonitors(count: &mut c_int) -> *const *mut c_void;
    fn glfwGetMonitorWorkarea(monitor: *mut c_void, x: &mut c_int, y: &mut c_int, w: &mut c_int, h: &mut c_int);
    fn glfwGetWindowFrameSize(
        window: *mut c_void,
        left: &mut c_int,
        top: &mut c_int,
        right: &mut c_int,
        bottom: &mut c_int,
    );
    fn glfwGetWindowContentScale(window: *mut c_void, x: &mut f32, y: &mut f32);
    fn glfwSetWindowAttrib(window: *mut c_void, attribute: c_int, value: c_int);
}

/// A part of the desktop, in the units of windows: points on macOS, and pixels elsewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DesktopArea {
    pub corner: IVec2,
    pub size: UVec2,
}

impl DesktopArea {
    /// The nearest to `wanted` that lies within this one, below a title bar.
    fn holding(self, wanted: Self, title_bar: u32) -> Self {
        let size = wanted.size.min(self.size.saturating_sub(UVec2::Y * title_bar)).max(UVec2::ONE);
        let first = self.corner + IVec2::Y * title_bar as i32;
        let last = self.corner + self.size.as_ivec2() - size.as_ivec2();
        Self { corner: wanted.corner.min(last).max(first), size }
    }

    /// An area of another size with the same centre.
    pub fn resized(self, size: UVec2) -> Self {
        Self { corner: self.corner + (self.size.as_ivec2() - size.as_ivec2()) / 2, size }
    }
}

impl Window {
    /// Without its frame.
    pub fn area(&self) -> DesktopArea {
        let corner = self.raylib.get_window_position();
        DesktopArea { corner: IVec2::new(corner.x as i32, corner.y as i32), size: self.size() }
    }

    /// Its monitor, less the task bar and the like. With no monitor, it is the window itself.
    pub fn work_area(&self) -> DesktopArea {
        let index = window::get_current_monitor();
        let [mut count, mut x, mut y, mut width, mut height] = [0; 5];
        // SAFETY: GLFW runs while there is a window, and the index is within its list.
        unsafe {
            let monitors = glfwGetMonitors(&mut count);
            if index >= count {
                return self.area();
            }
            glfwGetMonitorWorkarea(*monitors.add(index as usize), &mut x, &mut y, &mut width, &mut height);
        }
        DesktopArea { corner: IVec2::new(x, y), size: IVec2::new(width, height).max(IVec2::ONE).as_uvec2() }
    }

    /// In frames a second.
    pub fn refresh_rate(&self) -> f64 {
        let has_monitor = window::get_monitor_count() > 0;
        let rate = has_monitor.then(|| window::get_monitor_refresh_rate(window::get_current_monitor()));
        rate.filter(|rate| *rate > 1).map_or(USUAL_REFRESH_RATE, f64::from)
    }

    /// How many times larger the player wants things on this monitor, beyond what the system does to a window itself.
    pub fn display_scale(&self) -> f64 {
        let [mut across, mut down] = [1.0; 2];
        // raylib's own call answers 1, unless raylib is also left to scale the window and the pointer.
        // SAFETY: the window's context is current.
        unsafe { glfwGetWindowContentScale(glfwGetCurrentContext(), &mut across, &mut down) };
        (f64::from(down) / self.pixels_per_unit()).max(1.0)
    }

    /// Moves and sizes the window, as nearly so as keeps all of it in reach. Returns the size that it was given.
    pub fn place(&mut self, wanted: DesktopArea) -> UVec2 {
        let [mut left, mut top, mut right, mut bottom] = [0; 4];
        // SAFETY: the window's context is current.
        unsafe { glfwGetWindowFrameSize(glfwGetCurrentContext(), &mut left, &mut top, &mut right, &mut bottom) };
        let area = self.work_area().holding(wanted, top.max(0) as u32);
        self.cover(area);
        area.size
    }

    /// For a window whose size must stay. raylib puts one that is larger than the work area far off the screen.
    pub fn keep_in_reach(&mut self) {
        let work = self.work_area();
        let corner = work.resized(self.size()).corner.max(work.corner);
        self.raylib.set_window_position(corner.x, corner.y);
    }

    fn cover(&mut self, DesktopArea { corner, size }: DesktopArea) {
        self.raylib.set_window_position(corner.x, corner.y);
        self.raylib.set_window_size(size.x as i32, size.y as i32);
    }

    /// Returns the area to come back to.
    pub fn enter_fullscreen(&mut self) -> DesktopArea {
        let windowed = self.area();
        // raylib's full screen stays above all other windows on Windows and macOS, even once it has lost the focus.
        if cfg!(windows) {
            let monitor = window::get_current_monitor();
            let corner = window::get_monitor_position(monitor);
            let size = IVec2::new(window::get_monitor_width(monitor), window::get_monitor_height(monitor)).as_uvec2();
            self.unmaximise();
            self.raylib.set_window_state(WindowState::default().set_window_undecorated(true));
            self.cover(DesktopArea { corner: IVec2::new(corner.x as i32, corner.y as i32), size });
        } else {
            let yields = c_int::from(cfg!(target_os = "macos"));
            // SAFETY: the window's context is current.
            unsafe { glfwSetWindowAttrib(glfwGetCurrentContext(), GLFW_AUTO_ICONIFY, yields) };
            self.raylib.toggle_borderless_windowed();
        }
        windowed
    }

    pub fn leave_fullscreen(&mut self, windowed: DesktopArea) {
        if cfg!(windows) {
            self.raylib.clear_window_state(WindowState::default().set_window_undecorated(true));
            self.cover(windowed);
        } else {
            self.raylib.toggle_borderless_windowed();
        }
    }

    pub fn unmaximise(&mut self) {
        if self.raylib.is_window_maximized() {
            self.raylib.restore_window();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_centred_and_never_leaves_the_work_area() {
        let area = |x, y, width, height| DesktopArea { corner: IVec2::new(x, y), size: UVec2::new(width, height) };
        // A second monitor on the left, with a task bar.
        let work = area(-1920, 0, 1920, 1040);
        let placed = |width, height| work.holding(work.resized(UVec2::new(width, height)), 31);
        assert_eq!(placed(1280, 720), area(-1600, 160, 1280, 720));
        assert_eq!(placed(1920, 1080), area(-1920, 31, 1920, 1009));
        assert_eq!(placed(7680, 1000), area(-1920, 31, 1920, 1000));
    }
}
