//! The window that lists the gestures and rebinds the keys.

use eframe::egui::{Atom, Button, Context, Grid, Id, Modal, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{input::InputRouter, theme, widgets};
use crate::actions::{Chord, EditorAction, Keymap, has_words};

const GESTURES: [(&str, &str); 22] = [
    ("Right-drag", "Look in 3D, pan in 2D"),
    ("Alt+right-drag", "Orbit the clicked point"),
    ("Shift+right-drag", "In the Top pane, place and aim the 3D camera"),
    ("Middle-drag", "Pan"),
    ("Wheel", "Dolly or zoom"),
    ("Right-click", "Menu"),
    ("Click", "Select; with Ctrl, toggle"),
    ("Double-click", "One member of a group or a mover"),
    ("Shift+click", "Select a face; with Ctrl, toggle"),
    ("Ctrl+Shift+drag", "Add faces to the selected ones"),
    ("Shift+Alt+drag", "Wrap the selected face's texture on"),
    ("Alt+click", "Copy the selected face's look"),
    ("Ctrl+wheel", "Drill to what is behind"),
    ("Drag, nothing selected", "Draw"),
    ("Drag the selection", "Move; with Ctrl, a copy"),
    ("…then Alt", "Up and down"),
    ("…then Shift", "Along one axis"),
    ("Drag beside the selection", "Marquee"),
    ("Ctrl+drag", "Marquee that adds"),
    ("Shift+drag", "Pull a face"),
    ("Ctrl+Shift+drag", "Extrude a face of the selection into a new brush"),
    ("Drag the plug", "Wire the selection to something"),
];

#[derive(Default)]
pub struct KeysWindow {
    pub is_open: bool,
    query: String,
    /// The action that the next key goes to.
    listening: Option<EditorAction>,
    note: String,
}

impl KeysWindow {
    /// Returns whether it has just closed.
    pub fn show(&mut self, ctx: &Context, keymap: &mut Keymap, input: &InputRouter) -> bool {
        if !self.is_open {
            return false;
        }
        let was_listening = self.listening.is_some();
        self.listen(ctx, keymap, input);
        let modal = Modal::new(Id::unique("keys")).show(ctx, |ui| {
            ui.heading("Keys and gestures");
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    widgets::heading(ui, "Pointer");
                    Grid::new("gestures").show(ui, |ui| {
                        for (gesture, meaning) in GESTURES {
                            ui.weak(gesture);
                            ui.label(meaning);
                            ui.end_row();
                        }
                    });
                });
                ui.add_space(16.0);
                ui.vertical(|ui| self.bindings(ui, keymap));
            });
            ui.horizontal(|ui| {
                let is_done = ui.button("Close").clicked();
                if ui.button("Reset all keys").clicked() {
                    *keymap = Keymap::default();
                }
                ui.colored_label(theme::WARNING, &self.note);
                is_done
            })
        });
        if modal.inner.inner || !was_listening && modal.should_close() {
            *self = Self::default();
        }
        !self.is_open
    }

    fn listen(&mut self, ctx: &Context, keymap: &mut Keymap, input: &InputRouter) {
        let pressed =
            ctx.input(|i| i.events.iter().filter_map(|event| input.key_of(event, i.modifiers)).find(|key| key.1));
        let Some(((key, _), action)) = pressed.and_then(|key| Some((key, self.listening.take()?))) else { return };
        if key.letter != "Escape" {
            let loser = keymap.bind(action, vec![key.chord(matches!(action, EditorAction::Fly(_)))]);
            self.note = loser.map(|loser| format!("Taken from: {}", loser.entry().label)).unwrap_or_default();
        }
    }

    fn bindings(&mut self, ui: &mut Ui, keymap: &mut Keymap) {
        ui.set_width(390.0);
        widgets::heading(ui, "Keys: click one to change it");
        widgets::search(ui, &mut self.query, "Search");
        let shown = keymap.clone();
        ScrollArea::vertical().min_scrolled_height(390.0).max_height(390.0).auto_shrink(false).show(ui, |ui| {
            Grid::new("bindings").striped(true).show(ui, |ui| {
                for (entry, chords) in shown.iter() {
                    let name = format!("{}: {}", entry.menu.rsplit('/').next().unwrap_or_default(), entry.label);
                    let keys = chords.iter().map(Chord::caption).collect::<Vec<_>>().join(", ");
                    if has_words(&format!("{name} {keys}"), &self.query) {
                        ui.add_sized([190.0, 20.0], Button::new((name, Atom::grow())).frame(false).truncate());
                        let is_listening = self.listening == Some(entry.action);
                        let button =
                            Button::new(if is_listening { "Press a key" } else { &keys }).selected(is_listening);
                        if ui.add_sized([140.0, 20.0], button.truncate()).clicked() {
                            self.listening = Some(entry.action);
                        }
                        if ui.add(widgets::icon_button(Icon::X, 12.0)).on_hover_text("No key").clicked() {
                            keymap.bind(entry.action, Vec::new());
                        }
                        ui.end_row();
                    }
                }
            });
        });
    }
}
