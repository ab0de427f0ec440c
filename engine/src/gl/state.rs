//! Draw calls, and the state that they need, set only where it differs.

use std::ops::Range;

use glam::Vec3;
use glow::HasContext;

use super::{Canvas, Gpu, Program, VertexArray};
use crate::profile_count;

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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    Replace,
    Alpha,
    /// For a colour that is multiplied by its alpha. With an alpha of 0 it adds.
    Premultiplied,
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
}

impl DrawState {
    pub const SOLID: Self =
        Self { depth: Depth::Solid, blend: Blend::Replace, is_two_sided: false, is_decal: false, is_wire: false };
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Primitive {
    Triangles = glow::TRIANGLES,
    Lines = glow::LINES,
}

/// Which counter a draw goes to, besides `draw.all`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Brushes, terrain, props and the sky.
    World,
    Prepass,
    Shadow,
    Effect,
    Post,
}

pub struct Draw<'a> {
    pub program: &'a Program,
    pub state: DrawState,
    pub vertices: &'a VertexArray,
    pub primitive: Primitive,
    /// Of indices if the vertex array has them, and of vertices if not. It must lie within their buffers.
    pub range: Range<usize>,
    pub instances: usize,
    pub purpose: Purpose,
}

/// What is known to be set. Other libraries draw between our frames, so each starts knowing nothing.
#[derive(Default)]
pub(super) struct Bound {
    state: Option<DrawState>,
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    textures: [Option<glow::Texture>; 16],
}

impl Gpu {
    /// Takes the context over from whoever drew last.
    pub fn begin(&self) {
        let gl = self.glow();
        self.forget_bindings();
        unsafe {
            // File coordinates are left-handed.
            gl.front_face(glow::CW);
            gl.polygon_offset(-0.1, -4.0);
            gl.blend_equation(glow::FUNC_ADD);
        }
    }

    pub fn clear(&self, canvas: Canvas, background: Vec3) {
        self.set_state(DrawState::SOLID);
        self.aim_at(canvas);
        unsafe {
            self.glow().clear_color(background.x, background.y, background.z, 1.0);
            self.glow().clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    /// Leaves the canvas bound, with the state that 2D libraries expect.
    pub fn end(&self) {
        let gl = self.glow();
        self.set_state(DrawState { depth: Depth::Ignore, blend: Blend::Alpha, is_two_sided: true, ..DrawState::SOLID });
        unsafe {
            gl.depth_mask(true);
            gl.front_face(glow::CCW);
            gl.active_texture(glow::TEXTURE0);
            gl.bind_vertex_array(None);
        }
        self.fence();
        self.forget_bindings();
    }

    pub fn aim_at(&self, canvas: Canvas) {
        unsafe {
            self.glow().disable(glow::SCISSOR_TEST);
            self.glow().bind_framebuffer(glow::FRAMEBUFFER, canvas.framebuffer);
            self.glow().viewport(0, 0, canvas.size.x as i32, canvas.size.y as i32);
        }
    }

    /// For a library that paints into whatever is bound, and sets its own viewport.
    pub fn aim_at_window(&self) {
        unsafe { self.glow().bind_framebuffer(glow::FRAMEBUFFER, None) }
    }

    pub fn draw(&self, draw: Draw) {
        let (gl, mode) = (self.glow(), draw.primitive as u32);
        profile_count!("draw.all");
        match draw.purpose {
            Purpose::World => profile_count!("draw.calls"),
            Purpose::Prepass => profile_count!("draw.prepass"),
            Purpose::Shadow => profile_count!("draw.shadow"),
            Purpose::Effect => profile_count!("draw.effect"),
            Purpose::Post => profile_count!("draw.post"),
        }
        if draw.primitive == Primitive::Triangles {
            profile_count!("draw.triangles", draw.range.len() / 3 * draw.instances);
        }
        self.set_state(draw.state);
        self.use_program(draw.program.name);
        self.bind_vertex_array(draw.vertices.name);
        let (first, count, instances) = (draw.range.start as i32, draw.range.len() as i32, draw.instances as i32);
        if draw.vertices.is_indexed() {
            unsafe { gl.draw_elements_instanced(mode, count, glow::UNSIGNED_INT, first * 4, instances) }
        } else {
            unsafe { gl.draw_arrays_instanced(mode, first, count, instances) }
        }
    }

    pub(super) fn forget_bindings(&self) {
        self.0.bound.take();
    }

    pub(super) fn use_program(&self, program: glow::Program) {
        if self.0.bound.borrow_mut().program.replace(program) != Some(program) {
            unsafe { self.glow().use_program(Some(program)) }
        }
    }

    pub(super) fn bind_vertex_array(&self, array: glow::VertexArray) {
        if self.0.bound.borrow_mut().vertex_array.replace(array) != Some(array) {
            unsafe { self.glow().bind_vertex_array(Some(array)) }
        }
    }

    pub(super) fn bind_texture(&self, unit: usize, target: u32, texture: glow::Texture) {
        if self.0.bound.borrow_mut().textures[unit].replace(texture) != Some(texture) {
            unsafe {
                self.glow().active_texture(glow::TEXTURE0 + unit as u32);
                self.glow().bind_texture(target, Some(texture));
            }
        }
    }

    pub(super) fn set_state(&self, state: DrawState) {
        let gl = self.glow();
        let old = self.0.bound.borrow_mut().state.replace(state);
        let switch = |feature, on| unsafe { if on { gl.enable(feature) } else { gl.disable(feature) } };
        if old.map(|old| old.depth) != Some(state.depth) {
            const NEXT_TO_FARTHEST: f64 = 1.0 - 1.0 / (1 << 22) as f64;
            let (near, far) = match state.depth {
                Depth::Behind => (NEXT_TO_FARTHEST, NEXT_TO_FARTHEST),
                Depth::InFront => (0.0, 0.5),
                _ => (0.0, 1.0),
            };
            switch(glow::DEPTH_TEST, state.depth != Depth::Ignore);
            unsafe {
                gl.depth_func(if matches!(state.depth, Depth::Solid | Depth::InFront) {
                    glow::LESS
                } else {
                    glow::LEQUAL
                });
                gl.depth_mask(matches!(state.depth, Depth::Solid | Depth::Behind | Depth::InFront));
                gl.depth_range_f64(near, far);
            }
        }
        if old.map(|old| old.blend) != Some(state.blend) {
            let writes = state.blend != Blend::Keep;
            let source = if state.blend == Blend::Premultiplied { glow::ONE } else { glow::SRC_ALPHA };
            switch(glow::BLEND, matches!(state.blend, Blend::Alpha | Blend::Premultiplied));
            unsafe {
                // The canvas stays opaque, since it may be composited as a texture.
                gl.blend_func_separate(source, glow::ONE_MINUS_SRC_ALPHA, glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
                gl.color_mask(writes, writes, writes, writes);
            }
        }
        if old.map(|old| old.is_two_sided) != Some(state.is_two_sided) {
            switch(glow::CULL_FACE, !state.is_two_sided);
        }
        if old.map(|old| old.is_decal) != Some(state.is_decal) {
            switch(glow::POLYGON_OFFSET_FILL, state.is_decal);
        }
        if old.map(|old| old.is_wire) != Some(state.is_wire) {
            unsafe { gl.polygon_mode(glow::FRONT_AND_BACK, if state.is_wire { glow::LINE } else { glow::FILL }) }
        }
    }
}
