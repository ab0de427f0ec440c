//! Draws the engine's performance overlay over the panes.

use eframe::egui::{Align2, FontId, Rect, Ui, pos2, vec2};
use ozone_engine::diagnostics::{Overlay, Tone, profiler};

use super::theme;

const LINE_HEIGHT: f32 = 11.5;
const GRAPH_HEIGHT: f32 = 30.0;

#[derive(Default)]
pub struct PerfOverlay(Overlay);

impl PerfOverlay {
    pub fn show(&mut self, ui: &Ui, area: Rect, is_expanded: bool) {
        let lines = profiler::with(|profiler| self.0.lines(profiler, is_expanded));
        let colour = |tone| match tone {
            Tone::Heading => theme::ACCENT,
            Tone::Normal => theme::TEXT,
            Tone::Good => theme::GOOD,
            Tone::Warn => theme::WARNING,
            Tone::Bad => theme::ERROR,
        };
        let (width, graph) = if is_expanded { (236.0, GRAPH_HEIGHT + 4.0) } else { (176.0, 0.0) };
        let rect =
            Rect::from_min_size(area.min + vec2(9.0, 31.0), vec2(width, lines.len() as f32 * LINE_HEIGHT + graph));
        let (painter, font) = (ui.painter_at(area), FontId::monospace(9.0));
        painter.rect_filled(rect.expand(4.0), 3.0, theme::SHADE.gamma_multiply(0.8));
        for (index, line) in lines.iter().enumerate() {
            let y = rect.top() + index as f32 * LINE_HEIGHT;
            let label = if line.tone == Tone::Heading { theme::ACCENT } else { theme::DIM };
            painter.text(pos2(rect.left(), y), Align2::LEFT_TOP, &line.label, font.clone(), label);
            painter.text(pos2(rect.right(), y), Align2::RIGHT_TOP, &line.value, font.clone(), colour(line.tone));
        }
        if is_expanded {
            let frames: Vec<f32> = profiler::with(|profiler| Overlay::graph(profiler).collect());
            for (age, ms) in frames.iter().rev().take(width as usize).enumerate() {
                let corner = rect.max - vec2(age as f32 + 1.0, (ms * 0.6).min(GRAPH_HEIGHT));
                let bar = Rect::from_min_max(corner, pos2(corner.x + 1.0, rect.bottom()));
                painter.rect_filled(bar, 0.0, colour(Tone::of_frame(f64::from(*ms))));
            }
        }
    }
}
