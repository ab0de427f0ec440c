//! All that is drawn in 2D over the world.

mod console;
mod overlay;

use glam::{IVec2, UVec2};
use ozone_engine::{
    camera::Camera,
    diagnostics::{Overlay, PerfState, System},
    profile_scope,
    sim::Mode,
};
use raylib::prelude::{Color, RaylibDraw};

pub use console::Console;

use crate::{config::Config, game::Game, screen::Pen};

const INK: Color = Color::new(236, 232, 220, 255);
const DIM: Color = Color::new(160, 168, 176, 255);
const ACCENT: Color = Color::new(255, 200, 90, 255);
const PANEL: Color = Color::new(10, 13, 18, 200);

pub struct Hud {
    pub console: Console,
    pub is_paused: bool,
    overlay: Overlay,
    ui_scale: f32,
    has_crosshair: bool,
}

/// The canvas, and the size of text on it.
#[derive(Clone, Copy)]
struct Page {
    size: IVec2,
    /// A multiple of the font's own 10 pixels, which keeps it sharp.
    font: i32,
}

impl Page {
    fn line(&self) -> i32 {
        self.font * 11 / 10
    }

    /// Breaks text at spaces, or within a word that is too long, into lines that fit.
    fn wrap<'a>(&self, pen: &Pen, mut text: &'a str, width: i32) -> Vec<&'a str> {
        let mut lines = Vec::new();
        while !text.is_empty() {
            // No glyph is narrower than a tenth of the font's size.
            let ends =
                text.char_indices().map(|(at, c)| at + c.len_utf8()).take((width * 10 / self.font).max(1) as usize);
            let ends: Vec<usize> = ends.collect();
            let end =
                ends[ends.partition_point(|end| pen.measure(&text[..*end], self.font) <= width).saturating_sub(1)];
            let end = if end == text.len() { end } else { text[..end].rfind(' ').map_or(end, |space| space + 1) };
            lines.push(&text[..end]);
            text = &text[end..];
        }
        lines
    }

    fn centred(&self, pen: &mut Pen, text: &str, y: i32, colour: Color) {
        let (x, shadow) = ((self.size.x - pen.measure(text, self.font)) / 2, self.font / 10);
        pen.draw_text(text, x + shadow, y + shadow, self.font, Color::BLACK);
        pen.draw_text(text, x, y, self.font, colour);
    }
}

impl Hud {
    pub fn new(config: &Config) -> Self {
        let (console, is_paused, overlay) = Default::default();
        Self { console, is_paused, overlay, ui_scale: config.ui_scale, has_crosshair: config.has_crosshair }
    }

    pub fn paint(&mut self, pen: &mut Pen, size: UVec2, game: &Game, perf: &PerfState, camera: &Camera) {
        profile_scope!("hud.draw");
        let scale = (size.y.min(size.x * 9 / 16) as f32 / 400.0 * self.ui_scale).round().max(1.0) as i32;
        let page = Page { size: size.as_ivec2(), font: 10 * scale };
        let centre = page.size / 2;
        if self.has_crosshair && !self.is_paused {
            for arm in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                let [inner, outer] = [3, 6].map(|reach| centre + arm * reach * scale - scale / 2);
                let (corner, extent) = (inner.min(outer), (outer - inner).abs() + scale);
                pen.draw_rectangle(corner.x - 1, corner.y - 1, extent.x + 2, extent.y + 2, Color::new(0, 0, 0, 120));
                pen.draw_rectangle(corner.x, corner.y, extent.x, extent.y, INK);
            }
        }
        let lines: Vec<&str> =
            game.messages.iter().flat_map(|(text, _)| page.wrap(pen, text, page.size.x * 9 / 10)).collect();
        for (row, line) in (3..).zip(lines.iter().rev()) {
            page.centred(pen, line, page.size.y - row * page.line(), INK);
        }
        let status = match game.input.mode {
            _ if game.tape.is_playing() => "REPLAY",
            Mode::Fly => "FLY",
            Mode::Noclip => "NOCLIP",
            Mode::Walk => "",
        };
        page.centred(pen, status, page.size.y - page.line() * 3 / 2, ACCENT);

        if perf.overlay && perf.switches.on(System::Overlays) && !self.console.is_open {
            overlay::paint(pen, page, &mut self.overlay, perf, camera);
        }
        if self.is_paused {
            pen.draw_rectangle(0, centre.y - page.line() * 3, page.size.x, page.line() * 6, PANEL);
            Page { font: page.font * 2, ..page }.centred(pen, "PAUSED", centre.y - page.line() * 2, ACCENT);
            page.centred(pen, "Click or Esc to play      Q to quit", centre.y + page.line(), INK);
        }
        self.console.paint(pen, page);
    }
}
