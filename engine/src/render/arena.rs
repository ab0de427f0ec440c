use std::ops::Range;

use range_alloc::RangeAllocator;

use super::vertex::Halved;
use crate::gl::{Buffer, GlError, Gpu, VertexArray};

/// An index and half of every kind of vertex divide it, so each can be counted from the start of the buffer.
const BLOCK: usize = 24;

/// A part of an arena, to be given back with [`Arena::free`].
#[derive(Debug)]
#[must_use]
pub struct Allotment {
    blocks: Range<usize>,
    /// In elements of the type that was stored.
    pub first: usize,
}

/// Buffers that grow together, and reuse the ranges that are freed.
pub struct Arena<const BUFFERS: usize> {
    buffers: [Buffer; BUFFERS],
    blocks: RangeAllocator<usize>,
}

const FIRST_BLOCKS: usize = 2048;

impl Arena<1> {
    pub fn for_indices(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { buffers: [Buffer::new(gpu, FIRST_BLOCKS * BLOCK)?], blocks: RangeAllocator::new(0..FIRST_BLOCKS) })
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffers[0]
    }

    pub fn store(&mut self, indices: &[u32]) -> Result<Allotment, GlError> {
        let allotment = self.allot(indices.len(), size_of::<u32>())?;
        self.buffers[0].write(allotment.blocks.start * BLOCK, indices);
        Ok(allotment)
    }
}

impl Arena<2> {
    pub fn for_vertices(gpu: &Gpu) -> Result<Self, GlError> {
        let half = || Buffer::new(gpu, FIRST_BLOCKS * BLOCK);
        Ok(Self { buffers: [half()?, half()?], blocks: RangeAllocator::new(0..FIRST_BLOCKS) })
    }

    /// Makes room for this many more at once, so that storing them piece by piece copies nothing.
    pub fn reserve<T: Halved>(&mut self, count: usize) -> Result<(), GlError> {
        let wanted = (count * size_of::<T>() / 2).div_ceil(BLOCK);
        if wanted > self.blocks.total_available() { self.grow(wanted) } else { Ok(()) }
    }

    pub fn store<T: Halved>(&mut self, vertices: &[T]) -> Result<Allotment, GlError> {
        let allotment = self.allot(vertices.len(), size_of::<T>() / 2)?;
        let mut halves = vec![0; size_of_val(vertices) / 2];
        for (half, buffer) in self.buffers.iter().enumerate() {
            for (to, from) in halves.chunks_exact_mut(size_of::<T>() / 2).zip(vertices) {
                to.copy_from_slice(&bytemuck::bytes_of(from)[half * size_of::<T>() / 2..][..size_of::<T>() / 2]);
            }
            buffer.write(allotment.blocks.start * BLOCK, &halves);
        }
        Ok(allotment)
    }

    pub fn point<'a, T: Halved>(&self, array: &'a mut VertexArray) -> &'a mut VertexArray {
        self.point_at_positions::<T>(array).point(&self.buffers[1], &T::HALVES[1], 0)
    }

    pub fn point_at_positions<'a, T: Halved>(&self, array: &'a mut VertexArray) -> &'a mut VertexArray {
        array.point(&self.buffers[0], &T::HALVES[0], 0)
    }
}

impl<const BUFFERS: usize> Arena<BUFFERS> {
    /// Used or free.
    pub fn bytes(&self) -> usize {
        BUFFERS * self.buffers[0].size()
    }

    pub fn free(&mut self, allotment: Allotment) {
        self.blocks.free_range(allotment.blocks);
    }

    fn allot(&mut self, count: usize, stride: usize) -> Result<Allotment, GlError> {
        let wanted = (count * stride).div_ceil(BLOCK).max(1);
        loop {
            match self.blocks.allocate_range(wanted) {
                Ok(blocks) => return Ok(Allotment { first: blocks.start * BLOCK / stride, blocks }),
                Err(_) => self.grow(wanted)?,
            }
        }
    }

    fn grow(&mut self, more: usize) -> Result<(), GlError> {
        let now = self.buffers[0].size() / BLOCK;
        let blocks = now + more.max(now / 4);
        for buffer in &mut self.buffers {
            *buffer = buffer.grown(blocks * BLOCK)?;
        }
        self.blocks.grow_to(blocks);
        Ok(())
    }
}
