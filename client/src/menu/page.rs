//! The menus' pages, and the commands that they give.

use std::path::PathBuf;

use ozone_engine::{
    sim::{self, Ending, Slot, Tally},
    world::{Difficulty, WorldSource},
};

use crate::{
    config::bindings::Device,
    saves::{SaveListing, SaveSlot},
};

/// What a menu asks of the program.
#[derive(Clone)]
pub enum MenuCommand {
    Resume,
    NewGame(Difficulty),
    Start(WorldSource),
    Restart,
    NextLevel,
    ListWorlds,
    ListSaves { to_write: bool },
    ListKeptSaves,
    Save(SaveSlot),
    Load(PathBuf),
    LoadSlot(SaveSlot),
    Inventory(sim::InventoryCommand),
    Title,
    Quit,
}

#[derive(Clone)]
pub enum MenuPage {
    /// With what Continue does.
    Title(Option<MenuCommand>),
    /// With the difficulty that is chosen at first.
    NewGame(Difficulty),
    Pause,
    Worlds(Vec<WorldSource>),
    Saves {
        slots: Vec<SaveListing>,
        to_write: bool,
        /// How many saves other games have displaced.
        kept: usize,
    },
    KeptSaves(Vec<SaveListing>),
    Settings,
    /// One of [`crate::config::table::GROUPS`].
    Group(usize),
    Bindings(Device),
    Inventory,
    Item(Slot),
    /// With the world that the exit leads to, and whether that is there.
    Tally {
        tally: Tally,
        world: String,
        is_found: bool,
    },
    GameOver(Tally, Option<PathBuf>),
    /// What is still to be read of it, and the totals that follow.
    Ending(Ending, Tally),
    /// A heading, a question, and what yes does.
    Confirm(&'static str, String, MenuCommand),
    /// A heading, and why something failed.
    Failure(&'static str, String),
}
