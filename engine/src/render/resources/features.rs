//! What a shader can be specialised for, and the textures that it can read.

bitflags::bitflags! {
    /// Each is a macro in the shaders, 0 or 1.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Features: u64 {
        const INSTANCED = 1 << 0;
        const SKINNED = 1 << 1;
        /// The material has more than an image and a tint.
        const FLAGGED = 1 << 2;
        const MASKED = 1 << 3;
        const BLENDED = 1 << 4;
        /// A flash reaches it.
        const FLASHED = 1 << 5;
        /// It reads a lightmap or, if it is a model, its light cube.
        const COMPUTED_LIGHT = 1 << 6;
        /// No fog reaches it.
        const FOGLESS = 1 << 7;
        const SUN_SHADOWS = 1 << 8;
        /// Lamps tint the fog.
        const HAZE = 1 << 9;
        /// Its back shows too, with light of its own.
        const TWO_SIDED = 1 << 10;
        const UNLIT = 1 << 11;
        const WIRE = 1 << 12;
        /// It reads positions alone.
        const DEPTH_ONLY = 1 << 13;
        /// A particle has an image.
        const TEXTURED = 1 << 14;
        /// The first level of bloom, which picks what is bright.
        const BRIGHT = 1 << 15;
        /// A surface marks what is brighter than white.
        const BLOOM = 1 << 16;
        /// Under water or in a CRT zone.
        const WARPED = 1 << 17;
        const DITHER = 1 << 18;
        const VERTEX_COLOURS = 1 << 19;
        /// A model's part emits light, through an image of its own.
        const EMISSIVE = 1 << 20;
        /// It is also lit from the eye.
        const HEADLIGHT = 1 << 21;
        /// It shows the light alone, on plain grey.
        const LIGHT_ONLY = 1 << 22;
        /// Its image does not fill its layer a whole number of times.
        const PADDED = 1 << 23;
        /// The material has a `warp`.
        const RIPPLED = 1 << 24;
        const FULLBRIGHT = 1 << 25;
        /// Light multiplies colours with no gamma.
        const DISPLAY_SUM = 1 << 26;
        /// The sky is two layers that drift.
        const SCROLLING = 1 << 27;
        /// It shows all flashes.
        const ALL_FLASHES = 1 << 28;
        /// It mixes the textures of painted terrain.
        const MIXED = 1 << 29;
        /// A sprite shows a part of the sprite sheet.
        const PICTURED = 1 << 30;
        /// Its image is in a texel buffer.
        const IMAGE_BUFFER = 1 << 31;
        /// So are its lightmap and the sun's shadow maps.
        const LIGHT_BUFFER = 1 << 32;
        /// It shows this many flashes, and not only the first.
        const TWO_FLASHES = 1 << 33;
        const FOUR_FLASHES = 1 << 34;
        /// Its fog is found at its vertices, and blended between them.
        const VERTEX_FOG = 1 << 35;
    }
}

impl Features {
    /// The cheapest that show this many flashes.
    pub fn for_flashes(count: usize) -> Self {
        match count {
            0..=1 => Self::FLASHED,
            2 => Self::FLASHED | Self::TWO_FLASHES,
            3..=4 => Self::FLASHED | Self::FOUR_FLASHES,
            _ => Self::FLASHED | Self::ALL_FLASHES,
        }
    }
}

/// The texture units.
#[derive(Clone, Copy, PartialEq)]
pub enum TextureUnit {
    Images,
    Materials,
    Lightmap,
    SunMask,
    Poses,
    SunShadows,
    Picture,
    EmissionImages,
    RainMap,
    ImageBuffer,
}

/// The shaders' names for the units, in the same order.
pub const SAMPLERS: &[&str] = &[
    "images",
    "materials",
    "lightmap",
    "sun_mask",
    "poses",
    "sun_shadows",
    "picture",
    "emission_images",
    "rain_map",
    "image_buffer",
];
