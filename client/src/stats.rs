//! `--stats-file`: one line about the last frames, for a script or a status bar to read.

use std::{
    path::Path,
    sync::mpsc::{self, SyncSender},
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result};
use glam::DVec3;
use ozone_engine::{
    diagnostics::{Overlay, profiler},
    files,
};

const FRAMES_BETWEEN: u64 = 30;

/// It writes on a thread of its own, so that a slow disk costs no frame.
pub struct StatsFile {
    writer: Option<(SyncSender<String>, JoinHandle<()>)>,
    overlay: Overlay,
    frames: u64,
}

impl StatsFile {
    pub fn create(path: &Path) -> Result<Self> {
        files::write(path, b"").with_context(|| format!("cannot write {}", path.display()))?;
        let ((sender, lines), path) = (mpsc::sync_channel::<String>(1), path.to_owned());
        let thread = thread::spawn(move || {
            if let Err(error) = lines.iter().try_for_each(|line| files::write(&path, line.as_bytes())) {
                log::warn!("{} is no longer kept fresh: {error}", path.display());
            }
        });
        Ok(Self { writer: Some((sender, thread)), overlay: Overlay::default(), frames: 0 })
    }

    pub fn frame_drawn(&mut self, eye: DVec3) {
        if profiler::with(|profiler| Overlay::graph(profiler).next().is_none()) {
            return;
        }
        self.frames += 1;
        if let Some((sender, _)) = self.writer.as_ref().filter(|_| self.frames % FRAMES_BETWEEN == 1) {
            let lines = profiler::with(|profiler| self.overlay.lines(profiler, false));
            let figures: String = lines.iter().map(|line| format!("{}: {} | ", line.label, line.value)).collect();
            _ = sender.try_send(format!("{figures}Position: {:.1},{:.1},{:.1}\n", eye.x, eye.y, eye.z));
        }
    }
}

impl Drop for StatsFile {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}
