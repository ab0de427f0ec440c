//! Draw calls. Each is counted here.

use std::ops::Range;

use glow::HasContext;

use super::{DRIVER, Gpu, buffer::VertexArray, draw_list::DrawList, program::Program, state::DrawState};
use crate::{profile_count, profile_scope};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Topology {
    Triangles = glow::TRIANGLES,
    Lines = glow::LINES,
}

/// Which counter a draw goes to, besides `draw.all`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrawPurpose {
    /// Brushes, terrain, props and the sky.
    World,
    Prepass,
    Shadow,
    Effect,
    Post,
}

/// What a call draws. It must lie within the vertex array's buffers.
#[derive(Clone)]
pub enum DrawRange<'a> {
    /// The elements are indices if the vertex array has them, and vertices if not.
    Single {
        elements: Range<usize>,
        instances: usize,
    },
    Multi {
        list: &'a DrawList,
        commands: Range<usize>,
    },
}

impl<'a> DrawRange<'a> {
    pub fn single(elements: Range<usize>) -> Self {
        Self::Single { elements, instances: 1 }
    }

    /// The range is of the list's commands if there is a list, and of elements if not.
    pub fn new(list: Option<&'a DrawList>, range: Range<usize>) -> Self {
        match list {
            Some(list) => Self::Multi { list, commands: range },
            None => Self::single(range),
        }
    }

    /// A list's commands keep their own instances.
    pub fn instanced(self, instances: usize) -> Self {
        match self {
            Self::Single { elements, .. } => Self::Single { elements, instances },
            multi => multi,
        }
    }

    fn triangles(&self) -> usize {
        match self {
            Self::Single { elements, instances } => elements.len() / 3 * instances,
            Self::Multi { list, commands } => list.triangles(commands),
        }
    }
}

pub struct DrawCall<'a> {
    pub state: DrawState,
    pub vertices: &'a VertexArray,
    pub topology: Topology,
    pub range: DrawRange<'a>,
    pub purpose: DrawPurpose,
}

impl Gpu {
    pub fn draw(&self, program: &Program, call: DrawCall) {
        profile_count!("draw.all");
        match call.purpose {
            DrawPurpose::World => profile_count!("draw.calls"),
            DrawPurpose::Prepass => profile_count!("draw.prepass"),
            DrawPurpose::Shadow => profile_count!("draw.shadow"),
            DrawPurpose::Effect => profile_count!("draw.effect"),
            DrawPurpose::Post => profile_count!("draw.post"),
        }
        if call.topology == Topology::Triangles {
            profile_count!("draw.triangles", call.range.triangles());
        }
        profile_scope!(DRIVER);
        self.bind_vertex_array(call.vertices.name);
        self.prepare_samplers(program);
        self.set_state(call.state);
        self.use_program(program.name);
        call.vertices.prepare_first_draw();
        let gl = self.glow();
        let mode = call.topology as u32;
        match call.range {
            DrawRange::Multi { list, commands } => list.issue(mode, commands),
            DrawRange::Single { elements, instances } if call.vertices.is_indexed() => unsafe {
                let offset = (elements.start * size_of::<u32>()) as i32;
                gl.draw_elements_instanced(mode, elements.len() as i32, glow::UNSIGNED_INT, offset, instances as i32);
            },
            DrawRange::Single { elements, instances } => unsafe {
                gl.draw_arrays_instanced(mode, elements.start as i32, elements.len() as i32, instances as i32);
            },
        }
    }
}
