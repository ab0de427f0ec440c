//! The places in the inventory.

use std::{fmt, str::FromStr};

pub const HOTBAR_SLOTS: usize = 8;
pub const BACKPACK_SLOTS: usize = 20;
/// As `equip_slot` names them.
pub const EQUIPMENT_SLOTS: [&str; 8] =
    ["armor", "helmet", "legs", "boots", "jewelry1", "jewelry2", "accessory1", "accessory2"];

/// Each is counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Hotbar(u8),
    Backpack(u8),
    Equipment(u8),
}

impl Slot {
    pub fn hotbar() -> impl Iterator<Item = Self> {
        (0..HOTBAR_SLOTS as u8).map(Self::Hotbar)
    }

    pub fn backpack() -> impl Iterator<Item = Self> {
        (0..BACKPACK_SLOTS as u8).map(Self::Backpack)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::hotbar().chain(Self::backpack()).chain((0..EQUIPMENT_SLOTS.len() as u8).map(Self::Equipment))
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hotbar(at) => write!(f, "hotbar:{at}"),
            Self::Backpack(at) => write!(f, "backpack:{at}"),
            Self::Equipment(at) => write!(f, "equipment:{at}"),
        }
    }
}

impl FromStr for Slot {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::all().find(|slot| slot.to_string() == text).ok_or(format!("`{text}` is not a slot"))
    }
}
