//! Prints what it costs, in milliseconds, to open a world of many instances, to edit one line of their prefab, and to
//! move one instance: `cargo run --release -p ozone-engine --example prefab_edits`.

use std::{error::Error, fmt::Write, time::Instant};

use ozone_engine::{diagnostics::Percentiles, document::Edit, world::World};

const EDITS: usize = 9;
const PREFAB: &str = "prefab pillar
add box 0 0 0.5  3 1 3 uv=world tex=GameData/Tex/Base/stone.png
add cyl 0 0 7  1 1 6 12 uv=world tex=GameData/Tex/Base/stone.png
add box 0 0 7.5  3 1 3 uv=world tex=GameData/Tex/Base/stone.png
sub box 0 1 4  0.8 1.5 1 uv=world tex=GameData/Tex/Base/brick.png
light point 0 1 4  255 200 120 1 8 name=lamp
end
";

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1e3)
}

/// The median cost of rewriting a line, which is counted from 1.
fn rewrite(world: &mut World, number: usize, text: impl Fn(f64) -> String) -> Result<f64, Box<dyn Error>> {
    let line = world.document().line_numbered(number).ok_or("there is no such line")?;
    let edit = |step: usize| Edit::default().replace(line, &text(step as f64 / 16.0)).clone();
    Ok(Percentiles::of(Vec::from_iter((1..=EDITS).map(|step| timed(|| world.apply(edit(step))).1))).p50)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:>10}{:>12}{:>14}{:>16}{:>14}", "instances", "open", "edit prefab", "per instance", "move one");
    for count in [10, 100, 1000, 10_000] {
        let mut text = PREFAB.to_owned();
        for index in 0..count {
            writeln!(text, "instance pillar {} {} 0 {}", index % 100 * 7, index / 100 * 7, index % 4 * 90)?;
        }
        let (world, open) = timed(|| World::from_text(&text));
        let mut world = world?;
        let edit = rewrite(&mut world, 2, |more| format!("add box 0 0 0.5  {} 1 3 uv=world", 3.0 + more))?;
        let one = rewrite(&mut world, PREFAB.lines().count() + 1, |x| format!("instance pillar {x} 0 0"))?;
        println!("{count:10}{open:12.1}{edit:14.2}{:16.4}{one:14.2}", edit / f64::from(count));
    }
    Ok(())
}
