//! What the player carries.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// For `Stock::item`.
    pub name: String,
    /// How many are stacked here.
    pub count: u32,
    /// In a gun's magazine.
    pub rounds: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    pub hotbar: [Option<Item>; HOTBAR_SLOTS],
    pub backpack: [Option<Item>; BACKPACK_SLOTS],
    pub equipment: [Option<Item>; EQUIPMENT_SLOTS.len()],
    /// What found no room. Each takes the next slot that comes free.
    pub queued: Vec<Item>,
    /// The hotbar slot in hand.
    pub selected: u8,
}

impl Inventory {
    pub fn get(&self, slot: Slot) -> Option<&Item> {
        let (slots, at): (&[_], _) = match slot {
            Slot::Hotbar(at) => (&self.hotbar, at),
            Slot::Backpack(at) => (&self.backpack, at),
            Slot::Equipment(at) => (&self.equipment, at),
        };
        slots.get(usize::from(at))?.as_ref()
    }

    /// `None` for a slot that does not exist.
    pub(in crate::sim) fn place(&mut self, slot: Slot) -> Option<&mut Option<Item>> {
        match slot {
            Slot::Hotbar(at) => self.hotbar.get_mut(usize::from(at)),
            Slot::Backpack(at) => self.backpack.get_mut(usize::from(at)),
            Slot::Equipment(at) => self.equipment.get_mut(usize::from(at)),
        }
    }

    pub fn hand(&self) -> Slot {
        Slot::Hotbar(self.selected)
    }

    pub fn held(&self) -> Option<&Item> {
        self.get(self.hand())
    }

    /// The first slot that has this item, in any letter case.
    pub fn find(&self, name: &str) -> Option<Slot> {
        Slot::all().find(|slot| self.get(*slot).is_some_and(|item| item.name.eq_ignore_ascii_case(name)))
    }

    /// The queued ones too.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.hotbar.iter().chain(&self.backpack).chain(&self.equipment).flatten().chain(&self.queued)
    }

    pub(in crate::sim) fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.hotbar.iter_mut().chain(&mut self.backpack).chain(&mut self.equipment).flatten().chain(&mut self.queued)
    }

    /// One off the slot's stack.
    pub(in crate::sim) fn take_one(&mut self, slot: Slot) -> Option<Item> {
        let place = self.place(slot)?;
        let stack = place.as_mut()?;
        stack.count -= 1;
        let one = Item { count: 1, ..stack.clone() };
        place.take_if(|stack| stack.count == 0);
        Some(one)
    }

    pub(in crate::sim) fn retain(&mut self, keeps: impl Fn(&Item) -> bool) {
        self.queued.retain(&keeps);
        for place in self.hotbar.iter_mut().chain(&mut self.backpack).chain(&mut self.equipment) {
            place.take_if(|item| !keeps(item));
        }
    }
}
