//! The floor: a clear and one textured quad, which is the least that a frame can cost on this machine.

use std::time::Instant;

use image::{Rgba, RgbaImage};
use ozone_engine::{assets::Image, diagnostics::Percentiles, render::Canvas};
use raylib::prelude::{Color, RaylibDraw};

use crate::screen::{Screen, TiledTexture};

const TEXTURE_SIDE: u32 = 256;
const FRAMES_AT_A_TIME: usize = 5;

/// It must be dropped before its screen.
pub struct FloorTimer {
    texture: TiledTexture,
    samples_ms: Vec<f64>,
}

impl FloorTimer {
    pub fn new(screen: &dyn Screen) -> Self {
        let pixels = RgbaImage::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, |x, y| Rgba([x as u8, y as u8, 128, 255]));
        Self { texture: TiledTexture::new(screen, &Image::new(pixels)), samples_ms: Vec::new() }
    }

    /// Times a few more frames, which paint over the canvas.
    pub fn sample(&mut self, screen: &dyn Screen, canvas: Canvas) {
        let frame_ms = |_| {
            let started = Instant::now();
            screen.paint(canvas, &mut |painter| {
                painter.clear_background(Color::BLACK);
                painter.cover(&self.texture, canvas.size);
            });
            screen.gpu().finish();
            started.elapsed().as_secs_f64() * 1e3
        };
        // The first may compile a shader.
        self.samples_ms.extend((0..=FRAMES_AT_A_TIME).map(frame_ms).skip(1));
    }

    pub fn median_ms(&self) -> f64 {
        Percentiles::of(self.samples_ms.iter().copied()).p50
    }
}
