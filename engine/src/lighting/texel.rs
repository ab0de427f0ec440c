//! Light as shaders read it.

use glam::{U8Vec4, Vec4, Vec4Swizzles};

use super::layers::LUMA;

/// The most light that a texel holds, where 1 shows an image's own colours.
pub const BRIGHTEST: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightTexel {
    /// For red, green and blue, the root of the light over [`BRIGHTEST`]. Then the share of ambient light that it gets.
    pub colour: [u8; 4],
    /// The share of the main sun that it sees, and the share of its light that makes haze.
    pub masks: [u8; 2],
}

/// The light on a model's sides: +X, -X, +Y, -Y, +Z and -Z in its own space.
pub type LightCube = [LightTexel; 6];

/// From 0 to 1, to 0 to 255. Flickering light passes through here many times a frame, and `as` is several times slower.
#[inline]
pub fn to_bytes(shares: Vec4) -> [u8; 4] {
    /// In a sum with this, the lowest bits of a float are the nearest whole number.
    const ROUNDER: f32 = (1 << 23) as f32;
    let sums: [u32; 4] = bytemuck::cast(shares.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + ROUNDER);
    [sums[0] as u8, sums[1] as u8, sums[2] as u8, sums[3] as u8]
}

impl LightTexel {
    /// With ambient light alone.
    pub const UNLIT: Self = Self { colour: [0, 0, 0, u8::MAX], masks: [0; 2] };

    /// `light` is as a layer holds it.
    #[inline]
    pub(super) fn new(light: Vec4, openness: u8, sun: f32) -> Self {
        let root = (light / BRIGHTEST).clamp(Vec4::ZERO, Vec4::ONE).sqrt();
        // In the dark it counts as lamplight, so that it does not dip at the edge of a shadow.
        let haze = (light.w + 1e-4) / (light.xyz().dot(LUMA) + 1e-4);
        let [red, green, blue, _] = to_bytes(root);
        let [sun, haze, ..] = to_bytes(Vec4::new(sun, haze, 0.0, 0.0));
        Self { colour: [red, green, blue, openness], masks: [sun, haze] }
    }

    /// Without ambient light. Its last part is 0.
    #[inline]
    pub fn light(&self) -> Vec4 {
        let root = U8Vec4::from_array(self.colour).with_w(0).as_vec4();
        root * root * (BRIGHTEST / (255.0 * 255.0))
    }

    /// The share of ambient light that it gets.
    #[inline]
    pub fn openness(&self) -> f32 {
        f32::from(self.colour[3]) * (1.0 / 255.0)
    }

    /// `share` runs from 0 for this one to 256 for the other.
    #[inline]
    pub fn toward(self, other: Self, share: u16) -> Self {
        let mix = |from: u8, to: u8| ((u16::from(from) * (256 - share) + u16::from(to) * share + 128) >> 8) as u8;
        Self {
            colour: std::array::from_fn(|at| mix(self.colour[at], other.colour[at])),
            masks: std::array::from_fn(|at| mix(self.masks[at], other.masks[at])),
        }
    }
}
