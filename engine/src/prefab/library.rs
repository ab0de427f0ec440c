//! Prefabs in files, which any world of a data root can place.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;

use super::definition::{Prefab, PrefabSource};
use crate::{
    assets::{Assets, Location},
    document::{Document, LineWriter, Value},
};

pub const PREFAB_FOLDER: &str = "Prefabs";
pub const PREFAB_EXTENSION: &str = "ozprefab";

/// A prefab, or the reason why its file cannot be read.
type PrefabFile = Result<Arc<Prefab>, String>;

/// Copies of a world share it, so that they agree on their lines even if a file changes.
#[derive(Clone, Default)]
pub(super) struct PrefabLibrary(Arc<Mutex<FxHashMap<Location, PrefabFile>>>);

impl PrefabLibrary {
    pub fn find(&self, name: &str, assets: &Assets) -> Option<Arc<Prefab>> {
        self.open(name, assets)?.ok()
    }

    /// `None` if there is no such file.
    pub fn open(&self, name: &str, assets: &Assets) -> Option<PrefabFile> {
        let file = assets.find(&format!("{PREFAB_FOLDER}/{name}.{PREFAB_EXTENSION}"))?.location;
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Some(files.entry(file).or_insert_with_key(|file| read(name, file, assets)).clone())
    }
}

fn read(name: &str, file: &Location, assets: &Assets) -> PrefabFile {
    let unreadable = |cause: String| format!("{file} cannot be read: {cause}");
    let bytes = assets.root().read(file).map_err(|error| unreadable(error.to_string()))?;
    let document = Document::from_bytes(&bytes).map_err(|error| unreadable(error.to_string()))?;
    let source = PrefabSource::File { path: assets.root().display_path(file).into(), document: document.clone() };
    let own_spelling = stem_of(file.name()).filter(|stem| stem.to_lowercase() == name.to_lowercase());
    let mut prefab = Prefab::read(own_spelling.unwrap_or(name), source, document.lines().iter());
    if prefab.parts.is_empty() && prefab.faults.is_empty() {
        return Err(format!("{file} has no statement"));
    }
    for part in &mut prefab.parts {
        if let Some(text) = with_paths_for_world(&part.text, file, assets) {
            part.text = text;
        }
    }
    Ok(Arc::new(prefab))
}

/// A path may start at the prefab's own folder, where the world would not look.
fn with_paths_for_world(text: &str, file: &Location, assets: &Assets) -> Option<String> {
    let old = LineWriter::edit(text).ok()?;
    let mut line = old.clone();
    let statement = old.statement();
    for field in statement.fields.iter().filter(|field| field.arg.kind.is_path()) {
        if let Value::Text(path) = field.value
            && statement.field_of(field.face, field.arg.id) == Some(field)
            && let Some(found) = assets.root().find(path, file.folder())
            && assets.find(path).is_none_or(|other| other.location != found.location)
        {
            line.set(field.face, field.arg.id, Value::Text(&found.location.to_string())).ok()?;
        }
    }
    Some(line.text().to_owned())
}

pub fn is_prefab_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(PREFAB_EXTENSION))
}

/// The folders on disk that hold the prefab files of a world.
pub fn prefab_folders(assets: &Assets) -> BTreeSet<PathBuf> {
    let root = assets.root();
    let files = files_on_disk(assets).filter(|file| !file.is_bundled);
    files.filter_map(|file| Some(root.display_path(&file).parent()?.to_owned())).collect()
}

fn files_on_disk(assets: &Assets) -> impl Iterator<Item = Location> {
    let root = assets.root();
    let folders = [format!("{}/{PREFAB_FOLDER}", root.world_folder()), PREFAB_FOLDER.to_owned()];
    folders.into_iter().flat_map(|folder| root.files_in(&folder))
}

/// The names of the prefab files that a world can place: its own, its data root's and the bundled ones.
pub fn prefab_files(assets: &Assets) -> BTreeSet<String> {
    let on_disk = files_on_disk(assets).map(|file| file.name().to_owned());
    let files = on_disk.chain(ozone_game_data::list(PREFAB_FOLDER).map(|(name, _)| name.to_owned()));
    files.filter_map(|file| stem_of(&file).map(str::to_owned)).collect()
}

/// `None` for a file that is not a prefab's.
fn stem_of(file_name: &str) -> Option<&str> {
    let (stem, extension) = file_name.rsplit_once('.')?;
    extension.eq_ignore_ascii_case(PREFAB_EXTENSION).then_some(stem)
}
