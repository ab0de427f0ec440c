//! The panels around the panes.

mod browsers;
mod fields;
mod inspector;
mod level;
mod outliner;
mod problems;
mod surface;

use clap::ValueEnum;
use eframe::egui::{Frame, Panel, ScrollArea, Ui, vec2};

use super::{library::Library, widgets};
use crate::{
    Editor,
    actions::Action,
    options::{Flag, Shelf},
};

#[derive(Default)]
pub struct Panels {
    /// What is typed in each shelf's search field.
    queries: [String; 7],
    outliner: outliner::Outliner,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, library: &mut Library) {
        // The window is cleared to their colour, which a software rasteriser does far faster than it blends.
        let frame = Frame::new().inner_margin(vec2(8.0, 6.0));
        if editor.options.on(Flag::Shelf) {
            let panel = Panel::left("shelf")
                .frame(frame)
                .default_size(editor.options.panel_widths[0])
                .size_range(232.0..=640.0);
            editor.options.panel_widths[0] = panel.show(ui, |ui| self.shelf(ui, editor, library)).response.rect.width();
        }
        if editor.options.on(Flag::Inspector) {
            let panel = Panel::right("inspector")
                .frame(frame)
                .default_size(editor.options.panel_widths[1])
                .size_range(256.0..=640.0);
            editor.options.panel_widths[1] = panel.show(ui, |ui| properties(ui, editor, library)).response.rect.width();
        }
        if editor.options.on(Flag::Problems) {
            let panel =
                Panel::bottom("problems").frame(frame).resizable(true).default_size(160.0).size_range(90.0..=500.0);
            panel.show(ui, |ui| problems::show(ui, editor));
        }
    }

    fn shelf(&mut self, ui: &mut Ui, editor: &mut Editor, library: &mut Library) {
        let shelf = editor.options.shelf;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            widgets::icon_actions(ui, editor, Shelf::value_variants().iter().copied().map(Action::Shelf));
        });
        // Its key closes a shelf that is open; its own tab does not.
        editor.options.set(Flag::Shelf, true);
        let query = &mut self.queries[shelf as usize];
        widgets::search(
            ui,
            query,
            &format!(
                "Search {}",
                if shelf == Shelf::Outliner { "the world".into() } else { format!("{shelf:?}").to_lowercase() }
            ),
        );
        ui.push_id(shelf, |ui| match shelf {
            Shelf::Outliner => self.outliner.show(ui, editor, query),
            _ => browsers::show(ui, editor, library, shelf, query),
        });
    }
}

fn properties(ui: &mut Ui, editor: &mut Editor, library: &mut Library) {
    let mut is_level = editor.options.on(Flag::Level);
    // A new selection is something to inspect.
    let (id, marks) = (ui.scope_id().with("marks"), editor.session.marks().clone());
    let is_known = ui.data(|data| data.get_temp(id)).is_some_and(|known: crate::session::Marks| known == marks);
    is_level &= is_known || editor.session.selection_bounds().is_none();
    ui.data_mut(|data| data.insert_temp(id, marks));
    ui.horizontal(|ui| {
        ui.selectable_value(&mut is_level, false, "Inspector");
        ui.selectable_value(&mut is_level, true, "Level");
    });
    editor.options.set(Flag::Level, is_level);
    ui.separator();
    ScrollArea::vertical().id_salt(is_level).auto_shrink(false).show(ui, |ui| {
        let result = if is_level { level::show(ui, editor, library) } else { inspector::show(ui, editor, library) };
        editor.status.report(result);
    });
}
