//! The saves folder. Only the names here become files, so no save lies outside it.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};
use ozone_engine::{
    files,
    sim::{Life, STEP_SECONDS, Save},
};

use crate::{game::Game, text::spoken};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaveSlot {
    /// Of its file, and in the console.
    pub name: &'static str,
    pub label: &'static str,
}

const fn slot(name: &'static str, label: &'static str) -> SaveSlot {
    SaveSlot { name, label }
}

pub const QUICK: SaveSlot = slot("quick", "Quick");
pub const AUTO: SaveSlot = slot("auto", "Auto");
const EARLIER: SaveSlot = slot("earlier", "Earlier auto");
pub const MANUAL: [SaveSlot; 6] = [
    slot("slot1", "Slot 1"),
    slot("slot2", "Slot 2"),
    slot("slot3", "Slot 3"),
    slot("slot4", "Slot 4"),
    slot("slot5", "Slot 5"),
    slot("slot6", "Slot 6"),
];

pub fn slots() -> impl Iterator<Item = SaveSlot> {
    [QUICK, AUTO, EARLIER].into_iter().chain(MANUAL)
}

/// A slot as a menu lists it.
#[derive(Clone)]
pub struct Listed {
    pub slot: SaveSlot,
    /// `None` if it is empty.
    pub summary: Option<String>,
}

pub struct Saves(PathBuf);

/// As `3:07`.
pub fn play_time(steps: u64) -> String {
    let seconds = (steps as f64 * STEP_SECONDS) as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

impl Saves {
    pub fn beside_settings(folder: &Path) -> Self {
        Self(folder.join("saves"))
    }

    fn file(&self, slot: SaveSlot) -> PathBuf {
        self.0.join(slot.name).with_extension("sav")
    }

    fn written(&self, slot: SaveSlot) -> Option<SystemTime> {
        fs::metadata(self.file(slot)).and_then(|file| file.modified()).ok()
    }

    pub fn newest(&self) -> Option<SaveSlot> {
        slots().filter(|slot| *slot != EARLIER && self.written(*slot).is_some()).max_by_key(|slot| self.written(*slot))
    }

    pub fn list(&self, slots: impl IntoIterator<Item = SaveSlot>) -> Vec<Listed> {
        let summary = |slot| {
            let when = jiff::Zoned::try_from(self.written(slot)?).map(|when| when.strftime("%b %-d %H:%M").to_string());
            Some(self.read(slot).map_or("Cannot be read".into(), |save| {
                format!("{}   {}", when.unwrap_or_default(), spoken(&save.tally().world))
            }))
        };
        slots.into_iter().map(|slot| Listed { slot, summary: summary(slot) }).collect()
    }

    pub fn read(&self, slot: SaveSlot) -> Result<Save> {
        ensure!(self.file(slot).exists(), "nothing is saved as `{}` yet", slot.name);
        Ok(Save::read(&self.file(slot))?)
    }

    pub fn write(&self, slot: SaveSlot, game: &Game) -> Result<()> {
        ensure!(game.simulation.life() != Life::Won, "the game has ended");
        ensure!(game.simulation.life() == Life::Alive, "the dead cannot save");
        // Nobody asks for an autosave, so the one that it replaces is kept.
        if slot == AUTO && self.file(AUTO).exists() {
            let kept = files::read(&self.file(AUTO)).and_then(|bytes| files::write(&self.file(EARLIER), &bytes));
            kept.with_context(|| format!("cannot keep {}", self.file(AUTO).display()))?;
        }
        Save::new(&game.level.argument(), &game.world, &game.simulation).write(&self.file(slot))?;
        log::info!("saved {}", self.file(slot).display());
        Ok(())
    }
}
