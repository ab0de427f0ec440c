//! Which things of a save are which things of an edited world.

use std::{collections::VecDeque, hash::Hash};

use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;

use super::manifest::{Landmark, Manifest};

/// A thing that has moved less than this is still the same thing.
pub const NEAR: f64 = 2.0;
/// Places that agree to this many parts of a unit are the same.
const RESOLUTION: f64 = 100.0;
/// Bounds the work on a heap of things in one spot.
const MOST_IN_A_CELL: usize = 16;

/// Each list has an entry for each thing that the world places now: its index in the save, or `None` if it is new.
pub struct Matching {
    /// By id. An id that the save no longer holds is that of an NPC that died.
    pub npcs: Vec<Option<usize>>,
    pub pickups: Vec<Option<usize>>,
    pub movers: Vec<Option<usize>>,
    pub triggers: Vec<Option<usize>>,
    /// From these on, the save's NPCs and pickups appeared during play.
    pub first_spawned_npc: usize,
    pub first_spawned_pickup: usize,
    /// How many things the save knows the place of, and how many of those are still there.
    pub known: usize,
    pub in_place: usize,
}

impl Matching {
    pub fn between(saved: &Manifest, current: &Manifest) -> Self {
        let npcs = Pairs::by_place(&saved.npcs, &current.npcs);
        let pickups = Pairs::by_place(&saved.pickups, &current.pickups);
        let mut movers = Pairs::by_place(&saved.movers, &current.movers);
        let mut triggers = Pairs::by_place(&saved.triggers, &current.triggers);
        movers.pair_by(|mover| Some(rounded(mover.at)));
        let in_place = npcs.count() + pickups.count() + movers.count() + triggers.count();

        // Scripts know doors and triggers by name, so one that has moved far is still the same.
        for pairs in [&mut movers, &mut triggers] {
            pairs.pair_by(|thing| Some(thing.name.as_str()).filter(|name| !name.is_empty()));
        }
        Self {
            npcs: npcs.saved_index,
            pickups: pickups.saved_index,
            movers: movers.saved_index,
            triggers: triggers.saved_index,
            first_spawned_npc: saved.npcs.len(),
            first_spawned_pickup: saved.pickups.len(),
            known: saved.npcs.len() + saved.pickups.len() + saved.movers.len() + saved.triggers.len(),
            in_place,
        }
    }
}

fn rounded(at: DVec3) -> I64Vec3 {
    (at * RESOLUTION).round().as_i64vec3()
}

/// Two lists of things while they are being paired.
pub struct Pairs<'a> {
    saved: &'a [Landmark],
    current: &'a [Landmark],
    /// For each of `current`.
    pub saved_index: Vec<Option<usize>>,
    /// For each of `saved`.
    is_paired: Vec<bool>,
}

impl<'a> Pairs<'a> {
    /// Things of one name: first in the same place, then near it, and then straight above or below it.
    pub fn by_place(saved: &'a [Landmark], current: &'a [Landmark]) -> Self {
        let mut pairs =
            Self { saved, current, saved_index: vec![None; current.len()], is_paired: vec![false; saved.len()] };
        pairs.pair_by(|thing| Some((&thing.name, rounded(thing.at))));
        pairs.pair_nearest();
        pairs.pair_by(|thing| Some((&thing.name, rounded(thing.at).truncate())));
        pairs
    }

    pub fn count(&self) -> usize {
        self.saved_index.iter().flatten().count()
    }

    fn unpaired_saved(&self) -> impl Iterator<Item = (usize, &'a Landmark)> {
        self.saved.iter().enumerate().filter(|(index, _)| !self.is_paired[*index])
    }

    /// Those with equal keys, in their order.
    pub fn pair_by<K: Hash + Eq>(&mut self, key_of: impl Fn(&'a Landmark) -> Option<K>) {
        let mut waiting = FxHashMap::<K, VecDeque<usize>>::default();
        for (index, thing) in self.unpaired_saved() {
            if let Some(key) = key_of(thing) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        for (thing, partner) in self.current.iter().zip(&mut self.saved_index) {
            if partner.is_none()
                && let Some(index) = key_of(thing).and_then(|key| waiting.get_mut(&key)?.pop_front())
            {
                *partner = Some(index);
                self.is_paired[index] = true;
            }
        }
    }

    fn pair_nearest(&mut self) {
        struct Candidate {
            distance: f64,
            saved: usize,
            current: usize,
        }
        let cell_of = |thing: &Landmark| (thing.at / NEAR).floor().as_i64vec3();
        let mut grid = FxHashMap::<(&str, I64Vec3), Vec<usize>>::default();
        for (index, thing) in self.unpaired_saved() {
            grid.entry((&thing.name, cell_of(thing))).or_default().push(index);
        }

        let mut candidates = Vec::new();
        for (current, thing) in self.current.iter().enumerate().filter(|(index, _)| self.saved_index[*index].is_none())
        {
            let around = (0..27).map(|n| cell_of(thing) + I64Vec3::new(n % 3, n / 3 % 3, n / 9) - 1);
            let cells = around.filter_map(|cell| grid.get(&(thing.name.as_str(), cell)));
            for &saved in cells.flat_map(|cell| cell.iter().take(MOST_IN_A_CELL)) {
                let distance = self.saved[saved].at.distance(thing.at);
                if distance <= NEAR {
                    candidates.push(Candidate { distance, saved, current });
                }
            }
        }
        candidates.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        for Candidate { saved, current, .. } in candidates {
            if !self.is_paired[saved] && self.saved_index[current].is_none() {
                self.saved_index[current] = Some(saved);
                self.is_paired[saved] = true;
            }
        }
    }
}
