use glam::{IVec2, UVec2};
use glow::{HasContext, PixelPackData};
use image::{RgbImage, RgbaImage, buffer::ConvertBuffer};

use super::{GlError, Gpu, Texture};

/// A framebuffer with colour and depth, and its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canvas {
    /// `None` is the window's own.
    pub framebuffer: Option<glow::Framebuffer>,
    pub size: UVec2,
}

impl Canvas {
    pub fn aspect(&self) -> f64 {
        f64::from(self.size.x.max(1)) / f64::from(self.size.y.max(1))
    }

    /// Copies it, pixel for pixel, into the framebuffer that is being drawn, with its bottom left corner at `corner`.
    /// It takes the bare context because that is all that a 2D library hands to its callbacks.
    pub fn copy_to_bound(&self, gl: &glow::Context, corner: IVec2) {
        let (size, far) = (self.size.as_ivec2(), corner + self.size.as_ivec2());
        unsafe {
            let bound = gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, self.framebuffer);
            gl.blit_framebuffer(
                0,
                0,
                size.x,
                size.y,
                corner.x,
                corner.y,
                far.x,
                far.y,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, bound);
        }
    }

    pub fn read(&self, gpu: &Gpu) -> RgbImage {
        let (mut pixels, size) = (RgbaImage::new(self.size.x, self.size.y), self.size.as_ivec2());
        gpu.aim_at(*self);
        let into = PixelPackData::Slice(Some(&mut pixels));
        unsafe { gpu.glow().read_pixels(0, 0, size.x, size.y, glow::RGBA, glow::UNSIGNED_BYTE, into) };
        image::imageops::flip_vertical_in_place(&mut pixels);
        pixels.convert()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Precision {
    Bytes = glow::RGBA8,
    /// It holds light beyond white.
    Half = glow::RGBA16F,
}

/// A canvas that is not a window.
pub struct Target {
    gpu: Gpu,
    canvas: Canvas,
    colour: Texture,
    depth: Option<Texture>,
}

impl Target {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self, GlError> {
        Self::with_precision(gpu, size, Precision::Bytes, true)
    }

    pub fn with_precision(gpu: &Gpu, size: UVec2, precision: Precision, has_depth: bool) -> Result<Self, GlError> {
        let (gl, size, largest) = (gpu.glow(), size.max(UVec2::ONE), gpu.capacity().texture_side);
        if size.max_element() > largest {
            return Err(GlError::Refused(format!("a picture of over {largest} pixels a side")));
        }
        let target = Self {
            gpu: gpu.clone(),
            colour: Texture::blank(gpu, size, [precision as u32, glow::RGBA, glow::UNSIGNED_BYTE])?,
            depth: has_depth
                .then(|| {
                    Texture::blank(gpu, size, [glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT])
                })
                .transpose()?,
            canvas: Canvas { framebuffer: Some(unsafe { gl.create_framebuffer() }.map_err(GlError::Refused)?), size },
        };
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
    pub fn colour(&self) -> &Texture {
        &self.colour
    }

    pub fn read(&self) -> RgbImage {
        self.canvas.read(&self.gpu)
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        if let Some(framebuffer) = self.canvas.framebuffer {
            unsafe { self.gpu.glow().delete_framebuffer(framebuffer) }
        }
    }
}
