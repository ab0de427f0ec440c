//! Turns the files, folders and names on the command line into worlds.

use std::{
    ffi::OsString,
    path::{self, Path, PathBuf},
};

use anyhow::{Result, ensure};
use ozone_engine::world::WorldSource;

pub struct BenchWorld {
    pub label: String,
    /// The value for `--world`.
    pub argument: OsString,
}

impl BenchWorld {
    pub fn named(name: OsString) -> Self {
        Self { label: name.to_string_lossy().into_owned(), argument: name }
    }

    fn at(path: &Path) -> Result<Self> {
        Ok(Self { label: WorldSource::File(path.to_owned()).name(), argument: path::absolute(path)?.into() })
    }
}

pub fn gather(arguments: &[PathBuf]) -> Result<Vec<BenchWorld>> {
    let mut worlds = Vec::new();
    for argument in arguments {
        if argument.is_dir() {
            for file in WorldSource::files_under(argument)? {
                worlds.push(BenchWorld::at(&file)?);
            }
        } else if argument.exists() {
            worlds.push(BenchWorld::at(argument)?);
        } else {
            let is_name = argument.components().count() == 1 && argument.extension().is_none();
            ensure!(is_name, "{} does not exist", argument.display());
            worlds.push(BenchWorld::named(argument.into()));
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
