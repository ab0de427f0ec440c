//! Turns a save into a game, in its world as that is now.

use std::sync::Arc;

use glam::DVec3;

use super::{
    Save, definitions, footing, history, legacy,
    manifest::{Landmark, Manifest},
    matching::{Matching, NEAR},
    merge::{Merge, Relocation},
    rewire,
};
use crate::{
    sim::{
        EYE_HEIGHT, Event, Recording, Simulation,
        entry::{Carried, LevelEntry},
        level::LevelData,
        settle,
        state::{GameState, check_magnitudes},
    },
    world::World,
};

/// How a save fitted its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Unchanged,
    /// The world was edited, and the player is where they were.
    Edited,
    /// The world was edited, and the player had to be moved.
    Moved,
    /// Too little matched, so the level begins again with what the player carried.
    Restarted,
}

#[derive(Debug)]
pub struct Restored {
    pub simulation: Simulation,
    pub fit: Fit,
    /// What the player should be told, and what changed objectives have set off.
    pub events: Vec<Event>,
}

pub fn restore(save: &Save, world: &World) -> Result<Restored, String> {
    let mut state = save.state.clone();
    state.check_values()?;
    check_magnitudes(&(&save.entry, &save.manifest, &save.baseline))?;
    if let Some(carried) = save.entry.as_ref().and_then(|entry| entry.carried.as_ref()) {
        carried.stats.check()?;
        carried.inventory.check()?;
    }

    let difficulty = save.entry.as_ref().map(|entry| entry.difficulty).unwrap_or_default();
    let level = LevelData::on(difficulty, world, state.player.start_feet);
    let current = Manifest::of(world, &level);
    let saved = save.manifest.clone().or_else(|| Manifest::of_released_level(save.checksum));
    let saved = saved.filter(|manifest| manifest.describes(&state));
    let is_unchanged = save.checksum == Recording::checksum_of(world)
        && saved.as_ref().is_none_or(|saved| *saved == current)
        && has_same_things(&state, &current, &level)
        && !footing::is_buried(world, &state);

    let known = if is_unchanged { Some(&current) } else { saved.as_ref() };
    let mut entry = save.entry.clone().unwrap_or_else(|| legacy::infer_entry(world, &level, &state, known));
    let lost = definitions::fit(world, &level, save.baseline.as_ref(), &mut state, &mut entry);
    let (mut simulation, fit) = if is_unchanged {
        (Simulation::resume(world, Arc::new(level), state, entry), Fit::Unchanged)
    } else {
        into_edited(world, &save.wired, state, entry, saved.as_ref(), &current)
    };
    simulation.state.check(world, &simulation.level)?;

    let notice = match fit {
        Fit::Unchanged => None,
        Fit::Edited => Some("This level has changed since you saved"),
        Fit::Moved => Some("This level has changed since you saved, so you were moved to a safe place"),
        Fit::Restarted => Some("This level has changed too much, so it restarts. You keep what you carried"),
    };
    let mut events = Vec::from_iter(notice.map(|text| Event::Message(text.into())));
    if !lost.is_empty() {
        events.push(Event::Message(format!("No longer in the game: {}", lost.join(", "))));
    }
    events.extend(catch_up(&mut simulation, world));
    if let Some(world) = simulation.destination() {
        events.push(Event::Leaving { world: world.to_owned(), tally: simulation.state.tally.clone() });
    }
    Ok(Restored { simulation, fit, events })
}

/// Takes up the scripts and objectives that the state does not know yet.
fn catch_up(simulation: &mut Simulation, world: &World) -> Vec<Event> {
    let mut tick = simulation.tick(world);
    tick.catch_up(|level, state, objective| history::already_done(world, level, state, objective));
    tick.take_events()
}

/// The same text places other things once a kind of NPC or item has come or gone.
fn has_same_things(state: &GameState, current: &Manifest, level: &LevelData) -> bool {
    current.npcs.len() <= state.npcs.next_id.0 as usize
        && current.pickups.len() <= state.pickups.len()
        && state.npcs.all.iter().all(|npc| level.definitions.pawn(&npc.kind).is_some())
        && state.pickups.iter().all(|pickup| level.definitions.item(&pickup.item).is_some())
}

fn into_edited(
    world: &World,
    saved_wired: &[Landmark],
    mut state: GameState,
    mut entry: LevelEntry,
    saved: Option<&Manifest>,
    current: &Manifest,
) -> (Simulation, Fit) {
    forget_unsafe_places(world, &mut entry);
    let fresh = Simulation::enter(world, entry);
    let level = &fresh.level;
    let entry = &fresh.entry;
    let matching = match saved {
        Some(saved) => Matching::between(saved, current),
        None => legacy::infer_matching(world, level, &state, &fresh.state),
    };

    let mut carried = Carried::of(&state, &level.definitions);
    let saved_start = saved.map_or(state.player.start_feet + DVec3::Z * EYE_HEIGHT, |saved| saved.start);
    let merge = Merge { world, level, fresh: &fresh.state, matching: &matching, saved_manifest: saved };
    rewire::carry_over(&mut state, saved_wired, &level.wiring);
    let relocation = merge.apply(&mut state);

    // The start and the player's own place count as two more things, so a nearly empty world has some to match.
    let places = [saved_start.distance(current.start) <= NEAR, relocation != Relocation::ToEntrance];
    let in_place = matching.in_place + places.iter().filter(|is_kept| **is_kept).count();
    let is_too_little = 2 * in_place < matching.known + places.len();
    // One who has taken the exit has no more need of the level.
    if is_too_little && state.portals.departure.is_none() {
        carried.world_flags = entry.carried.as_ref().map(|entered| entered.world_flags.clone()).unwrap_or_default();
        let mut arrival = entry.arrival.clone();
        if let Some(arrival) = &mut arrival {
            arrival.feet = arrival.way_back.is_some().then_some(fresh.state.player.start_feet);
            arrival.look = fresh.state.player.start_look;
        }
        let again = LevelEntry { start: None, carried: Some(carried), arrival, difficulty: entry.difficulty };
        return (Simulation::enter(world, again), Fit::Restarted);
    }
    let fit = if relocation == Relocation::None { Fit::Edited } else { Fit::Moved };
    (Simulation::resume(world, fresh.level, state, fresh.entry), fit)
}

/// The level's own start takes the place of one that is now in a solid or over nothing.
fn forget_unsafe_places(world: &World, entry: &mut LevelEntry) {
    let is_unsafe = |feet| {
        let settled = settle(world, feet);
        !settled.has_ground || settled.was_lifted && settled.feet.distance(feet) > NEAR
    };
    entry.start.take_if(|start| is_unsafe(start.eye - DVec3::Z * EYE_HEIGHT));
    if let Some(arrival) = &mut entry.arrival {
        arrival.feet.take_if(|feet| is_unsafe(*feet));
    }
}
