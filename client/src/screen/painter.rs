//! Drawing in 2D with raylib, and the textures that it needs.

use std::{cell::RefCell, collections::HashMap};

use glam::UVec2;
use ozone_engine::{assets::Image, render::Canvas, stamp::Stamp};
use raylib::{ffi, prelude::*};

use super::Screen;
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
pub(super) fn paint_on(canvas: Canvas, paint: impl FnOnce(&mut Painter2d)) {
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
