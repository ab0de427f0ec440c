//! A saved game. `docs/gameplay.md` describes the file.

mod definitions;
mod footing;
mod history;
mod legacy;
mod manifest;
mod matching;
mod merge;
mod restore;
mod rewire;

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

pub use restore::{Fit, Restored};

use self::{
    definitions::Baseline,
    manifest::{Landmark, Manifest},
};
use super::{Recording, Simulation, Tally, entry::LevelEntry, state::GameState};
use crate::{
    files, text,
    world::{Explored, World},
};

const MAGIC: &str = "ozone-save";
/// What each version added has a default, with which an older save is read.
const VERSION: u32 = 3;

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{}: {cause}", .file.display())]
    Io { file: PathBuf, cause: io::Error },
    #[error("{}:{line}: {cause}", .file.display())]
    Damaged { file: PathBuf, line: usize, cause: String },
    #[error("the save does not fit {world}: {cause}")]
    Unfit { world: String, cause: String },
}

/// To load: [`Self::read`], open [`Self::world`], and [`Self::restore`]. None of them changes the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// As `--world` takes it.
    pub world: String,
    /// Of the world's text.
    checksum: u32,
    state: GameState,
    /// The same in all the saves that go back to one new game. It is 0 before version 3.
    #[serde(default)]
    pub playthrough: u32,
    /// These three came with version 3.
    entry: Option<LevelEntry>,
    manifest: Option<Manifest>,
    baseline: Option<Baseline>,
    /// The objects of the wiring, in their order, if the state names any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    wired: Vec<Landmark>,
    /// What the automap shows.
    #[serde(default, skip_serializing_if = "Explored::is_empty")]
    pub explored: Explored,
}

impl Save {
    /// `name` is the world as `--world` takes it.
    pub fn new(name: &str, world: &World, simulation: &Simulation) -> Self {
        let Simulation { level, state, entry, .. } = simulation;
        Self {
            world: name.to_owned(),
            checksum: Recording::checksum_of(world),
            state: state.clone(),
            playthrough: 0,
            entry: Some(entry.clone()),
            manifest: Some(Manifest::of(world, level)),
            baseline: Some(Baseline::of(world, level, state)),
            wired: rewire::landmarks_for(state, &level.wiring),
            explored: Explored::default(),
        }
    }

    /// Since the game began, through every level.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// The level's name, time and kills, for a list of saves.
    pub fn tally(&self) -> &Tally {
        &self.state.tally
    }

    pub fn player_stats(&self) -> &super::PlayerStats {
        &self.state.player.stats
    }

    /// Leaves either the old file or the new one, and makes the folders above it.
    pub fn write(&self, file: &Path) -> Result<(), SaveError> {
        let write = || {
            let body = serde_json::to_string(self)?;
            files::write(
                file,
                format!("{MAGIC} {VERSION} {:08x}\n{body}\n", crc32fast::hash(body.as_bytes())).as_bytes(),
            )
        };
        write().map_err(|cause| SaveError::Io { file: file.to_owned(), cause })
    }

    pub fn read(file: &Path) -> Result<Self, SaveError> {
        let damaged = |line, cause: String| SaveError::Damaged { file: file.to_owned(), line, cause };
        let bytes = files::read(file).map_err(|cause| SaveError::Io { file: file.to_owned(), cause })?;
        let text = text::decode(&bytes).map_err(|cause| damaged(1, cause.to_string()))?;
        let (header, body) = text.trim_start().split_once('\n').unwrap_or((&text, ""));
        let body = body.trim();
        match header.split_whitespace().collect::<Vec<_>>()[..] {
            [MAGIC, version, ..] if !version.parse().is_ok_and(|version| (1..=VERSION).contains(&version)) => {
                Err(damaged(1, format!("this is version {version}, and only 1 to {VERSION} can be read")))
            }
            [MAGIC, _, sum] if u32::from_str_radix(sum, 16) == Ok(crc32fast::hash(body.as_bytes())) => {
                serde_json::from_str(body).map_err(|error| damaged(1 + error.line(), error.to_string()))
            }
            [MAGIC, ..] => Err(damaged(1, "the save is damaged or cut off: its checksum is wrong".into())),
            _ => Err(damaged(1, format!("a save starts with `{MAGIC}`"))),
        }
    }

    /// The game as it was, as far as the world still allows. Input should go on from [`Simulation::look`] and
    /// [`Simulation::mode`].
    pub fn restore(&self, world: &World) -> Result<Restored, SaveError> {
        restore::restore(self, world).map_err(|cause| SaveError::Unfit { world: world.name(), cause })
    }
}
