//! Keeps the scene and the panes from frame to frame.

use std::sync::Arc;

use super::{
    culling::faces::FaceFilter,
    error::RenderError,
    frame::{FrameRenderer, FrameRequest},
    pane::PaneState,
    resources::sampling::Sampling,
    scene::{GpuScene, chunks::ChunkRequest},
    strategy::{Backend, Strategy},
    view::View,
};
use crate::{
    diagnostics::System,
    geometry::Aabb,
    gl::{Canvas, Filter, GlError, Gpu},
    lighting::{LightCache, LightProgress},
    profile_scope,
    world::World,
};

/// A pane is let go once this many pictures have been drawn without it.
const MOST_IDLE_PICTURES: usize = 16;

pub struct Renderer {
    gpu: Gpu,
    backend: Backend,
    sampling: Sampling,
    light_cache: Option<Arc<LightCache>>,
    scene: Option<GpuScene>,
    panes: Vec<PaneState>,
    frame: FrameRenderer,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let backend = Backend::of(gpu);
        Ok(Self {
            gpu: gpu.clone(),
            backend,
            sampling: Sampling { filter: Filter::default(), is_in_shaders: backend.prefers_texel_buffers },
            light_cache: None,
            scene: None,
            panes: Vec::new(),
            frame: FrameRenderer::new(gpu)?,
        })
    }

    /// The light of the worlds that it draws from now on is kept there.
    pub fn set_light_cache(&mut self, cache: Option<LightCache>) {
        self.light_cache = cache.map(Arc::new);
    }

    /// As of the last lit picture.
    pub fn light_progress(&self) -> LightProgress {
        self.scene.as_ref().map(|scene| scene.light.progress()).unwrap_or_default()
    }

    pub fn set_filter(&mut self, filter: Filter) {
        self.set_sampling(Sampling { filter, ..self.sampling });
    }

    fn set_sampling(&mut self, sampling: Sampling) {
        if std::mem::replace(&mut self.sampling, sampling) != sampling {
            self.scene = None;
        }
    }

    /// How many bytes the vertex and index arenas hold, used or free.
    pub fn arena_bytes(&self) -> usize {
        self.scene.as_ref().map_or(0, |scene| scene.store.vertices.bytes() + scene.store.indices.bytes())
    }

    /// How many depth maps and post effect targets it holds.
    pub fn target_count(&self) -> usize {
        self.panes.iter().map(|pane| pane.depth_maps().count() + pane.post.target_count()).sum()
    }

    /// Whether the last frame lacked parts of the world, which later frames will bring.
    pub fn is_loading(&self) -> bool {
        self.scene.as_ref().is_some_and(GpuScene::is_loading)
    }

    /// Brings the world onto the GPU. Drawing does so too; this is for doing it before the first frame.
    pub fn load(&mut self, world: &World) -> Result<(), RenderError> {
        self.with_scene(world, |renderer, scene| {
            scene.sync(&renderer.gpu, world, ChunkRequest { eye: None, buried: Aabb::EMPTY })?;
            Ok(scene.store.materials.upload()?)
        })
    }

    /// Leaves the canvas bound, and the state as 2D libraries expect it. What is meshed outlasts an error.
    pub fn draw(&mut self, world: &World, view: &View, canvas: Canvas) -> Result<(), RenderError> {
        profile_scope!("frame.world");
        self.gpu.begin();
        let strategy = Strategy::choose(self.backend, view);
        self.set_sampling(Sampling { is_in_shaders: strategy.samples_in_shaders, ..self.sampling });
        let filter = FaceFilter::new(world, view, strategy, canvas.aspect());
        let request = FrameRequest { world, view, canvas, strategy, filter };
        let drawn = self.with_scene(world, |renderer, scene| renderer.draw_scene(scene, &request));
        self.gpu.draw_into(canvas);
        self.gpu.end();
        if cfg!(debug_assertions) {
            self.gpu.check()?;
        }
        drawn
    }

    /// Does some work on the world's scene, and keeps that whatever comes of it.
    fn with_scene(
        &mut self,
        world: &World,
        work: impl Fn(&mut Self, &mut GpuScene) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        if let Some(mut scene) = self.scene.take().filter(|scene| scene.can_follow(world)) {
            let done = work(self, &mut scene);
            // The table also holds what earlier edits left behind, and a new one does not.
            let may_fit_afresh = matches!(done, Err(RenderError::TooManyMaterials(_))) && scene.has_leftovers(world);
            if !may_fit_afresh {
                self.scene = Some(scene);
                return done;
            }
        }
        let mut scene = GpuScene::new(&self.gpu, world, self.sampling, self.light_cache.clone())?;
        let done = work(self, &mut scene);
        self.scene = Some(scene);
        done
    }

    fn draw_scene(&mut self, scene: &mut GpuScene, request: &FrameRequest) -> Result<(), RenderError> {
        let view = request.view;
        let is_streamed = view.streams_chunks && view.switches.on(System::Rings);
        let chunks = ChunkRequest { eye: is_streamed.then_some(view.camera.eye), buried: request.filter.buried };
        scene.sync(&self.gpu, request.world, chunks)?;
        for bounds in scene.damage.drain(..) {
            self.panes.iter_mut().for_each(|pane| pane.damage(&bounds));
        }
        // A frame that fails may leave the pane with plans that were never drawn, so only one that succeeds keeps it.
        let mut pane = self.take_pane(view.pane)?;
        self.frame.draw(scene, &mut pane, request)?;
        self.panes.push(pane);
        Ok(())
    }

    fn take_pane(&mut self, id: usize) -> Result<PaneState, GlError> {
        let known = self.panes.iter().position(|pane| pane.id == id).map(|at| self.panes.swap_remove(at));
        self.panes.iter_mut().for_each(|pane| pane.idle += 1);
        self.panes.retain(|pane| pane.idle <= MOST_IDLE_PICTURES);
        let mut pane = known.map_or_else(|| PaneState::new(&self.gpu, id), Ok)?;
        pane.idle = 0;
        Ok(pane)
    }
}
