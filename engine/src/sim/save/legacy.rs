//! Infers what saves of versions 1 and 2 do not say: which thing is which, and how the level was entered.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{
    history::{History, actions_of},
    manifest::{Landmark, Manifest},
    matching::{Matching, NEAR, Pairs},
};
use crate::{
    script::ScriptAction,
    sim::{
        ItemKind, MoverPhase, PlayerStats,
        entry::{Arrival, Carried, LevelEntry, Origin},
        level::LevelData,
        state::GameState,
        triggers::TriggerState,
    },
    world::World,
};

/// Such a save knows where its pickups lie and where its living NPCs began. Of doors and triggers it knows only the
/// order. `fresh` is the state in which the current world begins.
pub fn infer_matching(world: &World, level: &LevelData, saved: &GameState, fresh: &GameState) -> Matching {
    let homes = |state: &GameState| Vec::from_iter(state.npcs.all.iter().map(|npc| Landmark::new(&npc.kind, npc.home)));
    let places =
        |state: &GameState| Vec::from_iter(state.pickups.iter().map(|item| Landmark::new(&item.item, item.centre)));
    let scripted = scripted_spawns(world);
    let is_scripted = |thing: &Landmark| {
        let is_at = |at: DVec3| (at - thing.at).truncate().length() <= NEAR;
        scripted.iter().any(|spawn| spawn.name.eq_ignore_ascii_case(&thing.name) && is_at(spawn.at))
    };

    let saved_pickups = places(saved);
    let fresh_pickups = places(fresh);
    let placed = saved.pickups.iter().take_while(|pickup| pickup.dropped_rounds.is_none()).count();
    let pickups = Pairs::by_place(&saved_pickups[..placed], &fresh_pickups).saved_index;
    let first_spawned_pickup = first_spawned(&saved_pickups[..placed], &pickups, is_scripted);

    let saved_npcs = homes(saved);
    let fresh_npcs = homes(fresh);
    let survivors = Pairs::by_place(&saved_npcs, &fresh_npcs).saved_index;
    let placed_survivors = first_spawned(&saved_npcs, &survivors, is_scripted);
    let in_place = pickups.iter().chain(&survivors).flatten().count();

    let triggers = align_triggers(world, level, saved);
    let states = triggers.iter().map(|index| index.map_or(TriggerState::default(), |index| saved.triggers[index]));
    let history = History::of(world, level, saved, &states.collect::<Vec<_>>());
    let first_spawned_npc = saved.npcs.all.get(placed_survivors).map_or(saved.npcs.next_id, |npc| npc.id).0 as usize;
    let mut npcs = Vec::from_iter(survivors.iter().map(|index| index.map(|index| saved.npcs.all[index].id.0 as usize)));
    let placed_ids = first_spawned_npc.min((saved.npcs.next_id.0 as usize).saturating_sub(history.spawned_npcs));
    assign_the_dead(&mut npcs, saved, placed_ids);

    Matching {
        npcs,
        pickups,
        movers: align_movers(level, saved, &history),
        triggers,
        first_spawned_npc,
        first_spawned_pickup,
        known: placed_survivors + first_spawned_pickup,
        in_place,
    }
}

fn scripted_spawns(world: &World) -> Vec<Landmark> {
    let actions = world.assets().scripts().all().flat_map(actions_of);
    let spawns = actions.filter_map(|action| match action {
        ScriptAction::SpawnPawn { name, position } | ScriptAction::SpawnPickup { name, position, .. } => {
            Some(Landmark::new(name, position.as_dvec3()))
        }
        _ => None,
    });
    spawns.collect()
}

/// What appeared during play follows all that the world placed.
fn first_spawned(saved: &[Landmark], paired: &[Option<usize>], is_scripted: impl Fn(&Landmark) -> bool) -> usize {
    let after_paired = paired.iter().flatten().max().map_or(0, |last| last + 1);
    (after_paired..saved.len()).find(|index| is_scripted(&saved[*index])).unwrap_or(saved.len())
}

