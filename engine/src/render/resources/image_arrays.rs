//! The images of materials, as layers of texture arrays.

use std::borrow::Cow;

use glam::UVec2;
use image::{RgbaImage, imageops};
use rustc_hash::FxHashMap;

use super::{
    features::TextureUnit,
    layer_set::{LayerSet, LayerSetKey},
};
use crate::{
    assets::Wrap,
    gl::{Filter, GlError, Gpu, GpuTexture, WrapMode},
};

/// Of a set's first layer.
#[derive(Clone, Copy)]
pub struct ImageSlot {
    pub array: usize,
    pub layer: usize,
}

struct ImageArray {
    size: UVec2,
    wrap: [Wrap; 2],
    sets: Vec<LayerSet>,
    layer_count: usize,
    /// `None` until it is uploaded with all its layers.
    texture: Option<GpuTexture>,
}

pub struct ImageArrays {
    gpu: Gpu,
    filter: Filter,
    arrays: Vec<ImageArray>,
    places: FxHashMap<LayerSetKey, ImageSlot>,
}

impl ImageArrays {
    pub fn new(gpu: &Gpu, filter: Filter) -> Self {
        Self { gpu: gpu.clone(), filter, arrays: Vec::new(), places: FxHashMap::default() }
    }

    pub fn filter(&self) -> Filter {
        self.filter
    }

    pub fn place(&mut self, set: &LayerSet) -> ImageSlot {
        // Adding a layer uploads its whole array again, and drivers limit a texture's bytes.
        const ARRAY_BYTES: usize = 256 << 20;
        let (size, wrap) = (set.fit().layer, set.wrap());
        let most_layers = (ARRAY_BYTES / (4 * size.element_product() as usize)).min(self.gpu.capacity().array_layers);
        *self.places.entry(set.key()).or_insert_with(|| {
            let has_room = |array: &ImageArray| {
                array.size == size && array.wrap == wrap && array.layer_count + set.layer_count() <= most_layers
            };
            let at = self.arrays.iter().position(has_room).unwrap_or_else(|| {
                self.arrays.push(ImageArray { size, wrap, sets: Vec::new(), layer_count: 0, texture: None });
                self.arrays.len() - 1
            });
            let array = &mut self.arrays[at];
            let slot = ImageSlot { array: at, layer: array.layer_count };
            array.sets.push(set.clone());
            array.layer_count += set.layer_count();
            array.texture = None;
            slot
        })
    }

    /// Sends the arrays that have changed to the GPU.
    pub fn upload(&mut self) -> Result<(), GlError> {
        for array in self.arrays.iter_mut().filter(|array| array.texture.is_none()) {
            let size = array.size.min(UVec2::splat(self.gpu.capacity().texture_side));
            let whole: Vec<_> = array.sets.iter().flat_map(LayerSet::layers).collect();
            let layers: Vec<_> = whole.iter().map(|pixels| resized(pixels, size)).collect();
            let layers: Vec<_> = layers.iter().map(Cow::as_ref).collect();
            array.texture =
                Some(GpuTexture::array(&self.gpu, &layers, Some(self.filter))?.wrapped(array.wrap.map(wrap_mode)));
        }
        Ok(())
    }

    pub fn bind(&self, array: usize, unit: TextureUnit) {
        if let Some(texture) = &self.arrays[array].texture {
            texture.bind(unit as usize);
        }
    }
}

fn wrap_mode(wrap: Wrap) -> WrapMode {
    match wrap {
        Wrap::Repeat => WrapMode::Repeat,
        Wrap::Clamp => WrapMode::ClampToEdge,
        Wrap::Mirror => WrapMode::MirroredRepeat,
    }
}

/// One layer without mipmaps, for particles and sprites. A side that is longer than `longest_side` is shrunk to it.
pub fn effect_texture(gpu: &Gpu, pixels: &RgbaImage, longest_side: u32) -> Result<GpuTexture, GlError> {
    let size = UVec2::from(pixels.dimensions()).min(UVec2::splat(longest_side.min(gpu.capacity().texture_side)));
    GpuTexture::array(gpu, &[&resized(pixels, size)], None)
}

pub fn resized(pixels: &RgbaImage, size: UVec2) -> Cow<'_, RgbaImage> {
    if pixels.dimensions() == size.into() {
        return Cow::Borrowed(pixels);
    }
    Cow::Owned(imageops::resize(pixels, size.x, size.y, imageops::FilterType::Triangle))
}
