//! Times the light of each world from its start, with no cache: `light_costs WORLD...`

use std::{
    path::Path,
    time::{Duration, Instant},
};

use glam::UVec2;
use ozone_engine::{
    camera::Camera,
    document::{Edit, LineId},
    render::{Headless, RenderTarget, Renderer, View},
    sim::start_of,
    world::{Entity, World, WorldSource},
};

const DRAGS: u32 = 40;

struct Pane {
    renderer: Renderer,
    target: RenderTarget,
    camera: Camera,
    headless: Headless,
}

impl Pane {
    /// Returns how long the frame took.
    fn draw(&mut self, world: &World) -> Duration {
        let start = Instant::now();
        let atmosphere = world.atmosphere_at(self.camera.eye);
        let view = View { streams_chunks: true, ..View::new(self.camera, &atmosphere) };
        self.renderer.draw(world, &view, self.target.canvas()).expect("the world can be drawn");
        self.headless.gpu().finish();
        start.elapsed()
    }

    /// Returns the frames' times.
    fn draw_until_final(&mut self, world: &World) -> Vec<Duration> {
        let mut frames = vec![self.draw(world)];
        while self.renderer.is_loading() || self.renderer.light_progress().left > 0 {
            frames.push(self.draw(world));
        }
        frames
    }
}

fn nearest_lamp(world: &World, camera: &Camera) -> Option<LineId> {
    let lamps = world.entities().into_iter().filter_map(|(line, entity)| match entity {
        Entity::Light(light) if light.radius.is_some() => Some((light.position.distance(camera.eye), line)),
        _ => None,
    });
    lamps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line)
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for name in std::env::args().skip(1) {
        let mut world = WorldSource::find(Path::new(&name), None)?.open()?;
        let headless = Headless::new()?;
        let (renderer, target) =
            (Renderer::new(headless.gpu())?, RenderTarget::new(headless.gpu(), UVec2::new(1280, 720))?);
        let mut pane = Pane { renderer, target, camera: Camera::perspective(start_of(&world), 60.0), headless };

        pane.draw(&world);
        let start = Instant::now();
        let frames = pane.draw_until_final(&world);
        let (took, worst) = (start.elapsed(), frames.iter().max().copied().unwrap_or_default());
        let steady = median((0..15).map(|_| pane.draw(&world)).collect());
        println!("{}: final in {took:.2?}", world.name());
        println!("  frames meanwhile {:.1?}, the worst {worst:.1?}, and afterwards {steady:.1?}", median(frames));

        let Some(line) = nearest_lamp(&world, &pane.camera) else { continue };
        let eye = pane.camera.eye;
        let drag = |step: u32| {
            let start = Instant::now();
            let text = format!("light point {} {} {} 255 220 170 1.5 14", eye.x + 0.1 * f64::from(step), eye.y, eye.z);
            world.apply(Edit::default().replace(line, &text).clone());
            pane.draw(&world);
            start.elapsed()
        };
        let step = median((0..DRAGS).map(drag).collect());
        let refined: Duration = pane.draw_until_final(&world).into_iter().sum();
        println!("  a step of dragging a lamp {step:.1?}, and final {refined:.2?} after the last");
    }
    Ok(())
}
