//! Ammunition, armour that wears out, and power-ups.

use serde::{Deserialize, Serialize};

use super::DefinitionReader;

/// Some of one kind of ammunition.
#[derive(Clone, Debug, PartialEq)]
pub struct Ammo {
    /// In lower case.
    pub kind: String,
    pub amount: u32,
}

impl Ammo {
    pub(super) fn read(reader: &DefinitionReader, key: &str, default: f64) -> Option<Self> {
        Some(Self { kind: reader.text("ammo_type")?.to_lowercase(), amount: reader.number_or(key, default) as u32 })
    }
}

/// It takes a share of each attack's damage off its points, until they are gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Armor {
    pub points: f32,
    pub absorption: f32,
}

impl Armor {
    pub(super) fn read(reader: &DefinitionReader) -> Option<Self> {
        let absorption = reader.number("absorption")?.min(1.0) as f32;
        Some(Self { points: reader.number_or("value", 100.0) as f32, absorption })
    }

    /// What is worn after finding another. With a `limit` its points are added up to that. Otherwise it takes this
    /// one's place, if it is worth more.
    pub(in crate::sim) fn with(self, found: Self, limit: Option<f32>) -> Self {
        match limit {
            Some(limit) if self.points < limit => Self {
                points: (self.points + found.points).min(limit),
                absorption: self.absorption.max(found.absorption),
            },
            None if found.points * found.absorption > self.points * self.absorption => found,
            _ => self,
        }
    }

    /// Returns the damage that gets through.
    pub(in crate::sim) fn absorb(&mut self, damage: f32) -> f32 {
        let absorbed = (damage * self.absorption).min(self.points).max(0.0);
        self.points -= absorbed;
        if self.points == 0.0 {
            self.absorption = 0.0;
        }
        damage - absorbed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Power {
    /// The player's attacks hurt NPCs more.
    Damage,
    /// Nothing hurts the player.
    Protection,
    /// Air does not run out.
    Breath,
}

impl Power {
    pub(in crate::sim) fn named(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "damage" => Some(Self::Damage),
            "protection" => Some(Self::Protection),
            "breath" => Some(Self::Breath),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Powerup {
    pub power: Power,
    /// On the damage.
    pub factor: f32,
    pub seconds: f64,
}

impl Powerup {
    /// It warns this long before it ends.
    pub const WARNING_SECONDS: f64 = 3.0;

    pub(super) fn read(reader: &DefinitionReader) -> Option<Self> {
        Some(Self {
            power: Power::named(reader.text("power")?)?,
            factor: reader.number_or("value", 3.0) as f32,
            seconds: reader.number_or("duration", 30.0),
        })
    }
}
