//! The two textures that hold every lightmap in use.

use glam::{DVec2, UVec2, Vec2};
use guillotiere::{AllocId, AtlasAllocator, size2};

use super::features::TextureUnit;
use crate::{
    gl::{GlError, Gpu, GpuTexture},
    lighting::LightTexel,
    profile_count,
};

/// Vertices give their places in 16 bits, in steps of one over this many of a texel.
const STEPS_A_TEXEL: u32 = 32;
const LONGEST_SIDE: u32 = (u16::MAX as u32 + 1) / STEPS_A_TEXEL;
const FIRST_HEIGHT: u32 = 128;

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
    /// Only once a shader has needed them.
    masks: Option<GpuTexture>,
    /// Changes when the textures are made anew, and so have lost what they held.
    pub generation: u32,
    colour_bytes: Vec<[u8; 4]>,
    mask_bytes: Vec<[u8; 2]>,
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
            masks: None,
            generation: 0,
            colour_bytes: Vec::new(),
            mask_bytes: Vec::new(),
        };
        atlas.write_first_texel();
        Ok(atlas)
    }

    fn write_first_texel(&self) {
        self.colours.write(UVec2::ZERO, UVec2::ONE, &[LightTexel::UNLIT.colour]);
        self.masks.iter().for_each(|masks| masks.write(UVec2::ZERO, UVec2::ONE, &[LightTexel::UNLIT.masks]));
    }

    pub fn add_masks(&mut self) -> Result<(), GlError> {
        if self.masks.is_none() {
            self.masks = Some(GpuTexture::bytes::<2>(&self.gpu, self.size)?);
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
            self.masks = self.masks.as_ref().map(|_| GpuTexture::bytes::<2>(&self.gpu, size)).transpose()?;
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
        self.colour_bytes.extend(texels.iter().map(|texel| texel.colour));
        self.colours.write(space.origin, space.size, &self.colour_bytes);
        if let Some(masks) = &self.masks {
            self.mask_bytes.clear();
            self.mask_bytes.extend(texels.iter().map(|texel| texel.masks));
            masks.write(space.origin, space.size, &self.mask_bytes);
        }
    }

    /// From a vertex's place to texture coordinates.
    pub fn scale(&self) -> Vec2 {
        (self.size * STEPS_A_TEXEL).as_vec2().recip()
    }

    pub fn bind(&self) {
        self.colours.bind(TextureUnit::Lightmap as usize);
        self.masks.iter().for_each(|masks| masks.bind(TextureUnit::LightMasks as usize));
    }
}