/// A corpse vanishes and leaves a gap in the ids, which follow the file's order. So the NPCs that stand between two
/// survivors in the file take the gap between their ids, and those that are left over are new.
fn assign_the_dead(npcs: &mut [Option<usize>], saved: &GameState, placed_ids: usize) {
    let living: FxHashSet<usize> = saved.npcs.all.iter().map(|npc| npc.id.0 as usize).collect();
    let paired: FxHashSet<usize> = npcs.iter().flatten().copied().collect();
    let mut next_id = 0;
    for npc in npcs {
        if let Some(id) = *npc {
            next_id = next_id.max(id + 1);
            continue;
        }
        // A survivor that the world no longer places is passed over.
        while living.contains(&next_id) && !paired.contains(&next_id) {
            next_id += 1;
        }
        if next_id < placed_ids && !living.contains(&next_id) {
            *npc = Some(next_id);
            next_id += 1;
        }
    }
}

/// A trigger that is wrongly taken as fired may bar the way for good, so one whose partner is in doubt gets none.
fn align_triggers(world: &World, level: &LevelData, saved: &GameState) -> Vec<Option<usize>> {
    let score = |old: usize, new: usize| {
        let state = saved.triggers[old];
        let trigger = &level.triggers[new];
        // The first step starts every trigger's script, so one that is not running is new.
        let has_hooks = world.assets().scripts().get(&trigger.def).is_some_and(|script| !script.hooks.is_empty());
        let is_new = has_hooks && saved.tally.steps > 0 && !saved.scripts.started.contains_key(&trigger.def);
        let is_around = state.is_inside && trigger.bounds.contains(saved.player.movement.eye());
        (!is_new).then_some(1 + u32::from(is_around))
    };
    let old_count = saved.triggers.len();
    let new_count = level.triggers.len();
    let forward = align(old_count, new_count, score);
    let mirrored = align(old_count, new_count, |old, new| score(old_count - 1 - old, new_count - 1 - new));
    let backward = mirrored.into_iter().rev().map(|old| old.map(|old| old_count - 1 - old));
    let state_of = |old: Option<usize>| old.map(|old| saved.triggers[old]);
    let agreed = forward.into_iter().zip(backward).map(|(one, other)| one.filter(|_| state_of(one) == state_of(other)));
    agreed.collect()
}

fn align_movers(level: &LevelData, saved: &GameState, history: &History) -> Vec<Option<usize>> {
    /// A door that moves for the player is no farther away than this.
    const REACH: f64 = 4.0;
    align(saved.movers.len(), level.movers.len(), |old, new| {
        let state = &saved.movers[old];
        let mover = &level.movers[new];
        if state.is_locked {
            return mover.keys.is_locked.then_some(2);
        }
        let is_unlocked = mover.keys.is_locked && history.has_spent_key_of(mover);
        let is_called = !mover.keys.activation.is_empty()
            && mover.bounds_at(0.0).grown(REACH).touches(&saved.player.movement.body.bounds());
        let is_opened = state.phase != MoverPhase::Closed && (is_called || history.has_opened(mover));
        Some(1 + u32::from(is_unlocked) + u32::from(is_opened))
    })
}

