//! Shows how the time to build a world grows with its cutters: `cargo run --release -p ozone-engine --example cutters`.

use std::time::Instant;

use fastrand::Rng;
use ozone_engine::world::World;

const COUNTS: [usize; 3] = [1000, 3000, 10_000];
const RUNS: usize = 5;

/// The lines for one cell of a square grid, from its middle.
type Cell = fn(f64, f64, &mut Rng) -> String;

/// Each has its name, the keys of the block under the whole grid if it has one, and a cutter in each cell.
const LAYOUTS: [(&str, Option<&str>, Cell); 6] = [
    ("slab with a grid of holes", Some(""), |x, y, _| format!("sub box {x} {y} 0 4 12 4")),
    ("tilted slab with holes", Some("rot=30 pitch=0.2"), |x, y, _| format!("sub box {x} {y} 0 4 20 4")),
    ("scattered, turned cutters", Some(""), |x, y, random| {
        let [dx, dy, yaw, pitch] = [8.0, 8.0, 360.0, 90.0].map(|most| random.f64() * most);
        let shape = if random.bool() { "box" } else { "cyl" };
        format!("sub {shape} {} {} 4 2 3 4 6 rot={yaw} pitch={pitch}", x + dx - 4.0, y + dy - 4.0)
    }),
    ("rooms carved from a block", Some(""), |x, y, _| match ((x + y) / 8.0).rem_euclid(2.0) < 1.0 {
        true => format!("sub box {x} {y} 0 7 6 7"),
        false => format!("sub box {x} {y} -1 9 4 2"),
    }),
    ("rooms, each with a crate", Some(""), |x, y, _| format!("sub box {x} {y} 0 7 6 7\nbox {x} {y} -2 2 2 2")),
    ("separate walls", None, |x, y, _| format!("box {x} {y} 3 6 6 1\nsub box {x} {y} 2 2 4 1")),
];

fn text(block: Option<&str>, cell: Cell, count: usize) -> String {
    let (side, mut random) = ((count as f64).sqrt().ceil() as usize, Rng::with_seed(1));
    let middle = |index: usize| 8.0 * (index as f64 - (side / 2) as f64);
    let block = block.map(|keys| format!("box 0 0 0 {0} 8 {0} {keys}\n", 8 * side + 16));
    block
        .into_iter()
        .chain((0..count).map(|at| cell(middle(at % side), middle(at / side), &mut random) + "\n"))
        .collect()
}

fn best_milliseconds(text: &str) -> f64 {
    let run = |_| {
        let start = Instant::now();
        let _world = World::from_text(text).expect("the text is within the limits");
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..RUNS).map(run).fold(f64::INFINITY, f64::min)
}

fn main() {
    let [fewest, .., most] = COUNTS.map(|count| count as f64 * (count as f64).ln());
    println!("Best of {RUNS}, in ms. Growth as n log n is {:.1}x.", most / fewest);
    println!("{:28}{}   growth", "cutters", COUNTS.map(|count| format!("{count:9}")).concat());
    for (name, block, cell) in LAYOUTS {
        let times @ [first, .., last] = COUNTS.map(|count| best_milliseconds(&text(block, cell, count)));
        println!("{name:28}{}{:8.1}x", times.map(|time| format!("{time:9.1}")).concat(), last / first);
    }
}
