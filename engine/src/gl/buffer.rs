use std::cell::Cell;

use bytemuck::Pod;
use glow::HasContext;

use super::{DRIVER, GlError, Gpu};
use crate::{profile_count, profile_scope, stamp::Stamp};

pub struct GpuBuffer {
    gpu: Gpu,
    pub(super) name: glow::Buffer,
    /// GL reuses names, so they cannot tell a buffer from one that was deleted.
    stamp: Stamp,
    size: usize,
}

/// A binding point that no other state depends on.
const SCRATCH: u32 = glow::COPY_WRITE_BUFFER;

/// A size of at least this many bytes, for a buffer that shaders read as a table. llvmpipe compiles them again unless
/// all sizes have the same low 16 bits, and none or all are powers of two.
pub(super) fn table_size(bytes: usize) -> usize {
    const STEP: usize = 1 << 16;
    (bytes.div_ceil(STEP) | 1).max(3) * STEP
}

impl GpuBuffer {
    pub fn new(gpu: &Gpu, size: usize) -> Result<Self, GlError> {
        Self::with_usage(gpu, size, glow::STATIC_DRAW)
    }

    pub(super) fn with_usage(gpu: &Gpu, size: usize, usage: u32) -> Result<Self, GlError> {
        let gl = gpu.glow();
        let bytes = i32::try_from(size).map_err(|_| GlError::Refused("a buffer of over 2 GiB".into()))?;
        let name = unsafe { gl.create_buffer() }.map_err(GlError::Refused)?;
        unsafe {
            gl.bind_buffer(SCRATCH, Some(name));
            gl.buffer_data_size(SCRATCH, bytes, usage);
        }
        Ok(Self { gpu: gpu.clone(), name, stamp: Stamp::new(), size })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn write<T: Pod>(&self, offset: usize, data: &[T]) {
        profile_count!("uniform.upload");
        profile_scope!(DRIVER);
        let gl = self.gpu.glow();
        unsafe {
            gl.bind_buffer(SCRATCH, Some(self.name));
            gl.buffer_sub_data_u8_slice(SCRATCH, offset as i32, bytemuck::cast_slice(data));
        }
    }

    /// Writes `data` in rows of `width` items, which start `stride` bytes apart.
    pub fn write_rows<T: Pod>(&self, offset: usize, stride: usize, data: &[T], width: usize) {
        profile_scope!(DRIVER);
        let gl = self.gpu.glow();
        let rows = data.chunks_exact(width).map(bytemuck::cast_slice::<T, u8>);
        let length = rows.len().saturating_sub(1) * stride + width * size_of::<T>();
        unsafe {
            gl.bind_buffer(SCRATCH, Some(self.name));
            let mapped = gl.map_buffer_range(SCRATCH, offset as i32, length as i32, glow::MAP_WRITE_BIT);
            // GL has then noted an error.
            if mapped.is_null() {
                return;
            }
            for (row, start) in rows.zip((0..).step_by(stride)) {
                mapped.add(start).copy_from_nonoverlapping(row.as_ptr(), row.len());
            }
            gl.unmap_buffer(SCRATCH);
        }
    }

    /// A larger buffer that starts with this one's bytes.
    pub fn grown(&self, size: usize) -> Result<Self, GlError> {
        let (grown, gl) = (Self::new(&self.gpu, size)?, self.gpu.glow());
        unsafe {
            gl.bind_buffer(glow::COPY_READ_BUFFER, Some(self.name));
            gl.copy_buffer_sub_data(glow::COPY_READ_BUFFER, SCRATCH, 0, 0, self.size as i32);
        }
        Ok(grown)
    }
}

impl Drop for GpuBuffer {
    fn drop(&mut self) {
        self.gpu.forget_bindings();
        unsafe { self.gpu.glow().delete_buffer(self.name) }
    }
}

/// Shaders read all of them as floats, unscaled.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum Scalar {
    F32 = glow::FLOAT,
    I8 = glow::BYTE,
    U8 = glow::UNSIGNED_BYTE,
    I16 = glow::SHORT,
    U16 = glow::UNSIGNED_SHORT,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub location: u32,
    pub scalar: Scalar,
    pub count: i32,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct VertexLayout {
    pub stride: usize,
    pub is_per_instance: bool,
    pub attributes: &'static [Attribute],
}

/// Remembers what it points at, so pointing it there again costs nothing.
pub struct VertexArray {
    gpu: Gpu,
    pub(super) name: glow::VertexArray,
    /// By the location of their first attribute.
    sources: [Option<(Stamp, usize)>; 5],
    indices: Option<Stamp>,
    is_new: Cell<bool>,
}

impl VertexArray {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let name = unsafe { gpu.glow().create_vertex_array() }.map_err(GlError::Refused)?;
        Ok(Self { gpu: gpu.clone(), name, sources: [None; 5], indices: None, is_new: Cell::new(true) })
    }

    /// Reads `layout` from the buffer, from its element `first` on.
    pub fn point(&mut self, buffer: &GpuBuffer, layout: &VertexLayout, first: usize) -> &mut Self {
        let source = Some((buffer.stamp, first));
        if std::mem::replace(&mut self.sources[layout.attributes[0].location as usize], source) != source {
            let gl = self.gpu.glow();
            self.gpu.bind_vertex_array(self.name);
            unsafe { gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name)) };
            for Attribute { location, scalar, count, offset } in layout.attributes.iter().copied() {
                let offset = (first * layout.stride + offset) as i32;
                debug_assert_eq!((offset % 4, layout.stride % 4), (0, 0), "attribute {location} is not aligned");
                unsafe {
                    gl.enable_vertex_attrib_array(location);
                    gl.vertex_attrib_pointer_f32(location, count, scalar as u32, false, layout.stride as i32, offset);
                    gl.vertex_attrib_divisor(location, layout.is_per_instance.into());
                }
            }
        }
        self
    }

    /// The buffer holds `u32`s.
    pub fn index(&mut self, buffer: &GpuBuffer) -> &mut Self {
        if self.indices.replace(buffer.stamp) != Some(buffer.stamp) {
            self.gpu.bind_vertex_array(self.name);
            unsafe { self.gpu.glow().bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffer.name)) };
        }
        self
    }

    /// Once an array has changed five times between draws, Mesa lays it out another way, and llvmpipe compiles each of
    /// its shaders again. So a new one has those changes at once. It must be bound, and all be ready to draw.
    pub(super) fn prepare_first_draw(&self) {
        if !self.is_new.replace(false) || self.sources[0].is_none() {
            return;
        }
        let gl = self.gpu.glow();
        for _ in 0..3 {
            unsafe {
                gl.disable_vertex_attrib_array(0);
                gl.draw_arrays(glow::TRIANGLES, 0, 0);
                gl.enable_vertex_attrib_array(0);
                gl.draw_arrays(glow::TRIANGLES, 0, 0);
            }
        }
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.indices.is_some()
    }
}

impl Drop for VertexArray {
    fn drop(&mut self) {
        self.gpu.forget_bindings();
        unsafe { self.gpu.glow().delete_vertex_array(self.name) }
    }
}
