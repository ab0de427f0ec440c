//! Texels that shaders address and filter themselves. A software rasteriser's own samplers take twice as long.

use glam::UVec2;

use super::{
    GlError, Gpu,
    buffer::{GpuBuffer, table_size},
    texture::{GpuTexture, TableFormat},
};

pub type TexelBytes = [u8; 4];

/// In texels. Rows that start a power of two apart would compete for the same lines of the processor's cache.
pub const ROW_PADDING: usize = 16;

/// A buffer texture of four bytes to a texel.
pub struct TexelBuffer {
    buffer: GpuBuffer,
    texture: GpuTexture,
}

impl TexelBuffer {
    /// Its texels are undefined until they are written.
    pub fn new(gpu: &Gpu, texels: usize) -> Result<Self, GlError> {
        Self::of(gpu, GpuBuffer::new(gpu, table_size(texels * size_of::<TexelBytes>()))?)
    }

    fn of(gpu: &Gpu, buffer: GpuBuffer) -> Result<Self, GlError> {
        Ok(Self { texture: GpuTexture::table(gpu, TableFormat::FourBytes, &buffer)?, buffer })
    }

    pub fn texel_count(&self) -> usize {
        self.buffer.size() / size_of::<TexelBytes>()
    }

    /// A larger one that starts with this one's texels.
    pub fn grown(&self, gpu: &Gpu, texels: usize) -> Result<Self, GlError> {
        Self::of(gpu, self.buffer.grown(table_size(texels * size_of::<TexelBytes>()))?)
    }

    pub fn write(&self, first: usize, texels: &[TexelBytes]) {
        self.buffer.write(first * size_of::<TexelBytes>(), texels);
    }

    /// Writes a rectangle of a picture whose rows start `stride` texels apart.
    pub fn write_rect(&self, origin: UVec2, width: u32, stride: u32, texels: &[TexelBytes]) {
        let first = (origin.y * stride + origin.x) as usize * size_of::<TexelBytes>();
        self.buffer.write_rows(first, stride as usize * size_of::<TexelBytes>(), texels, width as usize);
    }

    pub fn bind(&self, unit: usize) {
        self.texture.bind(unit);
    }
}
