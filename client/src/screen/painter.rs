//! Drawing in 2D with raylib, and the textures that it needs.

use std::{cell::RefCell, collections::HashMap};

use glam::{UVec2, Vec2};
use image::{RgbaImage, imageops};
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
        let size = Vec2::new(area.width, area.height).as_uvec2();
        if size.min_element() == 0 {
            return;
        }
        let texture = self.texture(image, cells, size);
        let from = Rectangle { x: cell as f32 * area.width, y: 0.0, ..area };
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

    /// It is scaled once, since filtering it in every frame would take a software rasteriser a tenth of its time.
    fn texture(&mut self, image: &Image, cells: u32, cell_size: UVec2) -> ffi::Texture {
        /// Each reload of a world brings new images, and each size of the window new sizes.
        const MOST: usize = 128;
        if HUD_TEXTURES.with_borrow(HashMap::len) > MOST {
            unload_hud_textures();
        }
        let load = || load_texture(&with_scaled_cells(image.pixels(), cells, cell_size));
        HUD_TEXTURES.with_borrow_mut(|loaded| *loaded.entry((image.stamp(), cell_size)).or_insert_with(load))
    }
}

/// Each is scaled apart, so that none bleeds into the next.
fn with_scaled_cells(image: &RgbaImage, cells: u32, cell_size: UVec2) -> RgbaImage {
    let mut scaled = RgbaImage::new(cells * cell_size.x, cell_size.y);
    let width = (image.width() / cells).max(1);
    for cell in 0..cells {
        let left = (cell * image.width() / cells).min(image.width() - width);
        let source = imageops::crop_imm(image, left, 0, width, image.height());
        let stretched = imageops::resize(&*source, cell_size.x, cell_size.y, imageops::Triangle);
        imageops::replace(&mut scaled, &stretched, (cell * cell_size.x).into(), 0);
    }
    scaled
}

/// It repeats, unfiltered. A `Window` or a `HeadlessScreen` must be open.
fn load_texture(pixels: &RgbaImage) -> ffi::Texture {
    let format = PixelFormat::PIXELFORMAT_UNCOMPRESSED_R8G8B8A8 as i32;
    let data = pixels.as_ptr().cast_mut().cast();
    let width = pixels.width() as i32;
    let height = pixels.height() as i32;
    // SAFETY: raylib's GL layer is running. It only reads the pixels, whose size and format these are.
    unsafe { ffi::LoadTextureFromImage(ffi::Image { data, width, height, mipmaps: 1, format }) }
}

/// A texture that repeats, unfiltered. It must be dropped before its screen.
pub struct TiledTexture(ffi::Texture);

impl TiledTexture {
    pub fn new(_screen: &dyn Screen, image: &Image) -> Self {
        let mut texture = load_texture(image.pixels());
        // SAFETY: a screen is open, and the texture is loaded.
        unsafe {
            ffi::GenTextureMipmaps(&raw mut texture);
            ffi::SetTextureFilter(texture, TextureFilter::TEXTURE_FILTER_POINT as i32);
        }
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
    static HUD_TEXTURES: RefCell<HashMap<(Stamp, UVec2), ffi::Texture>> = RefCell::default();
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

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn no_cell_bleeds_into_the_next_at_any_size() {
        let colour = |cell: u32| Rgba([80 * cell as u8, 0, 0, 255]);
        let strip = RgbaImage::from_fn(30, 8, |x, _| colour(x / 10));
        for size in [UVec2::ONE, UVec2::new(4, 5), UVec2::new(33, 20)] {
            let expected = RgbaImage::from_fn(3 * size.x, size.y, |x, _| colour(x / size.x));
            assert_eq!(with_scaled_cells(&strip, 3, size), expected);
        }
        assert_eq!(with_scaled_cells(&RgbaImage::new(2, 2), 10, UVec2::splat(3)).dimensions(), (30, 3));
    }
}
