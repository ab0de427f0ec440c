//! Turns a painter's heights and tones into an image, with light from the top left baked in.

use glam::{DVec2, dvec2};
use image::{Rgba, RgbaImage};

use crate::{
    field::{SIZE, speckle},
    palette::Ramp,
};

pub struct Texel {
    /// `None` is a hole.
    ramp: Option<Ramp>,
    tone: f64,
    height: f64,
}

pub type Painter = fn(DVec2) -> Texel;

impl Texel {
    pub const HOLE: Self = Self { ramp: None, tone: 0.0, height: 0.0 };

    pub fn new(ramp: Ramp, tone: f64, height: f64) -> Self {
        Self { ramp: Some(ramp), tone, height }
    }
}

pub fn texture(painter: Painter) -> RgbaImage {
    RgbaImage::from_fn(SIZE as u32, SIZE as u32, |x, y| {
        let point = dvec2(x.into(), y.into()) + 0.5;
        let Texel { ramp, tone, height } = painter(point);
        let rise = |step: DVec2| height - painter((point - step).rem_euclid(DVec2::splat(SIZE))).height;
        let lit = tone + 0.13 * rise(DVec2::Y) + 0.08 * rise(DVec2::X) + 0.02 * speckle(point, 0);
        // A hole is dark, so that mipmaps leave no bright fringe.
        let [r, g, b] = ramp.map_or([40; 3], |ramp| ramp.shade(lit));
        Rgba([r, g, b, if ramp.is_some() { 255 } else { 0 }])
    })
}
