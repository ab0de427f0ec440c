//! What shows: the height slice, the filters and the layers.

use anyhow::Result;
use clap::ValueEnum;
use eframe::egui::{Align, Atom, Button, Id, Label, Layout, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use ozone_engine::stamp::Stamp;

use super::outliner::switch;
use crate::{
    actions::{EditorAction, has_words},
    session::{Layer, ObjectClass, Session},
    ui::{commands::CommandQueue, pane::slice, theme, widgets},
    view::HeightSlice,
};

#[derive(Default)]
pub struct LayerList {
    layers: Vec<Layer>,
    current: String,
    made_for: Option<(Stamp, Option<String>)>,
    /// The layer whose name is being typed, and whether its field has had the focus.
    renaming: Option<(String, bool)>,
}

impl LayerList {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        commands: &mut CommandQueue,
        slice: Option<HeightSlice>,
        query: &str,
    ) -> Result<()> {
        let key = Some((session.outline(), session.chosen_layer().map(str::to_owned)));
        if self.made_for != key && !session.is_in_gesture() {
            self.layers = session.layers();
            self.current = session.current_layer();
            self.made_for = key;
        }
        let all = |ui: &mut Ui| {
            height_slice(ui, commands, slice);
            filters(ui, session, commands);
            self.list(ui, session, commands, query)
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, all).inner
    }

    fn list(&mut self, ui: &mut Ui, session: &mut Session, commands: &mut CommandQueue, query: &str) -> Result<()> {
        widgets::heading(ui, "Layers");
        ui.horizontal(|ui| {
            if ui.button((widgets::glyph(Icon::Plus, 13.0), "New layer")).clicked() {
                self.renaming = Some((session.add_layer(), false));
            }
            commands.labelled_button(ui, EditorAction::MoveToLayer, "Move here");
        });
        ui.add(Label::new(RichText::new(format!("New things go into {}", self.current)).small().weak()).truncate());
        ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
        let mut result = Ok(());
        for index in 0..self.layers.len() {
            if has_words(&self.layers[index].name, query) {
                let size = vec2(ui.available_width() - 8.0, widgets::ROW_HEIGHT);
                let layout = Layout::right_to_left(Align::Center);
                result = result.and(ui.allocate_ui_with_layout(size, layout, |ui| self.row(ui, session, index)).inner);
            }
        }
        result
    }

    fn row(&mut self, ui: &mut Ui, session: &mut Session, index: usize) -> Result<()> {
        let Layer { name, lines } = &self.layers[index];
        if let Some((_, has_begun)) = self.renaming.as_mut().filter(|(own, _)| own == name) {
            let id = Id::unique(("layer name", name));
            if !std::mem::replace(has_begun, true) {
                widgets::start_typing(ui, id, name);
                ui.scroll_to_rect(ui.max_rect(), Some(Align::Center));
            }
            let typed = widgets::text(ui, id, name, None, |field| field);
            self.renaming.take_if(|_| !ui.memory(|memory| memory.has_focus(id)));
            return typed.map_or(Ok(()), |new| session.rename_layer(name, &new));
        }
        ui.spacing_mut().button_padding.x = 3.0;
        let is_locked = !lines.is_empty() && lines.iter().all(|line| session.tag(*line).is_locked);
        let is_hidden = !lines.is_empty() && lines.iter().all(|line| session.selection().hidden.contains(line));
        if switch(ui, is_locked, [Icon::LockOpen, Icon::Lock], "Lock") {
            session.close_all();
            session.set_locked(lines, !is_locked);
        }
        if switch(ui, is_hidden, [Icon::Eye, Icon::EyeOff], "Hide") {
            session.set_hidden(lines, !is_hidden);
        }
        let is_current = *name == self.current;
        let label = (
            widgets::glyph(if is_current { Icon::CircleDot } else { Icon::Circle }, 12.0).color(theme::ACCENT),
            RichText::new(name).color(if is_hidden { theme::DIM } else { theme::TEXT }),
            RichText::new(lines.len().to_string()).small().weak(),
            Atom::grow(),
        );
        let button = Button::selectable(is_current, label).truncate();
        let response = ui.add_sized([ui.available_width(), widgets::ROW_HEIGHT], button);
        let response =
            response.on_hover_text("A click makes it the layer that new things go into. Right-click for more");
        if response.clicked() {
            session.choose_layer(name);
        }
        let mut renames = response.double_clicked();
        let mut result = Ok(());
        response.context_menu(|ui| {
            if ui.add_enabled(session.has_selection(), Button::new("Move the selection here")).clicked() {
                result = session.move_to_layer(name);
            }
            if ui.button("Select its things").clicked() {
                session.close_all();
                session.select(Vec::from_iter(lines.iter().copied().filter(|line| session.is_selectable(*line))));
            }
            if ui.button("Show it alone").clicked() {
                session.show_only(lines);
            }
            renames |= ui.button("Rename").clicked();
            if ui.button("Remove").on_hover_text("Its things go to the default layer").clicked() {
                result = session.remove_layer(name);
            }
        });
        if renames {
            self.renaming = Some((name.clone(), false));
        }
        result
    }
}

fn height_slice(ui: &mut Ui, commands: &mut CommandQueue, slice: Option<HeightSlice>) {
    widgets::heading(ui, "Height slice");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let Some(slice) = slice else {
            return commands.labelled_button(ui, EditorAction::Slice, "One storey in the 2D panes");
        };
        commands.icon_buttons(ui, [EditorAction::Slice, EditorAction::ShiftSlice(-1.0), EditorAction::ShiftSlice(1.0)]);
        slice::fields(ui, slice, commands);
    });
}

fn filters(ui: &mut Ui, session: &Session, commands: &mut CommandQueue) {
    widgets::heading(ui, "Show");
    let classes = ObjectClass::value_variants();
    ui.columns(2, |columns| {
        for (ui, classes) in columns.iter_mut().zip(classes.chunks(classes.len().div_ceil(2))) {
            ui.spacing_mut().item_spacing.y = 0.0;
            for class in classes {
                let mut is_shown = !session.filter().hides(*class);
                if ui.checkbox(&mut is_shown, format!("{class:?}")).on_hover_text(class.hint()).changed() {
                    commands.run(EditorAction::Filter(*class));
                }
            }
        }
    });
}
