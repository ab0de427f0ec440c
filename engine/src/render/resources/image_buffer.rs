//! The images of materials, one after another in a texel buffer. So images of all sizes share a draw call.
//!
//! A layer is its mipmaps, from the finest on. Each has half the room of the one before, which is enough for an image
//! of any shape, and lets `layers.glsl` find a mipmap by one shift.

use std::iter;

use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::{
    features::TextureUnit,
    layer_set::{LayerSet, LayerSetKey},
};
use crate::gl::{GlError, Gpu, TexelBuffer, TexelBytes, halved};

/// A set starts at a multiple of this many texels, so that a float can say where.
pub const IMAGE_ALIGNMENT: usize = 16;

pub struct ImageBuffer {
    gpu: Gpu,
    /// Where each set starts.
    places: FxHashMap<LayerSetKey, usize>,
    /// The texels that have been given out.
    used: usize,
    /// The sets that the GPU lacks, and where they start.
    pending: Vec<(usize, LayerSet)>,
    texels: TexelBuffer,
}

impl ImageBuffer {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let texels = TexelBuffer::new(gpu, 0)?;
        Ok(Self { gpu: gpu.clone(), places: FxHashMap::default(), used: 0, pending: Vec::new(), texels })
    }

    /// Where the set starts, in units of [`IMAGE_ALIGNMENT`]. `None` if it does not repeat, or there is no room.
    pub fn place(&mut self, set: &LayerSet) -> Option<usize> {
        let set = set.repeats().then(|| set.unpadded())?;
        if let Some(first) = self.places.get(&set.key()) {
            return Some(first / IMAGE_ALIGNMENT);
        }
        let first = self.used;
        let end = first + set.layer_count() * layer_length(set.fit().image.element_product() as usize);
        if end > self.most_texels() {
            return None;
        }
        self.used = end.next_multiple_of(IMAGE_ALIGNMENT);
        self.places.insert(set.key(), first);
        self.pending.push((first, set));
        Some(first / IMAGE_ALIGNMENT)
    }

    fn most_texels(&self) -> usize {
        self.gpu.capacity().table_texels.min(IMAGE_ALIGNMENT << f32::MANTISSA_DIGITS)
    }

    /// Sends what is new to the GPU.
    pub fn upload(&mut self) -> Result<(), GlError> {
        if self.used > self.texels.texel_count() {
            let with_room = self.used.max(self.texels.texel_count() * 5 / 4);
            self.texels = self.texels.grown(&self.gpu, with_room.min(self.most_texels()))?;
        }
        for (mut first, set) in self.pending.drain(..) {
            for layer in set.layers() {
                let texels = packed_mipmaps(&layer);
                self.texels.write(first, &texels);
                first += texels.len();
            }
        }
        Ok(())
    }

    pub fn bind(&self) {
        self.texels.bind(TextureUnit::ImageBuffer as usize);
    }
}

/// In texels, for an image of this many.
fn layer_length(area: usize) -> usize {
    2 * area + 1
}

fn packed_mipmaps(image: &RgbaImage) -> Vec<TexelBytes> {
    let area = image.pixels().len();
    let mut texels = Vec::with_capacity(layer_length(area));
    let coarser = |finer: &RgbaImage| (finer.pixels().len() > 1).then(|| halved(finer));
    for (level, mipmap) in iter::successors(Some(image.clone()), coarser).enumerate() {
        texels.resize(2 * area - ((2 * area) >> level), [0; 4]);
        texels.extend_from_slice(mipmap.as_chunks().0);
    }
    // The last mipmap is one texel, and stands for all coarser ones.
    texels.resize(layer_length(area), texels[texels.len() - 1]);
    texels
}
