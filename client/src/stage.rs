//! Draws one frame of a game: the world, and the HUD over it.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{
    camera::Camera,
    diagnostics::{PerfState, System},
    geometry::Aabb,
    render::{Canvas, Look, Renderer, Sketch, View},
    stamp::Stamp,
    world::{Atmosphere, World},
};

use crate::{config::Config, game::Game, hud::Hud, screen::Screen, stats::StatsFile};

pub struct Stage {
    renderer: Renderer,
    pub hud: Hud,
    pub perf: PerfState,
    pub shows_collisions: bool,
    /// With the world and the place that it was made for.
    collisions: Option<(Stamp, DVec3, Arc<Sketch>)>,
    fog_scale: f32,
    pub look: Look,
    /// The world and the look that shaders are ready for.
    rehearsed: Option<(Stamp, Look)>,
    stats: Option<StatsFile>,
}

/// Where a frame is seen from.
pub struct Eye {
    pub camera: Camera,
    pub atmosphere: Atmosphere,
}

impl Eye {
    pub fn of_player(game: &Game, camera: Camera) -> Self {
        Self { camera, atmosphere: game.simulation.atmosphere(&game.world) }
    }

    pub fn free(world: &World, camera: Camera) -> Self {
        Self { camera, atmosphere: world.atmosphere_at(camera.eye) }
    }
}

impl Stage {
    pub fn new(screen: &dyn Screen, config: &Config, perf: PerfState, world: &World) -> Result<Self> {
        let mut renderer = Renderer::new(screen.gpu())?;
        renderer.set_filter(config.filter);
        renderer.load(world)?;
        Ok(Self {
            renderer,
            hud: Hud::new(config),
            perf,
            shows_collisions: false,
            collisions: None,
            fog_scale: config.fog_scale,
            look: Look { is_period: config.forced_period.unwrap_or(config.look.is_period), ..config.look },
            rehearsed: None,
            stats: config.stats_file.as_deref().map(StatsFile::create).transpose()?,
        })
    }

    pub fn draw(&mut self, screen: &dyn Screen, canvas: Canvas, game: &Game, mut eye: Eye) -> Result<()> {
        eye.atmosphere.fog.density *= self.fog_scale;
        let sketch = self.shows_collisions.then(|| self.collisions_around(&game.world, eye.camera.eye));
        let ready = (game.world.stamp(), self.look);
        let view = View {
            look: self.look,
            is_rehearsal: canvas.framebuffer.is_none() && self.rehearsed.replace(ready) != Some(ready),
            seconds: game.seconds(),
            switches: self.perf.switches,
            observer: Some(eye.camera.observed()),
            sketches: sketch.as_slice(),
            ..View::new(eye.camera, &eye.atmosphere)
        };
        self.renderer.draw(&game.world, &view, canvas)?;
        self.stats.iter_mut().for_each(|stats| stats.frame_drawn(eye.camera.eye));
        if self.perf.switches.on(System::Hud) {
            screen.paint(canvas, &mut |pen| self.hud.paint(pen, canvas.size, game, &self.perf, &eye.camera));
        }
        Ok(())
    }

    fn collisions_around(&mut self, world: &World, eye: DVec3) -> Arc<Sketch> {
        const REACH: f64 = 80.0;
        self.collisions.take_if(|(stamp, centre, _)| *stamp != world.stamp() || centre.distance(eye) > REACH / 4.0);
        let new = || (world.stamp(), eye, Arc::new(Sketch::of_solids(world, Aabb::around(eye, DVec3::splat(REACH)))));
        self.collisions.get_or_insert_with(new).2.clone()
    }
}
