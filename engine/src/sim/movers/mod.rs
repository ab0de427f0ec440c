//! Doors and lifts: what starts them, their locks, and their travel.

mod push;
mod solids;
mod state;

use glam::DVec3;
use smallvec::SmallVec;

use self::push::Pusher;
pub use self::{
    solids::{Solids, usable},
    state::{MoverPhase, MoverState},
};
use super::{
    entity::{EntityId, MoverId, NpcBody, PlayerBody},
    input::Mode,
    inventory::Inventory,
    level::LevelData,
    signal::{MoverSignal, NpcSignal, PlayerSignal, Signal, SignalQueue},
    time::STEP_SECONDS,
};
use crate::world::{Activation, World};

/// How near a body comes before a door opens for it.
const OPEN_DISTANCE: f64 = 2.5;

/// The movers, and what their rules need besides.
pub struct MoverSystem<'s, 'a> {
    /// One for each of the level's movers.
    pub states: &'s mut [MoverState],
    pub world: &'a World,
    pub level: &'a LevelData,
    pub player: PlayerBody<'s>,
    /// For the keys in it.
    pub inventory: &'s Inventory,
    pub signals: &'s mut SignalQueue<'a>,
}

impl<'a> MoverSystem<'_, 'a> {
    pub fn receive(&mut self, signal: MoverSignal) {
        match signal {
            MoverSignal::Use(id) if self.states[id.0].phase.is_open_or_opening() => self.start(id, MoverPhase::Closing),
            MoverSignal::Use(id) => self.try_to_open(id),
            MoverSignal::Trigger(name) => {
                for id in self.named(name) {
                    self.states[id.0].is_locked &= self.level.movers[id.0].key.is_some();
                    self.try_to_open(id);
                }
            }
            MoverSignal::Open(name) => self.unlock_and_open(name),
            MoverSignal::Close(name) => self.named(name).for_each(|id| self.start(id, MoverPhase::Closing)),
            MoverSignal::Signal(id) => {
                self.states[id.0].is_locked &= self.level.movers[id.0].key.is_some();
                self.try_to_open(id);
            }
            MoverSignal::Remove(_) => {}
        }
    }

    /// The first half of a mover's step: it opens for a body that is near it or on it.
    pub fn sense<'n>(&mut self, id: MoverId, mut npcs: impl Iterator<Item = NpcBody<'n>>) {
        let mover = &self.level.movers[id.0];
        let state = &mut self.states[id.0];
        state.openness.previous = state.openness.current;
        let opens_for_npcs = mover.opens_for_npcs(state.is_locked);
        let near = mover.bounds_at(0.0).grown(OPEN_DISTANCE);
        let player = self.player.movement;
        let senses_player = mover.activation.contains(Activation::NEAR) && near.touches(&self.player.bounds())
            || mover.activation.contains(Activation::RIDE)
                && self.pusher(id).is_ridden_by(&player.body, player.orientation.up);
        if senses_player && self.player.is_alive {
            self.try_to_open(id);
        } else if opens_for_npcs && npcs.any(|npc| near.touches(&npc.bounds())) {
            self.start(id, MoverPhase::Opening);
        } else {
            self.states[id.0].has_refused = false;
        }
    }

    /// The second half: it travels, or waits to close.
    pub fn advance<'n>(&mut self, id: MoverId, npcs: impl Iterator<Item = NpcBody<'n>>) {
        let state = &mut self.states[id.0];
        match state.phase {
            MoverPhase::Closed => {}
            MoverPhase::Open => {
                state.open_seconds += STEP_SECONDS;
                if self.level.movers[id.0].wait.is_some_and(|wait| state.open_seconds >= wait) {
                    self.start(id, MoverPhase::Closing);
                }
            }
            MoverPhase::Opening => self.travel(id, 1.0, MoverPhase::Open, npcs),
            MoverPhase::Closing => self.travel(id, 0.0, MoverPhase::Closed, npcs),
        }
    }

    fn named<'n>(&self, name: &'n str) -> impl Iterator<Item = MoverId> + use<'a, 'n> {
        let movers = self.level.movers.iter().enumerate();
        movers.filter(move |(_, mover)| !name.is_empty() && mover.name == name).map(|(index, _)| MoverId(index))
    }

    fn pusher(&self, id: MoverId) -> Pusher<'_> {
        Pusher {
            solids: Solids::new(self.world, &self.level.movers, self.states),
            id,
            mover: &self.level.movers[id.0],
            openness: self.states[id.0].openness.current,
        }
    }

    fn unlock_and_open(&mut self, name: &str) {
        for id in self.named(name) {
            self.states[id.0].is_locked = false;
            self.start(id, MoverPhase::Opening);
        }
    }

    /// A lock takes its key from the player, and that frees every mover of the same name.
    fn try_to_open(&mut self, id: MoverId) {
        let level = self.level;
        let mover = &level.movers[id.0];
        if self.states[id.0].is_locked {
            let key_title = |key: &'a str| level.definitions.item(key).map_or(key, |item| &item.title);
            let key = match mover.key.as_deref() {
                Some(key) if self.inventory.find(key).is_some() => key,
                Some(key) => return self.refuse(id, || format!("You need the {}", key_title(key))),
                None => return self.refuse(id, || "It opens elsewhere".into()),
            };
            self.signals.send(Signal::Player(PlayerSignal::TakeItem(key)));
            self.signals.message(format!("Unlocked with the {}", key_title(key)));
            self.signals.sound("door_unlock", Some(mover.bounds_at(0.0).centre()));
            self.states[id.0].is_locked = false;
            self.unlock_and_open(&mover.name);
        }
        self.start(id, MoverPhase::Opening);
    }

    /// Says why it stays shut, once for each approach.
    fn refuse(&mut self, id: MoverId, reason: impl FnOnce() -> String) {
        if !std::mem::replace(&mut self.states[id.0].has_refused, true) {
            self.signals.message(reason());
            self.signals.sound("door_locked", Some(self.level.movers[id.0].bounds_at(0.0).centre()));
        }
    }

    /// Sets it opening or closing, unless it is already on that way or at that end.
    fn start(&mut self, id: MoverId, phase: MoverPhase) {
        let mover = &self.level.movers[id.0];
        let state = &mut self.states[id.0];
        state.open_seconds = 0.0;
        if state.phase.is_open_or_opening() == phase.is_open_or_opening() {
            return;
        }
        state.phase = phase;
        // Routes already lead through a door that has always opened for NPCs.
        if !mover.opens_for_npcs(state.is_locked) || mover.is_locked {
            self.signals.send(Signal::Npcs(NpcSignal::Replan));
        }
        self.signals.sound("door_move", Some(mover.bounds_at(state.openness.current).centre()));
    }

    /// It crushes nobody: with a body in the way it waits if it is opening, and opens again if it is closing.
    fn travel<'n>(&mut self, id: MoverId, target: f64, end: MoverPhase, npcs: impl Iterator<Item = NpcBody<'n>>) {
        let mover = &self.level.movers[id.0];
        let openness = self.states[id.0].openness.current;
        let stride = mover.speed * STEP_SECONDS / mover.travel.length();
        let left = target - openness;
        let next = if left.abs() <= stride { target } else { openness + stride.copysign(left) };
        if !self.push_bodies(id, mover.travel * (next - openness), npcs) {
            return self.start(id, MoverPhase::Opening);
        }
        self.states[id.0].openness.current = next;
        if next == target {
            self.states[id.0].phase = end;
            self.signals.sound("door_stop", Some(mover.bounds_at(next).centre()));
        }
    }

    /// Moves all the bodies that the shift takes along, or none if one has no room. Says whether there was room.
    fn push_bodies<'n>(&mut self, id: MoverId, shift: DVec3, npcs: impl Iterator<Item = NpcBody<'n>>) -> bool {
        let pusher = self.pusher(id);
        let reach = pusher.reach(shift);
        let walks = |npc: &NpcBody| self.level.definitions.pawn(npc.kind).is_some_and(|kind| kind.hover.is_none());
        let mut pushes: SmallVec<[(EntityId, DVec3); 8]> = SmallVec::new();
        for npc in npcs.filter(|npc| reach.touches(&npc.bounds()) && walks(npc)) {
            let Some(motion) = pusher.push(npc.body, DVec3::Z, shift) else { return false };
            pushes.push((EntityId::Npc(npc.id), motion));
        }
        let player = self.player.movement;
        if player.mode() != Mode::Noclip {
            let Some(motion) = pusher.push(player.body, player.orientation.up, shift) else { return false };
            pushes.push((EntityId::Player, motion));
        }
        for (entity, by) in pushes {
            self.signals.send(Signal::Displace { entity, by });
        }
        true
    }
}
