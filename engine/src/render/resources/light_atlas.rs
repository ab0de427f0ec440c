//! The two textures that hold every lightmap in use.

use glam::{DVec2, UVec2, Vec2, Vec3, Vec4};
use guillotiere::{AllocId, AtlasAllocator, size2};

use super::features::TextureUnit;
use crate::{
    gl::{GlError, Gpu, GpuTexture},
    lighting::{BRIGHTEST, LUMA, LightTexel, to_bytes},
    profile_count,
};

/// Vertices give their places in 16 bits, in steps of one over this many of a texel.
const STEPS_A_TEXEL: u32 = 32;
const LONGEST_SIDE: u32 = (u16::MAX as u32 + 1) / STEPS_A_TEXEL;
const FIRST_HEIGHT: u32 = 128;

/// How light is put into the atlas, so that a pixel has little left to do: one texel holds all of its light, and the
/// share of that which makes haze.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct AtlasEncoding {
    /// The ambient light of a surface in the open.
    pub fill: Vec3,
    /// If so, a texel holds half of what colours are multiplied by. If not, it holds a root as a `LightTexel` does.
    pub is_display_sum: bool,
}

impl AtlasEncoding {
    #[inline]
    fn encode(self, texel: &LightTexel) -> [u8; 4] {
        let computed = texel.light();
        let light = computed + self.fill.extend(0.0) * texel.openness();
        if self.is_display_sum {
            return to_bytes(light / light.max_element().max(2.0));
        }
        let luma = |light: Vec4| light.dot(LUMA.extend(0.0)) + 1e-4;
        let haze = f32::from(texel.masks[1]) * luma(computed) / (255.0 * luma(light));
        to_bytes((light / BRIGHTEST).sqrt().with_w(haze))
    }
}

pub struct AtlasSpace {
    id: AllocId,
    origin: UVec2,
    size: UVec2,
}

impl AtlasSpace {
    /// As a vertex holds a place within it.
    pub fn coordinate(&self, at: DVec2) -> [u16; 2] {
        ((self.origin.as_dvec2() + at) * f64::from(STEPS_A_TEXEL)).round().as_u16vec2().to_array()
    }
}

/// Its first texel has ambient light alone, for vertices whose place is still zero.
pub struct LightAtlas {
    gpu: Gpu,
    allocator: AtlasAllocator,
    size: UVec2,
    tallest: u32,
    colours: GpuTexture,
    encoding: AtlasEncoding,
    /// The share of the main sun that each texel sees. Only once a shader has needed it.
    sun_mask: Option<GpuTexture>,
    /// Changes when all must be written again: the textures are new, or the encoding is.
    pub generation: u32,
    colour_bytes: Vec<[u8; 4]>,
    mask_bytes: Vec<[u8; 1]>,
}

impl LightAtlas {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let side = LONGEST_SIDE.min(gpu.capacity().texture_side);
        let size = UVec2::new(side, FIRST_HEIGHT);
        let mut allocator = AtlasAllocator::new(size2(size.x as i32, size.y as i32));
        // The first space lies in the corner.
        allocator.allocate(size2(1, 1));
        let atlas = Self {
            gpu: gpu.clone(),
            allocator,
            size,
            tallest: side,
            colours: GpuTexture::bytes::<4>(gpu, size)?,
            encoding: AtlasEncoding::default(),
            sun_mask: None,
            generation: 0,
            colour_bytes: Vec::new(),
            mask_bytes: Vec::new(),
        };
        atlas.write_first_texel();
        Ok(atlas)
    }

    fn write_first_texel(&self) {
        self.colours.write(UVec2::ZERO, UVec2::ONE, &[self.encoding.encode(&LightTexel::UNLIT)]);
        self.sun_mask.iter().for_each(|mask| mask.write(UVec2::ZERO, UVec2::ONE, &[[0]]));
    }

    pub fn set_encoding(&mut self, encoding: AtlasEncoding) {
        if std::mem::replace(&mut self.encoding, encoding) != encoding {
            self.generation += 1;
            self.write_first_texel();
        }
    }

    pub fn add_sun_mask(&mut self) -> Result<(), GlError> {
        if self.sun_mask.is_none() {
            self.sun_mask = Some(GpuTexture::bytes::<1>(&self.gpu, self.size)?);
            self.generation += 1;
            self.write_first_texel();
        }
        Ok(())
    }

    /// `None` if there is no room, even at its largest.
    pub fn allocate(&mut self, size: UVec2) -> Result<Option<AtlasSpace>, GlError> {
        loop {
            if let Some(space) = self.allocator.allocate(size2(size.x as i32, size.y as i32)) {
                let origin = UVec2::new(space.rectangle.min.x as u32, space.rectangle.min.y as u32);
                return Ok(Some(AtlasSpace { id: space.id, origin, size }));
            }
            if self.size.y >= self.tallest {
                return Ok(None);
            }
            let size = UVec2::new(self.size.x, (self.size.y * 2).min(self.tallest));
            self.colours = GpuTexture::bytes::<4>(&self.gpu, size)?;
            self.sun_mask = self.sun_mask.as_ref().map(|_| GpuTexture::bytes::<1>(&self.gpu, size)).transpose()?;
            self.size = size;
            self.allocator.grow(size2(size.x as i32, size.y as i32));
            self.generation += 1;
            self.write_first_texel();
        }
    }

    pub fn free(&mut self, space: AtlasSpace) {
        self.allocator.deallocate(space.id);
    }

    pub fn write(&mut self, space: &AtlasSpace, texels: &[LightTexel]) {
        profile_count!("light.uploads");
        profile_count!("light.texels", texels.len());
        self.colour_bytes.clear();
        self.colour_bytes.extend(texels.iter().map(|texel| self.encoding.encode(texel)));
        self.colours.write(space.origin, space.size, &self.colour_bytes);
        if let Some(mask) = &self.sun_mask {
            self.mask_bytes.clear();
            self.mask_bytes.extend(texels.iter().map(|texel| [texel.masks[0]]));
            mask.write(space.origin, space.size, &self.mask_bytes);
        }
    }

    /// From a vertex's place to texture coordinates.
    pub fn scale(&self) -> Vec2 {
        (self.size * STEPS_A_TEXEL).as_vec2().recip()
    }

    pub fn bind(&self) {
        self.colours.bind(TextureUnit::Lightmap as usize);
        self.sun_mask.iter().for_each(|mask| mask.bind(TextureUnit::SunMask as usize));
    }
}
