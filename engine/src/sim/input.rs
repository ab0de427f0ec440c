use std::{fmt, str::FromStr};

use glam::Vec2;

use super::slot::Slot;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Mode {
    #[default]
    Walk,
    Fly,
    /// Flying through solids.
    Noclip,
}

bitflags::bitflags! {
    /// What is held down. The simulation itself finds the step on which a button goes down.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Buttons: u32 {
        const JUMP = 1 << 0;
        const CROUCH = 1 << 1;
        const SPRINT = 1 << 2;
        /// Repeats while it is held.
        const FIRE = 1 << 3;
        /// Narrows the view, and halves spread and recoil.
        const AIM = 1 << 4;
        const RELOAD = 1 << 5;
        /// Works the door or lift in front of the player, or else uses the held item.
        const USE = 1 << 6;
        /// Drops the held item.
        const DROP = 1 << 7;
        /// With `CROUCH`, the body keeps its height. That is what crouching was in recordings of version 1.
        const KEEP_HEIGHT = 1 << 15;
    }
}

/// Something done with the hotbar or the inventory. It is carried out on every step that has it, so give it to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InventoryCommand {
    /// Takes a hotbar slot in hand, counted from 0.
    Select(u8),
    /// The next or the previous occupied hotbar slot.
    Next,
    Previous,
    /// What was in hand before.
    Last,
    /// Consumes a consumable, wears or takes off armour, or takes a weapon in hand.
    Use(Slot),
    Drop(Slot),
    /// Exchanges two slots, if each can hold what the other has.
    Swap(Slot, Slot),
}

/// As a recording holds it: `select 2`, `swap hotbar:0 backpack:3`.
impl fmt::Display for InventoryCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Select(slot) => write!(f, "select {slot}"),
            Self::Next => write!(f, "next"),
            Self::Previous => write!(f, "previous"),
            Self::Last => write!(f, "last"),
            Self::Use(slot) => write!(f, "use {slot}"),
            Self::Drop(slot) => write!(f, "drop {slot}"),
            Self::Swap(a, b) => write!(f, "swap {a} {b}"),
        }
    }
}

impl FromStr for InventoryCommand {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["select", slot] => Self::Select(slot.parse().map_err(|_| format!("`{slot}` is no hotbar slot"))?),
            ["next"] => Self::Next,
            ["previous"] => Self::Previous,
            ["last"] => Self::Last,
            ["use", slot] => Self::Use(slot.parse()?),
            ["drop", slot] => Self::Drop(slot.parse()?),
            ["swap", a, b] => Self::Swap(a.parse()?, b.parse()?),
            _ => return Err(format!("`{text}` is not an inventory command")),
        })
    }
}

/// All that the player does in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// Rightward and forward, each from -1 to 1.
    pub walk: Vec2,
    /// Yaw and pitch in degrees, about the player's own up. They are whole angles and not turns, so the view can
    /// follow the mouse between steps.
    pub look: Vec2,
    pub buttons: Buttons,
    pub mode: Mode,
    pub command: Option<InventoryCommand>,
}

impl Input {
    pub const STEEPEST_PITCH: f32 = 89.0;
}
