//! Takes the place of `headless` on Windows and Apple's systems, which have no EGL.

use std::ffi::{CStr, c_void};

use super::{GlError, Gpu};

pub(super) enum EglContext {}

pub struct Headless(EglContext);

impl Headless {
    pub const EXISTS: bool = false;

    pub fn new() -> Result<Self, GlError> {
        Err(GlError::Unavailable("this system gives none without a window".into()))
    }

    pub fn gpu(&self) -> &Gpu {
        match self.0 {}
    }

    pub fn function(&self, _name: &CStr) -> *const c_void {
        match self.0 {}
    }
}
