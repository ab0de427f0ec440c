use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{
    gl::{GlError, Gpu, GpuTexture},
    render::resources::{features::TextureUnit, image_arrays::effect_texture},
    stamp::Stamp,
    world::Emitter,
};

/// The emitters' images, by their stamps.
#[derive(Default)]
pub struct ParticleImages(FxHashMap<Stamp, GpuTexture>);

impl ParticleImages {
    pub fn sync(&mut self, gpu: &Gpu, emitters: &[Emitter]) -> Result<(), GlError> {
        const LONGEST_SIDE: u32 = 256;
        for image in emitters.iter().filter_map(|emitter| emitter.image.as_ref()) {
            if let Entry::Vacant(new) = self.0.entry(image.stamp()) {
                new.insert(effect_texture(gpu, image.pixels(), LONGEST_SIDE)?);
            }
        }
        Ok(())
    }

    pub fn bind(&self, image: Stamp) {
        self.0[&image].bind(TextureUnit::Images as usize);
    }
}
