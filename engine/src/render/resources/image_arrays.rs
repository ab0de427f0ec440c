//! The images of materials, as layers of texture arrays.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock},
};

use glam::UVec2;
use image::{Rgba, RgbaImage, imageops};
use rustc_hash::FxHashMap;

use super::{features::TextureUnit, layer_fit::LayerFit};
use crate::{
    assets::{Image, Wrap},
    gl::{Filter, GlError, Gpu, GpuTexture, WrapMode},
    stamp::Stamp,
    world::{Material, TERRAIN_LAYERS, Terrain, frames_in},
};

static WHITE: LazyLock<Arc<Image>> =
    LazyLock::new(|| Arc::new(Image::new(RgbaImage::from_pixel(1, 1, Rgba([255; 4])))));

/// What one material needs: a layer for each frame, and after each of those one for its fullbright texels.
#[derive(Clone)]
pub struct LayerSet {
    /// `None` is plain white.
    colours: Option<Arc<Image>>,
    fullbright: Option<Arc<Image>>,
    /// The images of further layers, for painted terrain. They and `colours` are stretched to one size.
    painted: Vec<Arc<Image>>,
    frames: u32,
    fit: LayerFit,
    wrap: [Wrap; 2],
}

#[derive(PartialEq, Eq, Hash)]
struct LayerSetKey {
    images: [Option<Stamp>; 2],
    painted: Vec<Stamp>,
    sizes: [UVec2; 2],
    wrap: [Wrap; 2],
}

/// Of a set's first layer.
#[derive(Clone, Copy)]
pub struct ImageSlot {
    pub array: usize,
    pub layer: usize,
}

fn size_of_image(image: Option<&Arc<Image>>) -> UVec2 {
    image.map_or(UVec2::ONE, |image| image.pixels().dimensions().into())
}

/// Only an image that repeats can share a layer size with others.
pub fn fit_of(material: &Material, wrap: [Wrap; 2]) -> LayerFit {
    let size = size_of_image(material.image.as_ref());
    if material.image.is_some() && wrap == [Wrap::Repeat; 2] { LayerFit::shared(size) } else { LayerFit::exact(size) }
}

impl LayerSet {
    pub fn of(material: &Material, wrap: [Wrap; 2]) -> Self {
        let strips = [&material.frames, &material.fullbright].into_iter().flatten();
        let counts = strips.filter_map(|strip| Some(frames_in(strip, material.image.as_ref()?)));
        Self {
            colours: material.frames.clone().or_else(|| material.image.clone()),
            fullbright: material.fullbright.clone(),
            painted: Vec::new(),
            frames: counts.max().unwrap_or(1),
            fit: fit_of(material, wrap),
            wrap,
        }
    }

    /// One image that fills its layer.
    pub fn exact(image: Option<&Arc<Image>>, wrap: [Wrap; 2]) -> Self {
        Self {
            colours: image.cloned(),
            fullbright: None,
            painted: Vec::new(),
            frames: 1,
            fit: LayerFit::exact(size_of_image(image)),
            wrap,
        }
    }

    /// A layer for each of a heightmap's textures, up to the last that it has.
    pub fn of_terrain(terrain: &Terrain) -> Self {
        let image = |layer: usize| terrain.layer(layer).and_then(|material| material.image.clone());
        let or_white = |layer: usize| image(layer).unwrap_or_else(|| WHITE.clone());
        let last = (0..TERRAIN_LAYERS).rfind(|layer| image(*layer).is_some()).unwrap_or(0);
        let size = (0..=last).map(|layer| size_of_image(image(layer).as_ref())).fold(UVec2::ONE, UVec2::max);
        Self {
            colours: Some(or_white(0)),
            fullbright: None,
            painted: (1..=last).map(or_white).collect(),
            frames: 1,
            fit: LayerFit::shared(size),
            wrap: [Wrap::Repeat; 2],
        }
    }

    pub fn frames(&self) -> u32 {
        self.frames
    }

    pub fn fit(&self) -> LayerFit {
        self.fit
    }

    fn layer_count(&self) -> usize {
        self.frames as usize * (1 + usize::from(self.fullbright.is_some())) + self.painted.len()
    }

    fn key(&self) -> LayerSetKey {
        let images = [&self.colours, &self.fullbright].map(|image| image.as_ref().map(|image| image.stamp()));
        let painted = self.painted.iter().map(|image| image.stamp()).collect();
        LayerSetKey { images, painted, sizes: [self.fit.image, self.fit.layer], wrap: self.wrap }
    }

    fn layers(&self) -> Vec<Cow<'_, RgbaImage>> {
        let Some(colours) = &self.colours else { return vec![Cow::Borrowed(WHITE.pixels())] };
        if !self.painted.is_empty() {
            let UVec2 { x, y } = self.fit.image;
            let stretched = |image: &Arc<Image>| imageops::resize(image.pixels(), x, y, imageops::Nearest);
            let images = [colours].into_iter().chain(&self.painted);
            return images.map(|image| Cow::Owned(self.fit.fill(&stretched(image), 0))).collect();
        }
        let mut layers = Vec::new();
        for frame in 0..self.frames {
            layers.push(self.layer(colours, frame));
            layers.extend(self.fullbright.as_ref().map(|strip| premultiplied(self.layer(strip, frame))));
        }
        layers
    }

    fn layer<'a>(&self, strip: &'a Image, frame: u32) -> Cow<'a, RgbaImage> {
        let pixels = strip.pixels();
        if self.fit.image == self.fit.layer && pixels.height() == self.fit.image.y {
            return Cow::Borrowed(pixels);
        }
        Cow::Owned(self.fit.fill(pixels, frame % (pixels.height() / self.fit.image.y)))
    }
}

/// So that filtering does not mix in the colours of clear texels.
pub fn premultiplied(mut layer: Cow<RgbaImage>) -> Cow<RgbaImage> {
    for Rgba([colour @ .., alpha]) in layer.to_mut().pixels_mut() {
        *colour = colour.map(|channel| (u16::from(channel) * u16::from(*alpha) / 255) as u8);
    }
    layer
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
        let (size, wrap) = (set.fit.layer, set.wrap);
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
