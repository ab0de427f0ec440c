//! Finds the models of items, NPCs and projectiles.

use std::{cell::RefCell, collections::HashSet, sync::Arc};

use ozone_engine::{
    assets::{Assets, Model},
    sim::ItemType,
};

use crate::text::text;

/// It warns once of each model that it cannot have or draw in full.
#[derive(Default)]
pub struct ModelResolver(RefCell<HashSet<String>>);

impl ModelResolver {
    /// A missing model gives way to the bundled one at `fallback`, below `Models`, and failing that to a placeholder.
    pub fn model(&self, assets: &Assets, path: &str, fallback: std::fmt::Arguments) -> Arc<Model> {
        let own = assets.model(path);
        if own.has_warnings() && !self.0.borrow().contains(path) {
            self.0.borrow_mut().insert(path.to_owned());
            let mut faults = Vec::new();
            own.clone().report(0..0, &mut faults);
            faults.iter().for_each(|fault| log::warn!("{}", fault.message));
        }
        if !own.is_placeholder() {
            return own.asset;
        }
        let fallback = assets.model(&text!("GameData/Models/{fallback}.glb"));
        if fallback.is_placeholder() { own.asset } else { fallback.asset }
    }

    pub fn item(&self, assets: &Assets, item: &ItemType, path: &str) -> Arc<Model> {
        let folder = if item.weapon().is_some() { "Weapons" } else { "Items" };
        self.model(assets, path, format_args!("{folder}/{}", item.name))
    }
}
