//! Starts raylib's GL layer on a context with no display.

use std::{
    cell::RefCell,
    ffi::{CStr, c_char, c_void},
};

use anyhow::{Result, anyhow};
use ozone_engine::render::{Gpu, Headless};
use raylib::{ffi, prelude::*};

use super::{Screen, window::log_raylib};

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
