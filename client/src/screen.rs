//! Where frames go: raylib's window, or a context with no display that raylib's 2D drawing is started on.
#![expect(unsafe_code, reason = "raylib's bindings have no safe form of these calls")]

use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::{CStr, c_char, c_int, c_void},
    panic,
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Result, anyhow};
use glam::UVec2;
use ozone_engine::{
    assets::Image,
    render::{Canvas, Gpu, Headless},
    stamp::Stamp,
};
use raylib::{ffi, prelude::*};
use smallvec::SmallVec;

use crate::text::text;

/// Draws with raylib's 2D functions on whatever is bound.
pub struct Painter2d(());

impl RaylibDraw for Painter2d {}

impl Painter2d {
    pub fn measure(&self, text: &str, size: i32) -> i32 {
        // SAFETY: a painter exists only while raylib has its default font, and the text ends in a NUL.
        unsafe { ffi::MeasureText(text!("{text}\0").as_ptr().cast(), size) }
    }

    /// The bindings' own call allocates.
    pub fn write(&mut self, text: &str, x: i32, y: i32, size: i32, colour: Color) {
        // SAFETY: as above.
        unsafe { ffi::DrawText(text!("{text}\0").as_ptr().cast(), x, y, size, colour) }
    }

    /// Stretches one of the `cells` that lie side by side in the image over the area.
    pub fn draw_cell(&mut self, image: &Image, [cell, cells]: [u32; 2], area: Rectangle, tint: Color) {
        let texture = self.texture(image);
        let width = texture.width as f32 / cells as f32;
        let from = Rectangle::new(cell as f32 * width, 0.0, width, texture.height as f32);
        // SAFETY: a painter exists only while raylib's GL layer is running, and the texture is loaded.
        unsafe { ffi::DrawTexturePro(texture, from, area, Vector2::new(0.0, 0.0), 0.0, tint) };
    }

    /// Repeats a texture over a canvas of this size, a texel to a pixel and without blending.
    pub fn cover(&mut self, texture: &TiledTexture, size: UVec2) {
        let whole = Rectangle::new(0.0, 0.0, size.x as f32, size.y as f32);
        // SAFETY: as above.
        unsafe {
            ffi::rlDrawRenderBatchActive();
            ffi::rlDisableColorBlend();
            ffi::DrawTexturePro(texture.0, whole, whole, Vector2::new(0.0, 0.0), 0.0, Color::WHITE);
            ffi::rlDrawRenderBatchActive();
            ffi::rlEnableColorBlend();
        }
    }

    fn texture(&mut self, image: &Image) -> ffi::Texture {
        /// Each reload of a world brings new images.
        const MOST: usize = 64;
        if HUD_TEXTURES.with_borrow(HashMap::len) > MOST {
            unload_hud_textures();
        }
        // SAFETY: raylib's GL layer is running. It only reads the pixels, whose size and format these are.
        HUD_TEXTURES.with_borrow_mut(|loaded| unsafe {
            *loaded.entry(image.stamp()).or_insert_with(|| {
                let texture = load_texture(image);
                ffi::SetTextureFilter(texture, TextureFilter::TEXTURE_FILTER_TRILINEAR as i32);
                ffi::SetTextureWrap(texture, TextureWrap::TEXTURE_WRAP_CLAMP as i32);
                texture
            })
        })
    }
}

/// With mipmaps. A `Window` or a `HeadlessScreen` must be open.
fn load_texture(image: &Image) -> ffi::Texture {
    let pixels = image.pixels();
    let format = PixelFormat::PIXELFORMAT_UNCOMPRESSED_R8G8B8A8 as i32;
    let data = pixels.as_ptr().cast_mut().cast();
    let width = pixels.width() as i32;
    let height = pixels.height() as i32;
    // SAFETY: raylib's GL layer is running. It only reads the pixels, whose size and format these are.
    unsafe {
        let mut texture = ffi::LoadTextureFromImage(ffi::Image { data, width, height, mipmaps: 1, format });
        ffi::GenTextureMipmaps(&raw mut texture);
        texture
    }
}

/// A texture that repeats, unfiltered. It must be dropped before its screen.
pub struct TiledTexture(ffi::Texture);

