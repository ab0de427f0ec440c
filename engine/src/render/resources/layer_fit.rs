//! How images of many sizes share the layers of a few texture arrays, with their texels unchanged.

use glam::{UVec2, Vec2};
use image::RgbaImage;

/// The sides of shared layers. Half as much again also serves, for images such as 96 or 192 texels wide.
const SHARED_SIDES: [u32; 3] = [128, 256, 512];
/// Around a padded image, for filtering and mipmaps.
const LEAST_PADDING: u32 = 16;

/// An image repeats across its layer. If it does so a whole number of times, shaders only scale its UVs. Otherwise it
/// is padded, and they must also wrap them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerFit {
    pub image: UVec2,
    pub layer: UVec2,
}

impl LayerFit {
    pub fn exact(image: UVec2) -> Self {
        Self { image, layer: image }
    }

    /// It depends on the size alone, so the order in which images arrive changes no pixel.
    pub fn shared(image: UVec2) -> Self {
        let tiled = |side: u32| {
            let multiple = |length: u32| [side, side * 3 / 2].into_iter().find(|layer| layer.is_multiple_of(length));
            Some(UVec2::new(multiple(image.x)?, multiple(image.y)?))
        };
        let padded = |side: u32| {
            let fits = |length: u32| side.is_multiple_of(length) || length + LEAST_PADDING <= side;
            (fits(image.x) && fits(image.y)).then_some(UVec2::splat(side))
        };
        let layer = SHARED_SIDES.into_iter().find_map(tiled).or_else(|| SHARED_SIDES.into_iter().find_map(padded));
        Self { image, layer: layer.unwrap_or(image) }
    }

    pub fn is_padded(self) -> bool {
        self.layer % self.image != UVec2::ZERO
    }

    /// From the image's UVs to the layer's.
    pub fn scale(self) -> Vec2 {
        self.image.as_vec2() / self.layer.as_vec2()
    }

    /// The layer for one frame of a strip.
    pub fn fill(self, strip: &RgbaImage, frame: u32) -> RgbaImage {
        let sources = |image: u32, layer: u32| -> Vec<u32> {
            // The layer wraps, so the far half of the padding lies before the image's first texel.
            let source =
                |at: u32| if at < (image + layer) / 2 { at % image } else { image - 1 - (layer - 1 - at) % image };
            (0..layer).map(source).collect()
        };
        let (columns, rows) = (sources(self.image.x, self.layer.x), sources(self.image.y, self.layer.y));
        let top = frame * self.image.y;
        RgbaImage::from_fn(self.layer.x, self.layer.y, |x, y| strip[(columns[x as usize], top + rows[y as usize])])
    }
}
