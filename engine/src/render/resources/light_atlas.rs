//! The atlas that holds every lightmap in use.

use glam::{DVec2, UVec2, Vec2, Vec3, Vec4};
use guillotiere::{AllocId, AtlasAllocator, size2};

use super::{
    features::Features,
    light_storage::LightStorage,
    sampling::Sampling,
    shader_constants::{LIGHT_ATLAS_SIDE, LIGHT_STRIDE},
};
use crate::{
    gl::{GlError, Gpu, TexelBytes},
    lighting::{BRIGHTEST, LUMA, LightTexel, to_bytes},
    profile_count,
};

/// Vertices give their places in 16 bits, in steps of one over this many of a texel.
const STEPS_A_TEXEL: u32 = (u16::MAX as u32 + 1) / LIGHT_ATLAS_SIDE;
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
    /// What the GPU has, if it is to be patched.
    colours: Vec<TexelBytes>,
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
    sampling: Sampling,
    storage: LightStorage,
    encoding: AtlasEncoding,
    /// Only once a shader has needed it.
    has_sun_mask: bool,
    /// Changes when all must be written again: the storage is new, or the encoding is.
    pub generation: u32,
    colour_bytes: Vec<[u8; 4]>,
    mask_bytes: Vec<u8>,
}

fn new_storage(gpu: &Gpu, sampling: Sampling, size: UVec2, has_sun_mask: bool) -> Result<LightStorage, GlError> {
    if sampling.is_in_shaders {
        LightStorage::buffers(gpu, size, has_sun_mask)
    } else {
        LightStorage::textures(gpu, size, has_sun_mask)
    }
}

impl LightAtlas {
    /// In a texel buffer.
    pub const MOST_TEXELS: usize = LIGHT_STRIDE * LIGHT_ATLAS_SIDE as usize;

    pub fn new(gpu: &Gpu, sampling: Sampling) -> Result<Self, GlError> {
        let side = LIGHT_ATLAS_SIDE.min(gpu.capacity().texture_side);
        let size = UVec2::new(side, FIRST_HEIGHT);
        let mut allocator = AtlasAllocator::new(size2(size.x as i32, size.y as i32));
        // The first space lies in the corner.
        allocator.allocate(size2(1, 1));
        let mut atlas = Self {
            gpu: gpu.clone(),
            allocator,
            size,
            tallest: side,
            sampling,
            storage: new_storage(gpu, sampling, size, false)?,
            encoding: AtlasEncoding::default(),
            has_sun_mask: false,
            generation: 0,
            colour_bytes: Vec::new(),
            mask_bytes: Vec::new(),
        };
        atlas.start_afresh();
        Ok(atlas)
    }

    /// What a shader needs to read it.
    pub fn features(&self) -> Features {
        if self.sampling.is_in_shaders { Features::LIGHT_BUFFER } else { Features::empty() }
    }

    fn start_afresh(&mut self) {
        self.generation += 1;
        self.storage.write_colours(UVec2::ZERO, UVec2::ONE, &[self.encoding.encode(&LightTexel::UNLIT)]);
        self.storage.write_sun_mask(UVec2::ZERO, UVec2::ONE, &[0]);
    }

    fn replace_storage(&mut self, size: UVec2, has_sun_mask: bool) -> Result<(), GlError> {
        self.storage = new_storage(&self.gpu, self.sampling, size, has_sun_mask)?;
        self.size = size;
        self.has_sun_mask = has_sun_mask;
        self.start_afresh();
        Ok(())
    }

    pub fn set_encoding(&mut self, encoding: AtlasEncoding) {
        if std::mem::replace(&mut self.encoding, encoding) != encoding {
            self.start_afresh();
        }
    }

    pub fn add_sun_mask(&mut self) -> Result<(), GlError> {
        if self.has_sun_mask { Ok(()) } else { self.replace_storage(self.size, true) }
    }

    /// `None` if there is no room, even at its largest.
    pub fn allocate(&mut self, size: UVec2) -> Result<Option<AtlasSpace>, GlError> {
        loop {
            if let Some(space) = self.allocator.allocate(size2(size.x as i32, size.y as i32)) {
                let origin = UVec2::new(space.rectangle.min.x as u32, space.rectangle.min.y as u32);
                return Ok(Some(AtlasSpace { id: space.id, origin, size, colours: Vec::new() }));
            }
            if self.size.y >= self.tallest {
                return Ok(None);
            }
            let size = UVec2::new(self.size.x, (self.size.y * 2).min(self.tallest));
            self.replace_storage(size, self.has_sun_mask)?;
            self.allocator.grow(size2(size.x as i32, size.y as i32));
        }
    }

    pub fn free(&mut self, space: AtlasSpace) {
        self.allocator.deallocate(space.id);
    }

    pub fn write(&mut self, space: &mut AtlasSpace, texels: &[LightTexel], will_patch: bool) {
        profile_count!("light.uploads");
        profile_count!("light.texels", texels.len());
        self.colour_bytes.clear();
        self.colour_bytes.extend(texels.iter().map(|texel| self.encoding.encode(texel)));
        self.storage.write_colours(space.origin, space.size, &self.colour_bytes);
        if will_patch {
            space.colours.clone_from(&self.colour_bytes);
        }
        if self.has_sun_mask {
            self.mask_bytes.clear();
            self.mask_bytes.extend(texels.iter().map(|texel| texel.masks[0]));
            self.storage.write_sun_mask(space.origin, space.size, &self.mask_bytes);
        }
    }

    /// Changes the colours at some places, which are in order. The last write must have said that it would.
    pub fn patch(&mut self, space: &mut AtlasSpace, places: &[u32], texels: &[LightTexel]) {
        let Some((first, last)) = places.first().zip(places.last()) else { return };
        profile_count!("light.uploads");
        profile_count!("light.texels", texels.len());
        for (place, texel) in places.iter().zip(texels) {
            space.colours[*place as usize] = self.encoding.encode(texel);
        }
        let width = space.size.x;
        let rows = first / width..last / width + 1;
        let colours = &space.colours[(rows.start * width) as usize..(rows.end * width) as usize];
        self.storage.write_colours(space.origin + UVec2::Y * rows.start, UVec2::new(width, rows.len() as u32), colours);
    }

    /// From a vertex's place to the coordinates that a shader reads at.
    pub fn scale(&self) -> Vec2 {
        self.storage.texel_size(self.size) / STEPS_A_TEXEL as f32
    }

    pub fn bind(&self) {
        self.storage.bind();
    }
}
