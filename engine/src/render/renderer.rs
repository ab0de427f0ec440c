use std::sync::Arc;

use super::{
    RenderError, View,
    brushes::Selection,
    chunks::Demand,
    detail::Tolerance,
    painter::Painter,
    particles::Particles,
    post::Post,
    rehearsal,
    scene::Scene,
    shadows::Shadows,
    sight::Sight,
    sketch::Sketches,
    sprites::{Quads, Sprites},
    uniforms::Uniforms,
};
use crate::{
    diagnostics::System,
    geometry::Aabb,
    gl::{Canvas, Command, Filter, GlError, Gpu, Purpose, Stream},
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
    /// One for each pane.
    sights: Vec<Sight>,
    commands: Vec<Command>,
    shadows: Shadows,
    quads: Quads,
    particles: Particles,
    sprites: Sprites,
    sketches: Sketches,
    post: Post,
    /// A world that loads in rings is shown first, and rehearsed over the frames that follow.
    is_rehearsing: bool,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            filter: Filter::default(),
            scene: None,
            painter: Painter::new(gpu)?,
            uniforms: Vec::new(),
            uniform_stream: Stream::new(gpu, None)?,
            sights: Vec::new(),
            commands: Vec::new(),
            shadows: Shadows::new(gpu)?,
            quads: Quads::new(gpu)?,
            particles: Particles::new(gpu)?,
            sprites: Sprites::new(gpu)?,
            sketches: Sketches::default(),
            post: Post::default(),
            is_rehearsing: false,
        })
    }

    pub fn set_filter(&mut self, filter: Filter) {
        if std::mem::replace(&mut self.filter, filter) != filter {
            self.scene = None;
        }
    }

    /// How many bytes the vertex and index arenas hold, used or free.
    pub fn arena_bytes(&self) -> usize {
        self.scene.as_ref().map_or(0, |scene| scene.store.vertices.bytes() + scene.store.indices.bytes())
    }

    /// How many shadow maps and post effect targets it holds.
    pub fn target_count(&self) -> usize {
        self.shadows.map_count() + self.post.target_count()
    }

    /// Brings the world onto the GPU. Drawing does so too; this is for doing it before the first frame.
    pub fn load(&mut self, world: &World) -> Result<(), RenderError> {
        self.scene = Some(self.take_scene(world, Demand { eye: None, buried: Aabb::EMPTY })?);
        Ok(())
    }

    /// Whether the last frame lacked parts of the world, which later frames will bring.
    pub fn is_loading(&self) -> bool {
        self.scene.as_ref().is_some_and(|scene| scene.chunks.is_loading())
    }

    /// Leaves the canvas bound, and the state as 2D libraries expect it.
    pub fn draw(&mut self, world: &World, view: &View, canvas: Canvas) -> Result<(), RenderError> {
        profile_scope!("frame.world");
        self.painter.gpu.begin();
        let eye = (view.loads_in_rings && view.switches.on(System::Rings)).then_some(view.camera.eye);
        let selection = Selection::new(world, view, canvas.aspect());
        let drawn = self.take_scene(world, Demand { eye, buried: selection.buried }).and_then(|mut scene| {
            let mut sight = self.take_sight(view.pane)?;
            self.draw_scene(&mut scene, &mut sight, selection, world, view, canvas)?;
            self.sights.push(sight);
            self.scene = Some(scene);
            Ok(())
        });
        self.painter.gpu.draw_into(canvas);
        self.painter.gpu.end();
        if cfg!(debug_assertions) {
            self.painter.gpu.check()?;
        }
        drawn
    }

    fn take_sight(&mut self, pane: usize) -> Result<Sight, GlError> {
        const MOST_IDLE: usize = 16;
        let known = self.sights.iter().position(|sight| sight.pane == pane).map(|at| self.sights.swap_remove(at));
        self.sights.iter_mut().for_each(|sight| sight.idle += 1);
        self.sights.retain(|sight| sight.idle <= MOST_IDLE);
        let mut sight = known.map_or_else(|| Sight::new(&self.painter.gpu, pane), Ok)?;
        sight.idle = 0;
        Ok(sight)
    }

    fn take_scene(&mut self, world: &World, demand: Demand) -> Result<Scene, RenderError> {
        let gpu = &self.painter.gpu;
        if let Some(mut scene) = self.scene.take().filter(|scene| Arc::ptr_eq(&scene.assets, world.assets())) {
            match scene.sync(gpu, world, demand) {
                // The table also holds what earlier edits left behind, and a new one does not.
                Err(RenderError::TooManyMaterials(_)) => {}
                synced => return synced.map(|()| scene),
            }
        }
        let mut scene = Scene::new(gpu, world, self.filter)?;
        scene.sync(gpu, world, demand)?;
        scene.store.materials.upload()?;
        self.particles = Particles::new(gpu)?;
        Ok(scene)
    }

    /// Makes every list, then uploads them, then draws them.
    fn draw_scene(
        &mut self,
        scene: &mut Scene,
        sight: &mut Sight,
        selection: Selection,
        world: &World,
        view: &View,
        canvas: Canvas,
    ) -> Result<(), RenderError> {
        let (gpu, aspect) = (self.painter.gpu.clone(), canvas.aspect());
        let was_rehearsing = self.is_rehearsing;
        self.is_rehearsing |= view.is_rehearsal;
        let view =
            &View { is_rehearsal: was_rehearsing || view.is_rehearsal && !scene.chunks.is_loading(), ..view.clone() };
        if view.is_rehearsal {
            rehearsal::prepare(&mut scene.store)?;
        }
        scene.props.begin_frame(&gpu, view, &mut scene.store, &scene.lights)?;
        self.uniforms.clear();
        self.uniforms.push(Uniforms::new(view, aspect));
        let target = self.post.prepare(&gpu, world, view, canvas, &mut self.uniforms[0])?;
        gpu.clear(target, view.background);
        gpu.start_work();
        sight.update(&gpu, selection, scene, view, (target.size, aspect))?;
        {
            profile_scope!("frame.lighting");
            scene.lights.submit(&mut self.uniforms[0], view);
            scene.lights.count(&sight.visibility);
            let shadows = self.shadows.plan(&gpu, scene, view, &sight.visibility, &mut self.uniforms)?;
            self.painter.prepare(view, scene.lights.needs(shadows))?;
        }
        let tolerance = Tolerance::new(view, target.size);
        let props = scene.props.list_visible(view, &sight.visibility, tolerance, &scene.lights);
        self.commands.clear();
        self.commands.extend(scene.props.commands());
        scene.terrains.list(view, &sight.visibility, tolerance, (&scene.store, &scene.lights), &mut self.commands);

        scene.store.materials.upload()?;
        scene.store.list.write(&self.commands)?;
        scene.lights.upload()?;
        scene.props.upload()?;
        self.uniform_stream.write(&self.uniforms)?;

        self.shadows.draw(&mut self.painter, scene, &self.uniform_stream)?;
        self.uniform_stream.bind_as_uniforms(Uniforms::bytes_of(0));
        scene.lights.bind();
        gpu.draw_into(target);
        let (store, painter) = (&scene.store, &mut self.painter);
        sight.draw_solid(painter, store, view)?;
        {
            profile_scope!("world.entities");
            scene.terrains.draw(painter, store)?;
            scene.props.draw(painter, store, props, Purpose::World)?;
        }
        sight.draw(painter, store, view, Pass::Backdrop)?;
        {
            profile_scope!("world.skyPass");
            painter.draw_sky()?;
        }
        sight.draw(painter, store, view, Pass::Blended)?;
        let scenery = world.scenery();
        self.particles.draw(painter, &self.quads, &scenery.emitters, view, &sight.visibility)?;
        self.sprites.draw(painter, &self.quads, &scenery.lights, view, &sight.visibility)?;
        self.sketches.draw(painter, view.sketches)?;
        if view.is_rehearsal {
            self.is_rehearsing = !rehearsal::run(painter, store, !scenery.terrains.is_empty(), was_rehearsing)?;
        }
        Ok(self.post.resolve(painter, canvas, view.is_rehearsal)?)
    }
}
