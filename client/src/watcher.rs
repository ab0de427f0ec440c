//! Opens a world again when its file changes.

use std::{
    fs,
    path::Path,
    sync::{Arc, Weak, mpsc},
    thread,
    time::Duration,
};

use anyhow::Result;
use ozone_engine::world::{World, WorldSource};

use crate::level::Level;

/// Builds each new version of a world on its own thread, so that play goes on meanwhile.
pub struct Watcher {
    versions: mpsc::Receiver<Result<World>>,
    _alive: Arc<()>,
}

impl Watcher {
    pub fn new(level: &Level) -> Self {
        let (sender, versions) = mpsc::channel();
        let alive = Arc::new(());
        if let WorldSource::File(file) = level.source.clone() {
            let level = level.clone();
            let alive = Arc::downgrade(&alive);
            let seen = state_of(&file);
            thread::spawn(move || watch(&file, seen, &alive, || _ = sender.send(level.open(|_| {}))));
        }
        Self { versions, _alive: alive }
    }

    pub fn newest(&self) -> Option<Result<World>> {
        self.versions.try_iter().last()
    }
}

type FileState = Option<(std::time::SystemTime, u64)>;

fn state_of(file: &Path) -> FileState {
    fs::metadata(file).and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

fn watch(file: &Path, mut loaded: FileState, alive: &Weak<()>, reload: impl Fn()) {
    let mut last = loaded;
    while alive.strong_count() > 0 {
        thread::sleep(Duration::from_millis(100));
        let now = state_of(file);
        // A file that is still changing may be half written.
        if std::mem::replace(&mut last, now) == now && now.is_some() && now != loaded {
            loaded = now;
            reload();
        }
    }
}
