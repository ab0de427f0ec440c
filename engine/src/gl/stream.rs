//! Data that changes from frame to frame, and how far the CPU may run ahead of the GPU.

use std::{collections::VecDeque, ops::Range};

use bytemuck::Pod;
use glow::HasContext;

use super::{Buffer, DRIVER, GlError, Gpu, TableFormat, Texture};
use crate::{diagnostics::GPU_WAIT, profile_scope};

/// A fence after each picture that the GPU may still be drawing.
#[derive(Default)]
pub(super) struct Fences {
    pending: VecDeque<glow::Fence>,
    /// How many pictures are known to be done.
    done: u64,
}

impl Fences {
    fn current(&self) -> u64 {
        self.done + self.pending.len() as u64
    }
}

impl Gpu {
    /// Marks the end of a picture.
    pub(super) fn fence(&self) {
        /// Enough for several panes of several frames.
        const MOST_PICTURES: usize = 12;
        self.pace(MOST_PICTURES);
        profile_scope!(DRIVER);
        let fence = unsafe { self.glow().fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) };
        self.0.fences.borrow_mut().pending.extend(fence);
    }

    /// Waits until no more than this many pictures are unfinished, which bounds the lag of input.
    pub fn pace(&self, most_unfinished: usize) {
        const A_SECOND: i32 = 1_000_000_000;
        let (gl, mut fences) = (self.glow(), self.0.fences.borrow_mut());
        while let Some(oldest) = fences.pending.front().copied() {
            if fences.pending.len() > most_unfinished {
                profile_scope!(GPU_WAIT);
                while unsafe { gl.client_wait_sync(oldest, glow::SYNC_FLUSH_COMMANDS_BIT, A_SECOND) }
                    == glow::TIMEOUT_EXPIRED
                {}
            } else if unsafe { gl.get_sync_status(oldest) } != glow::SIGNALED {
                break;
            }
            unsafe { gl.delete_sync(oldest) };
            fences.pending.pop_front();
            fences.done += 1;
        }
    }
}

struct Turn {
    buffer: Buffer,
    table: Option<Texture>,
    /// The last picture that may read it.
    last_picture: u64,
}

/// Buffers that take turns, so that writing never waits for a picture that still reads the old data.
pub struct Stream {
    gpu: Gpu,
    format: Option<TableFormat>,
    /// The current one is last.
    turns: VecDeque<Turn>,
    contents: Vec<u8>,
}

impl Stream {
    /// With a `format`, shaders can read it as a table.
    pub fn new(gpu: &Gpu, format: Option<TableFormat>) -> Result<Self, GlError> {
        let mut stream = Self { gpu: gpu.clone(), format, turns: VecDeque::new(), contents: Vec::new() };
        stream.turns.push_back(stream.new_turn(0)?);
        Ok(stream)
    }

    /// Gives it new contents, unless it has them already, and says whether it did.
    pub fn write<T: Pod>(&mut self, data: &[T]) -> Result<bool, GlError> {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        if bytes.is_empty() || self.contents == bytes {
            return Ok(false);
        }
        let (current, done) = {
            let fences = self.gpu.0.fences.borrow();
            (fences.current(), fences.done)
        };
        if let Some(turn) = self.turns.back_mut() {
            turn.last_picture = current;
        }
        let free = self.turns.pop_front_if(|oldest| oldest.last_picture < done);
        let turn =
            free.filter(|turn| turn.buffer.size() >= bytes.len()).map_or_else(|| self.new_turn(bytes.len()), Ok)?;
        turn.buffer.write(0, bytes);
        self.turns.push_back(turn);
        bytes.clone_into(&mut self.contents);
        Ok(true)
    }

    pub fn buffer(&self) -> &Buffer {
        &self.turns[self.turns.len() - 1].buffer
    }

    pub fn bind_as_table(&self, unit: usize) {
        self.turns[self.turns.len() - 1].table.iter().for_each(|table| table.bind(unit));
    }

    /// Makes these bytes the uniform block that every program reads. They must start at a multiple of 256.
    pub fn bind_as_uniforms(&self, bytes: Range<usize>) {
        let name = Some(self.buffer().name);
        unsafe {
            self.gpu.glow().bind_buffer_range(glow::UNIFORM_BUFFER, 0, name, bytes.start as i32, bytes.len() as i32)
        }
    }

    fn new_turn(&self, bytes: usize) -> Result<Turn, GlError> {
        let buffer = Buffer::with_usage(&self.gpu, bytes.max(1024).next_power_of_two(), glow::DYNAMIC_DRAW)?;
        let table = self.format.map(|format| Texture::table(&self.gpu, format, &buffer)).transpose()?;
        Ok(Turn { buffer, table, last_picture: 0 })
    }
}
