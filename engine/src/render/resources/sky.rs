use std::sync::Arc;

use glam::UVec2;

use super::{features::TextureUnit, materials::resized};
use crate::{
    assets::Image,
    gl::{GlError, Gpu, GpuTexture},
};

/// The sky's cap and side, as two layers.
pub struct SkyTexture {
    images: [Arc<Image>; 2],
    texture: GpuTexture,
}

impl SkyTexture {
    pub fn new(gpu: &Gpu, images: &[Arc<Image>; 2]) -> Result<Self, GlError> {
        let [cap, side] = images.each_ref().map(|image| UVec2::from(image.pixels().dimensions()));
        let size = cap.max(side).min(UVec2::splat(gpu.capacity().texture_side));
        let [cap, side] = images.each_ref().map(|image| resized(image.pixels(), size));
        Ok(Self { images: images.clone(), texture: GpuTexture::array(gpu, &[&cap, &side], None)? })
    }

    pub fn is_of(&self, images: &[Arc<Image>; 2]) -> bool {
        self.images == *images
    }

    pub fn bind(&self) {
        self.texture.bind(TextureUnit::Images as usize);
    }
}
