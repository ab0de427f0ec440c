//! What loading any asset needs: the data root, the images decoded so far, and the limits on memory and placeholders.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use super::{
    cache::Cache,
    image::Image,
    placeholder,
    root::{DataRoot, Location},
};
use crate::limits;

pub struct AssetStore {
    root: DataRoot,
    image_files: Cache<Location, Result<Arc<Image>, String>>,
    image_placeholders: Cache<String, Arc<Image>>,
    bytes_held: AtomicUsize,
    placeholders: AtomicUsize,
}

impl AssetStore {
    pub fn new(root: DataRoot) -> Self {
        Self {
            root,
            image_files: Cache::default(),
            image_placeholders: Cache::default(),
            bytes_held: AtomicUsize::new(0),
            placeholders: AtomicUsize::new(0),
        }
    }

    pub fn root(&self) -> &DataRoot {
        &self.root
    }

    pub fn has_read_image(&self, is_wanted: impl Fn(&Location) -> bool) -> bool {
        self.image_files.has_key(is_wanted)
    }

    pub fn image_file(&self, file: &Location) -> Result<Arc<Image>, String> {
        let image = self.image_files.get(file, || {
            if let Some(image) = self.root.imported_path(file).and_then(|path| self.root.imported().get(path)) {
                return Ok(image.clone());
            }
            let bytes = self.root.read(file).map_err(|error| error.to_string())?;
            self.decode_image(&file.path, &bytes)
        })?;
        image.path.get_or_init(|| file.path.clone());
        Ok(image)
    }

    pub fn decode_image(&self, name: &str, bytes: &[u8]) -> Result<Arc<Image>, String> {
        self.hold(|| Image::decode(name, bytes), Image::bytes)
    }

    /// Counts an asset against the limit. Once that is passed, no more are decoded.
    pub fn hold<T>(
        &self,
        decode: impl FnOnce() -> Result<T, String>,
        bytes: fn(&T) -> usize,
    ) -> Result<Arc<T>, String> {
        let add = |bytes: usize| match self.bytes_held.fetch_add(bytes, Ordering::Relaxed) + bytes {
            0..=limits::ART_BYTES => Ok(()),
            _ => Err(format!("the limit for a world's images and models is {} GiB unpacked", limits::ART_BYTES >> 30)),
        };
        add(0)?;
        let asset = decode()?;
        add(bytes(&asset))?;
        Ok(Arc::new(asset))
    }

    pub fn image_placeholder(&self, written: &str) -> Arc<Image> {
        self.placeholder(&self.image_placeholders, written, placeholder::image::stand_in)
    }

    /// Past the limit, all missing files share one.
    pub fn placeholder<T>(&self, made: &Cache<String, Arc<T>>, written: &str, make: fn(&str) -> T) -> Arc<T> {
        let name = if self.placeholders.fetch_add(1, Ordering::Relaxed) < limits::PLACEHOLDERS { written } else { "" };
        made.get(name, || Arc::new(make(name)))
    }
}
