//! Images that an import has made, and that no file holds yet.

use std::{collections::BTreeMap, io, sync::Arc};

use super::image::Image;

/// By their paths from the world's folder.
#[derive(Clone, Debug, Default)]
pub struct ImportedImages(BTreeMap<String, Arc<Image>>);

impl ImportedImages {
    pub(crate) fn insert(&mut self, path: String, image: Arc<Image>) {
        self.0.insert(path, image);
    }

    pub fn get(&self, path: &str) -> Option<&Arc<Image>> {
        self.0.get(path)
    }

    /// Sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The bytes of the file that an image would be.
    pub fn png(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).ok_or(io::ErrorKind::NotFound)?.to_png()
    }
}
