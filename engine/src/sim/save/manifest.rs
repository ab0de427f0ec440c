//! What a world places. A save keeps this list, to know its things again after the world has been edited.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{
    sim::{level::LevelData, start_of, state::GameState},
    world::World,
};

/// One thing, as the world file places it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landmark {
    pub name: String,
    pub at: DVec3,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_locked: bool,
}

impl Landmark {
    pub fn new(name: &str, at: DVec3) -> Self {
        Self { name: name.to_owned(), at, is_locked: false }
    }
}

/// Each list is in the order of the state's. An NPC's place in its list is its id, and the NPCs and pickups that
/// appear during play come after these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The eye at the world's own start.
    pub start: DVec3,
    pub npcs: Vec<Landmark>,
    pub pickups: Vec<Landmark>,
    pub movers: Vec<Landmark>,
    pub triggers: Vec<Landmark>,
}

impl Manifest {
    pub fn of(world: &World, level: &LevelData) -> Self {
        let definitions = &level.definitions;
        let npcs =
            level.npcs.iter().filter_map(|npc| Some(Landmark::new(&definitions.pawn(&npc.kind)?.name, npc.feet)));
        let pickups = level.pickups.iter();
        let pickups =
            pickups.filter_map(|item| Some(Landmark::new(&definitions.item(&item.item)?.name, item.position)));
        let movers = level.movers.iter().map(|mover| Landmark {
            is_locked: mover.keys.is_locked,
            ..Landmark::new(&mover.keys.name, mover.bounds_at(0.0).centre())
        });
        let triggers = level.triggers.iter().map(|trigger| Landmark::new(&trigger.def, trigger.bounds.centre()));
        Self {
            start: start_of(world).eye,
            npcs: npcs.collect(),
            pickups: pickups.collect(),
            movers: movers.collect(),
            triggers: triggers.collect(),
        }
    }

    /// Saves of versions 1 and 2 have no manifest. Those of the levels bundled with 0.2.0 are kept here, by the
    /// checksum of each level's text.
    pub fn of_released_level(checksum: u32) -> Option<Self> {
        let levels = serde_json::from_str::<BTreeMap<u32, Self>>(include_str!("levels-0.2.0.json"));
        levels.expect("the built-in manifests are well formed").remove(&checksum)
    }

    /// Whether its lists can be those that the state was made from.
    pub fn describes(&self, state: &GameState) -> bool {
        self.npcs.len() <= state.npcs.next_id.0 as usize
            && self.pickups.len() <= state.pickups.len()
            && self.movers.len() == state.movers.len()
            && self.triggers.len() == state.triggers.len()
    }
}