/// Pairs two lists without changing their order, for the highest sum of scores, and gives the old index for each new
/// one. `None` is a pair that cannot be. In a tie the earliest pair wins, since the editor adds at the end.
fn align(old_count: usize, new_count: usize, score: impl Fn(usize, usize) -> Option<u32>) -> Vec<Option<usize>> {
    const MOST_PAIRS: usize = 4_000_000;
    let in_order = (0..new_count).map(|index| (index < old_count && score(index, index).is_some()).then_some(index));
    let in_order: Vec<_> = in_order.collect();
    if old_count == new_count && in_order.iter().all(Option::is_some) || old_count * new_count > MOST_PAIRS {
        return in_order;
    }

    // The best sum for what is left of both lists.
    let mut best = vec![vec![0; new_count + 1]; old_count + 1];
    for old in (0..old_count).rev() {
        for new in (0..new_count).rev() {
            let paired = score(old, new).map_or(0, |score| score + best[old + 1][new + 1]);
            best[old][new] = paired.max(best[old + 1][new]).max(best[old][new + 1]);
        }
    }
    let mut pairs = vec![None; new_count];
    let mut old = 0;
    let mut new = 0;
    while old < old_count && new < new_count {
        if score(old, new).is_some_and(|score| score + best[old + 1][new + 1] == best[old][new]) {
            pairs[new] = Some(old);
            old += 1;
            new += 1;
        } else if best[old][new + 1] == best[old][new] {
            new += 1;
        } else {
            old += 1;
        }
    }
    pairs
}

/// Takes back what the state shows to have been won in this level. `manifest` is that of the saved world, if known.
pub fn infer_entry(world: &World, level: &LevelData, state: &GameState, manifest: Option<&Manifest>) -> LevelEntry {
    let is_first_level = state.steps == state.tally.steps && state.player.checkpoint.items().next().is_none();
    if is_first_level {
        return LevelEntry::default();
    }
    let definitions = &level.definitions;
    let mut carried = Carried::of(state, definitions);
    carried.steps = state.steps.saturating_sub(state.tally.steps);
    carried.inventory = state.player.checkpoint.clone();
    carried.stats.deaths = state.player.stats.deaths.saturating_sub(state.tally.deaths);

    for pickup in state.pickups.iter().filter(|pickup| pickup.was_ever_taken && pickup.dropped_rounds.is_none()) {
        if let Some(ItemKind::Coins(value)) = definitions.item(&pickup.item).map(|item| &item.kind) {
            carried.stats.coins = carried.stats.coins.saturating_sub(*value);
        }
    }
    let living: FxHashSet<usize> =
        state.npcs.all.iter().filter(|npc| npc.is_alive()).map(|npc| npc.id.0 as usize).collect();
    let placed = manifest.iter().flat_map(|manifest| manifest.npcs.iter().enumerate());
    for (_, npc) in placed.filter(|(id, _)| !living.contains(id)) {
        take_back_xp(&mut carried.stats, definitions.pawn(&npc.name).map_or(0.0, |kind| kind.experience) as u32);
    }

    // Only this level can run the scripts in its own folder.
    let scripts = world.assets().scripts();
    let own_folder = format!("{}/", world.assets().root().world_folder());
    let is_own = |name: &&String| scripts.file_of(name).is_some_and(|file| file.path.starts_with(&own_folder));
    let started = state.scripts.started.keys().filter(is_own).filter_map(|name| scripts.get(name));
    for action in started.flat_map(actions_of) {
        if let ScriptAction::SetWorldFlag { name, .. } = action {
            carried.world_flags.remove(name);
        }
    }

    // An autosave still stands where the player arrived, and a way back marks that place.
    let way_back = state.portals.return_portal.as_ref();
    let is_unplayed = state.tally.steps == 0;
    let arrival = Arrival {
        feet: is_unplayed.then(|| state.player.movement.feet()).or(way_back.map(|way| way.at)),
        look: if is_unplayed { state.player.look } else { state.player.start_look },
        way_back: way_back.map(|way| Origin { world: way.world.clone(), feet: way.feet }),
    };
    LevelEntry { start: None, carried: Some(carried), arrival: Some(arrival), ..LevelEntry::default() }
}

fn take_back_xp(stats: &mut PlayerStats, amount: u32) {
    while stats.xp < amount && stats.level > 1 {
        stats.level -= 1;
        stats.xp = stats.xp.saturating_add(stats.xp_needed());
    }
    stats.xp = stats.xp.saturating_sub(amount);
}
