//! What the editor asks before it closes or replaces a world, and the answers.

use std::path::PathBuf;

use ozone_engine::{
    export::{ExportFormat, ExportSummary},
    world::WorldSource,
};

use super::{Backup, KeptVersion};

/// Something that closes the open world.
#[derive(Clone, Debug, PartialEq)]
pub enum CloseIntent {
    New,
    Open(WorldSource),
    /// Opens another world, with an earlier version as its first step.
    Restore(KeptVersion),
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PathPurpose {
    Open,
    /// The intent follows the save.
    Save(Option<CloseIntent>),
    Export(ExportFormat),
    /// An image or a WAD to copy beside the world.
    Textures,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StorageQuestion {
    /// Yes saves, and No discards.
    Unsaved(CloseIntent),
    /// Yes loads the file, and No keeps the edits. After Cancel, the next save asks again.
    ChangedOutside,
    /// Yes recovers the first, and No discards it. Cancel leaves them for another time.
    Recover(Vec<Backup>),
    Path(PathPurpose),
    Overwrite(PathBuf, Option<CloseIntent>),
    OverwriteExport(PathBuf, ExportFormat),
    /// Sharing the prefab of this name would change these files.
    OverwritePrefab(String, Vec<PathBuf>),
    Exported(ExportSummary),
    /// Which to restore. Those of the open world come first.
    Versions(Vec<KeptVersion>),
    Failure(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Yes,
    No,
    Cancel,
    Typed(PathBuf),
    /// From the system's dialog, which has asked about overwriting.
    Chosen(PathBuf),
    Restore(KeptVersion),
}
