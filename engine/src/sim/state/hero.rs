//! The player's pools, experience and hands.

use serde::{Deserialize, Serialize};

use super::queries::Bonuses;
use crate::{
    assets::Assets,
    sim::stock::{Pool, Sheet},
};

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
pub struct Hero {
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

impl Hero {
    /// The death that ends the game.
    pub const LIVES: u32 = 3;
    pub(in crate::sim) const TOP_LEVEL: u32 = 60;

    pub(in crate::sim) fn new(assets: &Assets) -> Self {
        let sheet = assets.scripts().get("Player").map(|player| Sheet::of(assets, player));
        let stat = |key: &str, default| sheet.as_ref().map_or(default, |sheet| sheet.amount(key, default)) as f32;
        let gauge = |name: &str, start| {
            let max = stat(&format!("max_{name}"), 100.0).max(1.0);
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
        (1..self.level).fold(100, |needed: u64, _| needed * 13 / 10) as u32
    }

    /// Changes the pools' sizes from those of one outfit to those of another.
    pub(in crate::sim) fn refit(&mut self, before: Bonuses, after: Bonuses) {
        self.health.resize(after.health - before.health);
        self.mana.resize(after.mana - before.mana);
    }

    pub(in crate::sim) fn gauge(&mut self, pool: Pool) -> &mut Gauge {
        match pool {
            Pool::Health => &mut self.health,
            Pool::Mana => &mut self.mana,
            Pool::Energy => &mut self.energy,
            Pool::Stamina => &mut self.stamina,
        }
    }
}

/// What the player is doing with the held item. Times are in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hands {
    pub cooldown: f64,
    pub reload_left: Option<f64>,
    pub since_attack: Option<f64>,
    pub since_raised: f64,
    /// The degrees by which recoil lifts the view, before the last step and after it.
    pub kick: [f32; 2],
    /// From 0 at the hip to 1 down the sights, before the last step and after it.
    pub aim: [f32; 2],
    /// From a script's `play_clip`, with how long it has run.
    pub clip: Option<(String, f64)>,
}
