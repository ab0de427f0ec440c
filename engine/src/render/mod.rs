//! Draws a view of a world into a canvas that it is handed.
//!
//! The batched path pools faces by what they need from the GPU, so that a frame is a handful of calls. The direct
//! path, which `System::Batching` switches to, draws the same buffers with the same shaders brush by brush, and is
//! the reference for every optimisation.

mod arena;
mod brushes;
mod chunks;
mod light_grid;
mod lights;
mod materials;
pub mod mesh;
mod painter;
mod programs;
mod props;
mod scene;
mod sketch;
mod store;
mod terrain;
mod uniforms;
mod vertex;
mod view;

use std::sync::Arc;

pub use crate::gl::{Canvas, Filter, GlError, Gpu, Headless, Target};
pub use materials::{BatchKey, texture_bytes};
pub use sketch::Sketch;
pub use vertex::Vertex;
pub use view::{Shading, View};

use crate::{
    diagnostics::System,
    gl::{Buffer, VertexArray},
    profile_scope,
    world::{Pass, World},
};
use brushes::BrushList;
use painter::{Painter, Source};
use scene::Scene;
use sketch::Sketches;
use uniforms::Uniforms;

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(transparent)]
    Gl(#[from] GlError),
    #[error("the world has more than the limit of {0} different materials")]
    TooManyMaterials(usize),
}

pub struct Renderer {
    filter: Filter,
    scene: Option<Scene>,
    painter: Painter,
    brushes: BrushList,
    brush_indices: Buffer,
    brush_vertices: VertexArray,
    uniforms: Buffer,
    sketches: Sketches,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            filter: Filter::default(),
            scene: None,
            painter: Painter::new(gpu)?,
            brushes: BrushList::default(),
            brush_indices: Buffer::new(gpu, 0)?,
            brush_vertices: VertexArray::new(gpu)?,
            uniforms: Buffer::new(gpu, 0)?,
            sketches: Sketches::default(),
        })
    }

    pub fn set_filter(&mut self, filter: Filter) {
        if std::mem::replace(&mut self.filter, filter) != filter {
            self.scene = None;
        }
    }

    /// How many bytes the vertex and index arenas hold, used or free.
    pub fn arena_bytes(&self) -> usize {
        self.scene
            .as_ref()
            .map_or(0, |scene| scene.store.vertices.buffer().size() + scene.store.indices.buffer().size())
    }

    /// Brings the world onto the GPU. Drawing does so too; this is for doing it before the first frame.
    pub fn load(&mut self, world: &World) -> Result<(), RenderError> {
        let scene = self.take_scene(world)?;
        self.scene = Some(scene);
        Ok(())
    }

    /// Leaves the canvas bound, and the state as 2D libraries expect it.
    pub fn draw(&mut self, world: &World, view: &View, canvas: Canvas) -> Result<(), RenderError> {
        profile_scope!("frame.world");
        let mut scene = self.take_scene(world)?;
        scene.props.place_movers(view.movers, &mut scene.store, &scene.lights)?;
        scene.store.materials.upload()?;
        self.painter.prepare(view, &scene.lights)?;

        self.painter.gpu.begin(canvas, view.background);
        let drawn = self.draw_passes(&mut scene, world, view, canvas.aspect());
        self.painter.gpu.end();
        self.scene = Some(scene);
        if cfg!(debug_assertions) {
            self.painter.gpu.check()?;
        }
        Ok(drawn?)
    }

    fn take_scene(&mut self, world: &World) -> Result<Scene, RenderError> {
        let gpu = &self.painter.gpu;
        if let Some(mut scene) = self.scene.take().filter(|scene| Arc::ptr_eq(&scene.assets, world.assets())) {
            match scene.sync(gpu, world) {
                // The table also holds what earlier edits left behind, and a new one does not.
                Err(RenderError::TooManyMaterials(_)) => {}
                synced => return synced.map(|()| scene),
            }
        }
        let mut scene = Scene::new(gpu, world, self.filter)?;
        scene.sync(gpu, world)?;
        scene.store.materials.upload()?;
        Ok(scene)
    }

    fn draw_passes(&mut self, scene: &mut Scene, world: &World, view: &View, aspect: f64) -> Result<(), GlError> {
        let Scene { store, chunks, lights, props, terrains, .. } = scene;
        let frustum = view.camera.frustum(aspect);
        {
            profile_scope!("frame.lighting");
            let mut uniforms = Uniforms::new(view, aspect);
            lights.submit(&mut uniforms, &view.camera, view.seconds, view.switches.on(System::Batching));
            lights.count(&frustum);
            self.uniforms.replace(&[uniforms]);
            self.uniforms.bind_as_uniforms();
        }
        let frustum = view.switches.on(System::Cull).then_some(&frustum);
        {
            profile_scope!("world.geometry");
            self.brushes.cull(chunks, lights, view, frustum);
            self.brushes.gather(world, chunks, &store.materials, lights, view, aspect);
            self.brush_indices.replace(&self.brushes.indices);
            self.brush_vertices.point(store.vertices.buffer(), &Vertex::LAYOUT, 0).index(&self.brush_indices);
            self.draw_brushes(store, Pass::Portal)?;
            self.draw_brushes(store, Pass::Opaque)?;
            self.draw_brushes(store, Pass::Masked)?;
        }
        props.draw(&mut self.painter, store, lights, view, frustum)?;
        terrains.draw(&mut self.painter, store, lights, view, frustum)?;
        self.draw_brushes(store, Pass::Backdrop)?;
        {
            profile_scope!("world.skyPass");
            self.painter.draw_sky()?;
        }
        self.draw_brushes(store, Pass::Blended)?;
        self.sketches.draw(&mut self.painter, view.sketches)
    }

    fn draw_brushes(&mut self, store: &store::Store, pass: Pass) -> Result<(), GlError> {
        profile_scope!("ozone.draw");
        let mut runs = self.brushes.runs.iter().filter(|run| store.materials.batches()[run.batch].key.pass == pass);
        runs.try_for_each(|run| self.painter.draw(&store.materials, &self.brush_vertices, run, Source::Brushes))
    }
}
