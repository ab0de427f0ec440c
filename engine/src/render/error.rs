use crate::{gl::GlError, limits};

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(transparent)]
    Gl(#[from] GlError),
    #[error("the world has more than the limit of {0} different materials")]
    TooManyMaterials(usize),
    #[error("the models in view have more than the limit of {} triangles", limits::FRAME_TRIANGLES)]
    TooManyTriangles,
}
