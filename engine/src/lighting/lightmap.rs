//! The stored light of one region.

use bytemuck::{Pod, Zeroable};
use glam::{U16Vec4, UVec2, Vec4};

use super::{
    digest,
    layers::{Dimmer, Gains, LightLayer, shown_light},
    texel::{BRIGHTEST, LightTexel},
};

const STEPS_A_UNIT: f32 = u16::MAX as f32 / BRIGHTEST;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct SparseTexel {
    at: u32,
    light: [u16; 4],
}

/// Row by row.
#[derive(Debug, PartialEq)]
pub struct Lightmap {
    pub size: UVec2,
    /// The width of a texel in the world.
    pub texel: f32,
    steady: Vec<[u16; 4]>,
    openness: Vec<u8>,
    /// The other layers, where they are not black.
    layers: Vec<(LightLayer, Vec<SparseTexel>)>,
}

#[inline]
fn unpacked(light: [u16; 4]) -> Vec4 {
    U16Vec4::from_array(light).as_vec4() * STEPS_A_UNIT.recip()
}

impl Lightmap {
    pub(super) fn black(size: UVec2, texel: f32) -> Self {
        let count = size.element_product() as usize;
        Self { size, texel, steady: vec![[0; 4]; count], openness: vec![u8::MAX; count], layers: Vec::new() }
    }

    pub(super) fn set_openness(&mut self, at: u32, openness: f32) {
        self.openness[at as usize] = (openness * 255.0 + 0.5) as u8;
    }

    /// Each texel may be given once for each layer.
    pub(super) fn set(&mut self, layer: LightLayer, texels: impl Iterator<Item = (u32, Vec4)>) {
        let packed =
            texels.map(|(at, light)| SparseTexel { at, light: (light * STEPS_A_UNIT + 0.5).as_u16vec4().to_array() });
        if layer == LightLayer::STEADY {
            return packed.for_each(|texel| self.steady[texel.at as usize] = texel.light);
        }
        let mut lit = packed.filter(|texel| texel.light != [0; 4]).peekable();
        if lit.peek().is_some() {
            match self.layers.binary_search_by_key(&layer, |(known, _)| *known) {
                Ok(place) => self.layers[place].1.extend(lit),
                Err(place) => self.layers.insert(place, (layer, lit.collect())),
            }
        }
    }

    pub(super) fn shrunk(mut self) -> Self {
        self.layers.iter_mut().for_each(|(_, texels)| texels.shrink_to_fit());
        self
    }

    pub fn texel_count(&self) -> usize {
        self.steady.len()
    }

    /// The places of those that the main sun reaches with every door open. One may come more than once.
    pub(super) fn sunlit_texels(&self) -> impl Iterator<Item = usize> {
        let layers = self.layers.iter().filter(|(layer, _)| layer.dimmer == Dimmer::SUN);
        layers.flat_map(|(_, texels)| texels).map(|texel| texel.at as usize)
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = &LightLayer> {
        self.layers.iter().map(|(layer, _)| layer)
    }

    /// The places of the texels that the chosen layers light, in order, and one row of those with all their layers.
    pub(super) fn part_lit_by(&self, is_chosen: &[bool]) -> (Vec<u32>, Self) {
        let chosen = self.layers.iter().zip(is_chosen).filter(|(_, is_chosen)| **is_chosen);
        let mut places = Vec::from_iter(chosen.flat_map(|((_, texels), _)| texels).map(|texel| texel.at));
        places.sort_unstable();
        places.dedup();
        let within =
            |texel: &SparseTexel| Some(SparseTexel { at: places.binary_search(&texel.at).ok()? as u32, ..*texel });
        let part = Self {
            size: UVec2::new(places.len() as u32, 1),
            texel: self.texel,
            steady: places.iter().map(|at| self.steady[*at as usize]).collect(),
            openness: places.iter().map(|at| self.openness[*at as usize]).collect(),
            layers: self
                .layers
                .iter()
                .map(|(layer, texels)| (*layer, texels.iter().filter_map(within).collect()))
                .collect(),
        };
        (places, part)
    }

    /// Changes with the gain of any of its layers.
    pub(super) fn gain_digest(&self, gains: &Gains) -> u64 {
        self.layers.iter().fold(0, |seed, (layer, _)| digest::of(&[gains.of(layer)], seed))
    }

    /// Adds up the layers. If `is_sun_apart`, a shader adds the main sun. `sums` is scratch space.
    pub(super) fn compose(
        &self,
        gains: &Gains,
        is_sun_apart: bool,
        sums: &mut Vec<(Vec4, f32)>,
        texels: &mut Vec<LightTexel>,
    ) {
        sums.clear();
        sums.extend(self.steady.iter().map(|light| (unpacked(*light), 0.0)));
        for (layer, sparse) in &self.layers {
            let (gain, openness) = (gains.of(layer), gains.openness(layer.doors));
            if openness == 0.0 {
                continue;
            }
            for texel in sparse {
                let (light, sun) = &mut sums[texel.at as usize];
                let stored = unpacked(texel.light);
                match layer.dimmer {
                    Dimmer::SUN if is_sun_apart => *sun += stored.y * openness,
                    Dimmer::SUN => *light += (gain * stored.x).extend(0.0),
                    _ => *light += shown_light(stored, gain),
                }
            }
        }
        texels.clear();
        texels.extend(
            sums.iter().zip(&self.openness).map(|((light, sun), openness)| LightTexel::new(*light, *openness, *sun)),
        );
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        bytes.extend(bytemuck::bytes_of(&[self.size.x, self.size.y, self.texel.to_bits()]));
        bytes.extend(bytemuck::cast_slice(&self.steady));
        bytes.extend(&self.openness);
        for (layer, texels) in &self.layers {
            bytes.extend(bytemuck::bytes_of(layer));
            bytes.extend((texels.len() as u32).to_ne_bytes());
            bytes.extend(bytemuck::cast_slice(texels));
        }
        bytes
    }

    /// `None` unless they are a whole lightmap of this size.
    pub(super) fn from_bytes(mut bytes: &[u8], size: UVec2) -> Option<Self> {
        fn take<T: Pod>(bytes: &mut &[u8], count: usize) -> Option<Vec<T>> {
            bytes.split_off(..count.checked_mul(size_of::<T>())?).map(bytemuck::pod_collect_to_vec)
        }
        let header = take::<u32>(&mut bytes, 3).filter(|header| header[..2] == size.to_array())?;
        let count = size.element_product();
        let (steady, openness) = (take(&mut bytes, count as usize)?, take(&mut bytes, count as usize)?);
        let mut layers = Vec::new();
        while !bytes.is_empty() {
            let (layer, length) = (take::<LightLayer>(&mut bytes, 1)?[0], take::<u32>(&mut bytes, 1)?[0]);
            let texels = take::<SparseTexel>(&mut bytes, length as usize)?;
            layers.push((layer, texels.iter().all(|texel| texel.at < count).then_some(texels)?));
        }
        Some(Self { size, texel: f32::from_bits(header[2]), steady, openness, layers })
    }
}
