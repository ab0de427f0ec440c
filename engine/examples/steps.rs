//! Prints the mean cost of one simulation step of a random walker in each world:
//! `cargo run --release -p ozone-engine --example steps -- WORLD...`.

use std::{error::Error, hint::black_box, path::Path, time::Instant};

use fastrand::Rng;
use glam::Vec2;
use ozone_engine::{
    sim::{Buttons, Input, Player, Simulation},
    world::{World, WorldSource},
};

const WALKS: u64 = 10;
const STEPS: usize = 1800;
const RUNS: usize = 5;

/// Forward, with a new heading and new buttons every half second.
fn walk(seed: u64) -> Vec<Input> {
    let mut random = Rng::with_seed(seed);
    let choose = || {
        let buttons = [Buttons::empty(), Buttons::SPRINT, Buttons::SPRINT, Buttons::JUMP][random.usize(..4)];
        [Input { walk: Vec2::Y, look: Vec2::new(random.f32() * 360.0, 0.0), buttons, ..Input::default() }; 30]
    };
    std::iter::repeat_with(choose).flatten().take(STEPS).collect()
}

/// The microseconds of a step: of the player's movement alone, and of the whole simulation.
fn measure(world: &World) -> [f64; 2] {
    let mut seconds = [0.0; 2];
    for inputs in (0..WALKS).map(walk) {
        let mut simulation = Simulation::new(world, None);
        let mut players: Vec<Player> = Vec::with_capacity(STEPS);
        let start = Instant::now();
        for input in &inputs {
            players.push(*simulation.player());
            black_box(simulation.step(world, input));
        }
        seconds[1] += start.elapsed().as_secs_f64();

        let start = Instant::now();
        players.iter_mut().zip(&inputs).for_each(|(player, input)| black_box(player).step(world, input));
        seconds[0] += start.elapsed().as_secs_f64();
    }
    seconds.map(|total| total * 1e6 / (WALKS as f64 * STEPS as f64))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("Best of {RUNS} runs of {WALKS} walks of {STEPS} steps, in microseconds a step.");
    println!("{:28}{:>10}{:>10}{:>12}", "world", "brushes", "movement", "whole step");
    for argument in std::env::args_os().skip(1) {
        let source = WorldSource::find(Path::new(&argument), None)?;
        let world = source.open()?;
        let runs = [(); RUNS].map(|()| measure(&world));
        let [movement, whole] = [0, 1].map(|part| runs.iter().map(|run| run[part]).fold(f64::INFINITY, f64::min));
        println!("{:28}{:10}{movement:10.2}{whole:12.2}", source.name(), world.brushes().count());
    }
    Ok(())
}
