//! The panels around the panes.

mod browsers;
mod corners;
mod fields;
mod folds;
mod inspector;
mod layers;
mod level;
mod outliner;
pub mod prefabs;
mod problems;
mod surface;
mod texture_filter;
mod uv_view;
mod wires;

use std::ops::RangeInclusive;

use anyhow::Result;
use clap::ValueEnum;
use eframe::egui::{Align, Frame, Layout, Panel, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use rustc_hash::FxHashMap;

use browsers::AssetBrowser;

use super::{commands::CommandQueue, library::AssetLibrary, widgets};
use crate::{
    Editor,
    actions::EditorAction,
    options::{BrowserTab, EditorOptions, Flag},
    session::{SelectionState, Session},
};

const LEFT_PANEL_WIDTHS: RangeInclusive<f32> = 232.0..=640.0;
const INSPECTOR_WIDTHS: RangeInclusive<f32> = 256.0..=640.0;
const PROBLEMS_HEIGHT: f32 = 160.0;
const PROBLEMS_HEIGHTS: RangeInclusive<f32> = 90.0..=500.0;

#[derive(Default)]
pub struct Panels {
    /// What is typed in each tab's search field.
    queries: FxHashMap<BrowserTab, String>,
    outliner: outliner::Outliner,
    layers: layers::LayerList,
    texture_filter: texture_filter::TextureFilter,
    uv_view: uv_view::UvView,
    /// The selection that the right panel last showed.
    inspected: Option<SelectionState>,
}

impl Panels {
    /// Hands each panel its parts of the editor.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, library: &mut AssetLibrary, commands: &mut CommandQueue) {
        let Editor { session, tools, options, status, live_audit, sound, panes, .. } = editor;
        self.texture_filter.note(&tools.draw_settings.texture);
        // They have no fill. The window is cleared to their colour, which is far faster in software than blending.
        let frame = Frame::new().inner_margin(vec2(8.0, 6.0));
        if options.on(Flag::LeftPanel) {
            let panel =
                Panel::left("shelf").frame(frame).default_size(options.left_panel_width).size_range(LEFT_PANEL_WIDTHS);
            let shown = panel.show(ui, |ui| {
                let query = self.queries.entry(options.browser_tab).or_default();
                let browser_tab = options.browser_tab;
                tab_header(ui, &mut options.browser_tab, query, commands);
                ui.push_id(browser_tab, |ui| match browser_tab {
                    BrowserTab::Outliner => self.outliner.show(ui, session, commands, query),
                    BrowserTab::Layers => status.report(self.layers.show(ui, session, commands, panes.slice, query)),
                    BrowserTab::Textures => {
                        let paths = self.texture_filter.show(ui, session, &library.names.textures);
                        browsers::tiles(
                            ui,
                            &mut AssetBrowser { session, tools, status, sound, library, commands },
                            &paths,
                            query,
                            None,
                        );
                    }
                    _ => browsers::show(
                        ui,
                        &mut AssetBrowser { session, tools, status, sound, library, commands },
                        browser_tab,
                        query,
                    ),
                });
            });
            options.left_panel_width = shown.response.rect.width();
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
            panel.show(ui, |ui| problems::show(ui, session, live_audit, status, commands));
        }
    }

    pub fn show_texture(&mut self, texture: &str) {
        self.queries.remove(&BrowserTab::Textures);
        self.texture_filter.show_collection_of(texture);
    }

    fn properties(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        options: &mut EditorOptions,
        library: &mut AssetLibrary,
        commands: &mut CommandQueue,
    ) -> Result<()> {
        // A new selection brings the inspector to the front.
        let is_new = self.inspected.as_ref() != Some(session.selection()) && session.selection_bounds().is_some();
        self.inspected = Some(session.selection().clone());
        let mut is_level = options.on(Flag::Level) && !is_new;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut is_level, false, "Inspector");
            ui.selectable_value(&mut is_level, true, "Level");
        });
        options.set(Flag::Level, is_level);
        ui.separator();
        let tab = |ui: &mut Ui| {
            if is_level {
                level::show(ui, session, library, commands)
            } else {
                self.uv_view.show(ui, session)?;
                inspector::show(ui, session, library, commands)
            }
        };
        ScrollArea::vertical().id_salt(is_level).auto_shrink(false).show(ui, tab).inner
    }
}

/// The tabs and the search field.
fn tab_header(ui: &mut Ui, browser_tab: &mut BrowserTab, query: &mut String, commands: &mut CommandQueue) {
    let subject = if *browser_tab == BrowserTab::Outliner {
        "the world".into()
    } else {
        format!("{browser_tab:?}").to_lowercase()
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 3.0;
        for tab in BrowserTab::value_variants() {
            // The action itself would close a tab that is open.
            if commands.show_icon_button(ui, EditorAction::BrowserTab(*tab)).clicked() {
                *browser_tab = *tab;
            }
        }
    });
    let row = vec2(ui.available_width(), widgets::ROW_HEIGHT);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        if *browser_tab == BrowserTab::Textures {
            let add = EditorAction::AddTextures;
            commands.button(ui, add, widgets::icon_button(Icon::ImagePlus, widgets::ICON_SIZE));
        }
        widgets::search(ui, query, &format!("Search {subject}"));
    });
}
