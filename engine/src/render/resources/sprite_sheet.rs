//! The image that a view's pictured sprites show parts of.

use image::RgbaImage;

use super::{features::TextureUnit, image_arrays::effect_texture};
use crate::{
    assets::Image,
    gl::{GlError, Gpu, GpuTexture},
    stamp::Stamp,
};

const LONGEST_SIDE: u32 = 2048;

/// Until it is given an image, it is one clear texel.
pub struct SpriteSheet {
    image: Option<Stamp>,
    texture: GpuTexture,
}

impl SpriteSheet {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { image: None, texture: effect_texture(gpu, &RgbaImage::new(1, 1), LONGEST_SIDE)? })
    }

    /// Uploads the image, unless it has that one already.
    pub fn set(&mut self, gpu: &Gpu, image: &Image) -> Result<(), GlError> {
        if self.image != Some(image.stamp()) {
            self.texture = effect_texture(gpu, image.pixels(), LONGEST_SIDE)?;
            self.image = Some(image.stamp());
        }
        Ok(())
    }

    pub fn bind(&self) {
        self.texture.bind(TextureUnit::Images as usize);
    }
}
