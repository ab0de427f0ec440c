//! The console's text: its log, and the line being typed.

use std::collections::VecDeque;

use log::Level;
use ozone_engine::logging;
use raylib::prelude::{Color, KeyboardKey, RaylibDraw, RaylibHandle};

use super::{ACCENT, DIM, INK, Page};
use crate::{controls::Presses, screen::Pen};

const KEPT_LINES: usize = 500;

#[derive(Default)]
pub struct Console {
    pub is_open: bool,
    log: VecDeque<(Level, String)>,
    typed: String,
    history: Vec<String>,
    /// How many entries back the line comes from.
    recalled: usize,
    /// How many lines of the log lie below the view.
    scrolled: usize,
}

impl Console {
    /// Takes a frame's keys, and returns a line that was entered.
    pub fn edit(&mut self, raylib: &RaylibHandle, presses: &Presses) -> Option<String> {
        let pressed = |key| presses.has_key(key) || raylib.is_key_pressed_repeat(key);
        self.typed.extend(presses.text.chars().filter(|c| !c.is_control()));
        let backspaces = presses.codes.iter().filter(|code| **code == KeyboardKey::KEY_BACKSPACE as i32).count();
        for _ in 0..backspaces.max(pressed(KeyboardKey::KEY_BACKSPACE).into()) {
            self.typed.pop();
        }
        let toward = |back, on| isize::from(pressed(back)) - isize::from(pressed(on));
        let older = toward(KeyboardKey::KEY_UP, KeyboardKey::KEY_DOWN);
        if older != 0 {
            self.recalled = self.recalled.saturating_add_signed(older).min(self.history.len());
            self.typed = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        }
        let scroll =
            8 * toward(KeyboardKey::KEY_PAGE_UP, KeyboardKey::KEY_PAGE_DOWN) + raylib.get_mouse_wheel_move() as isize;
        self.scrolled = self.scrolled.saturating_add_signed(scroll).min(self.log.len().saturating_sub(1));

        let is_entered = presses.has_key(KeyboardKey::KEY_ENTER) || presses.has_key(KeyboardKey::KEY_KP_ENTER);
        let line = is_entered.then(|| std::mem::take(&mut self.typed)).filter(|line| !line.trim().is_empty())?;
        (self.recalled, self.scrolled) = (0, 0);
        self.history.push(line.clone());
        Some(line)
    }

    pub(super) fn paint(&mut self, pen: &mut Pen, page: Page) {
        if !self.is_open {
            return;
        }
        for (level, text) in logging::take_recent() {
            // The rest of a long warning, such as a stutter's report, would push replies out of sight.
            let shown = if level == Level::Warn { 1 } else { KEPT_LINES };
            self.log.extend(text.lines().take(shown).map(|line| (level, line.replace(char::is_control, " "))));
        }
        self.log.drain(..self.log.len().saturating_sub(KEPT_LINES));

        let (margin, height) = (page.font / 2, page.size.y * 3 / 5);
        let (width, prompt_y) = (page.size.x - margin * 2, height - page.line() - margin / 2);
        pen.draw_rectangle(0, 0, page.size.x, height, Color::new(10, 13, 18, 232));
        pen.draw_rectangle(0, height, page.size.x, page.font / 10, ACCENT);
        let prompt = format!("> {}_", self.typed);
        pen.draw_text(&prompt, margin + (width - pen.measure(&prompt, page.font)).min(0), prompt_y, page.font, ACCENT);
        if self.typed.is_empty() {
            pen.draw_text("/help lists the commands", margin + page.font * 2, prompt_y, page.font, DIM);
        }
        let entries = self.log.iter().rev().skip(self.scrolled);
        let lines =
            entries.flat_map(|(level, text)| page.wrap(pen, text, width).into_iter().rev().map(|line| (*level, line)));
        let lines: Vec<_> = lines.take((prompt_y / page.line()) as usize).collect();
        for (row, (level, line)) in (1..).zip(lines) {
            let colour = match level {
                Level::Error => Color::new(255, 110, 100, 255),
                Level::Warn => Color::new(255, 210, 80, 255),
                _ => INK,
            };
            pen.draw_text(line, margin, prompt_y - margin / 2 - row * page.line(), page.font, colour);
        }
    }
}
