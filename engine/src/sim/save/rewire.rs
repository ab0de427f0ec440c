//! Carries what signals have done into an edited world, in which each object has a new place.

use rustc_hash::FxHashMap;

use super::{manifest::Landmark, matching::Pairs};
use crate::sim::{level::LevelWiring, state::GameState};

/// One for each object of the wiring.
fn landmarks(wiring: &LevelWiring) -> Vec<Landmark> {
    let objects = wiring.graph.objects().iter();
    let landmark = objects.map(|object| {
        let name = format!("{} {}", object.kind.schema().keyword, object.name().unwrap_or_default());
        Landmark::new(name.trim_end(), object.bounds.centre())
    });
    landmark.collect()
}

/// What a save must keep to know the objects again. It is nothing while the state names none.
pub fn landmarks_for(state: &GameState, wiring: &LevelWiring) -> Vec<Landmark> {
    if state.wiring.is_untouched() && state.origins().next().is_none() { Vec::new() } else { landmarks(wiring) }
}

pub fn carry_over(state: &mut GameState, saved: &[Landmark], wiring: &LevelWiring) {
    let current = landmarks(wiring);
    let mut pairs = Pairs::by_place(saved, &current);
    // Wires know an object by its name, so one that has moved far is still the same.
    pairs.pair_by(|thing| Some(thing.name.as_str()).filter(|name| name.contains(' ')));
    let paired = pairs.saved_index.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new)));
    let new_places: FxHashMap<usize, usize> = paired.collect();
    let new_place = |old| new_places.get(&old).copied();

    state.wiring = state.wiring.moved(new_place);
    let of_npcs = state.npcs.all.iter_mut().map(|npc| &mut npc.origin);
    for origin in of_npcs.chain(state.pickups.iter_mut().map(|pickup| &mut pickup.origin)) {
        *origin = origin.and_then(new_place);
    }
}
