use std::{io, path::PathBuf};

use crate::limits;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// It names the file.
    #[error(transparent)]
    Unwritable(#[from] io::Error),
    #[error("cannot write {}: the world was read from it, so it is left as it is; give another path", .0.display())]
    IsSource(PathBuf),
    #[error("line {0}: splitting this brush into convex ones takes the world past the limit on the work of cutting")]
    TooIntricate(usize),
    #[error("the limit for an exported file is {} GiB", limits::EXPORT_BYTES >> 30)]
    TooLarge,
}
