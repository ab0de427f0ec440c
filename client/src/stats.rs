//! `--stats-file`: one line about the last frames, for a script or a status bar to read.

use std::{
    path::Path,
    sync::mpsc::{self, SyncSender},
    thread::{self, JoinHandle},
};

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{
    diagnostics::{Overlay, profiler},
    output::{self, OutputKind},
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
        output::write(path, OutputKind::StatsLine, b"")?;
        let (sender, lines) = mpsc::sync_channel::<String>(1);
        let path = path.to_owned();
        let thread = thread::spawn(move || {
            let write = |line: String| output::write(&path, OutputKind::StatsLine, line.as_bytes());
            if let Err(error) = lines.iter().try_for_each(write) {
                log::warn!("the stats file is no longer kept fresh: {error}");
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
