use std::ops::Range;

use range_alloc::RangeAllocator;

use super::vertex::SplitVertex;
use crate::gl::{GlError, Gpu, GpuBuffer, VertexArray};

/// An index and half of every kind of vertex divide it, so each can be counted from the start of the buffer.
const BLOCK: usize = 24;

/// A part of an arena, to be given back with [`Arena::free`].
#[derive(Debug)]
#[must_use]
pub struct Allocation {
    blocks: Range<usize>,
    /// In elements of the type that was stored.
    pub first: usize,
}

/// Buffers that grow together, and reuse the ranges that are freed.
pub struct Arena<const BUFFERS: usize> {
    buffers: [GpuBuffer; BUFFERS],
    blocks: RangeAllocator<usize>,
}

const FIRST_BLOCKS: usize = 2048;

impl Arena<1> {
    pub fn for_indices(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { buffers: [GpuBuffer::new(gpu, FIRST_BLOCKS * BLOCK)?], blocks: RangeAllocator::new(0..FIRST_BLOCKS) })
    }

    pub fn buffer(&self) -> &GpuBuffer {
        &self.buffers[0]
    }

    pub fn store(&mut self, indices: &[u32]) -> Result<Allocation, GlError> {
        let allocation = self.allocate(indices.len(), size_of::<u32>())?;
        self.buffers[0].write(allocation.blocks.start * BLOCK, indices);
        Ok(allocation)
    }
}

impl Arena<2> {
    pub fn for_vertices(gpu: &Gpu) -> Result<Self, GlError> {
        let half = || GpuBuffer::new(gpu, FIRST_BLOCKS * BLOCK);
        Ok(Self { buffers: [half()?, half()?], blocks: RangeAllocator::new(0..FIRST_BLOCKS) })
    }

    /// Makes room for this many more at once, so that storing them piece by piece copies nothing.
    pub fn reserve<T: SplitVertex>(&mut self, count: usize) -> Result<(), GlError> {
        let wanted = (count * size_of::<T>() / 2).div_ceil(BLOCK);
        if wanted > self.blocks.total_available() { self.grow(wanted) } else { Ok(()) }
    }

    pub fn store<T: SplitVertex>(&mut self, vertices: &[T]) -> Result<Allocation, GlError> {
        let allocation = self.allocate(vertices.len(), size_of::<T>() / 2)?;
        let mut halves = vec![0; size_of_val(vertices) / 2];
        for (half, buffer) in self.buffers.iter().enumerate() {
            for (to, from) in halves.chunks_exact_mut(size_of::<T>() / 2).zip(vertices) {
                to.copy_from_slice(&bytemuck::bytes_of(from)[half * size_of::<T>() / 2..][..size_of::<T>() / 2]);
            }
            buffer.write(allocation.blocks.start * BLOCK, &halves);
        }
        Ok(allocation)
    }

    pub fn attach<'a, T: SplitVertex>(&self, array: &'a mut VertexArray) -> &'a mut VertexArray {
        self.attach_positions::<T>(array).point(&self.buffers[1], &T::STREAMS[1], 0)
    }

    pub fn attach_positions<'a, T: SplitVertex>(&self, array: &'a mut VertexArray) -> &'a mut VertexArray {
        array.point(&self.buffers[0], &T::STREAMS[0], 0)
    }
}

impl<const BUFFERS: usize> Arena<BUFFERS> {
    /// Used or free.
    pub fn bytes(&self) -> usize {
        BUFFERS * self.buffers[0].size()
    }

    pub fn free(&mut self, allocation: Allocation) {
        self.blocks.free_range(allocation.blocks);
    }

    fn allocate(&mut self, count: usize, stride: usize) -> Result<Allocation, GlError> {
        let wanted = (count * stride).div_ceil(BLOCK).max(1);
        loop {
            match self.blocks.allocate_range(wanted) {
                Ok(blocks) => return Ok(Allocation { first: blocks.start * BLOCK / stride, blocks }),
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
