//! Prints what moving the cutter nearest to the player's start costs in each world that is named, as medians in
//! milliseconds: `cargo run --release -p ozone-engine --example cutter_edits -- WORLD...`.
//!
//! The frame after an edit meshes, uploads and gives direct light to what has changed, as in the editor.

use std::{error::Error, path::Path, time::Instant};

use glam::{DVec3, UVec2};
use ozone_engine::{
    camera::{Camera, Pose},
    diagnostics::Percentiles,
    document::{ArgId, Edit, LineWriter},
    render::{Headless, RenderTarget, Renderer, View},
    world::{Brush, World, WorldSource},
};

const EDITS: usize = 30;

fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// The edit, the frame after it, and a frame with no edit.
fn measure(headless: &Headless, mut world: World) -> Result<[Vec<f64>; 3], Box<dyn Error>> {
    let eye = world.entity_lists().start.map_or(DVec3::ZERO, |start| start.feet) + DVec3::Z * 2.0;
    let distance = |brush: &&Brush| brush.bounds().centre().distance(eye).to_bits();
    let cutter = world.brushes().filter(|brush| brush.is_cutter()).min_by_key(distance).ok_or("it has no cutter")?;
    let (line, x) = (cutter.line(), cutter.placement().origin.x);
    let mut writer = LineWriter::edit(&world.document().line(line).ok_or("it has no line")?.text())?;

    let (mut renderer, target) =
        (Renderer::new(headless.gpu())?, RenderTarget::new(headless.gpu(), UVec2::new(160, 90))?);
    renderer.load(&world)?;
    let atmosphere = world.atmosphere_at(eye);
    let camera = Camera::perspective(Pose { eye, yaw: 30.0, pitch: 0.0 }, 60.0);
    let view = View { streams_chunks: true, ..View::new(camera, &atmosphere) };
    let mut draw = |world: &World| timed(|| renderer.draw(world, &view, target.canvas()).expect("the world fits"));
    draw(&world);
    let mut costs: [Vec<f64>; 3] = Default::default();
    for step in 1..=EDITS {
        writer.set_number(ArgId::X, x + step as f64 / 64.0)?;
        let edit = Edit::default().replace(line, writer.text()).clone();
        costs[0].push(timed(|| _ = world.apply(edit)));
        costs[1].push(draw(&world));
        costs[2].push(draw(&world));
    }
    Ok(costs)
}

fn main() -> Result<(), Box<dyn Error>> {
    let headless = Headless::new()?;
    println!("{:24}{:>12}{:>12}{:>12}", "world", "edit", "next frame", "still frame");
    for name in std::env::args().skip(1) {
        let costs = measure(&headless, WorldSource::find(Path::new(&name), None)?.open()?)?;
        println!("{name:24}{}", costs.map(|costs| format!("{:12.1}", Percentiles::of(costs).p50)).concat());
    }
    Ok(())
}
