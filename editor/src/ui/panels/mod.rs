//! The panels around the panes.

mod browsers;
mod fields;
mod inspector;
mod level;
mod outliner;
mod problems;
mod surface;

use std::ops::RangeInclusive;

use anyhow::Result;
use clap::ValueEnum;
use eframe::egui::{Frame, Panel, ScrollArea, Ui, vec2};

use rustc_hash::FxHashMap;

use browsers::AssetBrowser;

use super::{commands::CommandQueue, library::Library, widgets};
use crate::{
    Editor,
    actions::Action,
    options::{Flag, Options, Shelf},
    session::{Marks, Session},
};

const SHELF_WIDTHS: RangeInclusive<f32> = 232.0..=640.0;
const INSPECTOR_WIDTHS: RangeInclusive<f32> = 256.0..=640.0;
const PROBLEMS_HEIGHT: f32 = 160.0;
const PROBLEMS_HEIGHTS: RangeInclusive<f32> = 90.0..=500.0;

#[derive(Default)]
pub struct Panels {
    /// What is typed in each tab's search field.
    queries: FxHashMap<Shelf, String>,
    outliner: outliner::Outliner,
    /// The selection that the right panel last showed.
    inspected: Option<Marks>,
}

impl Panels {
    /// Hands each panel its parts of the editor.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, library: &mut Library, commands: &mut CommandQueue) {
        let Editor { session, tools, options, status, checker, .. } = editor;
        // They have no fill. The window is cleared to their colour, which is far faster in software than blending.
        let frame = Frame::new().inner_margin(vec2(8.0, 6.0));
        if options.on(Flag::Shelf) {
            let panel = Panel::left("shelf").frame(frame).default_size(options.shelf_width).size_range(SHELF_WIDTHS);
            let shown = panel.show(ui, |ui| {
                let query = self.queries.entry(options.shelf).or_default();
                let shelf = options.shelf;
                shelf_header(ui, &mut options.shelf, query, commands);
                ui.push_id(shelf, |ui| match shelf {
                    Shelf::Outliner => self.outliner.show(ui, session, commands, query),
                    _ => browsers::show(
                        ui,
                        &mut AssetBrowser { session, tools, status, library, commands },
                        shelf,
                        query,
                    ),
                });
            });
            options.shelf_width = shown.response.rect.width();
        }
        if options.on(Flag::Inspector) {
            let panel = Panel::right("inspector")
                .frame(frame)
                .default_size(options.inspector_width)
                .size_range(INSPECTOR_WIDTHS);
            let shown = panel.show(ui, |ui| self.properties(ui, session, options, library, commands));
            options.inspector_width = shown.response.rect.width();
            status.report(shown.inner);
        }
        if options.on(Flag::Problems) {
            let panel = Panel::bottom("problems")
                .frame(frame)
                .resizable(true)
                .default_size(PROBLEMS_HEIGHT)
                .size_range(PROBLEMS_HEIGHTS);
            panel.show(ui, |ui| problems::show(ui, session, checker, status, commands));
        }
    }

    fn properties(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        options: &mut Options,
        library: &mut Library,
        commands: &mut CommandQueue,
    ) -> Result<()> {
        // A new selection brings the inspector to the front.
        let is_new = self.inspected.as_ref() != Some(session.marks()) && session.selection_bounds().is_some();
        self.inspected = Some(session.marks().clone());
        let mut is_level = options.on(Flag::Level) && !is_new;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut is_level, false, "Inspector");
            ui.selectable_value(&mut is_level, true, "Level");
        });
        options.set(Flag::Level, is_level);
        ui.separator();
        let tab = |ui: &mut Ui| {
            if is_level { level::show(ui, session, library) } else { inspector::show(ui, session, library, commands) }
        };
        ScrollArea::vertical().id_salt(is_level).auto_shrink(false).show(ui, tab).inner
    }
}

/// The tabs and the search field.
fn shelf_header(ui: &mut Ui, shelf: &mut Shelf, query: &mut String, commands: &CommandQueue) {
    let subject = if *shelf == Shelf::Outliner { "the world".into() } else { format!("{shelf:?}").to_lowercase() };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for tab in Shelf::value_variants() {
            // The action itself would close a tab that is open.
            if commands.show_icon_button(ui, Action::Shelf(*tab)).clicked() {
                *shelf = *tab;
            }
        }
    });
    widgets::search(ui, query, &format!("Search {subject}"));
}
