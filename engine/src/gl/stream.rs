//! Data that changes from frame to frame.

use std::{collections::VecDeque, ops::Range};

use bytemuck::Pod;
use glow::HasContext;

use super::{
    GlError, Gpu,
    buffer::{GpuBuffer, table_size},
    texture::{GpuTexture, TableFormat},
};

struct RingSlot {
    buffer: GpuBuffer,
    table: Option<GpuTexture>,
    /// The last picture that may read it.
    last_picture: u64,
}

/// A ring of buffers, so that writing never waits for a picture that still reads the old data.
pub struct StreamBuffer {
    gpu: Gpu,
    format: Option<TableFormat>,
    /// The current one is last.
    slots: VecDeque<RingSlot>,
    contents: Vec<u8>,
}

impl StreamBuffer {
    /// With a `format`, shaders can read it as a table.
    pub fn new(gpu: &Gpu, format: Option<TableFormat>) -> Result<Self, GlError> {
        let mut stream = Self { gpu: gpu.clone(), format, slots: VecDeque::new(), contents: Vec::new() };
        stream.slots.push_back(stream.new_slot(0)?);
        Ok(stream)
    }

    /// Gives it new contents, unless it has them already, and says whether it did.
    pub fn write<T: Pod>(&mut self, data: &[T]) -> Result<bool, GlError> {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        if bytes.is_empty() || self.contents == bytes {
            return Ok(false);
        }
        if let Some(slot) = self.slots.back_mut() {
            slot.last_picture = self.gpu.current_picture();
        }
        let free = self.slots.pop_front_if(|oldest| oldest.last_picture < self.gpu.finished_pictures());
        let slot =
            free.filter(|slot| slot.buffer.size() >= bytes.len()).map_or_else(|| self.new_slot(bytes.len()), Ok)?;
        slot.buffer.write(0, bytes);
        self.slots.push_back(slot);
        bytes.clone_into(&mut self.contents);
        Ok(true)
    }

    pub fn buffer(&self) -> &GpuBuffer {
        &self.slots[self.slots.len() - 1].buffer
    }

    pub fn bind_as_table(&self, unit: usize) {
        self.slots[self.slots.len() - 1].table.iter().for_each(|table| table.bind(unit));
    }

    /// Makes these bytes the uniform block that every program reads. They must start at a multiple of 256.
    pub fn bind_as_uniforms(&self, bytes: Range<usize>) {
        let name = Some(self.buffer().name);
        unsafe {
            self.gpu.glow().bind_buffer_range(glow::UNIFORM_BUFFER, 0, name, bytes.start as i32, bytes.len() as i32)
        }
    }

    fn new_slot(&self, bytes: usize) -> Result<RingSlot, GlError> {
        let size = bytes.max(1024).next_power_of_two();
        let size = if self.format.is_some() { table_size(size) } else { size };
        let buffer = GpuBuffer::with_usage(&self.gpu, size, glow::DYNAMIC_DRAW)?;
        let table = self.format.map(|format| GpuTexture::table(&self.gpu, format, &buffer)).transpose()?;
        Ok(RingSlot { buffer, table, last_picture: 0 })
    }
}
