//! Prints what a pick, a drag step and an undo cost in each world that is named, as medians in microseconds.
//!
//! Each is measured on up to 200 brushes spread over the world, from a camera 14 units away. "With mesh" adds the
//! renderer's rebuilding of the chunks that changed.

use std::{path::Path, sync::Arc, time::Instant};

use anyhow::{Context, Result};
use glam::{DVec2, DVec3};
use ozone_editor::{
    Editor,
    actions::EditorAction,
    input::{Button, Modifiers, Pointer},
    view::pick,
};
use ozone_engine::{
    camera::Pose,
    diagnostics::Percentiles,
    render::{Headless, Renderer},
    world::WorldSource,
};

const COLUMNS: [&str; 6] = ["pick", "drag step", "with mesh", "undo", "with mesh", "undo delete"];

fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}

fn measure(editor: &mut Editor, renderer: &mut Renderer) -> Result<[Vec<f64>; 6]> {
    let mut costs: [Vec<f64>; 6] = Default::default();
    let world = editor.session.world();
    // A prefab's brush selects its whole instance, whose gizmo is elsewhere.
    let written = world.brushes().filter(|brush| !world.document().is_expanded(brush.line()));
    let brushes: Vec<_> = written.map(|brush| (brush.line(), brush.bounds())).collect();
    let mut remesh = |editor: &Editor| timed(|| renderer.load(editor.session.world()).expect("the world fits"));
    remesh(editor);
    for (line, bounds) in brushes.iter().step_by(brushes.len().div_ceil(200).max(1)) {
        editor.panes.all[0].size = DVec2::new(776.0, 590.0);
        editor.panes.all[0].pose = Pose { eye: bounds.centre() + DVec3::new(0.0, 10.0, 10.0), yaw: 0.0, pitch: -45.0 };
        let viewport = editor.panes.viewport(0);
        costs[0].push(timed(|| _ = std::hint::black_box(pick::first(&editor.session, &viewport, viewport.size / 2.0))));

        editor.session.select([*line]);
        // On the gizmo's X arrow.
        let at = |step: f64| Pointer {
            pane: 0,
            at: viewport.size / 2.0 + DVec2::X * 40.0 * step,
            keys: Modifiers::default(),
        };
        editor.controller().press(Button::Left, at(1.0));
        for step in [2.0, 3.0, 4.0] {
            let cost = timed(|| editor.controller().hover(at(step)));
            costs[1].push(cost);
            costs[2].push(cost + remesh(editor));
        }
        editor.tools.drag().and_then(|drag| drag.transform).context("the brush did not move")?;
        editor.controller().release(Button::Left, at(4.0));

        let cost = timed(|| editor.run(EditorAction::Undo));
        costs[3].push(cost);
        costs[4].push(cost + remesh(editor));
        editor.run(EditorAction::Delete);
        costs[5].push(timed(|| editor.run(EditorAction::Undo)));
        remesh(editor);
    }
    Ok(costs)
}

fn main() -> Result<()> {
    let headless = Headless::new()?;
    let folder = tempfile::tempdir()?;
    println!("{:24}{}", "world", COLUMNS.map(|name| format!("{name:>12}")).concat());
    for world in std::env::args().skip(1) {
        let mut editor = Editor::new(&folder.path().join("editor.ini"), Arc::new(|| {}))?;
        editor.open(WorldSource::find(Path::new(&world), None)?)?;
        let costs = measure(&mut editor, &mut Renderer::new(headless.gpu())?)?;
        println!(
            "{:24}{}",
            editor.storage.file.name(),
            costs.map(|costs| format!("{:12.1}", Percentiles::of(costs).p50)).concat()
        );
    }
    Ok(())
}
