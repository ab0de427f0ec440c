//! Draws one frame of a game: the world, what moves in it, and the HUD over it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{
    diagnostics::{Overlay, Switches, System},
    geometry::Aabb,
    render::{Canvas, Look, Renderer, Sketch, View},
    stamp::Stamp,
    world::World,
};

use crate::{
    config::{Config, table},
    frame_camera::FrameCamera,
    game::Game,
    hud::{Hud, overlay},
    scene::{DynamicScene, ModelResolver},
    screen::Screen,
    stats::StatsFile,
    ui::UiCanvas,
};

pub struct FrameRenderer {
    renderer: Renderer,
    resolver: ModelResolver,
    scene: DynamicScene,
    pub hud: Hud,
    overlay: Overlay,
    pub switches: Switches,
    pub has_hud: bool,
    /// Whether the performance overlay may show, if the settings ask for it.
    pub has_overlay: bool,
    pub shows_collisions: bool,
    /// With the world and the place that it was made for.
    collisions: Option<(Stamp, DVec3, Arc<Sketch>)>,
    /// The world and the look that shaders are ready for.
    rehearsed: Option<(Stamp, Look)>,
    stats: Option<StatsFile>,
    /// Whether play may start before the far parts of a world are ready.
    pub loads_in_rings: bool,
    /// When a level was asked for, and how long its first frame took, until all of it has been drawn.
    pub arrival: Option<(Instant, Option<Duration>)>,
}

impl FrameRenderer {
    pub fn new(screen: &dyn Screen, config: &Config, switches: Switches, world: &World) -> Result<Self> {
        let mut renderer = Renderer::new(screen.gpu())?;
        renderer.set_filter(config.filter());
        renderer.load(world)?;
        Ok(Self {
            renderer,
            resolver: ModelResolver::default(),
            scene: DynamicScene::default(),
            hud: Hud::default(),
            overlay: Overlay::default(),
            switches,
            has_hud: true,
            has_overlay: false,
            shows_collisions: false,
            collisions: None,
            rehearsed: None,
            loads_in_rings: false,
            arrival: None,
            stats: config.stats_file.as_deref().map(StatsFile::create).transpose()?,
        })
    }

    pub fn draw(
        &mut self,
        screen: &dyn Screen,
        canvas: Canvas,
        game: &Game,
        mut eye: FrameCamera,
        config: &Config,
    ) -> Result<()> {
        eye.atmosphere.fog.density *= config.get(table::FOG) as f32;
        let sketch = self.shows_collisions.then(|| self.collisions_around(&game.world, eye.camera.eye));
        self.scene.refill(game, &eye, config, &self.resolver, self.switches);
        let (scene, look) = (&self.scene, config.look());
        let ready = (game.world.stamp(), look);
        let view = View {
            settings: look,
            warms_up_shaders: canvas.framebuffer.is_none() && self.rehearsed.replace(ready) != Some(ready),
            seconds: eye.seconds.unwrap_or(game.seconds()),
            switches: self.switches,
            streams_chunks: self.loads_in_rings,
            observer: Some(eye.camera.observed()),
            movers: &scene.movers,
            held: &scene.held,
            flashes: &scene.flashes,
            sprites: &scene.sprites,
            overlays: sketch.as_slice(),
            ..View::new(eye.camera, &eye.atmosphere)
        };
        self.renderer.set_filter(config.filter());
        self.renderer.draw(&game.world, &view, canvas)?;
        self.note_arrival(screen, &game.world);
        self.stats.iter_mut().for_each(|stats| stats.frame_drawn(eye.camera.eye));
        if self.has_hud && self.switches.on(System::Hud) {
            let (ui, perf) = (UiCanvas::new(canvas.size, config), config.perf(self.switches));
            screen.paint(canvas, &mut |painter| {
                self.hud.paint(painter, ui, game, &eye.camera, config, &self.resolver);
                if self.has_overlay && perf.overlay && self.switches.on(System::Overlays) {
                    overlay::paint(painter, ui, &mut self.overlay, &perf, &eye.camera);
                }
            });
        }
        Ok(())
    }

    fn note_arrival(&mut self, screen: &dyn Screen, world: &World) {
        let Some((asked, first)) = &mut self.arrival else { return };
        let first = first.get_or_insert_with(|| {
            screen.gpu().finish();
            asked.elapsed()
        });
        if !self.renderer.is_loading() {
            let (first, whole) = (first.as_millis(), asked.elapsed().as_millis());
            log::info!("{}: first frame after {first} ms, whole after {whole} ms", world.name());
            self.arrival = None;
        }
    }

    fn collisions_around(&mut self, world: &World, eye: DVec3) -> Arc<Sketch> {
        const REACH: f64 = 80.0;
        self.collisions.take_if(|(stamp, centre, _)| *stamp != world.stamp() || centre.distance(eye) > REACH / 4.0);
        let new = || (world.stamp(), eye, Arc::new(Sketch::of_solids(world, Aabb::around(eye, DVec3::splat(REACH)))));
        self.collisions.get_or_insert_with(new).2.clone()
    }
}
