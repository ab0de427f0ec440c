//! Turns the files, folders and names on the command line into worlds.

use std::{
    ffi::OsString,
    path::{self, Path, PathBuf},
};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

pub struct World {
    pub label: String,
    /// The value for `--world`.
    pub argument: OsString,
}

impl World {
    pub fn named(name: OsString) -> Self {
        Self { label: name.to_string_lossy().into_owned(), argument: name }
    }

    /// Most worlds are called `World.ozone`, and go by the name of their folder.
    fn at(path: &Path) -> Result<Self> {
        let path = path::absolute(path)?;
        let stem = path.file_stem().filter(|stem| !stem.eq_ignore_ascii_case("world"));
        let label = stem.or_else(|| path.parent()?.file_name()).unwrap_or(path.as_os_str());
        Ok(Self { label: label.to_string_lossy().into_owned(), argument: path.into() })
    }
}

pub fn gather(arguments: &[PathBuf]) -> Result<Vec<World>> {
    let mut worlds = Vec::new();
    for argument in arguments {
        if argument.is_dir() {
            worlds.extend(in_folder(argument)?);
        } else if argument.exists() {
            worlds.push(World::at(argument)?);
        } else {
            let is_name = argument.components().count() == 1 && argument.extension().is_none();
            ensure!(is_name, "{} does not exist", argument.display());
            worlds.push(World::named(argument.into()));
        }
    }
    // Two rows with one label would be no use.
    let labels: Vec<_> = worlds.iter().map(|world| world.label.clone()).collect();
    for world in &mut worlds {
        if labels.iter().filter(|label| **label == world.label).count() > 1 {
            world.label = world.argument.to_string_lossy().into_owned();
        }
    }
    Ok(worlds)
}

fn in_folder(folder: &Path) -> Result<Vec<World>> {
    let mut worlds = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ozone")) && path.is_file() {
            worlds.push(World::at(&path)?);
        }
    }
    ensure!(!worlds.is_empty(), "there is no .ozone file under {}", folder.display());
    Ok(worlds)
}
