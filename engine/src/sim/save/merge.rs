//! Carries a saved state into an edited world: what matches keeps its state, and what is new starts fresh.

use std::collections::BTreeMap;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{footing::GroundProbe, history::History, manifest::Manifest, matching::Matching};
use crate::{
    sim::{
        Body, MoverPhase,
        environment::scripted_zones,
        level::LevelData,
        movers::{MoverState, RESTING_HEIGHT},
        npc::Npc,
        pickups::Pickup,
        settle_body,
        state::GameState,
    },
    world::{AtmosphereState, World},
};

pub struct Merge<'a> {
    pub world: &'a World,
    pub level: &'a LevelData,
    /// The state in which the edited world begins.
    pub fresh: &'a GameState,
    pub matching: &'a Matching,
    /// That of the saved world, if it is known.
    pub saved_manifest: Option<&'a Manifest>,
}

/// What became of the player's place.
#[derive(Clone, Copy, PartialEq)]
pub enum Relocation {
    None,
    Nearby,
    ToEntrance,
}

impl Merge<'_> {
    pub fn apply(&self, state: &mut GameState) -> Relocation {
        self.merge_triggers(state);
        let saved_places: Vec<DVec3> = state.pickups.iter().map(|pickup| pickup.centre).collect();
        self.merge_pickups(state);
        let spent_keys = self.merge_movers(state);
        self.keep_pickups_on_movers(state, &saved_places);
        let relocation = self.place_player(state);
        self.merge_npcs(state);
        self.rescue_pickups(state, spent_keys);
        self.find_zones(state);
        self.recount(state);
        state.player.start_feet = self.fresh.player.start_feet;
        state.player.start_look = self.fresh.player.start_look;
        // A portal may have been put where the player stands.
        state.portals.must_step_out = true;
        relocation
    }

    fn solids<'a>(&'a self, movers: &'a [MoverState]) -> GroundProbe<'a> {
        GroundProbe { world: self.world, level: self.level, movers }
    }

    fn merge_triggers(&self, state: &mut GameState) {
        let triggers = self.matching.triggers.iter().map(|index| index.map(|index| state.triggers[index]));
        state.triggers = triggers.map(Option::unwrap_or_default).collect();
    }

    fn merge_pickups(&self, state: &mut GameState) {
        let saved = std::mem::replace(&mut state.pickups, self.fresh.pickups.clone());
        for (pickup, index) in state.pickups.iter_mut().zip(&self.matching.pickups) {
            if let Some(old) = index.map(|index| &saved[index]) {
                pickup.is_there = old.is_there;
                pickup.is_removed = old.is_removed;
                pickup.was_ever_taken = old.was_ever_taken;
                pickup.returns_in = old.returns_in.min(pickup.respawn_seconds);
            }
        }
        let spawned = saved.into_iter().skip(self.matching.first_spawned_pickup);
        state.pickups.extend(spawned.filter(|pickup| self.level.definitions.item(&pickup.item).is_some()));
    }

    /// One that a mover had carried off stays on it, if the mover is still there.
    fn keep_pickups_on_movers(&self, state: &mut GameState, saved_places: &[DVec3]) {
        let Some(manifest) = self.saved_manifest else { return };
        let probe = self.solids(&state.movers);
        for (pickup, index) in state.pickups.iter_mut().zip(&self.matching.pickups) {
            let carried = index.map_or(DVec3::ZERO, |index| saved_places[index] - manifest.pickups[index].at);
            let centre = pickup.centre + carried;
            if carried != DVec3::ZERO && !probe.solids().is_clear(centre, centre - DVec3::Z * RESTING_HEIGHT) {
                pickup.centre = centre;
            }
        }
    }

    /// A new door must not shut the player out because its trigger has fired or its key is spent. The first kind is
    /// opened, and the keys for the second are returned.
    fn merge_movers(&self, state: &mut GameState) -> Vec<String> {
        let history = History::of(self.world, self.level, state, &state.triggers);
        let saved = &state.movers;
        let mut movers = self.fresh.movers.to_vec();
        let mut spent_keys = Vec::new();
        let mut keyed_names = FxHashSet::default();
        for ((mover, merged), index) in self.level.movers.iter().zip(&mut movers).zip(&self.matching.movers) {
            let keys = &mover.keys;
            if let Some(index) = index.filter(|index| saved[*index].suits(mover)) {
                let old = &saved[index];
                let had_lock = self.saved_manifest.is_none_or(|manifest| manifest.movers[index].is_locked);
                let has_gained_lock = !had_lock && old.phase == MoverPhase::Closed;
                *merged = MoverState {
                    is_locked: keys.is_locked && (old.is_locked || has_gained_lock),
                    is_held: old.is_held && merged.is_held,
                    is_removed: old.is_removed || merged.is_removed,
                    ..old.clone()
                };
                if old.is_locked {
                    continue;
                }
            } else if history.has_opened(mover) {
                merged.is_locked = false;
                if keys.wait.is_none() && keys.motion.opens() {
                    merged.put_open();
                }
            }
            // One key frees every mover of a name.
            if merged.is_locked
                && history.has_spent_key_of(mover)
                && (keys.name.is_empty() || keyed_names.insert(&keys.name))
            {
                spent_keys.extend(keys.key.clone());
            }
        }
        state.movers = movers.into_iter().collect();
        spent_keys
    }

    fn place_player(&self, state: &mut GameState) -> Relocation {
        let relocation = match self.solids(&state.movers).place_for(&state.player.movement) {
            Some(body) if body == state.player.movement.body => return Relocation::None,
            Some(body) => {
                state.player.movement.body = body;
                state.player.movement.vertical_speed = 0.0;
                Relocation::Nearby
            }
            None => {
                state.player.movement = self.fresh.player.movement;
                // The entrance may be on a lift that has gone up.
                let body = self.solids(&state.movers).standing(state.player.movement.body, DVec3::Z);
                state.player.movement.body = body.unwrap_or(state.player.movement.body);
                state.player.look = self.fresh.player.look;
                state.environment.atmosphere = AtmosphereState::arriving_at(self.world, state.player.movement.eye());
                state.environment.sky_zone = None;
                state.environment.body_zone = None;
                Relocation::ToEntrance
            }
        };
        state.player.previous_movement = state.player.movement;
        relocation
    }

    /// They get the ids that a fresh state has, so that the next save's manifest describes them.
    fn merge_npcs(&self, state: &mut GameState) {
        let saved = std::mem::take(&mut state.npcs.all);
        let solids = self.solids(&state.movers);
        let mut new_ids = BTreeMap::new();
        for (fresh, id) in self.fresh.npcs.all.iter().zip(&self.matching.npcs) {
            let Some(id) = *id else {
                state.npcs.all.push(fresh.clone());
                continue;
            };
            if let Ok(index) = saved.binary_search_by_key(&id, |npc| npc.id.0 as usize) {
                new_ids.insert(saved[index].id, fresh.id);
                let npc = Npc { id: fresh.id, home: fresh.home, origin: fresh.origin, ..saved[index].clone() };
                state.npcs.all.push(self.placed_npc(npc, &solids));
            }
        }
        state.npcs.next_id = self.fresh.npcs.next_id;
        let spawned = saved.into_iter().filter(|npc| npc.id.0 as usize >= self.matching.first_spawned_npc);
        for npc in spawned.filter(|npc| self.level.definitions.pawn(&npc.kind).is_some()) {
            new_ids.insert(npc.id, state.npcs.next_id);
            state.npcs.all.push(self.placed_npc(Npc { id: state.npcs.next_id, ..npc }, &solids));
            state.npcs.next_id.0 += 1;
        }
        for fight in state.npcs.all.iter_mut().map(|npc| &mut npc.fight) {
            fight.enemy = fight.enemy.and_then(|id| new_ids.get(&id).copied());
            fight.minions = fight.minions.iter().filter_map(|id| new_ids.get(id).copied()).collect();
        }
    }

    /// One that has lost its footing goes home. Each plans its way anew.
    fn placed_npc(&self, mut npc: Npc, solids: &GroundProbe) -> Npc {
        npc.route.clear();
        npc.crossing = None;
        npc.node = None;
        npc.replan_in = 0.0;
        let hovers = self.level.definitions.pawn(&npc.kind).is_some_and(|kind| kind.hover.is_some());
        let body = npc.body();
        if !npc.is_alive() || (hovers || !npc.is_on_ground) && solids.is_free(&body) {
            return npc;
        }
        npc.feet = match solids.standing(body, DVec3::Z) {
            Some(place) => npc.feet + (place.centre - body.centre),
            None if hovers || solids.standing(Body::upright(npc.home, npc.shape.size), DVec3::Z).is_some() => npc.home,
            None => settle_body(self.world, npc.home, npc.shape.size).feet,
        };
        npc.previous = npc.pose();
        npc
    }

    /// Hands over the spent keys, and whatever the player dropped that is now walled in.
    fn rescue_pickups(&self, state: &mut GameState, spent_keys: Vec<String>) {
        const SPECK: DVec3 = DVec3::splat(0.1);
        let at_player = state.player.movement.body.centre;
        let solids = self.solids(&state.movers);
        for pickup in state.pickups.iter_mut().filter(|pickup| pickup.was_dropped()) {
            if !solids.is_free(&Body::upright(pickup.centre, SPECK)) {
                pickup.centre = at_player;
                pickup.is_armed = true;
            }
        }
        for key in spent_keys.iter().filter_map(|key| self.level.definitions.item(key)) {
            state.pickups.push(Pickup { dropped_rounds: Some(0), ..Pickup::new(key.name.clone(), at_player) });
        }
    }

    /// The state knows zones by their index. One whose script has not run yet is left to be entered.
    fn find_zones(&self, state: &mut GameState) {
        let all = &self.world.entity_lists().zones;
        let [sky, primary] = scripted_zones(self.world, &state.player.movement);
        for (index, zone) in [(&mut state.environment.sky_zone, sky), (&mut state.environment.body_zone, primary)] {
            let entered = zone.filter(|zone| index.is_some() && state.scripts.started.contains_key(&zone.name));
            *index = entered.and_then(|zone| all.element_offset(zone));
        }
    }

    fn recount(&self, state: &mut GameState) {
        let living = state.npcs.all.iter().filter(|npc| npc.is_alive()).count();
        let untaken = state
            .pickups
            .iter()
            .filter(|pickup| !pickup.was_ever_taken && !pickup.was_dropped() && !pickup.is_removed)
            .count();
        let wiring = &self.level.wiring;
        let is_found = |place: &&usize| match wiring.triggers.binary_search(place) {
            Ok(trigger) => state.triggers[trigger].has_fired,
            Err(_) => state.wiring.of(**place).has_fired,
        };
        let discovered = wiring.secrets.iter().filter(is_found).count() as u32;
        let tally = &mut state.tally;
        tally.world.clone_from(&self.fresh.tally.world);
        tally.npcs = tally.kills + living as u32;
        tally.pickups = tally.collected + untaken as u32;
        tally.secrets = self.fresh.tally.secrets;
        tally.discovered = discovered;
    }
}
