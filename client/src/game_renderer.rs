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
    lighting::LightCache,
    render::{Canvas, OverlayMesh, RenderSettings, Renderer, View},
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
    upscaler::Upscaler,
};

pub struct GameRenderer {
    renderer: Renderer,
    upscaler: Upscaler,
    /// The world's share of the canvas's width and height. The HUD always has all of them.
    pub scale: f64,
    resolver: ModelResolver,
    scene: DynamicScene,
    pub hud: Hud,
    overlay: Overlay,
    pub switches: Switches,
    pub has_hud: bool,
    /// Whether the performance overlay may show, if the settings ask for it.
    pub has_overlay: bool,
    pub shows_collisions: bool,
    collisions: Option<CollisionOutlines>,
    /// Whether shaders are compiled before they are needed. On a window's own canvas they always are.
    pub warms_up_shaders: bool,
    /// The world and the settings that shaders are ready for.
    warmed_up: Option<(Stamp, RenderSettings)>,
    stats: Option<StatsFile>,
    /// Whether play may start before the far parts of a world are ready.
    pub streams_chunks: bool,
    /// `None` once all of the level has been drawn.
    pub load_timer: Option<LoadTimer>,
}

pub struct LoadTimer {
    started: Instant,
    first_frame: Option<Duration>,
    is_meshed: bool,
}

impl LoadTimer {
    pub fn new(started: Instant) -> Self {
        Self { started, first_frame: None, is_meshed: false }
    }
}

/// The solids of one version of a world, around one place.
struct CollisionOutlines {
    world: Stamp,
    centre: DVec3,
    mesh: Arc<OverlayMesh>,
}

impl GameRenderer {
    pub fn new(screen: &dyn Screen, config: &Config, switches: Switches, world: &World) -> Result<Self> {
        let mut renderer = Renderer::new(screen.gpu())?;
        renderer.set_filter(config.filter());
        renderer.set_light_cache(LightCache::of_user());
        renderer.load(world)?;
        Ok(Self {
            renderer,
            upscaler: Upscaler::default(),
            scale: 1.0,
            resolver: ModelResolver::default(),
            scene: DynamicScene::default(),
            hud: Hud::default(),
            overlay: Overlay::default(),
            switches,
            has_hud: true,
            has_overlay: false,
            shows_collisions: false,
            collisions: None,
            warms_up_shaders: false,
            warmed_up: None,
            streams_chunks: false,
            load_timer: None,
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
        let outlines = self.shows_collisions.then(|| self.collisions_around(&game.world, eye.camera.eye));
        self.scene.refill(game, &eye, config, &self.resolver, self.switches);
        let scene = &self.scene;
        let settings = config.render_settings();
        let ready = (game.world.stamp(), settings);
        let view = View {
            settings,
            warms_up_shaders: (self.warms_up_shaders || canvas.framebuffer.is_none())
                && self.warmed_up.replace(ready) != Some(ready),
            seconds: eye.seconds.unwrap_or(game.seconds()),
            switches: self.switches,
            streams_chunks: self.streams_chunks,
            observer: Some(eye.camera.observed()),
            movers: &scene.movers,
            removed_movers: &scene.removed_movers,
            held: &scene.held,
            flashes: &scene.flashes,
            sprites: &scene.sprites,
            sprite_sheet: scene.sprite_sheet.as_deref(),
            light_switches: &scene.light_switches,
            overlays: outlines.as_slice(),
            ..View::new(eye.camera, &eye.atmosphere)
        };
        self.renderer.set_filter(config.filter());
        let world_canvas = self.upscaler.begin(screen.gpu(), canvas, self.scale)?;
        self.renderer.draw(&game.world, &view, world_canvas)?;
        self.upscaler.end(screen.gpu(), canvas);
        self.log_load_time(screen, &game.world);
        self.stats.iter_mut().for_each(|stats| stats.frame_drawn(eye.camera.eye));
        if self.has_hud && self.switches.on(System::Hud) {
            let ui = UiCanvas::new(canvas.size, config);
            let perf = config.perf(self.switches);
            screen.paint(canvas, &mut |painter| {
                self.hud.paint(painter, ui, game, &eye.camera, config, &self.resolver);
                if self.has_overlay && perf.overlay && self.switches.on(System::Overlays) {
                    overlay::paint(painter, ui, &mut self.overlay, &perf, &eye.camera);
                }
            });
        }
        Ok(())
    }

    fn log_load_time(&mut self, screen: &dyn Screen, world: &World) {
        let Some(LoadTimer { started, first_frame, is_meshed }) = &mut self.load_timer else { return };
        let first = first_frame.get_or_insert_with(|| {
            screen.gpu().finish();
            started.elapsed()
        });
        if self.renderer.is_loading() {
            return;
        }
        let elapsed = started.elapsed().as_millis();
        if !std::mem::replace(is_meshed, true) {
            log::info!("{}: first frame after {} ms, whole after {elapsed} ms", world.name(), first.as_millis());
        }
        if self.renderer.light_progress().left == 0 {
            log::info!("{}: light final after {elapsed} ms", world.name());
            self.load_timer = None;
        }
    }

    fn collisions_around(&mut self, world: &World, eye: DVec3) -> Arc<OverlayMesh> {
        const REACH: f64 = 80.0;
        self.collisions.take_if(|old| old.world != world.stamp() || old.centre.distance(eye) > REACH / 4.0);
        let outlines = self.collisions.get_or_insert_with(|| CollisionOutlines {
            world: world.stamp(),
            centre: eye,
            mesh: Arc::new(OverlayMesh::of_solids(world, Aabb::around(eye, DVec3::splat(REACH)))),
        });
        outlines.mesh.clone()
    }
}
