//! Shows how the time to build, mesh and edit a world grows with its cutters:
//! `cargo run --release -p ozone-engine --example cutters [PART OF A LAYOUT'S NAME]`.

use std::time::Instant;

use fastrand::Rng;
use ozone_engine::{
    document::Edit,
    render::mesh::ChunkMesh,
    world::{ChunkKey, World},
};
use rayon::prelude::*;

const COUNTS: [usize; 3] = [500, 3000, 10_000];
const RUNS: usize = 3;
const EDITS: usize = 20;

/// The lines for one cell of a square grid, from its middle.
type Cell = fn(f64, f64, &mut Rng) -> String;

/// Each has its name, the keys of the block under the whole grid if it has one, and a cutter in each cell.
const LAYOUTS: [(&str, Option<&str>, Cell); 7] = [
    ("cave of spheres", Some(""), |x, y, random| {
        let [dx, dy, z, radius] = [2.0, 2.0, 2.0, 1.0].map(|most| random.f64() * most);
        format!("sub sph {} {} {} {} 8", 0.75 * x + dx, 0.75 * y + dy, z - 1.0, 3.2 + radius)
    }),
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

/// Returns how many faces that gives.
fn mesh(world: &World, keys: Vec<ChunkKey>) -> usize {
    let chunks = keys.par_iter().filter_map(|key| world.chunks().get(key));
    chunks.map(|chunk| ChunkMesh::new(world, chunk, false).fans.len()).sum()
}

/// Moves a cutter a little along X, and meshes what that changes.
fn move_cutter(world: &mut World, random: &mut Rng) {
    let lines = world.document().lines();
    let mut lines = std::iter::repeat_with(|| &lines[random.usize(..lines.len())]);
    let line = lines.find(|line| line.text().starts_with("sub")).expect("the search has no end");
    let mut words = Vec::from_iter(line.text().split(' ').map(str::to_owned));
    words[2] = (words[2].parse::<f64>().expect("X follows the shape") + 0.5).to_string();
    let edit = Edit::default().replace(line.id(), &words.join(" ")).clone();
    let (_, rebuilt) = world.apply(edit);
    mesh(world, Vec::from_iter(rebuilt.chunks));
}

/// The milliseconds to build the world, to mesh its chunks and to move one cutter, and how many faces it has.
fn measure(text: &str) -> [f64; 4] {
    let start = Instant::now();
    let mut world = World::from_text(text).expect("the text is within the limits");
    let built = start.elapsed();
    let faces = mesh(&world, world.chunks().keys().copied().collect());
    let meshed = start.elapsed() - built;
    let mut random = Rng::with_seed(1);
    (0..EDITS).for_each(|_| move_cutter(&mut world, &mut random));
    let edited = (start.elapsed() - built - meshed) / EDITS as u32;
    let [built, meshed, edited] = [built, meshed, edited].map(|time| time.as_secs_f64() * 1e3);
    [built, meshed, edited, faces as f64]
}

fn main() {
    let [fewest, .., most] = COUNTS.map(|count| count as f64 * (count as f64).ln());
    println!("Best of {RUNS} runs. Growth as n log n is {:.1}x.", most / fewest);
    println!("{:28}{}   growth", "cutters", COUNTS.map(|count| format!("{count:10}")).concat());
    let wanted = std::env::args().nth(1).unwrap_or_default();
    for (name, block, cell) in LAYOUTS.into_iter().filter(|(name, ..)| name.contains(&wanted)) {
        println!("{name}");
        let texts = COUNTS.map(|count| text(block, cell, count));
        let runs = [(); RUNS].map(|()| texts.each_ref().map(|text| measure(text)));
        for (row, label) in ["build, ms", "mesh, ms", "move one cutter, ms", "faces"].into_iter().enumerate() {
            let best = |size: usize| runs.iter().map(|run| run[size][row]).fold(f64::INFINITY, f64::min);
            let figures @ [first, .., last] = [0, 1, 2].map(best);
            println!("  {label:26}{}{:8.1}x", figures.map(|figure| format!("{figure:10.1}")).concat(), last / first);
        }
    }
}
