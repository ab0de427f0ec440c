//! A thin, safe layer over OpenGL 3.3 core. Every draw and upload passes through it, and is counted here.
//!
//! All of its `unsafe` calls rest on one fact: a [`Gpu`] is made for the context that is current, and neither it
//! nor its objects can leave that thread. What else a call needs is said beside it.
#![expect(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "see the module's comment")]

mod buffer;
mod canvas;
mod census;
mod depth_map;
mod draw;
mod draw_list;
mod fence;
#[cfg_attr(any(windows, target_vendor = "apple"), path = "no_egl.rs")]
mod headless;
mod multisample;
mod program;
mod query;
#[cfg(target_os = "linux")]
mod raster_threads;
mod rect;
mod sampler_reset;
mod state;
mod stream;
mod target;
mod texel_buffer;
mod texture;

use std::{cell::RefCell, ffi::CStr, ffi::c_void, rc::Rc, sync::Arc};

use glow::HasContext;

pub use buffer::{Attribute, GpuBuffer, Scalar, VertexArray, VertexLayout};
pub use canvas::Canvas;
pub use census::Census;
pub use depth_map::DepthMap;
pub use draw::{DrawCall, DrawPurpose, DrawRange, Topology};
pub use draw_list::{DrawCommand, DrawList};
pub use headless::Headless;
pub use multisample::MultisampleTarget;
pub use program::Program;
pub use query::OcclusionQuery;
pub use rect::Rect;
pub use state::{Blend, CLIP_PLANES, Depth, DrawState};
pub use stream::StreamBuffer;
pub use target::{Precision, RenderTarget};
pub use texel_buffer::{ROW_PADDING, TexelBuffer, TexelBytes};
pub use texture::{Filter, GpuTexture, TableFormat, WrapMode, halved};

use crate::{diagnostics::GPU_WAIT, profile_scope};

#[derive(Debug, thiserror::Error)]
pub enum GlError {
    #[error("OpenGL 3.3 is needed, and {0}")]
    Unavailable(String),
    #[error("a shader does not compile on this driver: {0}")]
    Shader(String),
    #[error("the graphics driver refused {0}")]
    Refused(String),
}

/// What the driver allows.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub texture_side: u32,
    pub array_layers: usize,
    pub table_texels: usize,
    /// 1 where there is no anisotropic filtering.
    pub anisotropy: usize,
}

/// The time in calls that make a software rasteriser work on this thread, which is not the engine's own.
const DRIVER: &str = "gl.driver";

/// Parts of their names. The last is Windows' own, which draws where a GPU has no driver and in virtual machines.
const SOFTWARE_RENDERERS: [&str; 5] = ["llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render Driver"];

type FunctionLoader<'a> = &'a dyn Fn(&CStr) -> *const c_void;

struct GpuInner {
    gl: Arc<glow::Context>,
    cache: RefCell<state::StateCache>,
    fences: RefCell<fence::Fences>,
    capacity: Capacity,
    is_software: bool,
    multi_draw: draw_list::MultiDraw,
    /// Only for the driver that needs it.
    sampler_reset: Option<sampler_reset::SamplerReset>,
    /// Kept until the last object is gone.
    _context: Option<Rc<headless::EglContext>>,
}

#[derive(Clone)]
pub struct Gpu(Rc<GpuInner>);

impl Gpu {
    /// For a context that is current on this thread, and stays so while the result or any object of it lives.
    /// `loader` is the window library's function loader.
    pub fn new(loader: impl Fn(&CStr) -> *const c_void) -> Result<Self, GlError> {
        Self::with_context(&loader, None)
    }

    fn with_context(loader: FunctionLoader, context: Option<Rc<headless::EglContext>>) -> Result<Self, GlError> {
        let gl = Arc::new(unsafe { glow::Context::from_loader_function_cstr(loader) });
        let version = gl.version();
        if version.is_embedded || (version.major, version.minor) < (3, 3) {
            return Err(GlError::Unavailable(format!("the driver has {}.{}", version.major, version.minor)));
        }
        let limit = |name| unsafe { gl.get_parameter_i32(name) } as usize;
        let has_anisotropy = ["GL_EXT_texture_filter_anisotropic", "GL_ARB_texture_filter_anisotropic"]
            .iter()
            .any(|extension| gl.supported_extensions().contains(*extension));
        let capacity = Capacity {
            texture_side: limit(glow::MAX_TEXTURE_SIZE) as u32,
            array_layers: limit(glow::MAX_ARRAY_TEXTURE_LAYERS),
            table_texels: limit(glow::MAX_TEXTURE_BUFFER_SIZE),
            anisotropy: if has_anisotropy { limit(glow::MAX_TEXTURE_MAX_ANISOTROPY) } else { 1 },
        };
        let name = unsafe { gl.get_parameter_string(glow::RENDERER) };
        let is_software = SOFTWARE_RENDERERS.iter().any(|word| name.contains(word));
        Ok(Self(Rc::new(GpuInner {
            is_software,
            multi_draw: draw_list::MultiDraw::load(&gl, loader)?,
            sampler_reset: name.contains("llvmpipe").then(|| sampler_reset::SamplerReset::new(&gl)).transpose()?,
            gl,
            cache: RefCell::default(),
            fences: RefCell::default(),
            capacity,
            _context: context,
        })))
    }

    /// For a library that paints on the same context.
    pub fn glow(&self) -> &Arc<glow::Context> {
        &self.0.gl
    }

    pub fn capacity(&self) -> Capacity {
        self.0.capacity
    }

    pub fn name(&self) -> String {
        unsafe { self.glow().get_parameter_string(glow::RENDERER) }
    }

    /// Whether the CPU does its work.
    pub fn is_software(&self) -> bool {
        self.0.is_software
    }

    /// Waits until all that was asked for is drawn.
    pub fn finish(&self) {
        profile_scope!(GPU_WAIT);
        unsafe { self.glow().finish() }
    }

    /// Fails if any call since the last check did.
    pub fn check(&self) -> Result<(), GlError> {
        match unsafe { self.glow().get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(GlError::Refused("to give more memory".into())),
            code => Err(GlError::Refused(format!("a call, with error {code:#x}"))),
        }
    }
}
