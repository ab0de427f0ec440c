//! Fits a saved state to items, NPCs and scripts that have been changed or removed.

use serde::{Deserialize, Serialize};

use crate::{
    sim::{
        PlayerStats, definitions::MovementRules, entry::LevelEntry, inventory::Bonuses, level::LevelData,
        state::GameState,
    },
    world::{AtmosphereState, World},
};

/// What the state took from definitions, and cannot be worked out again once they have changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// The sizes of a new player's pools.
    pools: Bonuses,
    worn: Bonuses,
    /// The CRC-32 of the scripts that ran away. They get another chance once they are edited.
    stopped_scripts: u32,
    /// Of the rule set. A player who was saved under another is equipped anew.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    start_items: Vec<String>,
}

impl Baseline {
    pub fn of(world: &World, level: &LevelData, state: &GameState) -> Self {
        let stats = PlayerStats::new(world.assets());
        let stopped = state.scripts.stopped.iter().filter_map(|name| world.assets().scripts().get(name));
        let hooks: Vec<_> = stopped.map(|script| &script.hooks).collect();
        Self {
            pools: Bonuses { health: stats.health.max, mana: stats.mana.max, ..Bonuses::default() },
            worn: state.player.inventory.bonuses(&level.definitions),
            start_items: level.rules.combat.start_items.clone(),
            stopped_scripts: crc32fast::hash(format!("{hooks:?}").as_bytes()),
        }
    }
}

/// Changes nothing if no definition has changed. Returns the names of the carried items that no longer exist.
pub fn fit(
    world: &World,
    level: &LevelData,
    saved: Option<&Baseline>,
    state: &mut GameState,
    entry: &mut LevelEntry,
) -> Vec<String> {
    let definitions = &level.definitions;
    let current = Baseline::of(world, level, state);
    let is_gone = |name: &str| definitions.item(name).is_none();
    if let Some(saved) = saved {
        state.player.stats.change_bonuses(saved.pools, current.pools);
        state.player.stats.change_bonuses(saved.worn, current.worn);
        if let Some(carried) = &mut entry.carried {
            carried.stats.change_bonuses(saved.pools, current.pools);
        }
    } else if state.player.inventory.equipment.iter().flatten().any(|item| is_gone(&item.name)) {
        // What the lost equipment added is not known, so the pools are sized anew.
        let sizes =
            Bonuses { health: state.player.stats.health.max, mana: state.player.stats.mana.max, ..Bonuses::default() };
        state.player.stats.change_bonuses(sizes, current.pools);
        state.player.stats.change_bonuses(Bonuses::default(), current.worn);
    }
    if saved.is_none_or(|saved| saved.stopped_scripts != current.stopped_scripts) {
        state.scripts.stopped.clear();
    }

    let mut lost: Vec<_> =
        state.player.inventory.items().map(|item| item.name.clone()).filter(|name| is_gone(name)).collect();
    lost.sort();
    lost.dedup();
    let held = state.player.inventory.held().cloned();
    state.player.inventory.fit_to(definitions);
    state.player.checkpoint.fit_to(definitions);
    if held.is_some() && state.player.inventory.held().is_none() {
        state.player.weapon = Default::default();
    }

    if saved.map_or(&[][..], |saved| &saved.start_items) != current.start_items {
        state.player.equip_for(level);
        state.player.checkpoint = state.player.inventory.clone();
        state.player.weapon = Default::default();
    }

    state.player.movement.rules = MovementRules::of(world);
    state.player.previous_movement.rules = state.player.movement.rules;
    for npc in state.npcs.all.iter_mut() {
        if let Some(kind) = definitions.pawn(&npc.kind) {
            npc.shape = kind.shape;
            npc.fight.phases_passed = npc.fight.phases_passed.min(kind.toughness.phase_thresholds.len() as u32);
            npc.health = npc.health.min(kind.health);
        }
    }

    let exists = |name: &str| world.assets().scripts().get(name).is_some();
    state.scripts.started.retain(|name, _| exists(name));
    state.scripts.stopped.retain(|name| exists(name));
    state.mission.objectives.retain(|objective| exists(&objective.id));
    if state.mission.current.as_ref().is_some_and(|mission| !exists(mission)) {
        let missions = world.assets().scripts().missions_in(&world.name());
        state.mission.current = missions.first().map(|mission| mission.name.clone());
    }
    if !state.environment.atmosphere.scripts().all(exists) {
        state.environment.atmosphere = AtmosphereState::arriving_at(world, state.player.movement.eye());
    }
    lost
}
