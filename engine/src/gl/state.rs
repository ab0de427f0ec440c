//! Draw calls, and the state that they need, set only where it differs.

use std::ops::Range;

use glam::{IVec2, Vec3};
use glow::HasContext;

use super::{Canvas, DRIVER, DrawList, Gpu, Program, Rect, VertexArray};
use crate::{profile_count, profile_scope};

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

/// What a call draws. It must lie within the vertex array's buffers.
#[derive(Clone)]
pub enum Span<'a> {
    /// Of indices if the vertex array has them, and of vertices if not; and how many instances.
    One(Range<usize>, usize),
    /// Some of a list's commands.
    Many(&'a DrawList, Range<usize>),
}

impl<'a> Span<'a> {
    /// The range is of the list's commands if there is a list.
    pub fn of(list: Option<&'a DrawList>, range: &Range<usize>) -> Self {
        list.map_or(Self::One(range.clone(), 1), |list| Self::Many(list, range.clone()))
    }

    /// A list's commands keep their own instances.
    pub fn times(self, instances: usize) -> Self {
        if let Self::One(range, _) = self { Self::One(range, instances) } else { self }
    }
}

pub struct Draw<'a> {
    pub program: &'a Program,
    pub state: DrawState,
    pub vertices: &'a VertexArray,
    pub primitive: Primitive,
    pub span: Span<'a>,
    pub purpose: Purpose,
}

/// What is known to be set. Other libraries draw between our frames, so each starts knowing nothing.
#[derive(Default)]
pub(super) struct Bound {
    framebuffer: Option<Option<glow::Framebuffer>>,
    viewport: Option<Rect>,
    is_scissored: Option<bool>,
    scissor: Option<Rect>,
    /// The depth test, blending, back-face culling and the polygon offset.
    features: [Option<bool>; 4],
    depth_test: Option<u32>,
    writes_depth: Option<bool>,
    depth_range: Option<(f64, f64)>,
    blend_source: Option<u32>,
    writes_colour: Option<bool>,
    is_wire: Option<bool>,
    unit: Option<usize>,
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    commands: Option<glow::Buffer>,
    textures: [Option<glow::Texture>; 16],
}

