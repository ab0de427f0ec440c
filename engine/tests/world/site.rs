use std::{fs, path::PathBuf, sync::Arc};

use image::{Rgba, RgbaImage};
use ozone_engine::{
    assets::Image,
    world::{World, WorldSource},
};
use tempfile::TempDir;

/// A data root on disk, for a world called `Home`.
pub struct Site(TempDir);

impl Site {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, from_root: &str) -> PathBuf {
        self.0.path().join("GameData").join(from_root)
    }

    pub fn write(&self, from_root: &str, bytes: impl AsRef<[u8]>) -> &Self {
        ozone_engine::files::write(&self.path(from_root), bytes.as_ref()).unwrap();
        self
    }

    /// An image that [`mark`] tells from others.
    pub fn image(&self, from_root: &str, mark: u8) -> &Self {
        self.picture(from_root, &RgbaImage::from_pixel(1, 1, Rgba([mark, 0, 0, 255])))
    }

    pub fn picture(&self, from_root: &str, pixels: &RgbaImage) -> &Self {
        fs::create_dir_all(self.path(from_root).parent().unwrap()).unwrap();
        pixels.save(self.path(from_root)).unwrap();
        self
    }

    pub fn open(&self, text: &str) -> World {
        self.write("Worlds/Home/World.ozone", text);
        WorldSource::File(self.path("Worlds/Home/World.ozone")).open().unwrap()
    }
}

/// `None` for no image and for one that no site made.
pub fn mark(image: Option<&Arc<Image>>) -> Option<u8> {
    image.map(|image| image.pixels()).filter(|pixels| pixels.width() == 1).map(|pixels| pixels[(0, 0)][0])
}
