//! Which textures the browser lists: all, the recent ones, those in use, or one folder's.

use std::sync::Arc;

use eframe::egui::{ComboBox, Ui};
use ozone_engine::stamp::Stamp;
use rustc_hash::FxHashSet;

use crate::{edit::texture_swap::is_companion, session::Session};

const MOST_RECENT: usize = 24;

#[derive(Clone, Default, PartialEq)]
enum TextureSet {
    #[default]
    All,
    Recent,
    InUse,
    Collection(String),
}

#[derive(Default)]
pub struct TextureFilter {
    chosen: TextureSet,
    /// The newest first.
    recent: Vec<String>,
    /// The order of the recent ones while they are listed, so that a click does not move them.
    listed: Vec<String>,
    in_use: Option<(Stamp, Vec<String>)>,
}

fn collection_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn title(collection: &str) -> &str {
    collection.trim_start_matches("GameData/").trim_start_matches("Tex/")
}

impl TextureFilter {
    /// Call once a frame with the current texture.
    pub fn note(&mut self, current: &str) {
        if self.recent.first().is_none_or(|newest| newest != current) {
            self.recent.retain(|path| path != current);
            self.recent.insert(0, current.to_owned());
            self.recent.truncate(MOST_RECENT);
        }
    }

    pub fn show_collection_of(&mut self, texture: &str) {
        self.chosen = TextureSet::Collection(collection_of(texture).to_owned());
    }

    /// Shows the choices, and returns the textures that pass.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, all: &[String]) -> Vec<String> {
        let all = Vec::from_iter(all.iter().filter(|path| !is_companion(path)));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 4.0;
            ui.selectable_value(&mut self.chosen, TextureSet::All, "All");
            ui.selectable_value(&mut self.chosen, TextureSet::Recent, "Recent");
            ui.selectable_value(&mut self.chosen, TextureSet::InUse, "In use");
            self.collections(ui, &all);
        });
        if self.chosen != TextureSet::Recent || !self.recent.iter().all(|path| self.listed.contains(path)) {
            self.listed.clone_from(&self.recent);
        }
        match &self.chosen {
            TextureSet::All => all.into_iter().cloned().collect(),
            TextureSet::Recent => self.listed.clone(),
            TextureSet::Collection(name) => {
                all.into_iter().filter(|path| collection_of(path) == name).cloned().collect()
            }
            TextureSet::InUse => {
                let stamp = session.world().stamp();
                self.in_use.take_if(|(own, _)| *own != stamp && !session.is_in_gesture());
                self.in_use.get_or_insert_with(|| (stamp, in_use(session, &all))).1.clone()
            }
        }
    }

    fn collections(&mut self, ui: &mut Ui, all: &[&String]) {
        let shown = if let TextureSet::Collection(name) = &self.chosen { title(name) } else { "Collection" };
        let list = ComboBox::from_id_salt("collection").width(ui.available_width()).height(400.0).truncate();
        list.selected_text(shown.to_owned()).show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
            let mut counts = std::collections::BTreeMap::<&str, usize>::new();
            all.iter().for_each(|path| *counts.entry(collection_of(path)).or_default() += 1);
            for (name, count) in counts {
                let label = format!("{} ({count})", title(name));
                ui.selectable_value(&mut self.chosen, TextureSet::Collection(name.to_owned()), label);
            }
        });
    }
}

fn in_use(session: &Session, all: &[&String]) -> Vec<String> {
    let world = session.world();
    let images = world.brushes().flat_map(|brush| brush.surfaces()).filter_map(|own| own.material.image.as_ref());
    let mut seen = FxHashSet::default();
    let paths =
        FxHashSet::from_iter(images.filter(|image| seen.insert(Arc::as_ptr(image))).filter_map(|image| image.path()));
    let is_used =
        |path: &&&String| world.assets().find(path).is_some_and(|found| paths.contains(found.location.path.as_str()));
    all.iter().filter(is_used).map(|path| (*path).clone()).collect()
}
