//! The command palette. A query of `:42` goes to line 42.

use eframe::egui::{Align2, Button, Context, Id, Key, Modal, Modifiers, RichText, ScrollArea, Ui, vec2};

use super::{commands::CommandQueue, theme, widgets};
use crate::{
    EditorCommand,
    actions::{self, EditorAction},
    session::Session,
};

#[derive(Default)]
pub struct Palette {
    query: Option<String>,
    chosen: usize,
    is_new: bool,
}

impl Palette {
    pub fn is_open(&self) -> bool {
        self.query.is_some()
    }

    pub fn open(&mut self, text: &str) {
        *self = Self { query: Some(text.to_owned()), chosen: 0, is_new: true };
    }

    pub fn show(&mut self, ctx: &Context, session: &Session, commands: &mut CommandQueue) {
        let Some(mut query) = self.query.take() else { return };
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 90.0));
        let modal = Modal::new(id).area(area).show(ctx, |ui| {
            ui.set_width(460.0);
            let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
            let is_entered = pressed(Key::Enter);
            let field = widgets::search(ui, &mut query, "A command, or :42 for line 42");
            field.request_focus();
            self.chosen = if field.changed() { 0 } else { self.chosen.saturating_add_signed(step) };
            match query.strip_prefix(':') {
                _ if std::mem::take(&mut self.is_new) => false,
                Some(number) => go_to_line(ui, session, commands, number, is_entered),
                None => {
                    self.list(ui, commands, &query, step != 0, is_entered).map(|action| commands.run(action)).is_some()
                }
            }
        });
        self.query = (!modal.inner && !modal.should_close()).then_some(query);
        if !self.is_open() {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        commands: &CommandQueue,
        query: &str,
        has_moved: bool,
        is_entered: bool,
    ) -> Option<EditorAction> {
        let mut found = actions::search(query);
        found.sort_by_key(|entry| !commands.state(entry.action).is_enabled);
        self.chosen = self.chosen.min(found.len().saturating_sub(1));
        let mut picked = found.get(self.chosen).filter(|_| is_entered).map(|entry| entry.action);
        if found.is_empty() {
            ui.weak("No command has those words");
        }
        ScrollArea::vertical().max_height(340.0).min_scrolled_height(340.0).show(ui, |ui| {
            for (index, entry) in found.iter().enumerate() {
                let icon = entry.icon.map_or_else(widgets::blank_glyph, |icon| widgets::glyph(icon, 13.0));
                let menu = RichText::new(entry.menu.replace('/', " › ")).small().color(theme::DIM);
                let button = Button::selectable(index == self.chosen, (icon, &entry.label, menu))
                    .shortcut_text(commands.key_caption(entry.action))
                    .min_size(vec2(ui.available_width(), 22.0));
                let response = ui.add_enabled(commands.state(entry.action).is_enabled, button);
                if has_moved && index == self.chosen {
                    response.scroll_to_me(None);
                }
                picked = picked.or(response.clicked().then_some(entry.action));
            }
        });
        picked
    }
}

/// Whether it went there.
fn go_to_line(ui: &mut Ui, session: &Session, commands: &mut CommandQueue, number: &str, is_entered: bool) -> bool {
    let document = session.world().document();
    let Some(line) =
        number.trim().parse::<usize>().ok().and_then(|number| document.line(document.line_numbered(number)?))
    else {
        ui.weak(format!("A line from 1 to {}", document.written_lines().count()));
        return false;
    };
    ui.monospace(line.text());
    if is_entered {
        commands.push(EditorCommand::Reveal(line.id()));
    }
    is_entered
}
