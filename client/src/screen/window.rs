//! raylib's window, and what it hears of the mouse and the keyboard.

use std::{
    ffi::{CStr, c_char, c_int, c_void},
    panic,
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Result, anyhow};
use glam::UVec2;
use ozone_engine::render::{Canvas, Gpu};
use raylib::{ffi, prelude::*};
use smallvec::SmallVec;

use super::Screen;

pub struct Window {
    gpu: Gpu,
    pub raylib: RaylibHandle,
    thread: RaylibThread,
}

/// The first thing that raylib warned of, which is why a window did not open.
static FIRST_WARNING: Mutex<Option<String>> = Mutex::new(None);

pub(super) fn log_raylib(level: TraceLogLevel, text: &str) {
    log::debug!("raylib: {text}");
    if level as i32 >= TraceLogLevel::LOG_WARNING as i32 {
        FIRST_WARNING.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| text.to_owned());
    }
}

/// raylib keeps only a frame's last state of each button and last turn of the wheel, which loses a quick click and
/// most of a touchpad's scrolling.
#[derive(Clone)]
pub struct Mouse {
    /// The buttons pressed since this was last taken.
    pub clicks: Vec<i32>,
    pub down: SmallVec<[i32; 8]>,
    /// In notches away from the player.
    pub wheel: f64,
}

static MOUSE: Mutex<Mouse> = Mutex::new(Mouse { clicks: Vec::new(), down: SmallVec::new_const(), wheel: 0.0 });

fn mouse() -> MutexGuard<'static, Mouse> {
    MOUSE.lock().unwrap_or_else(PoisonError::into_inner)
}

type ButtonCallback = extern "C" fn(*mut c_void, c_int, c_int, c_int);
type ScrollCallback = extern "C" fn(*mut c_void, f64, f64);

unsafe extern "C" {
    pub fn glfwGetCurrentContext() -> *mut c_void;
    fn glfwSetMouseButtonCallback(window: *mut c_void, callback: ButtonCallback) -> Option<ButtonCallback>;
    fn glfwSetScrollCallback(window: *mut c_void, callback: ScrollCallback) -> Option<ScrollCallback>;
    fn glfwGetKey(window: *mut c_void, key: c_int) -> c_int;
    fn glfwGetKeyName(key: c_int, scancode: c_int) -> *const c_char;
}

/// What a key types in the player's keyboard layout. The code must be one of GLFW's. With no window there is no layout.
pub fn typed_by(key: i32) -> Option<char> {
    // SAFETY: GLFW runs while there is a window, and the name is null or a C string that lasts until the next call.
    unsafe {
        let name = ffi::IsWindowReady().then(|| glfwGetKeyName(key, 0)).filter(|name| !name.is_null())?;
        CStr::from_ptr(name).to_str().ok()?.chars().next()
    }
}

extern "C" fn note_scroll(_window: *mut c_void, _sideways: f64, away: f64) {
    mouse().wheel += away;
}

extern "C" fn note_button(_window: *mut c_void, button: c_int, is_down: c_int, _modifiers: c_int) {
    let Mouse { clicks, down, .. } = &mut *mouse();
    down.retain(|other| *other != button);
    if is_down != 0 {
        clicks.push(button);
        down.push(button);
    }
}

impl Window {
    pub fn open(size: UVec2, configure: impl FnOnce(&mut RaylibBuilder)) -> Result<Self> {
        raylib::core::callbacks::set_trace_log_callback(log_raylib).map_err(|error| anyhow!("{error}"))?;
        let mut builder = raylib::init();
        configure(builder.size(size.x as i32, size.y as i32).title("Ozone"));
        // raylib-rs reports a window that did not open by panicking.
        let hook = panic::take_hook();
        panic::set_hook(Box::new(|_| {}));
        let built = panic::catch_unwind(|| builder.build());
        panic::set_hook(hook);
        let (mut raylib, thread) = built.map_err(|_| {
            let warning = FIRST_WARNING.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default();
            let cause = warning.split_once("Description: ").map_or(&*warning, |(_, cause)| cause);
            if cause.to_lowercase().contains("display") || cause.contains("platform") {
                anyhow!("there is no display to open a window on ({cause}); --shot and --bench work with --headless")
            } else {
                anyhow!("OpenGL 3.3 is needed, and the window could not get it ({cause})")
            }
        })?;
        raylib.set_exit_key(None);
        // SAFETY: raylib links GLFW, whose current context is the window that has just opened.
        unsafe {
            glfwSetMouseButtonCallback(glfwGetCurrentContext(), note_button);
            glfwSetScrollCallback(glfwGetCurrentContext(), note_scroll);
        }
        // SAFETY: the window's context is current, and the name is a C string.
        let gpu = Gpu::new(|name| unsafe { ffi::rlGetProcAddress(name.as_ptr()) }.cast_const())?;
        Ok(Self { gpu, raylib, thread })
    }

    pub fn canvas(&self) -> Canvas {
        let size = glam::IVec2::new(self.raylib.get_render_width(), self.raylib.get_render_height());
        Canvas { framebuffer: None, size: size.max(glam::IVec2::ONE).as_uvec2() }
    }

    /// In points on macOS, and in pixels elsewhere.
    pub fn size(&self) -> UVec2 {
        let size = glam::IVec2::new(self.raylib.get_screen_width(), self.raylib.get_screen_height());
        size.max(glam::IVec2::ONE).as_uvec2()
    }

    /// The canvas's pixels to each unit of the window's size and the pointer's place.
    pub fn pixels_per_unit(&self) -> f64 {
        if cfg!(target_os = "macos") { f64::from(self.canvas().size.y) / f64::from(self.size().y) } else { 1.0 }
    }

    /// What is less than a notch of the wheel is kept for later.
    pub fn take_mouse(&mut self) -> Mouse {
        let mouse = &mut *mouse();
        let left = Mouse { clicks: Vec::new(), down: mouse.down.clone(), wheel: mouse.wheel.fract() };
        std::mem::replace(mouse, left)
    }

    /// raylib holds Caps Lock and Num Lock down for as long as their lights are on.
    pub fn is_key_down(&self, key: i32) -> bool {
        // SAFETY: the window's context is current, and GLFW checks the key.
        unsafe { glfwGetKey(glfwGetCurrentContext(), key) != 0 }
    }

    /// Takes in what has happened since the last call. raylib's own end of a frame would do so too early, before any
    /// wait for the next.
    pub fn poll_events(&mut self) {
        // SAFETY: the window is open.
        unsafe { ffi::PollInputEvents() };
    }

    /// Shows the frame.
    pub fn present(&mut self) {
        ozone_engine::profile_scope!(ozone_engine::diagnostics::GPU_WAIT);
        // SAFETY: the window is open.
        unsafe { ffi::SwapScreenBuffer() };
        // Two frames keep the GPU busy, and more would only delay what the player does. Under vertical sync it has
        // time to spare, and each frame that waits is a whole refresh of lag.
        self.gpu.pace(if self.raylib.get_window_state().vsync_hint() { 1 } else { 2 });
    }

    pub fn set_title(&self, title: &str) {
        self.raylib.set_window_title(&self.thread, title);
    }
}

impl Screen for Window {
    fn gpu(&self) -> &Gpu {
        &self.gpu
    }
}
