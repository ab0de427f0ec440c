//! The player's pools, experience and lives.

use serde::{Deserialize, Serialize};

use crate::{
    assets::Assets,
    sim::{
        definitions::{Armor, DefinitionReader, ItemEffect, Pool, Power, Powerup},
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
    /// What it already has above its size stays.
    pub(in crate::sim) fn add(&mut self, amount: f32) {
        self.add_up_to(amount, self.max);
    }

    fn add_up_to(&mut self, amount: f32, limit: f32) {
        self.value = (self.value + amount).min(limit.max(self.max).max(self.value)).max(0.0);
    }

    pub(in crate::sim) fn resize(&mut self, by: f32) {
        self.max = (self.max + by).max(1.0);
        if by < 0.0 {
            self.value = self.value.min(self.max);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActivePowerup {
    pub item: String,
    /// With the seconds that remain.
    pub left: Powerup,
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
    #[serde(default)]
    pub armor: Armor,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::sim) powerups: Vec<ActivePowerup>,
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
            armor: Armor::default(),
            powerups: Vec::new(),
        }
    }

    /// The experience at which the next level comes.
    pub fn xp_needed(&self) -> u32 {
        (1..self.level).fold(FIRST_LEVEL_XP, |needed, _| needed * XP_GROWTH_PERCENT / 100) as u32
    }

    /// With the seconds that remain, if it is running.
    pub fn powerup(&self, power: Power) -> Option<Powerup> {
        self.powerups.iter().map(|active| active.left).find(|left| left.power == power)
    }

    pub fn has_power(&self, power: Power) -> bool {
        self.powerup(power).is_some()
    }

    pub(in crate::sim) fn apply(&mut self, effect: ItemEffect) {
        self.gauge_mut(effect.pool).add_up_to(effect.amount, effect.limit);
    }

    pub(in crate::sim) fn gains_from(&self, effect: ItemEffect) -> bool {
        let gauge = self.gauge(effect.pool);
        gauge.value < gauge.max.max(effect.limit)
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
