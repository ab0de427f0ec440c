//! Prints what a step of a sculpting stroke costs on heightmaps of several sizes, as medians in microseconds.
//!
//! The cells, the brush and the view are the same on each. "Edit" is the tool and the world, "scene" the renderer's
//! tiles and the light's occluders, and "light" what the next frame takes more than a still one, for the draft of
//! the changed tiles' light and the sun's shadows.

use std::{sync::Arc, time::Instant};

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3, UVec2};
use ozone_editor::{
    Editor,
    actions::EditorAction,
    input::{Button, Modifiers, Pointer},
    terrain::TerrainBrush,
};
use ozone_engine::{
    camera::{Camera, Pose},
    diagnostics::Percentiles,
    render::{Headless, RenderTarget, Renderer, View},
    world::WorldSource,
};

const COLUMNS: [&str; 5] = ["edit", "scene", "light", "all", "undo"];
const POSE: Pose = Pose { eye: DVec3::new(0.0, 20.0, 70.0), yaw: 0.0, pitch: -75.0 };

fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}

fn measure(editor: &mut Editor, headless: &Headless) -> Result<[Vec<f64>; 5]> {
    let (mut renderer, target) = (Renderer::new(headless.gpu())?, RenderTarget::new(headless.gpu(), UVec2::splat(64))?);
    let draw = |renderer: &mut Renderer, editor: &Editor| {
        let atmosphere = editor.session.world().atmosphere_at(POSE.eye);
        let view = View { streams_chunks: true, ..View::new(Camera::perspective(POSE, 60.0), &atmosphere) };
        timed(|| {
            renderer.draw(editor.session.world(), &view, target.canvas()).expect("the world fits");
            target.read();
        })
    };
    let load =
        |renderer: &mut Renderer, editor: &Editor| timed(|| renderer.load(editor.session.world()).expect("it fits"));
    editor.panes.all[0].size = DVec2::splat(600.0);
    editor.panes.all[0].pose = POSE;
    editor.run(EditorAction::Terrain(TerrainBrush::Raise));
    // Until the first light is done, its threads would take the processor from the larger heightmap's stroke.
    (0..20).for_each(|_| _ = draw(&mut renderer, editor));
    while !renderer.light_progress().is_final() {
        draw(&mut renderer, editor);
    }

    let mut costs: [Vec<f64>; 5] = Default::default();
    for row in 0..8 {
        let at = |step: u32| Pointer {
            pane: 0,
            at: DVec2::new(100.0 + 20.0 * f64::from(step), 150.0 + 40.0 * f64::from(row)),
            keys: Modifiers::default(),
        };
        editor.controller().press(Button::Left, at(0));
        for step in 1..=20 {
            let edit = timed(|| editor.controller().hover(at(step)));
            let scene = load(&mut renderer, editor);
            let light = draw(&mut renderer, editor) - draw(&mut renderer, editor);
            costs.iter_mut().zip([edit, scene, light, edit + scene + light]).for_each(|(all, cost)| all.push(cost));
        }
        editor.controller().release(Button::Left, at(20));
        ensure!(editor.session.next_undo() == Some("Sculpt"), "the stroke did nothing");
        costs[4].push(timed(|| editor.run(EditorAction::Undo)) + load(&mut renderer, editor));
        editor.run(EditorAction::Redo);
    }
    Ok(costs)
}

fn main() -> Result<()> {
    let headless = Headless::new()?;
    let folder = tempfile::tempdir()?;
    println!("{:10}{}", "vertices", COLUMNS.map(|name| format!("{name:>10}")).concat());
    for cells in [256, 2048, 256, 2048] {
        let file = folder.path().join("World.ozone");
        let ground = format!("GameData/Tex/Base/grass.png 0 0 0 1 {cells} 32 {cells} cells={cells} edits=ground");
        std::fs::write(&file, format!("light directional 3 5 9 255 255 255 1\nheightmap \"\" {ground}\n"))?;
        let mut editor = Editor::new(&folder.path().join("editor.ini"), Arc::new(|| {}))?;
        editor.open(WorldSource::File(file))?;
        let medians = measure(&mut editor, &headless)?.map(|costs| format!("{:10.0}", Percentiles::of(costs).p50));
        println!("{:<10}{}", cells + 1, medians.concat());
    }
    Ok(())
}
