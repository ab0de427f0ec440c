//! Where frames go: raylib's window, or a context with no display that raylib's 2D drawing is started on.
#![expect(unsafe_code, reason = "raylib's bindings have no safe form of these calls")]

mod headless;
mod painter;
mod window;

use ozone_engine::render::{Canvas, Gpu};

pub use self::{
    headless::HeadlessScreen,
    painter::{Painter2d, TiledTexture, unload_hud_textures},
    window::{Mouse, Window, glfwGetCurrentContext, typed_by},
};

pub trait Screen {
    fn gpu(&self) -> &Gpu;

    fn paint(&self, canvas: Canvas, paint: &mut dyn FnMut(&mut Painter2d)) {
        painter::paint_on(canvas, paint);
    }
}
