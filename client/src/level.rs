//! Opening a world to play.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, ensure};
use ozone_engine::{
    assets::{Assets, DataRoot},
    problem::Severity,
    world::{World, WorldSource},
};

/// The parts of opening a level, in their order.
#[derive(Clone, Copy)]
pub enum LoadPhase {
    Reading,
    Building,
    Spawning,
}

#[derive(Clone, PartialEq)]
pub struct Level {
    pub source: WorldSource,
    /// Where its art is sought, if not beside the file.
    pub art: Option<PathBuf>,
}

impl Level {
    /// `on_phase` hears of each phase as it begins.
    pub fn open(&self, on_phase: impl Fn(LoadPhase)) -> Result<World> {
        /// The rest would scroll these out of sight.
        const MOST_SHOWN: usize = 20;
        let (document, own_root) = self.source.load()?;
        let assets = Arc::new(Assets::new(self.data_root(own_root)?));
        on_phase(LoadPhase::Building);
        let world = World::new(self.source.display_path(), document, assets);
        let mut problems = world.problems();
        problems.sort_by_key(|problem| problem.fault.severity != Severity::Error);
        problems.iter().take(MOST_SHOWN).for_each(|problem| log::info!("{problem}"));
        if problems.len() > MOST_SHOWN {
            log::warn!("{} more problems; worldcheck lists them all", problems.len() - MOST_SHOWN);
        }
        ensure!(!world.is_empty(), "{}: it has no statement that can be read", world.file().display());
        on_phase(LoadPhase::Spawning);
        Ok(world)
    }

    fn data_root(&self, own: DataRoot) -> Result<DataRoot> {
        let root = match self.art.as_deref() {
            None => return Ok(own),
            Some(folder) if folder.is_dir() => DataRoot::above(folder)?,
            Some(name) => WorldSource::find(name, own.disk())?.data_root()?,
        };
        Ok(if self.source.map_file().is_some() { root.with_imported(own.imported().clone()) } else { root })
    }

    /// As `--world` takes it, from any folder.
    pub fn argument(&self) -> String {
        match &self.source {
            WorldSource::File(file) => std::path::absolute(file).unwrap_or(file.clone()).display().to_string(),
            WorldSource::Bundled(name) => (*name).to_owned(),
        }
    }
}
