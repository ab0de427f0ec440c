//! The player's pools, experience and lives.

use serde::{Deserialize, Serialize};

use crate::{
    assets::Assets,
    sim::{
        definitions::{DefinitionReader, Pool},
        inventory::Bonuses,
    },
};

const DEFAULT_POOL: f64 = 100.0;
const FIRST_LEVEL_XP: u64 = 100;
/// What each level takes, of what the one before it took.
const XP_GROWTH_PERCENT: u64 = 130;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Life {
    Alive,
    Dead {
        seconds_left: f64,
    },
    GameOver,
    /// A script has ended the game.
    Won,
}

impl Life {
    /// Whether the game is over, one way or the other.
    pub fn is_final(self) -> bool {
        matches!(self, Self::GameOver | Self::Won)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gauge {
    pub value: f32,
    /// With what is worn.
    pub max: f32,
}

impl Gauge {
    pub(in crate::sim) fn add(&mut self, amount: f32) {
        self.value = (self.value + amount).min(self.max).max(0.0);
    }

    pub(in crate::sim) fn resize(&mut self, by: f32) {
        self.max = (self.max + by).max(1.0);
        self.add(0.0);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerStats {
    pub health: Gauge,
    pub mana: Gauge,
    /// Psychic energy.
    pub energy: Gauge,
    pub stamina: Gauge,
    pub level: u32,
    /// Toward the next level.
    pub xp: u32,
    pub coins: u32,
    pub deaths: u32,
    /// Seconds until an NPC can hurt the player again.
    pub(in crate::sim) immunity: f64,
}

impl PlayerStats {
    pub(in crate::sim) const TOP_LEVEL: u32 = 60;

    pub(in crate::sim) fn new(assets: &Assets) -> Self {
        let reader = assets.scripts().get("Player").map(|player| DefinitionReader::of(assets, player));
        let stat = |key: &str, default| reader.as_ref().map_or(default, |reader| reader.number_or(key, default)) as f32;
        let gauge = |name: &str, start| {
            let max = stat(&format!("max_{name}"), DEFAULT_POOL).max(1.0);
            Gauge { value: stat(name, start).min(max), max }
        };
        Self {
            health: gauge("health", f64::MAX),
            mana: gauge("mana", 0.0),
            energy: gauge("psychic_energy", 0.0),
            stamina: gauge("stamina", f64::MAX),
            level: 1,
            xp: 0,
            coins: 0,
            deaths: 0,
            immunity: 0.0,
        }
    }

    /// The experience at which the next level comes.
    pub fn xp_needed(&self) -> u32 {
        (1..self.level).fold(FIRST_LEVEL_XP, |needed, _| needed * XP_GROWTH_PERCENT / 100) as u32
    }

    /// Resizes the pools after a change in what is worn.
    pub(in crate::sim) fn change_bonuses(&mut self, before: Bonuses, after: Bonuses) {
        self.health.resize(after.health - before.health);
        self.mana.resize(after.mana - before.mana);
    }

    pub(in crate::sim) fn gauge_mut(&mut self, pool: Pool) -> &mut Gauge {
        match pool {
            Pool::Health => &mut self.health,
            Pool::Mana => &mut self.mana,
            Pool::Energy => &mut self.energy,
            Pool::Stamina => &mut self.stamina,
        }
    }

    pub(in crate::sim) fn gauge(&self, pool: Pool) -> Gauge {
        match pool {
            Pool::Health => self.health,
            Pool::Mana => self.mana,
            Pool::Energy => self.energy,
            Pool::Stamina => self.stamina,
        }
    }
}
