//! How a frame is drawn. This is the only place that asks whether the driver is a GPU, and whether batching is on.
//!
//! The batched path pools faces by what they need from the GPU, so that a frame is a handful of calls. The direct
//! path, which `System::Batching` switches to, draws the same buffers with the same shaders brush by brush, and is
//! the reference for every optimisation.

use glam::UVec2;

use super::{
    resources::light_atlas::LightAtlas,
    view::{Shading, View},
};
use crate::{diagnostics::System, gl::Gpu};

/// What kind of driver draws. It is found once, at start-up.
#[derive(Clone, Copy)]
pub struct Backend {
    is_software: bool,
    has_indirect_draws: bool,
    pub prefers_texel_buffers: bool,
}

impl Backend {
    pub fn of(gpu: &Gpu) -> Self {
        let is_software = gpu.is_software();
        let prefers_texel_buffers = is_software && gpu.capacity().table_texels >= LightAtlas::MOST_TEXELS;
        Self { is_software, has_indirect_draws: gpu.has_indirect_draws(), prefers_texel_buffers }
    }
}

/// The optimisations that a frame uses. But for the levels of detail, none changes the picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Strategy {
    /// Brushes of one batch share a call, and so do props of one model.
    pub shares_calls: bool,
    /// Props of one batch share a multi-draw, whatever their models.
    pub multi_draws_props: bool,
    /// Chunks are drawn whole, unless occlusion removes nearly all of them.
    pub may_draw_whole_chunks: bool,
    pub culls_by_frustum: bool,
    pub culls_back_faces: bool,
    pub culls_occluded: bool,
    /// Of the brushes that show, it leaves out the faces that do not.
    pub culls_hidden_faces: bool,
    /// Of tiny brushes that cover the same pixels of a flat wire view, one is drawn.
    pub culls_small_objects: bool,
    pub drops_buried_faces: bool,
    /// Of props that are just the same, one is drawn.
    pub drops_repeated_props: bool,
    pub merges_faces: bool,
    pub uses_levels_of_detail: bool,
    /// Draw lists are kept for as long as they hold.
    pub reuses_lists: bool,
    /// A batch's shader has only the features that it needs.
    pub uses_lean_shaders: bool,
    /// Shaders read images and light from texel buffers, and do their own filtering.
    pub samples_in_shaders: bool,
    /// Bloom stops early if nothing is bright. A software rasteriser finishes each of its passes before the next anyway.
    pub skips_dark_bloom: bool,
    /// Opaque brushes draw their depth before their colour.
    pub has_prepass: bool,
}

impl Strategy {
    pub fn choose(backend: Backend, view: &View) -> Self {
        let on = |system| view.switches.on(system);
        let is_batched = on(System::Batching);
        let is_wire = view.shading == Shading::Wire;
        let is_batched_and_filled = is_batched && !is_wire;
        // Wire and hidden brushes lay bare what lies inside or between brushes.
        let is_closed = is_batched_and_filled && !view.hides_anything();
        // Snapped vertices may leave their bounds.
        let is_exact = is_batched_and_filled && !view.settings.has_vertex_snap;
        let prefers_whole_chunks = view.settings.prefers_whole_chunks.unwrap_or(!backend.is_software);
        let culls_occluded = is_exact && on(System::Cull) && on(System::Occlusion) && view.is_perspective();
        Self {
            shares_calls: is_batched,
            multi_draws_props: is_batched && on(System::Multidraw) && backend.has_indirect_draws,
            may_draw_whole_chunks: prefers_whole_chunks && on(System::Multidraw),
            culls_by_frustum: on(System::Cull),
            culls_back_faces: is_batched_and_filled && on(System::Cull),
            culls_occluded,
            culls_hidden_faces: culls_occluded && backend.is_software && on(System::Spans) && !view.is_multisampled(),
            culls_small_objects: is_wire && on(System::Lod),
            drops_buried_faces: is_closed && on(System::Buried),
            drops_repeated_props: is_batched && !view.hides_anything(),
            merges_faces: is_closed && on(System::Merge),
            uses_levels_of_detail: is_batched_and_filled && on(System::Lod),
            reuses_lists: on(System::Lazy),
            uses_lean_shaders: on(System::Lean),
            samples_in_shaders: backend.prefers_texel_buffers && on(System::Fetch),
            skips_dark_bloom: backend.is_software && on(System::Lazy),
            has_prepass: view.settings.prefers_prepass == Some(true) && view.shows(System::Prepass),
        }
    }
}

/// What culling and the passes know of the frame being drawn.
#[derive(Clone, Copy)]
pub struct FrameParams<'a> {
    pub view: &'a View<'a>,
    pub strategy: Strategy,
    /// Of the picture that the world is drawn into, which may be smaller than the canvas.
    pub size: UVec2,
    /// Of the canvas.
    pub aspect: f64,
    /// How many times as wide as the picture its viewport is.
    pub guard_band: u32,
    /// Every shader that later frames may need is tried in this one.
    pub is_warm_up: bool,
}
