//! How a level was entered. Entering it again the same way gives the same state, which is what Restart does.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2};
use serde::{Deserialize, Serialize};

use super::{
    Hero, Inventory, Stock, Tally,
    state::{Bonuses, State},
};
use crate::camera::Pose;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LevelEntry {
    /// `None` is the world's own.
    pub start: Option<Pose>,
    /// `None` in a new game.
    pub carried: Option<Carried>,
    /// `None` unless the player came from another level.
    pub arrival: Option<Arrival>,
}

/// What passes from one level to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    pub steps: u64,
    pub seed: u64,
    pub held: u32,
    pub hero: Hero,
    pub inventory: Inventory,
    /// What the equipment has added to the hero's pools. The next level may define it otherwise.
    pub worn: Bonuses,
    pub world_flags: BTreeMap<String, i32>,
    pub earlier: Tally,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    /// `None` is the level's start, with the look that it has.
    pub feet: Option<DVec3>,
    pub look: Vec2,
    /// Where the portal that `bidir` leaves leads to.
    pub way_back: Option<Origin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub world: String,
    pub feet: DVec3,
}

impl Carried {
    pub fn of(state: &State, stock: &Stock) -> Self {
        Self {
            steps: state.steps,
            seed: state.seed,
            held: state.held,
            hero: state.hero.clone(),
            inventory: state.inventory.clone(),
            worn: state.inventory.worn(stock),
            world_flags: state.scripting.world_flags.clone(),
            earlier: state.earlier.clone(),
        }
    }
}

impl LevelEntry {
    /// Into the level that `before` has departed for.
    pub fn following(before: &State, its_stock: &Stock) -> Self {
        let carried = Carried { earlier: before.earlier.plus(&before.tally), ..Carried::of(before, its_stock) };
        let arrival = before.travel.departure.as_ref().map(|departure| Arrival {
            feet: departure.feet,
            look: departure.yaw.map_or(before.look, |yaw| Vec2::new(yaw.rem_euclid(360.0) as f32, 0.0)),
            way_back: departure
                .leaves_way_back
                .then(|| Origin { world: before.tally.world.clone(), feet: before.player.feet() }),
        });
        Self { start: None, carried: Some(carried), arrival: Some(arrival.unwrap_or_default()) }
    }
}
