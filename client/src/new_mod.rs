//! `--new-mod`: a game folder of the user's own, which starts as a copy of the bundled data.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use ozone_engine::assets::DataRoot;
use tempfile::TempDir;

const DATA_FOLDER: &str = "GameData";

/// Returns what to tell the user.
pub fn create(folder: &Path) -> Result<String> {
    let data = folder.join(DATA_FOLDER);
    ensure!(data.symlink_metadata().is_err(), "{} is already there, and is left as it is", data.display());
    let files = unpack(folder).with_context(|| format!("cannot write {}", data.display()))?;
    Ok(format!(
        "Copied {files} files to {}. In {}:\n  \
         ozone                         plays them\n  \
         ozone-editor WORLD            opens one of GameData/Worlds\n  \
         worldcheck GameData/Worlds    checks them all",
        data.display(),
        folder.display(),
    ))
}

/// The copy takes its name only when it is whole.
fn unpack(folder: &Path) -> Result<usize> {
    fs::create_dir_all(folder)?;
    let scratch = TempDir::new_in(folder)?;
    let copy = scratch.path().join(DATA_FOLDER);
    let bundled = DataRoot::bundled("");
    let files = bundled.all_files(|_| true);
    for file in &files {
        fs::create_dir_all(copy.join(file.folder()))?;
        fs::write(copy.join(&file.path), bundled.read(file)?)?;
    }
    fs::rename(copy, folder.join(DATA_FOLDER))?;
    Ok(files.len())
}
