//! The state that draws need. It is cached, and set only where it differs.

use glow::HasContext;

use super::{DRIVER, Gpu, program::Program, rect::Rect};
use crate::profile_scope;

/// How many clip distances a shader writes for a draw that [`DrawState::is_clipped`].
pub const CLIP_PLANES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Ignore,
    /// Tests and writes.
    Solid,
    /// Tests, passing ties, and does not write.
    Test,
    /// Lies behind all else and in front of the sky. Of several, the last shows.
    Behind,
    /// Tests and writes, nearer than anything that a body can get close to.
    InFront,
    /// Writes the farthest depth, whatever is there.
    Erase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    Replace,
    Alpha,
    /// For a colour that is multiplied by its alpha. With an alpha of 0 it adds.
    Premultiplied,
    Add,
    /// Leaves the colour as it is.
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawState {
    pub depth: Depth,
    pub blend: Blend,
    pub is_two_sided: bool,
    /// Wins over a face in the same plane.
    pub is_decal: bool,
    pub is_wire: bool,
    /// Its vertex shader writes clip distances.
    pub is_clipped: bool,
}

impl DrawState {
    pub const SOLID: Self = Self {
        depth: Depth::Solid,
        blend: Blend::Replace,
        is_two_sided: false,
        is_decal: false,
        is_wire: false,
        is_clipped: false,
    };
}

/// What is known to be set. Other libraries draw between our frames, so each starts knowing nothing.
#[derive(Default)]
pub(super) struct StateCache {
    framebuffer: Option<Option<glow::Framebuffer>>,
    viewport: Option<Rect>,
    is_scissored: Option<bool>,
    scissor: Option<Rect>,
    /// The depth test, blending, back-face culling and the polygon offset.
    features: [Option<bool>; 4],
    depth_test: Option<u32>,
    writes_depth: Option<bool>,
    depth_range: Option<(f64, f64)>,
    blend_factors: Option<(u32, u32)>,
    writes_colour: Option<bool>,
    is_wire: Option<bool>,
    is_clipped: Option<bool>,
    unit: Option<usize>,
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    commands: Option<glow::Buffer>,
    are_samplers_reset: bool,
    textures: [Option<glow::Texture>; 16],
}

/// Calls `set` unless the value is known to be set already.
fn change<T: PartialEq + Copy>(known: &mut Option<T>, value: T, set: impl FnOnce(T)) {
    if known.replace(value) != Some(value) {
        set(value);
    }
}

