//! Finds files near a map, in any letter case. The paths that it names are often those of its author's machine.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

/// Enough to get from `id1/maps/src/e1` to the folder above `id1`.
const FOLDERS_UP: usize = 4;

pub struct NearbyFiles {
    /// The map's folder and those above it, nearest first.
    folders: Vec<PathBuf>,
    /// For each folder that was listed, its entries by their names in lower case.
    listings: FxHashMap<PathBuf, FxHashMap<String, PathBuf>>,
}

impl NearbyFiles {
    pub fn new(map: &Path) -> Self {
        let folders = map.ancestors().skip(1).take(1 + FOLDERS_UP).map(Path::to_owned).collect();
        Self { folders, listings: FxHashMap::default() }
    }

    /// The first of these relative paths that leads to a file, from the nearest folder where any does.
    pub fn find(&mut self, paths: &[String]) -> Option<PathBuf> {
        self.folders.clone().iter().find_map(|folder| paths.iter().find_map(|path| self.follow(folder, path)))
    }

    /// By the path as it is written, or else by the file's name in the folders where people keep WADs.
    pub fn find_wad(&mut self, written: &str) -> Option<PathBuf> {
        let written = written.replace('\\', "/");
        // Windows would ask the network about a path that starts with two slashes.
        if Path::new(&written).is_absolute() && !written.starts_with("//") && Path::new(&written).is_file() {
            return Some(written.into());
        }
        let name = written.rsplit('/').next()?;
        self.find(std::slice::from_ref(&written)).or_else(|| {
            self.folders.clone().iter().find_map(|folder| {
                let holds_wads = |name: &str| name.contains("wad") || ["gfx", "textures"].contains(&name);
                let below = self.list(folder).iter().filter(|(name, _)| holds_wads(name));
                let mut places: Vec<PathBuf> = below.map(|(_, path)| path.clone()).chain([folder.clone()]).collect();
                places.sort();
                places.iter().find_map(|place| self.follow(place, name))
            })
        })
    }

    fn follow(&mut self, folder: &Path, path: &str) -> Option<PathBuf> {
        let mut end = folder.to_owned();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = end.pop(),
                name => end = self.list(&end).get(&name.to_lowercase())?.clone(),
            }
        }
        end.is_file().then_some(end)
    }

    fn list(&mut self, folder: &Path) -> &FxHashMap<String, PathBuf> {
        self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
            // Of names that differ only in case, the same one wins on every run.
            entries.sort_by_cached_key(|entry| entry.file_name());
            entries.iter().map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path())).collect()
        })
    }
}
