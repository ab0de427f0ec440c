//! Framebuffers that are not windows.

use glam::UVec2;
use glow::HasContext;
use image::RgbImage;

use super::{
    GlError, Gpu,
    canvas::Canvas,
    texture::{GpuTexture, PixelFormat},
};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Precision {
    Bytes = glow::RGBA8,
    /// It holds light beyond white.
    Half = glow::RGBA16F,
}

/// A canvas that is not a window.
pub struct RenderTarget {
    gpu: Gpu,
    canvas: Canvas,
    colour: GpuTexture,
    depth: Option<GpuTexture>,
}

impl RenderTarget {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self, GlError> {
        Self::with_precision(gpu, size, Precision::Bytes, true)
    }

    pub fn with_precision(gpu: &Gpu, size: UVec2, precision: Precision, has_depth: bool) -> Result<Self, GlError> {
        let gl = gpu.glow();
        let size = size.max(UVec2::ONE);
        let largest = gpu.capacity().texture_side;
        if size.max_element() > largest {
            return Err(GlError::Refused(format!("a picture of over {largest} pixels a side")));
        }
        let colour = GpuTexture::blank(gpu, size, PixelFormat::colour(precision as u32))?;
        let depth = has_depth.then(|| GpuTexture::blank(gpu, size, PixelFormat::DEPTH)).transpose()?;
        let framebuffer = Some(unsafe { gl.create_framebuffer() }.map_err(GlError::Refused)?);
        let target = Self { gpu: gpu.clone(), canvas: Canvas { framebuffer, size }, colour, depth };
        gpu.aim_at(target.canvas);
        let depth = target.depth.as_ref().map(|depth| (glow::DEPTH_ATTACHMENT, depth));
        for (attachment, texture) in [(glow::COLOR_ATTACHMENT0, &target.colour)].into_iter().chain(depth) {
            unsafe {
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, Some(texture.name()), 0)
            };
        }
        match unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(target),
            _ => Err(GlError::Refused(format!("a picture of {}x{} pixels", size.x, size.y))),
        }
    }

    pub fn canvas(&self) -> Canvas {
        self.canvas
    }

    /// Its bottom row comes first.
    pub fn colour(&self) -> &GpuTexture {
        &self.colour
    }

    pub fn read(&self) -> RgbImage {
        self.canvas.read(&self.gpu)
    }
}

impl Drop for RenderTarget {
    fn drop(&mut self) {
        if let Some(framebuffer) = self.canvas.framebuffer {
            unsafe { self.gpu.glow().delete_framebuffer(framebuffer) }
        }
    }
}
