use std::collections::hash_map::Entry;

use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::{
    gl::{GlError, Gpu, GpuTexture},
    render::resources::{features::TextureUnit, image_arrays::resized},
    stamp::Stamp,
    world::Emitter,
};

/// The emitters' images, by their stamps.
#[derive(Default)]
pub struct ParticleImages(FxHashMap<Stamp, GpuTexture>);

impl ParticleImages {
    pub fn sync(&mut self, gpu: &Gpu, emitters: &[Emitter]) -> Result<(), GlError> {
        const LARGEST: UVec2 = UVec2::splat(256);
        for image in emitters.iter().filter_map(|emitter| emitter.image.as_ref()) {
            if let Entry::Vacant(new) = self.0.entry(image.stamp()) {
                let size = UVec2::from(image.pixels().dimensions()).min(LARGEST);
                new.insert(GpuTexture::array(gpu, &[&resized(image.pixels(), size)], None)?);
            }
        }
        Ok(())
    }

    pub fn bind(&self, image: Stamp) {
        self.0[&image].bind(TextureUnit::Images as usize);
    }
}
