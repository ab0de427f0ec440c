//! The console's text: its log, and the line being typed.

use std::collections::VecDeque;

use log::Level;
use ozone_engine::logging;
use raylib::prelude::{Color, KeyboardKey::*, RaylibDraw};

use crate::{
    input::InputState,
    screen::Painter2d,
    ui::{ACCENT, CAUTION, DANGER, DIM, TEXT, UiCanvas},
};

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
    /// Takes a frame's keys, and returns a line that was entered. `complete` lists the lines that one can become.
    pub fn edit(&mut self, controls: &InputState, complete: impl Fn(&str) -> Vec<String>) -> Option<String> {
        let mut letters = controls.text.chars().filter(|c| !c.is_control());
        let mut entered = None;
        // Letters and keys come in separate queues. Taking a letter for each key that types puts them back in order.
        for stroke in controls.keys() {
            match stroke {
                KEY_BACKSPACE => _ = self.typed.pop(),
                KEY_UP | KEY_DOWN => self.recall(if stroke == KEY_UP { 1 } else { -1 }),
                KEY_TAB => self.complete(&complete(&self.typed)),
                KEY_ENTER | KEY_KP_ENTER if entered.is_none() => entered = self.enter(),
                _ if (stroke as i32) < KEY_ESCAPE as i32 => self.typed.extend(letters.next()),
                _ if (KEY_KP_0 as i32..KEY_KP_ENTER as i32).contains(&(stroke as i32)) => {
                    self.typed.extend(letters.next())
                }
                _ => {}
            }
        }
        self.typed.extend(letters);
        let scroll = 8 * (controls.strokes(KEY_PAGE_UP) - controls.strokes(KEY_PAGE_DOWN)) + controls.wheel;
        self.scrolled = self.scrolled.saturating_add_signed(scroll as isize).min(self.log.len().saturating_sub(1));
        entered
    }

    fn recall(&mut self, older: isize) {
        self.recalled = self.recalled.saturating_add_signed(older).min(self.history.len());
        self.typed = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
    }

    fn enter(&mut self) -> Option<String> {
        let line = Some(std::mem::take(&mut self.typed)).filter(|line| !line.trim().is_empty())?;
        self.recalled = 0;
        self.scrolled = 0;
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        Some(line)
    }

    /// Types as much as the lines have in common, and lists them if there are several.
    fn complete(&mut self, lines: &[String]) {
        let Some(first) = lines.first() else { return };
        let shared =
            |line: &String| first.chars().zip(line.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        self.typed = first.chars().take(lines.iter().map(shared).min().unwrap_or(0)).collect();
        if lines.len() > 1 {
            let words: Vec<&str> = lines.iter().filter_map(|line| line.split_whitespace().last()).collect();
            log::info!("{}", words.join("  "));
        }
    }

    pub fn paint(&mut self, painter: &mut Painter2d, ui: UiCanvas) {
        if !self.is_open {
            return;
        }
        for (level, text) in logging::take_recent() {
            // The details of a warning, such as a stutter's report, would push replies out of sight.
            if level != Level::Warn || !text.starts_with(' ') {
                self.log.push_back((level, text.replace(char::is_control, " ")));
            }
        }
        self.log.drain(..self.log.len().saturating_sub(KEPT_LINES));

        let margin = ui.font / 2;
        let height = ui.size.y * 3 / 5;
        let width = ui.size.x - margin * 2;
        let prompt_y = height - ui.line() - margin / 2;
        painter.draw_rectangle(0, 0, ui.size.x, height, Color::new(10, 13, 18, 232));
        painter.draw_rectangle(0, height, ui.size.x, ui.font / 10, ACCENT);
        let prompt = format!("> {}_", self.typed);
        painter.write(&prompt, margin + (width - painter.measure(&prompt, ui.font)).min(0), prompt_y, ui.font, ACCENT);
        if self.typed.is_empty() {
            painter.write("/help lists commands; Tab completes", margin + ui.font * 2, prompt_y, ui.font, DIM);
        }
        let entries = self.log.iter().rev().skip(self.scrolled);
        let lines = entries
            .flat_map(|(level, text)| ui.wrap(painter, text, width).into_iter().rev().map(|line| (*level, line)));
        let lines: Vec<_> = lines.take((prompt_y / ui.line()) as usize).collect();
        for (row, (level, line)) in (1..).zip(lines) {
            let colour = match level {
                Level::Error => DANGER,
                Level::Warn => CAUTION,
                _ => TEXT,
            };
            painter.write(line, margin, prompt_y - margin / 2 - row * ui.line(), ui.font, colour);
        }
    }
}
