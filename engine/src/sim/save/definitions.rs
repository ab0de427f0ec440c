//! Fits a saved state to items, NPCs and scripts that have been changed or removed.

use serde::{Deserialize, Serialize};

use crate::{
    sim::{
        Hero, Player, Stock,
        entry::LevelEntry,
        state::{Bonuses, State},
    },
    world::{Climate, World},
};

/// What the state took from definitions, and cannot be worked out again once they have changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// The sizes of a new hero's pools.
    pools: Bonuses,
    worn: Bonuses,
    /// The CRC-32 of the scripts that ran away. They get another chance once they are edited.
    stopped_scripts: u32,
}

impl Baseline {
    pub fn of(world: &World, stock: &Stock, state: &State) -> Self {
        let hero = Hero::new(world.assets());
        let stopped = state.scripting.stopped.iter().filter_map(|name| world.assets().scripts().get(name));
        let hooks: Vec<_> = stopped.map(|script| &script.hooks).collect();
        Self {
            pools: Bonuses { health: hero.health.max, mana: hero.mana.max, ..Bonuses::default() },
            worn: state.inventory.worn(stock),
            stopped_scripts: crc32fast::hash(format!("{hooks:?}").as_bytes()),
        }
    }
}

/// Changes nothing if no definition has changed. Returns the names of the carried items that no longer exist.
pub fn fit(
    world: &World,
    stock: &Stock,
    saved: Option<&Baseline>,
    state: &mut State,
    entry: &mut LevelEntry,
) -> Vec<String> {
    let current = Baseline::of(world, stock, state);
    let is_gone = |name: &str| stock.item(name).is_none();
    if let Some(saved) = saved {
        state.hero.refit(saved.pools, current.pools);
        state.hero.refit(saved.worn, current.worn);
        if let Some(carried) = &mut entry.carried {
            carried.hero.refit(saved.pools, current.pools);
        }
    } else if state.inventory.equipment.iter().flatten().any(|item| is_gone(&item.name)) {
        // What the lost equipment added is not known, so the pools are sized anew.
        let sizes = Bonuses { health: state.hero.health.max, mana: state.hero.mana.max, ..Bonuses::default() };
        state.hero.refit(sizes, current.pools);
        state.hero.refit(Bonuses::default(), current.worn);
    }
    if saved.is_none_or(|saved| saved.stopped_scripts != current.stopped_scripts) {
        state.scripting.stopped.clear();
    }

    let mut lost: Vec<_> = state.inventory.items().map(|item| item.name.clone()).filter(|name| is_gone(name)).collect();
    lost.sort();
    lost.dedup();
    let held = state.inventory.held().cloned();
    state.inventory.fit_to(stock);
    state.checkpoint.fit_to(stock);
    if held.is_some() && state.inventory.held().is_none() {
        state.hands = Default::default();
    }

    let walk_speed = Player::new(world, state.player.feet()).walk_speed;
    state.player.walk_speed = walk_speed;
    state.previous.walk_speed = walk_speed;
    for npc in state.npcs.iter_mut().filter(|npc| npc.is_alive()) {
        if let Some(kind) = stock.pawn(&npc.kind) {
            npc.health = npc.health.min(kind.health);
        }
    }

    let exists = |name: &str| world.assets().scripts().get(name).is_some();
    state.scripting.memories.retain(|name, _| exists(name));
    state.scripting.stopped.retain(|name| exists(name));
    state.objectives.retain(|objective| exists(&objective.id));
    if state.mission.as_ref().is_some_and(|mission| !exists(mission)) {
        let missions = world.assets().scripts().missions_in(&world.name());
        state.mission = missions.first().map(|mission| mission.name.clone());
    }
    if !state.climate.scripts().all(exists) {
        state.climate = Climate::arriving_at(world, state.player.eye());
    }
    lost
}
