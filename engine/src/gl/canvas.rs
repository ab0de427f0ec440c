//! What a picture is drawn into, and how a picture begins and ends.

use glam::{IVec2, UVec2, Vec3};
use glow::{HasContext, PixelPackData};
use image::{RgbImage, RgbaImage, buffer::ConvertBuffer};

use super::{
    DRIVER, Gpu,
    rect::Rect,
    state::{Blend, Depth, DrawState},
};
use crate::profile_scope;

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

    pub(crate) fn area(&self) -> Rect {
        Rect::new(IVec2::ZERO, self.size.as_ivec2())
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

impl Gpu {
    /// Takes the context over from whoever drew last.
    pub fn begin(&self) {
        let gl = self.glow();
        self.forget_bindings();
        unsafe {
            // File coordinates are left-handed.
            gl.front_face(glow::CW);
            gl.polygon_offset(-0.1, -4.0);
            gl.blend_equation(glow::FUNC_ADD);
        }
    }

    pub fn clear(&self, canvas: Canvas, background: Vec3) {
        self.set_state(DrawState::SOLID);
        self.draw_into(canvas);
        profile_scope!(DRIVER);
        unsafe {
            self.glow().clear_color(background.x, background.y, background.z, 1.0);
            // A window keeps its stencil bits among those of its depth, and sparing them is slower.
            self.glow().clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        }
    }

    /// Scales one canvas's colour over all of another, and leaves that bound. It is smoothed unless pixels fit evenly.
    pub fn stretch(&self, from: Canvas, to: Canvas) {
        self.aim_at(to);
        profile_scope!(DRIVER);
        let filter = if to.size % from.size == UVec2::ZERO { glow::NEAREST } else { glow::LINEAR };
        let (gl, small, large) = (self.glow(), from.size.as_ivec2(), to.size.as_ivec2());
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, from.framebuffer);
            gl.blit_framebuffer(0, 0, small.x, small.y, 0, 0, large.x, large.y, glow::COLOR_BUFFER_BIT, filter);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, to.framebuffer);
        }
    }

    /// Leaves the canvas bound, with the state that 2D libraries expect.
    pub fn end(&self) {
        let gl = self.glow();
        self.set_state(DrawState { depth: Depth::Ignore, blend: Blend::Alpha, is_two_sided: true, ..DrawState::SOLID });
        unsafe {
            gl.front_face(glow::CCW);
            gl.active_texture(glow::TEXTURE0);
            gl.bind_vertex_array(None);
        }
        self.fence();
        self.forget_bindings();
    }

    /// For use between pictures, when another library may have bound something else.
    pub fn aim_at(&self, canvas: Canvas) {
        self.forget_bindings();
        self.draw_into(canvas);
    }

    pub fn draw_into(&self, canvas: Canvas) {
        self.set_target(canvas.framebuffer, canvas.area(), None);
    }

    /// How many times as wide as a canvas its viewport had best be. A GPU has a guard band of its own. llvmpipe has
    /// none, and sends hundreds of triangles down a slow path for each one that crosses the viewport's edge.
    pub fn guard_band(&self, size: UVec2) -> u32 {
        /// It is odd, so that the canvas lies on whole pixels.
        const SCALE: u32 = 3;
        // OpenGL promises viewports as large as its textures.
        if self.is_software() && size.max_element() * SCALE <= self.capacity().texture_side { SCALE } else { 1 }
    }

    /// The canvas shows the middle of a viewport that is `scale` times as wide and as high.
    pub fn draw_with_guard_band(&self, canvas: Canvas, scale: u32) {
        let (size, scale) = (canvas.size.as_ivec2(), scale as i32);
        self.set_target(canvas.framebuffer, Rect::new(-size * (scale / 2), size * scale), None);
    }

    /// Draws that follow fill the canvas, but change only this area.
    pub fn draw_within(&self, canvas: Canvas, area: Rect) {
        self.set_target(canvas.framebuffer, canvas.area(), Some(area));
    }

    /// For a library that paints into whatever is bound, and sets its own viewport.
    pub fn aim_at_window(&self) {
        self.forget_bindings();
        unsafe { self.glow().bind_framebuffer(glow::FRAMEBUFFER, None) }
    }
}
