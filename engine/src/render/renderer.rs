use std::sync::Arc;

use super::{
    RenderError, Shading, View,
    brushes::BrushList,
    painter::{Painter, Source},
    particles::Particles,
    post::Post,
    rehearsal,
    scene::Scene,
    shadows::Shadows,
    sketch::Sketches,
    sprites::{Quads, Sprites},
    store::Store,
    uniforms::Uniforms,
    vertex::{HasPosition, Vertex},
    visibility::Visibility,
};
use crate::{
    diagnostics::System,
    gl::{Canvas, Filter, GlError, Gpu, Purpose, Stream, VertexArray},
    profile_scope,
    world::{Pass, World},
};

pub struct Renderer {
    filter: Filter,
    scene: Option<Scene>,
    painter: Painter,
    /// The view's, and then one for each pass into a shadow map.
    uniforms: Vec<Uniforms>,
    uniform_stream: Stream,
    visibility: Visibility,
    brushes: BrushList,
    brush_indices: Stream,
    brush_vertices: VertexArray,
    brush_positions: VertexArray,
    shadows: Shadows,
    quads: Quads,
    particles: Particles,
    sprites: Sprites,
    sketches: Sketches,
    post: Post,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            filter: Filter::default(),
            scene: None,
            painter: Painter::new(gpu)?,
            uniforms: Vec::new(),
            uniform_stream: Stream::new(gpu, None)?,
            visibility: Visibility::default(),
            brushes: BrushList::default(),
            brush_indices: Stream::new(gpu, None)?,
            brush_vertices: VertexArray::new(gpu)?,
            brush_positions: VertexArray::new(gpu)?,
            shadows: Shadows::new(gpu)?,
            quads: Quads::new(gpu)?,
            particles: Particles::new(gpu)?,
            sprites: Sprites::new(gpu)?,
            sketches: Sketches::default(),
            post: Post::default(),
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

    /// How many shadow maps and post effect targets it holds.
    pub fn target_count(&self) -> usize {
        self.shadows.map_count() + self.post.target_count()
    }

    /// Brings the world onto the GPU. Drawing does so too; this is for doing it before the first frame.
    pub fn load(&mut self, world: &World) -> Result<(), RenderError> {
        self.scene = Some(self.take_scene(world)?);
        Ok(())
    }

    /// Leaves the canvas bound, and the state as 2D libraries expect it.
    pub fn draw(&mut self, world: &World, view: &View, canvas: Canvas) -> Result<(), RenderError> {
        profile_scope!("frame.world");
        self.painter.gpu.begin();
        let drawn = self.take_scene(world).and_then(|mut scene| {
            self.draw_scene(&mut scene, world, view, canvas)?;
            self.scene = Some(scene);
            Ok(())
        });
        self.painter.gpu.aim_at(canvas);
        self.painter.gpu.end();
        if cfg!(debug_assertions) {
            self.painter.gpu.check()?;
        }
        drawn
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
        self.particles = Particles::new(gpu)?;
        Ok(scene)
    }

