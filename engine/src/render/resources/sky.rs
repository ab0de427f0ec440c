use std::sync::Arc;

use glam::UVec2;

use super::{
    features::{Features, TextureUnit},
    image_arrays::resized,
    layer_set::premultiplied,
};
use crate::{
    assets::Image,
    gl::{Filter, GlError, Gpu, GpuTexture},
};

/// The sky's cap and side, or the back and front of one that scrolls, as two layers.
pub struct SkyTexture {
    images: [Arc<Image>; 2],
    is_scrolling: bool,
    texture: GpuTexture,
}

impl SkyTexture {
    pub fn new(gpu: &Gpu, images: &[Arc<Image>; 2], is_scrolling: bool, filter: Filter) -> Result<Self, GlError> {
        let [first, second] = images.each_ref().map(|image| UVec2::from(image.pixels().dimensions()));
        let size = first.max(second).min(UVec2::splat(gpu.capacity().texture_side));
        let [first, second] = images.each_ref().map(|image| resized(image.pixels(), size));
        let second = if is_scrolling { premultiplied(second) } else { second };
        let mut texture = GpuTexture::array(gpu, &[&first, &second], None)?;
        if is_scrolling {
            texture = texture.repeating(filter);
        }
        Ok(Self { images: images.clone(), is_scrolling, texture })
    }

    pub fn is_of(&self, images: &[Arc<Image>; 2], is_scrolling: bool) -> bool {
        self.images == *images && self.is_scrolling == is_scrolling
    }

    /// Returns what a shader needs to draw it.
    pub fn bind(&self) -> Features {
        self.texture.bind(TextureUnit::Images as usize);
        if self.is_scrolling { Features::SCROLLING } else { Features::empty() }
    }
}
