//! The texels of the light atlas on the GPU, in the form that shaders are to read them in.

use glam::{UVec2, Vec2};

use super::{features::TextureUnit, shader_constants::LIGHT_STRIDE};
use crate::gl::{GlError, Gpu, GpuTexture, TexelBuffer, TexelBytes};

/// The second of each pair is the share of the main sun that each texel sees.
pub enum LightStorage {
    Textures {
        colours: GpuTexture,
        sun_mask: Option<GpuTexture>,
    },
    /// A texel of the mask has the four shares that are blended from there on, so that a pixel reads only one.
    Buffers {
        colours: TexelBuffer,
        sun_mask: Option<TexelBuffer>,
        corners: Vec<TexelBytes>,
    },
}

impl LightStorage {
    pub fn textures(gpu: &Gpu, size: UVec2, has_sun_mask: bool) -> Result<Self, GlError> {
        let sun_mask = has_sun_mask.then(|| GpuTexture::bytes::<1>(gpu, size)).transpose()?;
        Ok(Self::Textures { colours: GpuTexture::bytes::<4>(gpu, size)?, sun_mask })
    }

    pub fn buffers(gpu: &Gpu, size: UVec2, has_sun_mask: bool) -> Result<Self, GlError> {
        let buffer = || TexelBuffer::new(gpu, LIGHT_STRIDE * size.y as usize);
        Ok(Self::Buffers { colours: buffer()?, sun_mask: has_sun_mask.then(buffer).transpose()?, corners: Vec::new() })
    }

    pub fn write_colours(&self, origin: UVec2, size: UVec2, texels: &[TexelBytes]) {
        match self {
            Self::Textures { colours, .. } => colours.write(origin, size, texels),
            Self::Buffers { colours, .. } => colours.write_rect(origin, size.x, LIGHT_STRIDE as u32, texels),
        }
    }

    pub fn write_sun_mask(&mut self, origin: UVec2, size: UVec2, shares: &[u8]) {
        match self {
            Self::Textures { sun_mask: Some(mask), .. } => mask.write::<1>(origin, size, shares.as_chunks().0),
            Self::Buffers { sun_mask: Some(mask), corners, .. } => {
                let width = size.x as usize;
                // A chart has a border, so what lies beyond the last row or column has no weight.
                let share = |at: usize| shares.get(at).copied().unwrap_or(0);
                corners.clear();
                corners.extend((0..shares.len()).map(|at| [at, at + 1, at + width, at + width + 1].map(share)));
                mask.write_rect(origin, size.x, LIGHT_STRIDE as u32, corners);
            }
            _ => {}
        }
    }

    /// What a shader takes as the size of a texel, in an atlas of this size.
    pub fn texel_size(&self, size: UVec2) -> Vec2 {
        match self {
            Self::Textures { .. } => size.as_vec2().recip(),
            Self::Buffers { .. } => Vec2::ONE,
        }
    }

    pub fn bind(&self) {
        match self {
            Self::Textures { colours, sun_mask } => {
                colours.bind(TextureUnit::Lightmap as usize);
                sun_mask.iter().for_each(|mask| mask.bind(TextureUnit::SunMask as usize));
            }
            Self::Buffers { colours, sun_mask, .. } => {
                colours.bind(TextureUnit::Lightmap as usize);
                sun_mask.iter().for_each(|mask| mask.bind(TextureUnit::SunMask as usize));
            }
        }
    }
}
