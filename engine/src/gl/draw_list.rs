//! Many ranges of indices in one call.

use std::{ffi::c_void, mem::transmute, ops::Range};

use bytemuck::{Pod, Zeroable};
use glow::HasContext;

use super::{FunctionLoader, GlError, Gpu, stream::StreamBuffer};
use crate::profile_count;

type MultiDrawElements = unsafe extern "system" fn(u32, *const i32, u32, *const usize, i32);
type MultiDrawElementsIndirect = unsafe extern "system" fn(u32, u32, usize, i32, i32);

/// glow has neither function. Offsets into a buffer are pointers in their C types.
pub(super) struct MultiDraw {
    direct: MultiDrawElements,
    indirect: Option<MultiDrawElementsIndirect>,
}

impl MultiDraw {
    pub(super) fn load(gl: &glow::Context, loader: FunctionLoader) -> Result<Self, GlError> {
        let has = |extension| gl.supported_extensions().contains(extension);
        let direct = unsafe { transmute::<*const c_void, Option<MultiDrawElements>>(loader(c"glMultiDrawElements")) };
        let indirect = unsafe {
            transmute::<*const c_void, Option<MultiDrawElementsIndirect>>(loader(c"glMultiDrawElementsIndirect"))
        };
        Ok(Self {
            direct: direct.ok_or_else(|| GlError::Unavailable("the driver lacks glMultiDrawElements".into()))?,
            // A loader may give an address for any name.
            indirect: indirect.filter(|_| has("GL_ARB_multi_draw_indirect") && has("GL_ARB_base_instance")),
        })
    }
}

/// As GL reads it from a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DrawCommand {
    count: u32,
    instances: u32,
    first: u32,
    first_vertex: u32,
    first_instance: u32,
}

impl DrawCommand {
    pub fn new(indices: &Range<usize>) -> Self {
        Self::instanced(indices, &(0..1))
    }

    /// To be drawn only where [`Gpu::has_indirect_draws`].
    pub fn instanced(indices: &Range<usize>, instances: &Range<usize>) -> Self {
        Self {
            count: indices.len() as u32,
            instances: instances.len() as u32,
            first: indices.start as u32,
            first_vertex: 0,
            first_instance: instances.start as u32,
        }
    }
}

pub struct DrawList {
    gpu: Gpu,
    stream: StreamBuffer,
    counts: Vec<i32>,
    offsets: Vec<usize>,
    /// How many triangles the commands before each one draw.
    triangles: Vec<usize>,
}

impl DrawList {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let stream = StreamBuffer::new(gpu, None)?;
        Ok(Self { gpu: gpu.clone(), stream, counts: Vec::new(), offsets: Vec::new(), triangles: Vec::new() })
    }

    pub fn write(&mut self, commands: &[DrawCommand]) -> Result<(), GlError> {
        self.counts.clear();
        self.offsets.clear();
        self.triangles.clear();
        self.triangles.push(0);
        for (at, command) in commands.iter().enumerate() {
            self.counts.push(command.count as i32);
            self.offsets.push(command.first as usize * size_of::<u32>());
            self.triangles.push(self.triangles[at] + command.count as usize / 3 * command.instances as usize);
        }
        if self.gpu.has_indirect_draws() {
            self.stream.write(commands)?;
        }
        Ok(())
    }

    pub(super) fn triangles(&self, commands: &Range<usize>) -> usize {
        self.triangles[commands.end] - self.triangles[commands.start]
    }

    pub(super) fn issue(&self, mode: u32, commands: Range<usize>) {
        profile_count!("draw.ranges", commands.len());
        let (MultiDraw { direct, indirect }, count) = (&self.gpu.0.multi_draw, commands.len() as i32);
        let (counts, offsets) = (&self.counts[commands.clone()], &self.offsets[commands.clone()]);
        match indirect {
            Some(indirect) => unsafe {
                self.gpu.bind_commands(self.stream.buffer().name);
                indirect(mode, glow::UNSIGNED_INT, commands.start * size_of::<DrawCommand>(), count, 0);
            },
            None => unsafe { direct(mode, counts.as_ptr(), glow::UNSIGNED_INT, offsets.as_ptr(), count) },
        }
    }
}

impl Gpu {
    /// Only then can the commands of a list have instances.
    pub fn has_indirect_draws(&self) -> bool {
        self.0.multi_draw.indirect.is_some()
    }
}
