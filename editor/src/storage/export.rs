//! Exports a copy of the world on a thread, so that the window stays alive for a large one.

use std::{
    path::PathBuf,
    sync::mpsc::{Receiver, TryRecvError, channel},
};

use anyhow::{Result, anyhow};
use ozone_engine::{
    export::{ExportError, ExportFormat, ExportSummary},
    world::World,
};

use crate::Wake;

pub struct ExportJob(Receiver<Result<ExportSummary, ExportError>>);

impl ExportJob {
    pub fn start(world: World, format: ExportFormat, path: PathBuf, wake: Wake) -> Self {
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            _ = sender.send(format.write(&world, &path));
            wake();
        });
        Self(receiver)
    }

    /// `None` while it runs.
    pub fn poll(&self) -> Option<Result<ExportSummary>> {
        match self.0.try_recv() {
            Ok(result) => Some(result.map_err(Into::into)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(anyhow!("the export stopped before it had written its file"))),
        }
    }

    pub fn wait(self) -> Result<ExportSummary> {
        Ok(self.0.recv()??)
    }
}

/// The extension is added, never swapped, so that the file has the name that was typed.
pub fn file_at(path: PathBuf, format: ExportFormat, world_name: &str) -> PathBuf {
    match ExportFormat::of_path(&path) {
        _ if path.is_dir() => path.join(world_name).with_added_extension(format.extension()),
        Some(own) if own == format => path,
        _ => path.with_added_extension(format.extension()),
    }
}
