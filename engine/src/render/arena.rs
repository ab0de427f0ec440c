use std::ops::Range;

use bytemuck::Pod;
use range_alloc::RangeAllocator;

use super::vertex::HasPosition;
use crate::gl::{Buffer, GlError, Gpu};

/// Every kind of vertex divides it, so each can be indexed from the start of the buffer.
const BLOCK: usize = 48;

/// A part of an arena, to be given back with [`Arena::free`].
#[derive(Debug)]
#[must_use]
pub struct Allotment {
    blocks: Range<usize>,
    /// In elements of the type that was stored.
    pub first: usize,
}

/// One buffer that grows, and reuses the ranges that are freed.
pub struct Arena {
    buffer: Buffer,
    /// The first half of each vertex again, under the same indices.
    positions: Option<Buffer>,
    blocks: RangeAllocator<usize>,
}

impl Arena {
    pub fn new(gpu: &Gpu, holds_vertices: bool) -> Result<Self, GlError> {
        const FIRST_BLOCKS: usize = 1024;
        let positions = holds_vertices.then(|| Buffer::new(gpu, FIRST_BLOCKS * BLOCK / 2)).transpose()?;
        Ok(Self {
            buffer: Buffer::new(gpu, FIRST_BLOCKS * BLOCK)?,
            positions,
            blocks: RangeAllocator::new(0..FIRST_BLOCKS),
        })
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    pub fn positions(&self) -> &Buffer {
        self.positions.as_ref().unwrap_or(&self.buffer)
    }

    /// Makes room for this many more bytes at once, so that storing them piece by piece copies nothing.
    pub fn reserve(&mut self, bytes: usize) -> Result<(), GlError> {
        let wanted = bytes.div_ceil(BLOCK);
        if wanted > self.blocks.total_available() { self.grow(wanted) } else { Ok(()) }
    }

    pub fn store<T: Pod>(&mut self, data: &[T]) -> Result<Allotment, GlError> {
        let count = size_of_val(data).div_ceil(BLOCK).max(1);
        let blocks = loop {
            match self.blocks.allocate_range(count) {
                Ok(blocks) => break blocks,
                Err(_) => self.grow(count)?,
            }
        };
        self.buffer.write(blocks.start * BLOCK, data);
        Ok(Allotment { first: blocks.start * BLOCK / size_of::<T>(), blocks })
    }

    pub fn store_vertices<T: HasPosition>(&mut self, vertices: &[T]) -> Result<Allotment, GlError> {
        let (allotment, mut halves) = (self.store(vertices)?, Vec::with_capacity(size_of_val(vertices) / 2));
        vertices.iter().for_each(|vertex| halves.extend_from_slice(&bytemuck::bytes_of(vertex)[..T::POSITIONS.stride]));
        self.positions.iter().for_each(|positions| positions.write(allotment.blocks.start * BLOCK / 2, &halves));
        Ok(allotment)
    }

    pub fn free(&mut self, allotment: Allotment) {
        self.blocks.free_range(allotment.blocks);
    }

    fn grow(&mut self, more: usize) -> Result<(), GlError> {
        let now = self.buffer.size() / BLOCK;
        let blocks = now + more.max(now / 4);
        self.buffer = self.buffer.grown(blocks * BLOCK)?;
        self.positions = self.positions.as_ref().map(|positions| positions.grown(blocks * BLOCK / 2)).transpose()?;
        self.blocks.grow_to(blocks);
        Ok(())
    }
}
