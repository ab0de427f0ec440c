//! The layers of texels that one material needs.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock},
};

use glam::UVec2;
use image::{Rgba, RgbaImage, imageops};

use super::layer_fit::LayerFit;
use crate::{
    assets::{Image, Wrap},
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
pub struct LayerSetKey {
    images: [Option<Stamp>; 2],
    painted: Vec<Stamp>,
    sizes: [UVec2; 2],
    wrap: [Wrap; 2],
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

    pub fn wrap(&self) -> [Wrap; 2] {
        self.wrap
    }

    pub fn repeats(&self) -> bool {
        self.wrap == [Wrap::Repeat; 2]
    }

    /// The same, with layers no larger than its images.
    pub fn unpadded(&self) -> Self {
        Self { fit: LayerFit::exact(self.fit.image), ..self.clone() }
    }

    pub fn layer_count(&self) -> usize {
        self.frames as usize * (1 + usize::from(self.fullbright.is_some())) + self.painted.len()
    }

    pub fn key(&self) -> LayerSetKey {
        let images = [&self.colours, &self.fullbright].map(|image| image.as_ref().map(|image| image.stamp()));
        let painted = self.painted.iter().map(|image| image.stamp()).collect();
        LayerSetKey { images, painted, sizes: [self.fit.image, self.fit.layer], wrap: self.wrap }
    }

    pub fn layers(&self) -> Vec<Cow<'_, RgbaImage>> {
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
