//! The shaders, specialised by what a batch needs and compiled when it is first asked for.

use std::{collections::hash_map::Entry, fmt::Write};

use rustc_hash::FxHashMap;

use super::{lights, materials, shadows};
use crate::gl::{GlError, Gpu, Program};

bitflags::bitflags! {
    /// Each is a macro in the shaders, 0 or 1.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Features: u32 {
        const INSTANCED = 1 << 0;
        const SKINNED = 1 << 1;
        /// The material has more than an image and a tint.
        const FLAGGED = 1 << 2;
        const MASKED = 1 << 3;
        const BLENDED = 1 << 4;
        /// Point or spot lights reach it.
        const LAMPS = 1 << 5;
        const SPOTS = 1 << 6;
        /// There are more suns than the uniform block holds.
        const MORE_SUNS = 1 << 7;
        const SUN_SHADOWS = 1 << 8;
        const LAMP_SHADOWS = 1 << 9;
        /// Shaded by each triangle's own normal.
        const FACETED = 1 << 10;
        const UNLIT = 1 << 11;
        const WIRE = 1 << 12;
        /// It reads positions alone.
        const DEPTH_ONLY = 1 << 13;
        /// A particle has an image.
        const TEXTURED = 1 << 14;
        /// The first level of bloom, which picks what is bright.
        const BRIGHT = 1 << 15;
        const BLOOM = 1 << 16;
        /// Under water or in a CRT zone.
        const WARPED = 1 << 17;
        const DITHER = 1 << 18;
        const VERTEX_COLOURS = 1 << 19;
        /// A model's part emits light, through an image of its own.
        const EMISSIVE = 1 << 20;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// With how many suns it unrolls.
    Surface(usize),
    Depth,
    Portal,
    Sky,
    Particle,
    Sprite,
    Sketch,
    Bloom,
    Resolve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    stage: Stage,
    features: Features,
}

/// The texture units.
#[derive(Clone, Copy)]
pub enum Unit {
    Images,
    Materials,
    Lights,
    LightLists,
    Poses,
    SunShadows,
    LampShadows,
    Picture,
    Glow,
    EmissionImages,
}

const SAMPLERS: [&str; 10] = [
    "images",
    "materials",
    "lights",
    "light_lists",
    "poses",
    "sun_shadows",
    "lamp_shadows",
    "picture",
    "glow",
    "emission_images",
];

macro_rules! source {
    ($($file:literal),+) => { concat!($(include_str!(concat!("shaders/", $file))),+) };
}

#[derive(Default)]
pub struct Programs(FxHashMap<Shader, Program>);

impl Programs {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&mut self, gpu: &Gpu, shader: Shader) -> Result<&Program, GlError> {
        match self.0.entry(shader) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(new) => Ok(new.insert(shader.compile(gpu)?)),
        }
    }
}

impl Shader {
    pub fn new(stage: Stage, features: Features) -> Self {
        Self { stage, features }
    }

    fn compile(self, gpu: &Gpu) -> Result<Program, GlError> {
        let (vertex, fragment) = match self.stage {
            Stage::Surface(_) => (source!("surface.vert"), source!("shadows.glsl", "lighting.glsl", "surface.frag")),
            Stage::Depth => (source!("surface.vert"), source!("depth.frag")),
            Stage::Portal => (source!("surface.vert"), source!("sky.frag")),
            Stage::Sky => (source!("screen.vert"), source!("sky.frag")),
            Stage::Particle => (source!("particle.vert"), source!("sprite.frag")),
            Stage::Sprite => (source!("sprite.vert"), source!("sprite.frag")),
            Stage::Sketch => (source!("sketch.vert"), source!("sketch.frag")),
            Stage::Bloom => (source!("screen.vert"), source!("bloom.frag")),
            Stage::Resolve => (source!("screen.vert"), source!("resolve.frag")),
        };
        let sizes = [
            ("SUNS", if let Stage::Surface(suns) = self.stage { suns } else { 0 }),
            ("NEAR_SUNS", lights::NEAR_SUNS),
            ("LIGHT_TEXELS", lights::TEXELS),
            ("MATERIAL_TEXELS", materials::TEXELS),
            ("EMISSION_LAYER_SHIFT", materials::EMISSION_LAYER_SHIFT),
        ];
        let mut header = String::from("#version 330 core\n");
        let mut define =
            |prefix, name, value: &dyn std::fmt::Debug| _ = writeln!(header, "#define {prefix}{name} {value:?}");
        sizes.into_iter().for_each(|(name, size)| define("", name, &size));
        shadows::SHADER_CONSTANTS.into_iter().for_each(|(name, number)| define("", name, &number));
        Features::all().iter_names().for_each(|(name, bit)| define("", name, &u8::from(self.features.contains(bit))));
        materials::SHADER_FLAGS
            .iter_names()
            .for_each(|(name, flag)| define("FLAG_", name, &materials::packed_flags(flag)));
        header += source!("common.glsl");
        Program::new(gpu, &(header.clone() + vertex), &(header + fragment), &SAMPLERS)
    }
}
