//! Prints what a step costs as wiring that nothing sets off is added to a level:
//! `cargo run --release -p ozone-engine --example idle_wiring`.

use std::{error::Error, fmt::Write, hint::black_box, time::Instant};

use glam::Vec2;
use ozone_engine::{
    sim::{Input, Simulation},
    world::World,
};

const STEPS: usize = 3000;
const RUNS: usize = 15;
const ROOMS: [usize; 4] = [0, 10, 100, 1000];

/// What is at work in every level: a plate that the player keeps crossing, a clock, a lamp and a door.
const ACTIVE: &str = "add box 0 0 -0.5 900 1 900\nplayerstart 0 0 0\n\
    trigger - -2 -2 0 2 2 0.2 target=door\nadd box 0 9 2 4 4 0.5 move=0,0,4 moveOn=trigger moveWait=1 name=door\n\
    relay clock 0 0 1 start delay=0.5 target=clock,lamp\nlight point 0 0 5 255 255 255 1 9 name=lamp\n";

/// Twelve objects that wait.
fn write_room(text: &mut String, n: usize) -> std::fmt::Result {
    let (x, y) = (20 + n % 32 * 12, 20 + n / 32 * 12);
    let volume = |side: usize| format!("{} {y} 0 {} {} 2", x + side, x + side + 1, y + 1);
    writeln!(text, "add box {x} {y} 2 1 1 0.3 move=0,0.2,0 moveOn=use,touch target=count{n}")?;
    writeln!(text, "add box {x} {} 2 4 4 0.5 move=0,0,4 name=door{n}", y + 6)?;
    writeln!(text, "trigger - {} target=count{n}", volume(1))?;
    writeln!(text, "relay count{n} {x} {y} 1 count=2 target=door{n},on{n}")?;
    writeln!(text, "npc Walker {x} {y} 0 name=on{n} waits\npickup Medkit {x} {y} 1 name=on{n} waits")?;
    writeln!(text, "light point {x} {y} 4 255 255 255 1 6 name=on{n} on=0\nshooter {x} {y} 1 1 0 0 name=on{n}")?;
    writeln!(text, "teleporter spot{n} {}\ndestination spot{n} {x} {y} 0", volume(3))?;
    writeln!(text, "push {} 0 0 9\nhurt {}", volume(5), volume(7))
}

/// The player walks in a circle. In microseconds a step.
fn measure(world: &World) -> f64 {
    let mut simulation = Simulation::new(world, None);
    let start = Instant::now();
    for step in 0..STEPS {
        let look = Vec2::new((step * 2 % 360) as f32, 0.0);
        black_box(simulation.step(world, &Input { walk: Vec2::Y, look, ..Input::default() }));
    }
    start.elapsed().as_secs_f64() * 1e6 / STEPS as f64
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut worlds = Vec::new();
    for rooms in ROOMS {
        let mut text = ACTIVE.to_owned();
        (0..rooms).try_for_each(|room| write_room(&mut text, room))?;
        worlds.push(World::from_text(&text)?);
    }
    // The levels take turns, so that a busy moment slows them alike.
    let mut best = ROOMS.map(|_| f64::INFINITY);
    for _ in 0..RUNS {
        worlds.iter().zip(&mut best).for_each(|(world, best)| *best = best.min(measure(world)));
    }
    println!(
        "Best of {RUNS} runs of {STEPS} steps.\n{:>14}{:>14}{:>24}",
        "wired objects", "µs a step", "over the row before"
    );
    for (row, world) in worlds.iter().enumerate() {
        let growth = row.checked_sub(1).map(|before| format!("{:+.0}%", (best[row] / best[before] - 1.0) * 100.0));
        println!("{:14}{:14.2}{:>24}", world.wiring().objects().len(), best[row], growth.unwrap_or_default());
    }
    Ok(())
}