    /// Makes every list, then uploads them, then draws them.
    fn draw_scene(&mut self, scene: &mut Scene, world: &World, view: &View, canvas: Canvas) -> Result<(), RenderError> {
        let (gpu, aspect) = (self.painter.gpu.clone(), canvas.aspect());
        let frustum = view.camera.frustum(aspect);
        if view.is_rehearsal {
            rehearsal::prepare(&mut scene.store)?;
        }
        scene.props.begin_frame(view, &mut scene.store, &scene.lights)?;
        self.uniforms.clear();
        self.uniforms.push(Uniforms::new(view, aspect));
        let target = self.post.prepare(&gpu, world, view, canvas, &mut self.uniforms[0])?;
        {
            profile_scope!("frame.lighting");
            scene.lights.submit(&mut self.uniforms[0], view);
            scene.lights.count(&frustum);
            let shadows = self.shadows.plan(&gpu, scene, view, &mut self.uniforms)?;
            self.painter.prepare(view, scene.lights.needs(shadows))?;
        }
        let frustum = view.switches.on(System::Cull).then_some(&frustum);
        self.visibility.find(world, scene, view, frustum, target.size, gpu.is_software());
        self.brushes.gather(world, scene, &self.visibility.pieces, view, aspect);
        let props = scene.props.list_visible(view, &self.visibility.props, &scene.lights);

        scene.store.materials.upload()?;
        scene.lights.upload()?;
        scene.props.upload()?;
        self.brush_indices.write(&self.brushes.indices)?;
        self.uniform_stream.write(&self.uniforms)?;

        self.shadows.draw(&mut self.painter, scene, &self.uniform_stream)?;
        self.uniform_stream.bind_as_uniforms(Uniforms::bytes_of(0));
        scene.lights.bind();
        gpu.clear(target, view.background);
        let (store, lights) = (&scene.store, &scene.lights);
        self.draw_solid_brushes(store, view)?;
        {
            profile_scope!("world.entities");
            scene.terrains.draw(&mut self.painter, store, lights, view, frustum)?;
            scene.props.draw(&mut self.painter, store, props, Purpose::World)?;
        }
        self.draw_brushes(store, Pass::Backdrop, false)?;
        {
            profile_scope!("world.skyPass");
            self.painter.draw_sky()?;
        }
        self.draw_brushes(store, Pass::Blended, false)?;
        let scenery = world.scenery();
        self.particles.draw(&mut self.painter, &self.quads, &scenery.emitters, view, frustum)?;
        self.sprites.draw(&mut self.painter, &self.quads, &scenery.lights, view)?;
        self.sketches.draw(&mut self.painter, view.sketches)?;
        if view.is_rehearsal {
            rehearsal::run(&mut self.painter, store, !scenery.terrains.is_empty())?;
        }
        Ok(self.post.resolve(&mut self.painter, canvas, view.is_rehearsal)?)
    }

    fn draw_solid_brushes(&mut self, store: &Store, view: &View) -> Result<(), GlError> {
        profile_scope!("world.geometry");
        self.brush_vertices.point(store.vertices.buffer(), &Vertex::LAYOUT, 0).index(self.brush_indices.buffer());
        self.draw_brushes(store, Pass::Portal, false)?;
        // Depth first pays where pixels are dear and triangles cheap: under lamps, on a GPU.
        let is_dear =
            self.brushes.runs.iter().any(|run| run.is_lamp_lit && run.indices.end <= self.brushes.plain_indices);
        let pays = view.look.prefers_prepass.unwrap_or(is_dear && !self.painter.gpu.is_software());
        let has_prepass = pays && view.shading == Shading::Lit && view.switches.on(System::Prepass);
        if has_prepass {
            self.brush_positions
                .point(store.vertices.positions(), &Vertex::POSITIONS, 0)
                .index(self.brush_indices.buffer());
            let indices = 0..self.brushes.plain_indices;
            self.painter.draw_depth(None, &self.brush_positions, indices, Source::Brushes, Purpose::Prepass)?;
        }
        self.draw_brushes(store, Pass::Opaque, has_prepass)?;
        self.draw_brushes(store, Pass::Masked, false)
    }

    fn draw_brushes(&mut self, store: &Store, pass: Pass, has_prepass: bool) -> Result<(), GlError> {
        profile_scope!("ozone.draw");
        for run in self.brushes.runs.iter().filter(|run| store.materials.batches()[run.batch].key.pass == pass) {
            let is_prepassed = has_prepass && run.indices.end <= self.brushes.plain_indices;
            let source = if is_prepassed { Source::PrepassedBrushes } else { Source::Brushes };
            self.painter.draw(&store.materials, &self.brush_vertices, run, source)?;
        }
        Ok(())
    }
}
