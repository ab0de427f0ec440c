//! The slowest views of a timed recording.

use ozone_engine::diagnostics::{Column, FrameView};

use crate::{
    run::BenchRun,
    terminal::{count, table},
};

/// Cameras this close together show much the same picture.
const ALIKE_DISTANCE: f64 = 10.0;
const ALIKE_DEGREES: f64 = 45.0;

fn are_alike(a: &FrameView, b: &FrameView) -> bool {
    let [ahead_a, ahead_b] = [a, b].map(|view| view.camera.axes().z_axis);
    a.world == b.world
        && a.camera.eye.distance(b.camera.eye) < ALIKE_DISTANCE
        && ahead_a.dot(ahead_b) > ALIKE_DEGREES.to_radians().cos()
}

/// Slowest first. Of views that are alike, only the slowest is taken.
fn slowest_rows(run: &BenchRun, most: usize) -> Vec<usize> {
    let (views, ms) = (&run.table.views, &run.table.ms);
    let mut rows = Vec::from_iter(0..views.len());
    rows.sort_by(|a, b| ms[*b].total_cmp(&ms[*a]));
    let mut taken: Vec<usize> = Vec::new();
    for row in rows {
        if taken.len() < most && !taken.iter().any(|other| are_alike(&views[*other], &views[row])) {
            taken.push(row);
        }
    }
    taken
}

/// A table, or nothing for a run that has no views. `title` heads the column of steps.
pub fn slowest(run: &BenchRun, title: &str, most: usize) -> String {
    let describe = |row: usize| {
        let FrameView { step, world, camera } = &run.table.views[row];
        let ms = run.table.ms[row];
        let value = |column: Option<&Column>| column.map_or(0.0, |column| column.values[row]);
        let counter = |name| count(value(run.table.counter(name)));
        [
            step.to_string(),
            format!("{ms:.2}"),
            run.floor_ms().map_or("-".to_owned(), |floor| format!("{:.1}", ms / floor)),
            format!("{:.2}", value(run.table.scope("world.sim"))),
            counter("draw.triangles"),
            counter("draw.calls"),
            counter("draw.shadow"),
            counter("brush.total"),
            counter("props.drawn"),
            counter("particle.drawn"),
            world.clone(),
            camera.to_string(),
        ]
    };
    let headings = [
        title,
        ">ms",
        ">floors",
        ">sim ms",
        ">triangles",
        ">draws",
        ">shadow draws",
        ">brushes",
        ">props",
        ">particles",
        "world",
        "camera",
    ];
    table(headings, slowest_rows(run, most).into_iter().map(describe))
}