/// Calls `set` unless the value is known to be set already.
fn change<T: PartialEq + Copy>(known: &mut Option<T>, value: T, set: impl FnOnce(T)) {
    if known.replace(value) != Some(value) {
        set(value);
    }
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
        self.draw_into(canvas);
        profile_scope!(DRIVER);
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
            gl.front_face(glow::CCW);
            gl.active_texture(glow::TEXTURE0);
            gl.bind_vertex_array(None);
        }
        self.fence();
        self.forget_bindings();
    }

    /// For use between pictures, when another library may have bound something else.
    pub fn aim_at(&self, canvas: Canvas) {
        self.forget_bindings();
        self.draw_into(canvas);
    }

    pub fn draw_into(&self, canvas: Canvas) {
        self.set_target(canvas.framebuffer, Rect::new(IVec2::ZERO, canvas.size.as_ivec2()), None);
    }

    pub(super) fn set_target(&self, framebuffer: Option<glow::Framebuffer>, viewport: Rect, scissor: Option<Rect>) {
        profile_scope!(DRIVER);
        let (gl, bound) = (self.glow(), &mut *self.0.bound.borrow_mut());
        change(&mut bound.framebuffer, framebuffer, |name| unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, name) });
        change(&mut bound.viewport, viewport, |r| unsafe { gl.viewport(r.min.x, r.min.y, r.size().x, r.size().y) });
        change(&mut bound.is_scissored, scissor.is_some(), |on| self.switch(glow::SCISSOR_TEST, on));
        if let Some(area) = scissor {
            change(&mut bound.scissor, area, |r| unsafe { gl.scissor(r.min.x, r.min.y, r.size().x, r.size().y) });
        }
    }

    fn switch(&self, feature: u32, on: bool) {
        unsafe { if on { self.glow().enable(feature) } else { self.glow().disable(feature) } }
    }

    /// For a library that paints into whatever is bound, and sets its own viewport.
    pub fn aim_at_window(&self) {
        self.forget_bindings();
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
            let triangles = match &draw.span {
                Span::One(range, instances) => range.len() / 3 * instances,
                Span::Many(list, commands) => list.triangles(commands),
            };
            profile_count!("draw.triangles", triangles);
        }
        profile_scope!(DRIVER);
        self.set_state(draw.state);
        self.use_program(draw.program.name);
        self.bind_vertex_array(draw.vertices.name);
        let (first, count, instances) = match draw.span {
            Span::One(range, instances) => (range.start as i32, range.len() as i32, instances as i32),
            Span::Many(list, commands) => return list.issue(mode, commands),
        };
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
        change(&mut self.0.bound.borrow_mut().program, program, |name| unsafe { self.glow().use_program(Some(name)) });
    }

    pub(super) fn bind_vertex_array(&self, array: glow::VertexArray) {
        let bind = |name| unsafe { self.glow().bind_vertex_array(Some(name)) };
        change(&mut self.0.bound.borrow_mut().vertex_array, array, bind);
    }

    pub(super) fn bind_commands(&self, buffer: glow::Buffer) {
        let bind = |name| unsafe { self.glow().bind_buffer(glow::DRAW_INDIRECT_BUFFER, Some(name)) };
        change(&mut self.0.bound.borrow_mut().commands, buffer, bind);
    }

    pub(super) fn bind_texture(&self, unit: usize, target: u32, texture: glow::Texture) {
        let (gl, bound) = (self.glow(), &mut *self.0.bound.borrow_mut());
        change(&mut bound.textures[unit], texture, |name| unsafe {
            change(&mut bound.unit, unit, |unit| gl.active_texture(glow::TEXTURE0 + unit as u32));
            gl.bind_texture(target, Some(name));
        });
    }

    pub(super) fn set_state(&self, DrawState { depth, blend, is_two_sided, is_decal, is_wire }: DrawState) {
        const NEXT_TO_FARTHEST: f64 = 1.0 - 1.0 / (1 << 22) as f64;
        let (gl, bound) = (self.glow(), &mut *self.0.bound.borrow_mut());
        let features = [
            (glow::DEPTH_TEST, depth != Depth::Ignore),
            (glow::BLEND, matches!(blend, Blend::Alpha | Blend::Premultiplied)),
            (glow::CULL_FACE, !is_two_sided),
            (glow::POLYGON_OFFSET_FILL, is_decal),
        ];
        for (known, (feature, on)) in bound.features.iter_mut().zip(features) {
            change(known, on, |on| self.switch(feature, on));
        }
        let test = if matches!(depth, Depth::Solid | Depth::InFront) { glow::LESS } else { glow::LEQUAL };
        let range = match depth {
            Depth::Behind => (NEXT_TO_FARTHEST, NEXT_TO_FARTHEST),
            Depth::InFront => (0.0, 0.5),
            _ => (0.0, 1.0),
        };
        let source = if blend == Blend::Premultiplied { glow::ONE } else { glow::SRC_ALPHA };
        unsafe {
            change(&mut bound.depth_test, test, |test| gl.depth_func(test));
            // Without the test nothing is written, and 2D libraries expect the mask to be open.
            change(&mut bound.writes_depth, depth != Depth::Test, |writes| gl.depth_mask(writes));
            change(&mut bound.depth_range, range, |(near, far)| gl.depth_range_f64(near, far));
            // The canvas stays opaque, since it may be composited as a texture.
            change(&mut bound.blend_source, source, |source| {
                gl.blend_func_separate(source, glow::ONE_MINUS_SRC_ALPHA, glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            });
            change(&mut bound.writes_colour, blend != Blend::Keep, |on| gl.color_mask(on, on, on, on));
            change(&mut bound.is_wire, is_wire, |is_wire| {
                gl.polygon_mode(glow::FRONT_AND_BACK, if is_wire { glow::LINE } else { glow::FILL });
            });
        }
    }
}
