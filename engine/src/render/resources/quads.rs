use crate::gl::{GlError, Gpu, GpuBuffer};

/// The indices of quads whose corners come in fours.
pub struct QuadIndices(GpuBuffer);

impl QuadIndices {
    /// How many quads one call can draw.
    pub const MOST_QUADS: usize = 4096;
    pub const PER_QUAD: usize = 6;

    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        const CORNERS: [u32; QuadIndices::PER_QUAD] = [0, 1, 2, 2, 1, 3];
        let quads = 0..Self::MOST_QUADS as u32;
        let indices: Vec<u32> = quads.flat_map(|quad| CORNERS.map(|corner| quad * 4 + corner)).collect();
        let buffer = GpuBuffer::new(gpu, size_of_val(&indices[..]))?;
        buffer.write(0, &indices);
        Ok(Self(buffer))
    }

    pub fn buffer(&self) -> &GpuBuffer {
        &self.0
    }
}
