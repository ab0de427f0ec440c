use super::{arena::Arena, materials::Materials, sampling::Sampling};
use crate::gl::{GlError, Gpu};

/// Big models have a box about each run of this many, so that a strip of a shadow map draws only the runs in it.
pub const TRIANGLES_A_BOX: usize = 128;

/// Where all geometry and materials live on the GPU.
pub struct GpuStore {
    pub vertices: Arena<2>,
    pub indices: Arena<1>,
    pub materials: Materials,
}

impl GpuStore {
    pub fn new(gpu: &Gpu, sampling: Sampling) -> Result<Self, GlError> {
        Ok(Self {
            vertices: Arena::for_vertices(gpu)?,
            indices: Arena::for_indices(gpu)?,
            materials: Materials::new(gpu, sampling)?,
        })
    }
}
