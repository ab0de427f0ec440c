//! Asks whether draws reached any pixel.

use glow::HasContext;

use super::{DRIVER, GlError, Gpu};
use crate::profile_scope;

pub struct OcclusionQuery {
    gpu: Gpu,
    name: glow::Query,
}

impl OcclusionQuery {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { gpu: gpu.clone(), name: unsafe { gpu.glow().create_query() }.map_err(GlError::Refused)? })
    }

    /// It waits for the answer, which stalls a GPU.
    pub fn passes(&self, draw: impl FnOnce() -> Result<(), GlError>) -> Result<bool, GlError> {
        let gl = self.gpu.glow();
        unsafe { gl.begin_query(glow::ANY_SAMPLES_PASSED, self.name) };
        let drawn = draw();
        profile_scope!(DRIVER);
        unsafe { gl.end_query(glow::ANY_SAMPLES_PASSED) };
        drawn.map(|()| unsafe { gl.get_query_parameter_u32(self.name, glow::QUERY_RESULT) } != 0)
    }
}

impl Drop for OcclusionQuery {
    fn drop(&mut self) {
        unsafe { self.gpu.glow().delete_query(self.name) }
    }
}
