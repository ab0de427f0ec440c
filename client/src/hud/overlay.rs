//! The F9 overlay.

use ozone_engine::{
    camera::Camera,
    diagnostics::{HISTORY, Overlay, OverlayLine, PerfState, Tone, profiler},
    profile_scope,
};
use raylib::prelude::{Color, RaylibDraw};

use crate::{
    screen::Painter2d,
    ui::{ACCENT, CAUTION, DANGER, DIM, GOOD, PANEL, TEXT, UiCanvas},
};

fn colour(tone: Tone) -> Color {
    match tone {
        Tone::Heading => ACCENT,
        Tone::Normal => TEXT,
        Tone::Good => GOOD,
        Tone::Warn => CAUTION,
        Tone::Bad => DANGER,
    }
}

pub fn paint(painter: &mut Painter2d, ui: UiCanvas, overlay: &mut Overlay, perf: &PerfState, camera: &Camera) {
    profile_scope!("hud.perf_overlay");
    let mut lines = profiler::with(|profiler| overlay.lines(profiler, perf.expanded));
    let compact = lines.iter().skip(1).position(|line| line.tone == Tone::Heading).map_or(lines.len(), |at| at + 1);
    let details = lines.split_off(compact);
    let eye = camera.eye;
    let pose = camera.pose();
    let place = format!("{:.1}, {:.1}, {:.1}, {:.0}, {:.0}", eye.x, eye.y, eye.z, pose.yaw, pose.pitch + 0.0);
    lines.push(OverlayLine { label: "Camera".into(), value: place, tone: Tone::Normal });
    let disabled = perf.switches.disabled();
    lines.extend(disabled.split(',').filter(|name| !name.is_empty()).map(|name| OverlayLine {
        label: name.into(),
        value: "off".into(),
        tone: Tone::Warn,
    }));

    let margin = ui.font / 2;
    let width = ui.font * 19;
    let graph_height = ui.font * 3;
    let bottom = table(painter, ui, &lines, margin, width, graph_height + margin);
    graph(painter, margin * 2, bottom + margin + graph_height, width - margin * 2, graph_height);
    let rows = ((ui.size.y - margin * 4) / ui.line()).max(1) as usize;
    for (column, lines) in (1..).zip(details.chunks(rows)) {
        table(painter, ui, lines, ui.size.x - column * (ui.font * 20 + margin), ui.font * 20, 0);
    }
}

/// Returns where its text ends. The panel goes on for `more`.
fn table(painter: &mut Painter2d, ui: UiCanvas, lines: &[OverlayLine], x: i32, width: i32, more: i32) -> i32 {
    let margin = ui.font / 2;
    let height = ui.line() * lines.len() as i32;
    painter.draw_rectangle(x, margin, width, height + margin * 2 + more, PANEL);
    for (row, line) in (0..).zip(lines) {
        let y = margin * 2 + row * ui.line();
        painter.write(&line.label, x + margin, y, ui.font, if line.tone == Tone::Heading { ACCENT } else { DIM });
        let value_x = x + width - margin - painter.measure(&line.value, ui.font);
        painter.write(&line.value, value_x, y, ui.font, colour(line.tone));
    }
    margin * 2 + height
}

/// A bar for each frame, newest at the right, with a line at 60 frames a second.
fn graph(painter: &mut Painter2d, x: i32, bottom: i32, width: i32, height: i32) {
    const SIXTY: f32 = 1000.0 / 60.0;
    let frames: Vec<f32> = profiler::with(|profiler| Overlay::graph(profiler).collect());
    let tallest = frames.iter().fold(0.01, |tallest: f32, ms| tallest.max(*ms * 1.1)).min(SIXTY * 6.0);
    let rise = |ms: f32| ((ms / tallest).min(1.0) * height as f32).ceil() as i32;
    painter.draw_rectangle(x, bottom - height, width, height, Color::new(0, 0, 0, 110));
    for (age, ms) in (0..).zip(frames.iter().rev().take(HISTORY)) {
        let [right, left] = [age, age + 1].map(|age| x + width - age * width / HISTORY as i32);
        painter.draw_rectangle(
            left,
            bottom - rise(*ms),
            right - left,
            rise(*ms),
            colour(Tone::of_frame(f64::from(*ms))),
        );
    }
    if tallest > SIXTY {
        painter.draw_rectangle(x, bottom - rise(SIXTY), width, 1, TEXT);
    }
}
