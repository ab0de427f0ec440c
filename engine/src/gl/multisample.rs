//! A canvas with several samples to a pixel, for anti-aliasing.

use glam::UVec2;
use glow::HasContext;

use super::{GlError, Gpu, canvas::Canvas, target::Precision};

/// The most that every OpenGL 3.3 driver has.
const SAMPLES: i32 = 4;

/// It can only be read by [`Gpu::stretch`], onto a target of the same size and precision.
pub struct MultisampleTarget {
    gpu: Gpu,
    canvas: Canvas,
    buffers: Vec<glow::Renderbuffer>,
}

impl MultisampleTarget {
    pub fn new(gpu: &Gpu, size: UVec2, precision: Precision) -> Result<Self, GlError> {
        let gl = gpu.glow();
        let framebuffer = Some(unsafe { gl.create_framebuffer() }.map_err(GlError::Refused)?);
        let mut target = Self { gpu: gpu.clone(), canvas: Canvas { framebuffer, size }, buffers: Vec::new() };
        gpu.aim_at(target.canvas);
        for (attachment, format) in
            [(glow::COLOR_ATTACHMENT0, precision as u32), (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24)]
        {
            let buffer = unsafe { gl.create_renderbuffer() }.map_err(GlError::Refused)?;
            target.buffers.push(buffer);
            unsafe {
                gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
                gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, SAMPLES, format, size.x as i32, size.y as i32);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, Some(buffer));
            }
        }
        match unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(target),
            _ => Err(GlError::Refused(format!("anti-aliasing at {}x{} pixels; set msaa = off", size.x, size.y))),
        }
    }

    pub fn canvas(&self) -> Canvas {
        self.canvas
    }
}

impl Drop for MultisampleTarget {
    fn drop(&mut self) {
        let gl = self.gpu.glow();
        self.buffers.iter().for_each(|buffer| unsafe { gl.delete_renderbuffer(*buffer) });
        if let Some(framebuffer) = self.canvas.framebuffer {
            unsafe { gl.delete_framebuffer(framebuffer) }
        }
    }
}
