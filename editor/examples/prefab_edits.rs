//! Prints what it costs, in milliseconds, to load a world of many instances, to move one instance, and to move or to
//! copy (and undo) a part of their prefab: `cargo run --release -p ozone-editor --example prefab_edits`.

use std::{fmt::Write, time::Instant};

use anyhow::{Context, Result};
use glam::DVec3;
use ozone_editor::{edit::transform::Transform, session::Session};
use ozone_engine::{diagnostics::Percentiles, world::World};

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

fn median(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let costs = (0..EDITS).map(|_| timed(&mut work)).map(|(result, cost)| result.map(|()| cost));
    Ok(Percentiles::of(costs.collect::<Result<Vec<_>>>()?).p50)
}

fn nudge(session: &mut Session) -> Result<()> {
    session.change("Move", &session.selected(), |_, line| Transform::Move(DVec3::X / 16.0).apply(line))
}

fn main() -> Result<()> {
    println!(
        "{:>10}{:>10}{:>10}{:>14}{:>14}{:>14}{:>14}",
        "instances", "load", "move one", "move a part", "per instance", "copy a part", "per instance"
    );
    for count in [10, 100, 1000, 10_000] {
        let mut text = PREFAB.to_owned();
        for index in 0..count {
            writeln!(text, "instance pillar {} {} 0 {}", index % 100 * 7, index / 100 * 7, index % 4 * 90)?;
        }
        let (session, load) = timed(|| World::from_text(&text).map(Session::new));
        let mut session = session?;
        let instance = session.world().document().line_numbered(PREFAB.lines().count() + 2).context("no instance")?;
        session.select([instance]);
        let one = median(|| nudge(&mut session))?;
        session.open(instance)?;
        session.select(Vec::from_iter(session.parts_of(instance).take(1)));
        let moved = median(|| nudge(&mut session))?;
        let copied = median(|| {
            session.duplicate();
            session.undo().map(drop).context("nothing was copied")
        })?;
        let [each_move, each_copy] = [moved, copied].map(|cost| cost / f64::from(count));
        println!("{count:10}{load:10.1}{one:10.2}{moved:14.2}{each_move:14.4}{copied:14.2}{each_copy:14.4}");
    }
    Ok(())
}
