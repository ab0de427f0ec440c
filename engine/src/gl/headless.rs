use std::{
    ffi::{CStr, c_void},
    rc::Rc,
};

use glutin::{
    api::egl::{context::PossiblyCurrentContext, device::Device, display::Display},
    config::{ConfigSurfaceTypes, ConfigTemplateBuilder},
    context::{ContextApi, ContextAttributesBuilder, GlProfile, Version},
    prelude::*,
};

use super::{GlError, Gpu};

pub(super) struct EglContext {
    display: Display,
    _current: PossiblyCurrentContext,
}

/// A context with no window, current on the thread that made it. A thread has one at a time.
pub struct Headless {
    gpu: Gpu,
    context: Rc<EglContext>,
}

impl Headless {
    /// Whether this system has such contexts. Where not, a hidden window must lend its own.
    pub const EXISTS: bool = true;

    pub fn new() -> Result<Self, GlError> {
        let unavailable = |cause: &dyn std::fmt::Display| GlError::Unavailable(format!("EGL gives none: {cause}"));
        let mut failure = unavailable(&"it has no device");
        for device in Device::query_devices().map_err(|error| unavailable(&error))? {
            match open(&device) {
                Ok(context) => {
                    let context = Rc::new(context);
                    let load = |name: &CStr| context.display.get_proc_address(name);
                    return Ok(Self { gpu: Gpu::with_context(&load, Some(context.clone()))?, context });
                }
                Err(error) => failure = unavailable(&error),
            }
        }
        Err(failure)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.context.display.get_proc_address(name)
    }
}

fn open(device: &Device) -> glutin::error::Result<EglContext> {
    let display = unsafe { Display::with_device(device, None) }?;
    let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
    let config = unsafe { display.find_configs(template) }?.next().ok_or(glutin::error::ErrorKind::BadConfig)?;
    let attributes = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .with_profile(GlProfile::Core)
        .build(None);
    let current = unsafe { display.create_context(&config, &attributes) }?.make_current_surfaceless()?;
    Ok(EglContext { display, _current: current })
}
