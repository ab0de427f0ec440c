//! Notices when one of the open world's scripts is saved.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use ozone_engine::assets::Scripts;

use crate::Wake;

#[derive(Default)]
pub struct ScriptWatcher {
    folders: BTreeSet<PathBuf>,
    watcher: Option<RecommendedWatcher>,
    was_touched: Arc<AtomicBool>,
}

impl ScriptWatcher {
    /// Watches the folders of these scripts from now on. It fails only once for the same ones.
    pub fn follow(&mut self, scripts: &Scripts, wake: &Wake) -> Result<()> {
        if self.folders == *scripts.folders() {
            return Ok(());
        }
        *self = Self { folders: scripts.folders().clone(), ..Self::default() };
        let was_touched = self.was_touched.clone();
        let wake = wake.clone();
        let watcher = self.watcher.insert(notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(|p| Scripts::is_script(p))) {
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
