//! Notices when a file of one kind, such as a script, is saved in any of some folders.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::Wake;

#[derive(Default)]
pub struct FolderWatcher {
    folders: BTreeSet<PathBuf>,
    watcher: Option<RecommendedWatcher>,
    was_touched: Arc<AtomicBool>,
}

impl FolderWatcher {
    /// Watches these folders from now on. It fails only once for the same ones.
    pub fn follow(&mut self, folders: &BTreeSet<PathBuf>, is_wanted: fn(&Path) -> bool, wake: &Wake) -> Result<()> {
        if self.folders == *folders {
            return Ok(());
        }
        *self = Self { folders: folders.clone(), ..Self::default() };
        let was_touched = self.was_touched.clone();
        let wake = wake.clone();
        let watcher = self.watcher.insert(notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(|p| is_wanted(p))) {
                was_touched.store(true, Ordering::Relaxed);
                wake();
            }
        })?);
        Ok(self.folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?)
    }

    pub fn take_touched(&self) -> bool {
        self.was_touched.swap(false, Ordering::Relaxed)
    }
}
