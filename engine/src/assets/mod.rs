//! A world's images and models. Each path is resolved and each file decoded once; what cannot be had gets a
//! placeholder.

mod cache;
mod collision_mesh;
mod image;
mod import;
mod imported;
mod model;
mod model_part;
mod placeholder;
mod rig;
mod root;
mod scripts;
mod store;

use std::{
    io,
    ops::Range,
    path::Path,
    sync::{Arc, OnceLock},
};

pub use self::image::Image;
pub use imported::ImportedImages;
pub use model::Model;
pub use model_part::{AlphaMode, Emission, GAMMA, ModelPart, ModelVertex, VertexColours, Wrap};
pub use rig::{AnimationClip, Rig};
pub use root::{DataRoot, Found, Location, TEXTURE_FOLDER, is_absolute};
pub use scripts::Scripts;

use crate::problem::{Fault, Problem};
use cache::Cache;
use store::AssetStore;

/// An asset or its placeholder, with what is wrong with its file.
pub struct Loaded<T> {
    pub asset: Arc<T>,
    is_placeholder: bool,
    warnings: Arc<[Fault]>,
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        Self { asset: self.asset.clone(), is_placeholder: self.is_placeholder, warnings: self.warnings.clone() }
    }
}

impl<T> Loaded<T> {
    pub fn is_placeholder(&self) -> bool {
        self.is_placeholder
    }

    pub fn has_warnings(&self) -> bool {
        !self.warnings.is_empty()
    }

    /// The asset. Its warnings are added to `faults`, at `span`.
    pub fn report(self, span: Range<usize>, faults: &mut Vec<Fault>) -> Arc<T> {
        faults.extend(self.warnings.iter().map(|fault| Fault { span: span.clone(), ..fault.clone() }));
        self.asset
    }
}

/// The warning for a path that leads to no file.
pub fn missing(written: &str, span: Range<usize>) -> Fault {
    Fault::warning("missing-asset", span, format!("`{written}` is not in the data root"))
        .hint("a path starts with GameData/, or at the folder of the file that names it")
}

/// The error for a script or a world that is there and cannot be read.
pub(crate) fn unreadable(file: &Arc<Path>, cause: &io::Error) -> Problem {
    Fault::error("unreadable-asset", 0..0, format!("the file cannot be read: {cause}")).at(file, 1, "")
}

pub struct Assets {
    store: AssetStore,
    paths: Cache<String, Option<Found>>,
    images: Cache<String, Loaded<Image>>,
    images_beside: Cache<(Location, String), Arc<Image>>,
    models: Cache<String, Loaded<Model>>,
    model_files: Cache<Location, Result<Arc<Model>, String>>,
    model_placeholders: Cache<String, Arc<Model>>,
    tileset: OnceLock<Vec<(Location, Arc<Image>)>>,
    scripts: OnceLock<Scripts>,
}

impl Assets {
    pub fn new(root: DataRoot) -> Self {
        Self {
            store: AssetStore::new(root),
            paths: Cache::default(),
            images: Cache::default(),
            images_beside: Cache::default(),
            models: Cache::default(),
            model_files: Cache::default(),
            model_placeholders: Cache::default(),
            tileset: OnceLock::new(),
            scripts: OnceLock::new(),
        }
    }

    pub fn root(&self) -> &DataRoot {
        self.store.root()
    }

    /// Looks for a path as it is written in the world file.
    pub fn find(&self, written: &str) -> Option<Found> {
        self.paths.get(written, || self.root().find(written, self.root().world_folder()))
    }

    pub fn image(&self, written: &str) -> Loaded<Image> {
        self.images.get(written, || {
            self.load(written, |file| self.store.image_file(file), || self.store.image_placeholder(written))
        })
    }

    pub fn model(&self, written: &str) -> Loaded<Model> {
        self.models.get(written, || {
            let placeholder =
                || self.store.placeholder(&self.model_placeholders, written, placeholder::model::stand_in);
            let loaded = self.load(written, |file| self.model_file(file), placeholder);
            if loaded.is_placeholder { loaded } else { Loaded { warnings: loaded.asset.warnings().into(), ..loaded } }
        })
    }

    /// Slot 1 comes first.
    pub fn tileset(&self) -> &[(Location, Arc<Image>)] {
        self.tileset.get_or_init(|| {
            let files = self.root().files_in(&format!("{}/oztex/tileset", self.root().world_folder()));
            let images = files.into_iter().filter(|file| file.has_extension("png"));
            let read = |file: Location| {
                let warn = |cause: &String| log::warn!("{file} cannot be read, so later slots move up: {cause}");
                self.store.image_file(&file).inspect_err(warn).ok().map(|image| (file, image))
            };
            images.filter_map(read).collect()
        })
    }

    pub fn scripts(&self) -> &Scripts {
        self.scripts.get_or_init(|| Scripts::load(self.root()))
    }

    /// Fails if `output` is an image or a model that has been loaded, which no output may replace.
    pub fn check_not_in_use(&self, output: &Path) -> io::Result<()> {
        let Ok(real_output) = output.canonicalize() else { return Ok(()) };
        let is_output = |file: &Location| self.root().display_path(file).canonicalize().is_ok_and(|p| p == real_output);
        let is_output = |file: &Location| !file.is_bundled && is_output(file);
        let is_image = self.store.has_read_image(is_output);
        if is_image || self.model_files.has_key(is_output) {
            let kind = if is_image { "image" } else { "model" };
            let cause = format!("the world uses this {kind}, so it is left as it is; give another path");
            return Err(io::Error::other(format!("cannot write {}: {cause}", output.display())));
        }
        Ok(())
    }

    fn model_file(&self, file: &Location) -> Result<Arc<Model>, String> {
        self.model_files.get(file, || self.store.hold(|| import::read_model(&self.store, file), Model::bytes))
    }

    /// An image that a script names.
    pub(crate) fn image_beside(&self, file: &Location, written: &str) -> Arc<Image> {
        self.images_beside.get(&(file.clone(), written.to_owned()), || {
            let found = self.root().find(written, file.folder());
            found.and_then(|found| self.store.image_file(&found.location).ok()).unwrap_or_else(|| {
                log::warn!("{file}: its image `{written}` is missing or unreadable");
                self.store.image_placeholder(written)
            })
        })
    }

    fn load<T>(
        &self,
        written: &str,
        read: impl Fn(&Location) -> Result<Arc<T>, String>,
        placeholder: impl FnOnce() -> Arc<T>,
    ) -> Loaded<T> {
        let fault = match self.find(written).map(|found| read(&found.location)) {
            Some(Ok(asset)) => return Loaded { asset, is_placeholder: false, warnings: Arc::default() },
            Some(Err(cause)) => {
                Fault::warning("unreadable-asset", 0..0, format!("`{written}` cannot be read: {cause}"))
            }
            None => missing(written, 0..0),
        };
        Loaded { asset: placeholder(), is_placeholder: true, warnings: Arc::new([fault]) }
    }
}
