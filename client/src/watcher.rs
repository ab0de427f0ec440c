//! Opens a world again when its file, a script or a prefab's file changes.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Weak, mpsc},
    thread,
    time::{Duration, SystemTime},
};

use anyhow::Result;
use ozone_engine::{
    assets::Scripts,
    prefab::{is_prefab_file, prefab_folders},
    world::{World, WorldSource},
};

use crate::level::Level;

/// Builds each new version of a world on its own thread, so that play goes on meanwhile.
pub struct Watcher {
    versions: mpsc::Receiver<Result<World>>,
    _alive: Arc<()>,
}

impl Watcher {
    pub fn new(level: &Level, world: &World) -> Self {
        let (sender, versions) = mpsc::channel();
        let alive = Arc::new(());
        if let WorldSource::File(file) = level.source.clone() {
            let level = level.clone();
            let alive = Arc::downgrade(&alive);
            let folders = world.assets().scripts().folders() | &prefab_folders(world.assets());
            let look = move || states_of(&file, &folders);
            let seen = look();
            thread::spawn(move || watch(look, seen, &alive, || _ = sender.send(level.open(|_| {}))));
        }
        Self { versions, _alive: alive }
    }

    pub fn newest(&self) -> Option<Result<World>> {
        self.versions.try_iter().last()
    }
}

/// When each file was written, and its length. `None` while the world's own is missing.
type FileStates = Option<BTreeMap<PathBuf, (SystemTime, u64)>>;

fn states_of(world_file: &Path, folders: &BTreeSet<PathBuf>) -> FileStates {
    let state_of = |file: PathBuf| {
        let metadata = fs::metadata(&file).ok()?;
        Some((file, (metadata.modified().ok()?, metadata.len())))
    };
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let scripts = entries.map(|entry| entry.path()).filter(|file| Scripts::is_script(file) || is_prefab_file(file));
    Some(scripts.filter_map(state_of).chain([state_of(world_file.to_owned())?]).collect())
}

fn watch(look: impl Fn() -> FileStates, mut loaded: FileStates, alive: &Weak<()>, reload: impl Fn()) {
    let mut last = loaded.clone();
    while alive.strong_count() > 0 {
        thread::sleep(Duration::from_millis(100));
        let now = look();
        // A file that is still changing may be half written.
        if now == last && now.is_some() && now != loaded {
            loaded.clone_from(&now);
            reload();
        }
        last = now;
    }
}
