//! Draws a view of a world into a canvas that it is handed.
//!
//! The batched path pools faces by what they need from the GPU, so that a frame is a handful of calls. The direct
//! path, which `System::Batching` switches to, draws the same buffers with the same shaders brush by brush, and is
//! the reference for every optimisation.

mod arena;
mod brushes;
mod chunks;
mod coverage;
mod detail;
mod groups;
mod light_grid;
mod lights;
mod look;
mod materials;
pub mod mesh;
mod models;
mod painter;
mod particles;
mod pools;
mod post;
mod programs;
mod props;
mod rehearsal;
mod renderer;
mod rings;
mod scene;
mod shadows;
mod sight;
mod sketch;
mod specks;
mod sprites;
mod store;
mod stored_chunk;
mod terrain;
mod uniforms;
mod vertex;
mod view;
mod visibility;
mod whole_chunks;

pub use crate::gl::{Canvas, Filter, GlError, Gpu, Headless, Target};
pub use look::Look;
pub use materials::{BatchKey, texture_bytes};
pub use renderer::Renderer;
pub use sketch::Sketch;
pub use sprites::{Sprite, SpriteShape};
pub use vertex::Vertex;
pub use view::{Shading, View};

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(transparent)]
    Gl(#[from] GlError),
    #[error("the world has more than the limit of {0} different materials")]
    TooManyMaterials(usize),
    #[error("the models in view have more than the limit of {} triangles", crate::limits::FRAME_TRIANGLES)]
    TooManyTriangles,
}
