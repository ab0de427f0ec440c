//! Numbers that shaders and Rust must agree on. Shaders get each as a macro of the same name.

use crate::gl::CLIP_PLANES;

/// How many texels a material takes in its table.
pub const MATERIAL_TEXELS: usize = 3;
/// How many texels a light takes in its table.
pub const LIGHT_TEXELS: usize = 3;
/// How many suns the uniform block holds. A shader reads those far faster than the table.
pub const NEAR_SUNS: usize = 4;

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
const CASCADE_REACH: f64 =
    CASCADE_SIZE * (CASCADE_TEXELS / 2 - CASCADE_STEP / 2 - CASCADE_RIM) as f64 / CASCADE_TEXELS as f64;

pub const LAMP_SLOTS: usize = 6;
pub const LAMP_TEXELS: i32 = 256;
/// The tangent of half a lamp view's angle. It is over 1 so that filtering never reads the next view.
pub const LAMP_SPREAD: f64 = 1.02;
pub const LAMP_NEAR: f64 = 0.2;
pub const LAMP_FAR: f64 = 2000.0;

/// The width of the rain occlusion map, in units.
pub const RAIN_MAP_SIZE: f64 = 64.0;

pub const INTEGERS: &[(&str, usize)] = &[
    ("MATERIAL_TEXELS", MATERIAL_TEXELS),
    ("LIGHT_TEXELS", LIGHT_TEXELS),
    ("NEAR_SUNS", NEAR_SUNS),
    ("CLIP_PLANES", CLIP_PLANES),
];

pub const FLOATS: &[(&str, f64)] = &[
    ("CASCADE_SIZE", CASCADE_SIZE),
    ("CASCADE_RATIO", CASCADE_RATIO),
    ("CASCADE_TEXELS", CASCADE_TEXELS as f64),
    ("CASCADE_REACH", CASCADE_REACH),
    ("LAMP_SLOTS", LAMP_SLOTS as f64),
    ("LAMP_TEXELS", LAMP_TEXELS as f64),
    ("LAMP_SPREAD", LAMP_SPREAD),
    ("LAMP_NEAR", LAMP_NEAR),
    ("LAMP_FAR", LAMP_FAR),
    ("RAIN_MAP_SIZE", RAIN_MAP_SIZE),
];
