//! The shaders, specialised by what a batch needs and compiled when it is first asked for.

use std::{collections::hash_map::Entry, fmt::Write};

use rustc_hash::FxHashMap;

use super::{lights, materials};
use crate::{
    gl::{GlError, Gpu, Program},
    world::Flags,
};

bitflags::bitflags! {
    /// Each is a macro in the shaders, 0 or 1.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Features: u32 {
        const INSTANCED = 1 << 0;
        /// The material has more than an image and a tint.
        const FLAGGED = 1 << 1;
        const MASKED = 1 << 2;
        const BLENDED = 1 << 3;
        /// Point or spot lights reach it.
        const LAMPS = 1 << 4;
        const SPOTS = 1 << 5;
        /// There are more suns than the uniform block holds.
        const MORE_SUNS = 1 << 6;
        /// Shaded by each triangle's own normal.
        const FACETED = 1 << 7;
        const UNLIT = 1 << 8;
        const WIRE = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shader {
    Surface { features: Features, suns: usize },
    Portal,
    Sky,
    Sketch,
}

/// The texture units.
#[derive(Clone, Copy)]
pub enum Unit {
    Images,
    Materials,
    Lights,
    LightLists,
}

const SAMPLERS: [&str; 4] = ["images", "materials", "lights", "light_lists"];

macro_rules! source {
    ($($file:literal),+) => { concat!($(include_str!(concat!("shaders/", $file))),+) };
}

#[derive(Default)]
pub struct Programs(FxHashMap<Shader, Program>);

impl Programs {
    pub fn get(&mut self, gpu: &Gpu, shader: Shader) -> Result<&Program, GlError> {
        match self.0.entry(shader) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(new) => Ok(new.insert(compile(gpu, shader)?)),
        }
    }
}

fn compile(gpu: &Gpu, shader: Shader) -> Result<Program, GlError> {
    let (vertex, fragment) = match shader {
        Shader::Surface { .. } => (source!("surface.vert"), source!("lighting.glsl", "surface.frag")),
        Shader::Portal => (source!("surface.vert"), source!("sky.frag")),
        Shader::Sky => (source!("screen.vert"), source!("sky.frag")),
        Shader::Sketch => (source!("sketch.vert"), source!("sketch.frag")),
    };
    let (features, suns) =
        if let Shader::Surface { features, suns } = shader { (features, suns) } else { Default::default() };
    let sizes = [
        ("SUNS", suns),
        ("NEAR_SUNS", lights::NEAR_SUNS),
        ("LIGHT_TEXELS", lights::TEXELS),
        ("MATERIAL_TEXELS", materials::TEXELS),
    ];
    let mut header = String::from("#version 330 core\n");
    let mut define = |prefix, name, value: usize| _ = writeln!(header, "#define {prefix}{name} {value}");
    sizes.into_iter().for_each(|(name, size)| define("", name, size));
    Features::all().iter_names().for_each(|(name, feature)| define("", name, features.contains(feature).into()));
    for (name, flag) in Flags::iter_names(&materials::SHADER_FLAGS) {
        define("FLAG_", name, materials::packed_flags(flag) as usize);
    }
    header += source!("common.glsl");
    Program::new(gpu, &(header.clone() + vertex), &(header + fragment), &SAMPLERS)
}
