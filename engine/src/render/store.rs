use super::{arena::Arena, materials::Materials};
use crate::gl::{Filter, GlError, Gpu};

/// Where all geometry and materials live on the GPU.
pub struct Store {
    pub vertices: Arena,
    pub indices: Arena,
    pub materials: Materials,
}

impl Store {
    pub fn new(gpu: &Gpu, filter: Filter) -> Result<Self, GlError> {
        Ok(Self { vertices: Arena::new(gpu)?, indices: Arena::new(gpu)?, materials: Materials::new(gpu, filter)? })
    }
}
