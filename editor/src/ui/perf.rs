//! Draws the engine's performance overlay: one line beside its chip or, expanded, all of it over the panes.

use eframe::egui::{Align2, Color32, FontId, Rect, RichText, Ui, pos2, vec2};
use ozone_engine::diagnostics::{Overlay, OverlayLine, Tone, profiler};

use super::theme;

const LINE_HEIGHT: f32 = 11.5;
const WIDTH: f32 = 236.0;
const GRAPH_HEIGHT: f32 = 30.0;

#[derive(Default)]
pub struct PerfOverlay {
    model: Overlay,
    lines: Vec<OverlayLine>,
}

fn colour(tone: Tone) -> Color32 {
    match tone {
        Tone::Heading => theme::ACCENT,
        Tone::Normal => theme::TEXT,
        Tone::Good => theme::GOOD,
        Tone::Warn => theme::WARNING,
        Tone::Bad => theme::ERROR,
    }
}

impl PerfOverlay {
    /// A frame that redrew no pane says nothing about the world, so the last one that did stays on show.
    pub fn refresh(&mut self, is_expanded: bool) {
        profiler::with(|profiler| {
            if profiler.last_counter("ed.panesDrawn") > 0 {
                self.lines = self.model.lines(profiler, is_expanded);
            }
        });
    }

    /// For a row that is laid out from the right.
    pub fn compact(&self, ui: &mut Ui) {
        let shown = [("Triangles", " triangles"), ("Draw calls", " draws"), ("Frame", "")];
        for (label, unit) in shown {
            if let Some(line) =
                self.lines.iter().find(|line| line.label == label).filter(|_| ui.available_width() > 110.0)
            {
                ui.add_space(4.0);
                ui.label(RichText::new(format!("{}{unit}", line.value)).small().color(colour(line.tone)));
            }
        }
    }

    pub fn expanded(&self, ui: &Ui, area: Rect) {
        let size = vec2(WIDTH, self.lines.len() as f32 * LINE_HEIGHT + GRAPH_HEIGHT + 4.0);
        let rect = Rect::from_min_size(area.min + vec2(9.0, 31.0), size);
        let painter = ui.painter_at(area);
        let font = FontId::monospace(9.0);
        painter.rect_filled(rect.expand(4.0), 3.0, theme::SHADE);
        for (index, line) in self.lines.iter().enumerate() {
            let y = rect.top() + index as f32 * LINE_HEIGHT;
            let label = if line.tone == Tone::Heading { theme::ACCENT } else { theme::DIM };
            painter.text(pos2(rect.left(), y), Align2::LEFT_TOP, &line.label, font.clone(), label);
            painter.text(pos2(rect.right(), y), Align2::RIGHT_TOP, &line.value, font.clone(), colour(line.tone));
        }
        let frames: Vec<f32> = profiler::with(|profiler| Overlay::graph(profiler).collect());
        for (age, ms) in frames.iter().rev().take(WIDTH as usize).enumerate() {
            let corner = rect.max - vec2(age as f32 + 1.0, (ms * 0.6).min(GRAPH_HEIGHT));
            let bar = Rect::from_min_max(corner, pos2(corner.x + 1.0, rect.bottom()));
            painter.rect_filled(bar, 0.0, colour(Tone::of_frame(f64::from(*ms))));
        }
    }
}