impl Gpu {
    pub(super) fn set_target(&self, framebuffer: Option<glow::Framebuffer>, viewport: Rect, scissor: Option<Rect>) {
        profile_scope!(DRIVER);
        let (gl, cache) = (self.glow(), &mut *self.0.cache.borrow_mut());
        change(&mut cache.framebuffer, framebuffer, |name| unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, name) });
        change(&mut cache.viewport, viewport, |r| unsafe { gl.viewport(r.min.x, r.min.y, r.size().x, r.size().y) });
        change(&mut cache.is_scissored, scissor.is_some(), |on| self.switch(glow::SCISSOR_TEST, on));
        if let Some(area) = scissor {
            change(&mut cache.scissor, area, |r| unsafe { gl.scissor(r.min.x, r.min.y, r.size().x, r.size().y) });
        }
    }

    fn switch(&self, feature: u32, on: bool) {
        unsafe { if on { self.glow().enable(feature) } else { self.glow().disable(feature) } }
    }

    pub(super) fn forget_bindings(&self) {
        self.0.cache.take();
    }

    pub(super) fn use_program(&self, program: glow::Program) {
        change(&mut self.0.cache.borrow_mut().program, program, |name| unsafe { self.glow().use_program(Some(name)) });
    }

    /// A vertex array must be bound.
    pub(super) fn prepare_samplers(&self, program: &Program) {
        let StateCache { program: current, mut are_samplers_reset, .. } = *self.0.cache.borrow();
        let is_needed = program.reads_buffers && !are_samplers_reset && current != Some(program.name);
        if let Some(reset) = self.0.sampler_reset.as_ref().filter(|_| is_needed) {
            reset.draw(self);
            are_samplers_reset = true;
        }
        self.0.cache.borrow_mut().are_samplers_reset = are_samplers_reset && !program.reads_textures;
    }

    pub(super) fn bind_vertex_array(&self, array: glow::VertexArray) {
        let bind = |name| unsafe { self.glow().bind_vertex_array(Some(name)) };
        change(&mut self.0.cache.borrow_mut().vertex_array, array, bind);
    }

    pub(super) fn bind_commands(&self, buffer: glow::Buffer) {
        let bind = |name| unsafe { self.glow().bind_buffer(glow::DRAW_INDIRECT_BUFFER, Some(name)) };
        change(&mut self.0.cache.borrow_mut().commands, buffer, bind);
    }

    pub(super) fn bind_texture(&self, unit: usize, target: u32, texture: glow::Texture) {
        let (gl, cache) = (self.glow(), &mut *self.0.cache.borrow_mut());
        change(&mut cache.textures[unit], texture, |name| unsafe {
            change(&mut cache.unit, unit, |unit| gl.active_texture(glow::TEXTURE0 + unit as u32));
            gl.bind_texture(target, Some(name));
        });
    }

    pub(super) fn set_state(&self, state: DrawState) {
        const NEXT_TO_FARTHEST: f64 = 1.0 - 1.0 / (1 << 22) as f64;
        let DrawState { depth, blend, is_two_sided, is_decal, is_wire, is_clipped } = state;
        let (gl, cache) = (self.glow(), &mut *self.0.cache.borrow_mut());
        let features = [
            (glow::DEPTH_TEST, depth != Depth::Ignore),
            (glow::BLEND, matches!(blend, Blend::Alpha | Blend::Premultiplied | Blend::Add)),
            (glow::CULL_FACE, !is_two_sided),
            (glow::POLYGON_OFFSET_FILL, is_decal),
        ];
        for (known, (feature, on)) in cache.features.iter_mut().zip(features) {
            change(known, on, |on| self.switch(feature, on));
        }
        change(&mut cache.is_clipped, is_clipped, |on| {
            (0..CLIP_PLANES as u32).for_each(|plane| self.switch(glow::CLIP_DISTANCE0 + plane, on));
        });
        let test = match depth {
            Depth::Solid | Depth::InFront => glow::LESS,
            Depth::Erase => glow::ALWAYS,
            _ => glow::LEQUAL,
        };
        let range = match depth {
            Depth::Behind => (NEXT_TO_FARTHEST, NEXT_TO_FARTHEST),
            Depth::InFront => (0.0, 0.5),
            Depth::Erase => (1.0, 1.0),
            _ => (0.0, 1.0),
        };
        let factors = match blend {
            Blend::Premultiplied => (glow::ONE, glow::ONE_MINUS_SRC_ALPHA),
            Blend::Add => (glow::ONE, glow::ONE),
            _ => (glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA),
        };
        unsafe {
            change(&mut cache.depth_test, test, |test| gl.depth_func(test));
            // Without the test nothing is written, and 2D libraries expect the mask to be open.
            change(&mut cache.writes_depth, depth != Depth::Test, |writes| gl.depth_mask(writes));
            change(&mut cache.depth_range, range, |(near, far)| gl.depth_range_f64(near, far));
            // The canvas stays opaque, since it may be composited as a texture.
            change(&mut cache.blend_factors, factors, |(source, target)| {
                gl.blend_func_separate(source, target, glow::ONE, target);
            });
            change(&mut cache.writes_colour, blend != Blend::Keep, |on| gl.color_mask(on, on, on, on));
            change(&mut cache.is_wire, is_wire, |is_wire| {
                gl.polygon_mode(glow::FRONT_AND_BACK, if is_wire { glow::LINE } else { glow::FILL });
            });
        }
    }
}
