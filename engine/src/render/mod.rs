//! Draws a view of a world into a canvas that it is handed.
//!
//! Each layer imports only those before it:
//!
//! 1. `resources`: buffers, materials and shader programs, which know no world.
//! 2. What a caller asks for (`view`, `settings`), and how it is to be drawn (`strategy`).
//! 3. `scene`: the world as the GPU holds it, kept in step with edits.
//! 4. `culling`: reads the scene, and lists what a view draws. It makes no GL call.
//! 5. `passes`: upload the lists and draw them.
//! 6. `pane`, `frame` and `renderer`: keep what lasts between frames, and run the passes in order.

mod culling;
mod error;
mod frame;
mod overlay_mesh;
mod pane;
mod passes;
mod renderer;
mod resources;
mod scene;
mod settings;
mod sprite;
mod strategy;
mod view;

pub use crate::gl::{Canvas, Filter, GlError, Gpu, Headless, RenderTarget};
pub use error::RenderError;
pub use overlay_mesh::OverlayMesh;
pub use renderer::Renderer;
pub use resources::{
    materials::{BatchKey, texture_bytes},
    vertex::Vertex,
};
pub use scene::mesh;
pub use settings::RenderSettings;
pub use sprite::{Sprite, SpriteShape};
pub use view::{Shading, View};
