//! Bakes light from the top left, shadows, grime and the spill of glowing parts into a picture.

use glam::{DVec2, DVec3, DVec4, IVec2, UVec2, dvec2, dvec3, ivec2};
use image::{Rgba, RgbaImage};

use super::{TexPoint, Texel};

const SUN: DVec3 = dvec3(-0.36, -0.62, 0.7);

/// These three are in texels.
const BLUR_RADIUS: i32 = 3;
const SHADOW_LENGTH: i32 = 6;
const DRIP_LENGTH: i32 = 22;

#[derive(Clone, Copy, PartialEq)]
pub enum Weathering {
    Clean,
    /// Dirt has run down from every joint and rivet.
    Weathered,
}

/// Texels that repeat at its edges.
pub struct ReliefImage {
    size: IVec2,
    /// Points from one texel to the next.
    pitch: f64,
    texels: Vec<Texel>,
    name: String,
}

impl ReliefImage {
    pub fn paint(name: &str, size: UVec2, pitch: f64, painter: impl Fn(TexPoint) -> Texel) -> Self {
        let size = size.as_ivec2();
        let start = TexPoint::new(DVec2::ZERO, name);
        let texels = places(size).map(|place| painter(start.to((place.as_dvec2() + 0.5) * pitch))).collect();
        Self { size, pitch, texels, name: name.into() }
    }

    fn index(&self, place: IVec2) -> usize {
        let place = place.rem_euclid(self.size);
        (place.y * self.size.x + place.x) as usize
    }

    /// Each texel's light and height, averaged with those around it.
    fn surroundings(&self) -> Vec<DVec4> {
        let sharp = self.texels.iter().map(|texel| texel.light.extend(texel.height)).collect();
        [IVec2::X, IVec2::Y, IVec2::X, IVec2::Y].into_iter().fold(sharp, |values: Vec<DVec4>, axis| {
            let mean = |place| {
                (-BLUR_RADIUS..=BLUR_RADIUS).map(|step| values[self.index(place + axis * step)]).sum::<DVec4>()
                    / f64::from(2 * BLUR_RADIUS + 1)
            };
            places(self.size).map(mean).collect()
        })
    }

    pub fn baked(&self, weathering: Weathering) -> RgbaImage {
        let around = self.surroundings();
        let dirt = TexPoint::new(DVec2::ZERO, &self.name);
        let height = |place: IVec2| self.texels[self.index(place)].height;
        let hollow = |place: IVec2| (around[self.index(place)].w - height(place)).clamp(-1.0, 1.6);
        RgbaImage::from_fn(self.size.x as u32, self.size.y as u32, |x, y| {
            let place = ivec2(x as i32, y as i32);
            let texel = self.texels[self.index(place)];
            let fall = |axis: IVec2| (height(place - axis) - height(place + axis)) / (2.0 * self.pitch);
            let facing = dvec2(fall(IVec2::X), fall(IVec2::Y)).extend(1.0).normalize().dot(SUN) - SUN.z;
            let overhang =
                |step: i32| height(place - ivec2(step / 2, step)) - texel.height - 0.8 * self.pitch * f64::from(step);
            let shadow = (1..SHADOW_LENGTH).map(overhang).fold(0.0, f64::max).min(1.0);
            let mut light = (1.0 + facing * if facing > 0.0 { 1.25 } else { 0.55 }) * (1.0 - 0.27 * shadow);
            light *= 1.0 - 0.15 * hollow(place);
            if weathering == Weathering::Weathered {
                let above = (2..DRIP_LENGTH).map(|step| {
                    hollow(place - IVec2::Y * step).abs() * (1.0 - f64::from(step) / f64::from(DRIP_LENGTH))
                });
                let run = dirt.to(place.as_dvec2() * self.pitch).streaks(20, 2).max(0.0);
                light *= 1.0 - (0.07 * run * above.sum::<f64>()).min(0.3);
            }
            let tinted = dvec3(light.powf(1.06), light, light.powf(0.86));
            let glint = texel.gloss * 520.0 * facing.max(0.0).powi(2) * (1.0 - shadow);
            let spill = (around[self.index(place)].truncate() - texel.light).max(DVec3::ZERO) * 0.75;
            let colour = if texel.alpha > 0.0 {
                texel.colour * tinted + glint + texel.light + spill
            } else {
                texel.colour + texel.light
            };
            Rgba(colour.extend(255.0 * texel.alpha).round().as_u8vec4().to_array())
        })
    }
}

fn places(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}
