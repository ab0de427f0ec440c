//! How far scripts, objectives and the journey have come.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// A script's value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Number {
    Integer(i32),
    Float(f32),
}

/// The variables and flags of one instance of a definition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub variables: BTreeMap<String, Number>,
    pub flags: BTreeMap<u8, i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scripting {
    /// By definition. One that is here has been spawned, and ticks.
    pub memories: BTreeMap<String, Memory>,
    pub world_flags: BTreeMap<String, i32>,
    /// The definitions that ran away.
    pub stopped: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TriggerState {
    pub is_inside: bool,
    pub has_fired: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    /// The name of its definition.
    pub id: String,
    /// What to show: `Kill Walker`.
    pub title: String,
    pub progress: u32,
    pub count: u32,
    pub is_complete: bool,
}

/// How a level has gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub world: String,
    pub steps: u64,
    pub kills: u32,
    pub npcs: u32,
    /// Each pickup counts once.
    pub collected: u32,
    pub pickups: u32,
    /// The player's projectiles and swings, and those that hit an NPC.
    pub shots: u32,
    pub hits: u32,
    pub deaths: u32,
    /// Of the secrets.
    #[serde(default)]
    pub discovered: u32,
    #[serde(default)]
    pub secrets: u32,
}

impl Tally {
    /// Under the name of the later level.
    pub fn plus(&self, later: &Self) -> Self {
        let sum = |count: fn(&Self) -> u32| count(self).saturating_add(count(later));
        Self {
            world: later.world.clone(),
            steps: self.steps + later.steps,
            kills: sum(|tally| tally.kills),
            npcs: sum(|tally| tally.npcs),
            collected: sum(|tally| tally.collected),
            pickups: sum(|tally| tally.pickups),
            shots: sum(|tally| tally.shots),
            hits: sum(|tally| tally.hits),
            deaths: sum(|tally| tally.deaths),
            discovered: sum(|tally| tally.discovered),
            secrets: sum(|tally| tally.secrets),
        }
    }
}

/// A change of level that waits for its world to be loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    pub world: String,
    /// `None` is that world's own start.
    pub feet: Option<DVec3>,
    /// `None` keeps the view.
    pub yaw: Option<f64>,
    pub leaves_way_back: bool,
}

/// The portal that `bidir` leaves at the arrival point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WayBack {
    pub at: DVec3,
    pub is_armed: bool,
    pub world: String,
    pub feet: DVec3,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Travel {
    pub departure: Option<Departure>,
    pub way_back: Option<WayBack>,
    /// Seconds until portals work again.
    pub rest: f64,
    /// The player arrived in a portal or was turned back at one, and must leave it before it works.
    pub must_step_out: bool,
}