impl TiledTexture {
    pub fn new(_screen: &dyn Screen, image: &Image) -> Self {
        let texture = load_texture(image);
        // SAFETY: a screen is open, and the texture is loaded.
        unsafe { ffi::SetTextureFilter(texture, TextureFilter::TEXTURE_FILTER_POINT as i32) };
        Self(texture)
    }
}

impl Drop for TiledTexture {
    fn drop(&mut self) {
        // SAFETY: its screen is still open.
        unsafe { ffi::UnloadTexture(self.0) }
    }
}

thread_local! {
    static HUD_TEXTURES: RefCell<HashMap<Stamp, ffi::Texture>> = RefCell::default();
}

/// Each world has images of its own. Those that are still wanted are loaded again.
pub fn unload_hud_textures() {
    for (_, texture) in HUD_TEXTURES.take() {
        // SAFETY: only a running GL layer has loaded any, and it draws what is batched before one is unloaded.
        unsafe {
            ffi::rlDrawRenderBatchActive();
            ffi::UnloadTexture(texture);
        }
    }
}

/// Runs `paint` with raylib aimed at the canvas. A `Window` or a `HeadlessScreen` must be open.
fn paint_on(canvas: Canvas, paint: impl FnOnce(&mut Painter2d)) {
    let width = canvas.size.x as i32;
    let height = canvas.size.y as i32;
    let texture = ffi::Texture { id: 0, width, height, mipmaps: 1, format: 0 };
    let id = canvas.framebuffer.map_or(0, |framebuffer| framebuffer.0.get());
    // SAFETY: raylib's GL layer is running, and of the target it reads only the id and the size.
    unsafe { ffi::BeginTextureMode(ffi::RenderTexture { id, texture, depth: texture }) };
    paint(&mut Painter2d(()));
    // SAFETY: as above.
    unsafe { ffi::rlDrawRenderBatchActive() };
}

pub trait Screen {
    fn gpu(&self) -> &Gpu;

    fn paint(&self, canvas: Canvas, paint: &mut dyn FnMut(&mut Painter2d)) {
        paint_on(canvas, paint);
    }
}

pub struct Window {
    gpu: Gpu,
    pub raylib: RaylibHandle,
    thread: RaylibThread,
}

/// The first thing that raylib warned of, which is why a window did not open.
static FIRST_WARNING: Mutex<Option<String>> = Mutex::new(None);

fn log_raylib(level: TraceLogLevel, text: &str) {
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

pub struct HeadlessScreen(Headless);

thread_local! {
    /// For raylib's loader, which takes a bare function.
    static LOADING: RefCell<Option<Headless>> = const { RefCell::new(None) };
}

unsafe extern "C" {
    /// raylib exports it and leaves it out of its header.
    fn LoadFontDefault();
}

unsafe extern "C" fn load_function(name: *const c_char) -> *const c_void {
    // SAFETY: raylib passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    LOADING.with_borrow(|headless| headless.as_ref().map_or(std::ptr::null(), |headless| headless.function(name)))
}

impl HeadlessScreen {
    pub fn open() -> Result<Self> {
        raylib::core::callbacks::set_trace_log_callback(log_raylib).map_err(|error| anyhow!("{error}"))?;
        LOADING.set(Some(Headless::new()?));
        // SAFETY: the context is current, and these are the calls with which raylib starts on a window's.
        unsafe {
            ffi::rlLoadExtensions(load_function as *mut c_void);
            ffi::rlglInit(1, 1);
            LoadFontDefault();
            let format = PixelFormat::PIXELFORMAT_UNCOMPRESSED_R8G8B8A8 as i32;
            let white = ffi::Texture { id: ffi::rlGetTextureIdDefault(), width: 1, height: 1, mipmaps: 1, format };
            ffi::SetShapesTexture(white, Rectangle::new(0.0, 0.0, 1.0, 1.0));
        }
        let headless = LOADING.take().ok_or_else(|| anyhow!("the context was lost while raylib started"))?;
        // raylib has cleared the window that is not there, which is an error in GL.
        _ = headless.gpu().check();
        Ok(Self(headless))
    }
}

impl Screen for HeadlessScreen {
    fn gpu(&self) -> &Gpu {
        self.0.gpu()
    }
}
