//! Numbers that shaders and Rust must agree on. Shaders get each as a macro of the same name.

use super::image_buffer::IMAGE_ALIGNMENT;
use crate::{
    gl::{CLIP_PLANES, ROW_PADDING},
    lighting,
    world::Atmosphere,
};

/// How many texels a material takes in its table.
pub const MATERIAL_TEXELS: usize = 5;
/// The most texels along a side of the light atlas.
pub const LIGHT_ATLAS_SIDE: u32 = 2048;
/// How far apart the rows of the light atlas start in a texel buffer.
pub const LIGHT_STRIDE: usize = LIGHT_ATLAS_SIDE as usize + ROW_PADDING;
/// How many lights of the moment a frame shows.
pub const FLASHES: usize = 8;
/// How much of the light that lamps put on a surface also tints the fog in front of it.
const HAZE_SHARE: f64 = 0.5;
/// A world without lights is lit from the eye, this brightly.
pub const HEADLIGHT_STRENGTH: f32 = 0.4;

/// The width of the sun's first cascade, in units.
pub const CASCADE_SIZE: f64 = 24.0;
/// How many times wider each cascade is than the one before.
pub const CASCADE_RATIO: f64 = 3.0;
pub const CASCADE_TEXELS: i32 = 1024;
/// A cascade follows the eye in steps of this many texels.
pub const CASCADE_STEP: i32 = 32;
/// The texels at a cascade's rim that are left to filtering and to the lift off a surface.
const CASCADE_RIM: i32 = 4;
/// How far from the eye the first cascade is sure to reach, wherever it has stepped to.
pub const CASCADE_REACH: f64 =
    CASCADE_SIZE * (CASCADE_TEXELS / 2 - CASCADE_STEP / 2 - CASCADE_RIM) as f64 / CASCADE_TEXELS as f64;

/// The sky is drawn in this many upright strips. It is even.
pub const SKY_COLUMNS: usize = 16;

/// The width of the rain occlusion map, in units.
pub const RAIN_MAP_SIZE: f64 = 64.0;

/// How far beyond white a colour adds to the bloom.
const BLOOM_RANGE: f64 = 4.0;
/// Bloom is added in squares of this many of its texels. It is even.
pub const GLOW_TILE: usize = 4;

pub const INTEGERS: &[(&str, usize)] = &[
    ("MATERIAL_TEXELS", MATERIAL_TEXELS),
    ("IMAGE_ALIGNMENT", IMAGE_ALIGNMENT),
    ("LIGHT_STRIDE", LIGHT_STRIDE),
    ("ROW_PADDING", ROW_PADDING),
    ("SKY_COLUMNS", SKY_COLUMNS),
    ("GLOW_TILE", GLOW_TILE),
    ("FLASHES", FLASHES),
    ("CLIP_PLANES", CLIP_PLANES),
];

pub const FLOATS: &[(&str, f64)] = &[
    ("CASCADE_SIZE", CASCADE_SIZE),
    ("CASCADE_RATIO", CASCADE_RATIO),
    ("CASCADE_TEXELS", CASCADE_TEXELS as f64),
    ("CASCADE_REACH", CASCADE_REACH),
    ("HAZE_SHARE", HAZE_SHARE),
    ("HEADLIGHT_STRENGTH", HEADLIGHT_STRENGTH as f64),
    ("BRIGHTEST_LIGHT", lighting::BRIGHTEST as f64),
    ("AMBIENT_SHARE", Atmosphere::AMBIENT_SHARE as f64),
    ("BLOOM_RANGE", BLOOM_RANGE),
    ("RAIN_MAP_SIZE", RAIN_MAP_SIZE),
];
