//! What both importers need: the files that a model names, and a place for warnings.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    assets::{image::Image, root::Location, store::AssetStore},
    problem::Fault,
};

/// A damaged file could otherwise fill the report.
const MOST_WARNINGS: usize = 16;

pub struct ImportContext<'a> {
    pub store: &'a AssetStore,
    pub file: &'a Location,
    not_drawn: BTreeSet<String>,
    warnings: Vec<Fault>,
}

impl<'a> ImportContext<'a> {
    pub fn new(store: &'a AssetStore, file: &'a Location) -> Self {
        Self { store, file, not_drawn: BTreeSet::new(), warnings: Vec::new() }
    }

    /// Notes a feature that the file uses, and that would show in other programs.
    pub fn not_drawn(&mut self, feature: &str) {
        if self.not_drawn.len() < MOST_WARNINGS && !self.not_drawn.contains(feature) {
            self.not_drawn.insert(format!("{feature:.60}"));
        }
    }

    pub fn unreadable(&mut self, what: &str, cause: &str) {
        self.warn("unreadable-asset", format!("has {what:.200}, which cannot be read: {cause}"));
    }

    fn warn(&mut self, rule: &'static str, message: String) {
        let message = format!("`{}` {message}", self.file);
        if self.warnings.len() < MOST_WARNINGS && self.warnings.iter().all(|known| known.message != message) {
            self.warnings.push(Fault::warning(rule, 0..0, message));
        }
    }

    /// Looks for a path that is written in the file `beside`, and warns if it is missing. Exporters often write
    /// where a file lay on the artist's machine, so its name alone is tried too.
    pub fn find(&mut self, written: &str, beside: &Location) -> Option<Location> {
        let root = self.store.root();
        let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
        let found = root.find(written, beside.folder()).or_else(|| root.find(name, beside.folder()));
        if found.is_none() {
            self.warn("missing-asset", format!("names `{written:.200}`, which is not in the data root"));
        }
        found.map(|found| found.location)
    }

    /// `None`, with a warning, if it cannot be had.
    pub fn image(&mut self, written: &str, beside: &Location) -> Option<Arc<Image>> {
        let image = self.store.image_file(&self.find(written, beside)?);
        image.inspect_err(|cause| self.unreadable(&format!("the image `{written}`"), cause)).ok()
    }

    pub fn into_warnings(mut self) -> Vec<Fault> {
        if !self.not_drawn.is_empty() {
            let features = Vec::from_iter(self.not_drawn).join(", ");
            let message = format!("`{}` is drawn without its {features}", self.file);
            let hint = "bake them into its colours or its mesh, or export it without them";
            self.warnings.push(Fault::warning("unsupported-asset", 0..0, message).hint(hint));
        }
        self.warnings
    }
}
