//! What the performance overlay says. Each program draws it with its own toolkit.

use std::time::{Duration, Instant};

use super::{GPU_WAIT, Percentiles, Profiler, statistics::frames_per_second, summary::TOP};

/// Digits that change every frame cannot be read.
const REFRESH: Duration = Duration::from_millis(250);
/// A little over a frame at 60 and at 30 Hz, so that the jitter of vsync does not flicker the colour.
const GOOD_MS: f64 = 17.5;
const TOLERABLE_MS: f64 = 34.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Heading,
    Normal,
    Good,
    Warn,
    Bad,
}

impl Tone {
    /// How a frame of this length feels; also the colour of its bar in the graph.
    pub fn of_frame(ms: f64) -> Self {
        match ms {
            ..=GOOD_MS => Self::Good,
            ..=TOLERABLE_MS => Self::Warn,
            _ => Self::Bad,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverlayLine {
    pub label: String,
    pub value: String,
    pub tone: Tone,
}

fn line(label: &str, value: impl ToString, tone: Tone) -> OverlayLine {
    OverlayLine { label: label.to_owned(), value: value.to_string(), tone }
}

#[derive(Default)]
pub struct Overlay {
    lines: Vec<OverlayLine>,
    expanded: bool,
    refreshed: Option<Instant>,
}

impl Overlay {
    pub fn lines(&mut self, profiler: &Profiler, expanded: bool) -> Vec<OverlayLine> {
        let now = profiler.last_frame_end();
        let fresh = now.zip(self.refreshed).is_some_and(|(now, refreshed)| now - refreshed < REFRESH);
        if !fresh || expanded != self.expanded {
            let mut lines = compact(profiler);
            if expanded {
                lines.extend(details(profiler));
            }
            *self = Self { lines, expanded, refreshed: now };
        }
        self.lines.clone()
    }

    /// The recent frames' milliseconds, oldest first.
    pub fn graph(profiler: &Profiler) -> impl Iterator<Item = f32> {
        profiler.recent_frames().map(|frame| frame.ms() as f32)
    }
}

fn compact(profiler: &Profiler) -> Vec<OverlayLine> {
    let Some(frame) = profiler.last_frame() else { return vec![line("FPS", "no frames", Tone::Normal)] };
    let ms = profiler.smoothed_ms();
    let Percentiles { p50, p95, p99, .. } = profiler.percentiles();
    let gpu_wait = profiler.scope_names().iter().position(|name| *name == GPU_WAIT);
    let share = |label, drawn, total| {
        line(label, format!("{} / {}", profiler.last_counter(drawn), profiler.last_counter(total)), Tone::Normal)
    };
    vec![
        line("FPS", format!("{:.1}", frames_per_second(ms)), Tone::of_frame(ms)),
        line("Frame", format!("{ms:.2} ms"), Tone::of_frame(ms)),
        line("p50/p95/p99", format!("{p50:.1} / {p95:.1} / {p99:.1}"), Tone::of_frame(p95)),
        line("GPU wait", format!("{:.2} ms", gpu_wait.map_or(0.0, |slot| frame.inclusive_ms(slot))), Tone::Normal),
        line("Draw calls", profiler.last_counter("draw.calls"), Tone::Normal),
        line("Triangles", profiler.last_counter("draw.triangles"), Tone::Normal),
        share("Brushes", "brush.total", "brush.world"),
        share("Props", "props.drawn", "props.total"),
        share("Lights", "light.visible", "light.total"),
    ]
}

fn details(profiler: &Profiler) -> Vec<OverlayLine> {
    let Some(frame) = profiler.last_frame() else { return Vec::new() };
    let mut lines = vec![line("Scopes", "total / self ms", Tone::Heading)];
    for cost in profiler.scope_costs().iter().take(TOP) {
        lines.push(line(cost.name, format!("{:.2} / {:.2}", cost.inclusive_ms, cost.self_ms), Tone::Normal));
    }
    lines.push(line("Counters", "", Tone::Heading));
    lines.extend(profiler.non_zero_counters(frame).into_iter().map(|(name, value)| line(name, value, Tone::Normal)));
    if let Some(stutter) = profiler.last_stutter() {
        lines.push(line("Last stutter", "", Tone::Heading));
        lines.push(line("Slow frame", format!("{:.1} ms, median {:.1}", stutter.ms, stutter.median_ms), Tone::Bad));
        if let Some(culprit) = stutter.scopes.iter().max_by(|a, b| a.self_ms.total_cmp(&b.self_ms)) {
            lines.push(line(culprit.name, format!("{:.1} ms", culprit.self_ms), Tone::Warn));
        }
    }
    lines
}
