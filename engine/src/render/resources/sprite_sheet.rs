//! The image that a view's pictured sprites show parts of.

use image::RgbaImage;

use super::{features::TextureUnit, image_arrays::effect_texture};
use crate::{
    assets::Image,
    gl::{Filter, GlError, Gpu, GpuTexture},
    stamp::Stamp,
};

const LONGEST_SIDE: u32 = 2048;

/// Until it is given an image, it is one clear texel.
pub struct SpriteSheet {
    image: Option<Stamp>,
    texture: GpuTexture,
}

fn sheet_texture(gpu: &Gpu, pixels: &RgbaImage) -> Result<GpuTexture, GlError> {
    Ok(effect_texture(gpu, pixels, LONGEST_SIDE)?.repeating(Filter::Nearest))
}

impl SpriteSheet {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { image: None, texture: sheet_texture(gpu, &RgbaImage::new(1, 1))? })
    }

    /// Uploads the image, unless it has that one already.
    pub fn set(&mut self, gpu: &Gpu, image: &Image) -> Result<(), GlError> {
        if self.image != Some(image.stamp()) {
            self.texture = sheet_texture(gpu, image.pixels())?;
            self.image = Some(image.stamp());
        }
        Ok(())
    }

    pub fn bind(&self) {
        self.texture.bind(TextureUnit::Images as usize);
    }
}
