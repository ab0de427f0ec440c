use std::ops::Range;

use range_alloc::RangeAllocator;

use super::vertex::{LightPlace, SplitVertex, Vertex};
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
    /// An arena of vertices has one for each [`Vertex`] that it has room for.
    light_places: Option<GpuBuffer>,
    blocks: RangeAllocator<usize>,
}

const FIRST_BLOCKS: usize = 2048;
const PLACE_BYTES_A_BLOCK: usize = BLOCK / (size_of::<Vertex>() / 2) * size_of::<LightPlace>();

impl Arena<1> {
    pub fn for_indices(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            buffers: [GpuBuffer::new(gpu, FIRST_BLOCKS * BLOCK)?],
            light_places: None,
            blocks: RangeAllocator::new(0..FIRST_BLOCKS),
        })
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
        let light_places = Some(GpuBuffer::new(gpu, FIRST_BLOCKS * PLACE_BYTES_A_BLOCK)?);
        Ok(Self { buffers: [half()?, half()?], light_places, blocks: RangeAllocator::new(0..FIRST_BLOCKS) })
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

    /// They have ambient light alone until [`Self::write_light_places`].
    pub fn store_lit(&mut self, vertices: &[Vertex]) -> Result<Allocation, GlError> {
        let allocation = self.store(vertices)?;
        self.write_run(allocation.first, &vec![[0; 2]; vertices.len()]);
        Ok(allocation)
    }

    /// Each place comes after its vertex, which is counted from `first`.
    pub fn write_light_places(&self, first: usize, places: &mut [(u32, [u16; 2])]) {
        places.sort_unstable_by_key(|(vertex, _)| *vertex);
        for run in places.chunk_by(|a, b| a.0 + 1 == b.0) {
            self.write_run(first + run[0].0 as usize, &Vec::from_iter(run.iter().map(|(_, place)| *place)));
        }
    }

    fn write_run(&self, first: usize, places: &[[u16; 2]]) {
        self.light_places.iter().for_each(|buffer| buffer.write(first * size_of::<LightPlace>(), places));
    }

    pub fn attach_lit<'a>(&self, array: &'a mut VertexArray) -> &'a mut VertexArray {
        self.light_places
            .iter()
            .fold(self.attach::<Vertex>(array), |array, places| array.point(places, &LightPlace::LAYOUT, 0))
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
        if let Some(places) = &mut self.light_places {
            *places = places.grown(blocks * PLACE_BYTES_A_BLOCK)?;
        }
        self.blocks.grow_to(blocks);
        Ok(())
    }
}
