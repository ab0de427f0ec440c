//! The shaders, specialised by what a batch needs and compiled when it is first asked for.

use std::{
    collections::hash_map::Entry,
    fmt::{Debug, Write},
};

use rustc_hash::FxHashMap;

use super::{
    features::{Features, SAMPLERS},
    materials, shader_constants,
};
use crate::gl::{GlError, Gpu, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderKind {
    Surface,
    Depth,
    Portal,
    Sky,
    Particle,
    Sprite,
    Overlay,
    Bloom,
    Glow,
    Resolve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShaderKey {
    kind: ShaderKind,
    features: Features,
}

macro_rules! source {
    ($($file:literal),+) => { concat!($(include_str!(concat!("../shaders/", $file))),+) };
}

#[derive(Default)]
pub struct Programs(FxHashMap<ShaderKey, Program>);

impl Programs {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&mut self, gpu: &Gpu, shader: ShaderKey) -> Result<&Program, GlError> {
        match self.0.entry(shader) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(new) => Ok(new.insert(shader.compile(gpu)?)),
        }
    }
}

impl ShaderKey {
    pub fn new(kind: ShaderKind, features: Features) -> Self {
        Self { kind, features }
    }

    fn compile(self, gpu: &Gpu) -> Result<Program, GlError> {
        let is_blended = self.features.contains(Features::BLENDED);
        let lit_surface =
            source!("varyings.glsl", "layers.glsl", "lightmap.glsl", "shadows.glsl", "lighting.glsl", "surface.frag");
        let is_scrolling = self.features.contains(Features::SCROLLING);
        let sky = if is_scrolling { source!("scrolling_sky.frag") } else { source!("sky.frag") };
        let (vertex, fragment) = match self.kind {
            ShaderKind::Surface if is_blended => {
                (source!("clip.glsl", "light_cube.glsl", "varyings.glsl", "surface.vert"), lit_surface)
            }
            ShaderKind::Surface => (source!("light_cube.glsl", "varyings.glsl", "surface.vert"), lit_surface),
            ShaderKind::Depth => (source!("varyings.glsl", "surface.vert"), source!("layers.glsl", "depth.frag")),
            ShaderKind::Portal => (source!("varyings.glsl", "surface.vert"), sky),
            ShaderKind::Sky => (source!("sky.vert"), sky),
            ShaderKind::Particle => (source!("clip.glsl", "particle.vert"), source!("sprite.frag")),
            ShaderKind::Sprite => (source!("clip.glsl", "sprite.vert"), source!("sprite.frag")),
            ShaderKind::Overlay => (source!("overlay.vert"), source!("overlay.frag")),
            ShaderKind::Bloom => (source!("screen.vert"), source!("bloom.frag")),
            ShaderKind::Glow => (source!("glow.vert"), source!("glow.frag")),
            ShaderKind::Resolve => (source!("screen.vert"), source!("resolve.frag")),
        };
        let header = self.header();
        let stage = |direction, source| format!("{header}#define VARYING {direction}\n{source}");
        Program::new(gpu, &stage("out", vertex), &stage("in", fragment), SAMPLERS)
    }

    /// What both stages start with: the version, the macros and the uniform block.
    fn header(self) -> String {
        let mut header = String::from("#version 330 core\n");
        let mut define = |name: &str, value: &dyn Debug| _ = writeln!(header, "#define {name} {value:?}");
        for (name, value) in shader_constants::INTEGERS {
            define(name, value);
        }
        for (name, value) in shader_constants::FLOATS {
            define(name, value);
        }
        for (name, feature) in Features::all().iter_names() {
            define(name, &u8::from(self.features.contains(feature)));
        }
        define("EMISSION_LAYER_SHIFT", &materials::EMISSION_LAYER_SHIFT);
        for (name, flag) in materials::SHADER_FLAGS.iter_names() {
            define(&format!("FLAG_{name}"), &materials::packed_flags(flag));
        }
        header + source!("common.glsl")
    }
}
