//! Doors, lifts, buttons, trains and what breaks. This file has what starts them, and their locks.

mod breaking;
mod explosions;
mod push;
mod solids;
mod state;
mod travel;

use smallvec::SmallVec;

pub use self::{
    push::Rider,
    solids::{AIM_MARGIN, OPEN_DISTANCE, PosedMover, SolidHit, Solids, USE_DISTANCE},
    state::{MoverPhase, MoverState, MoverStates},
    travel::RESTING_HEIGHT,
};
use super::{
    entity::{MoverId, PlayerBody},
    inventory::Inventory,
    level::{LevelData, MoverRole},
    pickups::Pickup,
    signal::{MoverSignal, NpcSignal, PlayerSignal, Signal, SignalQueue},
};
use crate::world::{Activation, World};

/// How near a body comes to a mover to count as touching it.
pub const TOUCH_DISTANCE: f64 = 0.1;
/// How near the player comes to a mover that it cannot start, to be told of that.
const HINT_DISTANCE: f64 = 0.5;

/// The movers, and what their rules need besides.
pub struct MoverSystem<'s, 'a> {
    pub states: &'s mut MoverStates,
    pub world: &'a World,
    pub level: &'a LevelData,
    pub player: PlayerBody<'s>,
    /// For the keys in it.
    pub inventory: &'s Inventory,
    pub pickups: &'s [Pickup],
    pub signals: &'s mut SignalQueue<'a>,
}

impl<'a> MoverSystem<'_, 'a> {
    pub fn receive(&mut self, signal: MoverSignal) {
        match signal {
            MoverSignal::Use(id) if self.states[id.0].phase.is_open_or_opening() => self.start(id, MoverPhase::Closing),
            MoverSignal::Use(id) => self.activate(id),
            MoverSignal::Signal(id, name) => self.hear_signal(id, name),
            MoverSignal::Trigger(name) => self.named(name).into_iter().for_each(|id| self.hear_signal(id, name)),
            MoverSignal::Open(name) => self.named(name).into_iter().for_each(|id| self.unlock_and_open(id)),
            MoverSignal::Close(name) => {
                for id in self.named(name) {
                    self.release(id);
                    self.start(id, MoverPhase::Closing);
                }
            }
            MoverSignal::Call { mover, to_open_end } => self.answer_call(mover, to_open_end),
            MoverSignal::Hit { mover, damage } => self.take_damage(mover, damage, false),
            MoverSignal::Remove(id) => self.remove(id),
        }
    }

    pub fn solids(&self) -> Solids<'_> {
        Solids::new(self.world, &self.level.movers, self.states)
    }

    /// The first half of a mover's step: it starts for a body that is near it, on it or against it.
    pub fn sense(&mut self, id: MoverId, is_npc_near: bool) {
        let solids = self.solids();
        let Some(posed) = solids.posed(id).filter(|posed| !posed.state.is_held) else { return };
        let (mover, player) = (&self.level.movers[id.0], self.player.movement);
        let is_present = self.player.is_alive && mover.sweep.grown(OPEN_DISTANCE).touches(&self.player.bounds());
        let senses_player = is_present
            && (mover.starts_on(Activation::NEAR) && posed.approach().touches(&self.player.bounds())
                || mover.starts_on(Activation::RIDE)
                    && posed.is_ridden_by(&solids, &player.body, player.orientation.up)
                || mover.starts_on(Activation::TOUCH) && posed.is_within(&solids, &player.body, TOUCH_DISTANCE));
        let is_hinting = is_present
            && mover.keys.locked_message.is_some()
            && !mover.starts_on(Activation::all() - Activation::SHOT)
            && posed.state.phase == MoverPhase::Closed
            && posed.is_within(&solids, &player.body, HINT_DISTANCE);
        let opens_for_npc = is_npc_near && posed.state.is_free();
        let had_sensed = posed.state.senses_player;
        if had_sensed != senses_player || posed.state.has_refused {
            let state = self.states.wake(id);
            state.senses_player = senses_player;
            state.has_refused &= senses_player || is_hinting;
        }

        let state = &self.states[id.0];
        let is_runner = mover.role == MoverRole::Runner;
        // A player who stays holds a door open, but does not start a train or a toggle again and again.
        let is_repeat = had_sensed && !state.is_locked && (is_runner || mover.keys.toggles);
        if is_hinting {
            self.refuse(id);
        } else if senses_player && !is_repeat && !(is_runner && state.phase.is_open_or_opening()) {
            self.activate(id);
        } else if opens_for_npc {
            self.start(id, MoverPhase::Opening);
        }
    }

    fn named(&self, name: &str) -> SmallVec<[MoverId; 8]> {
        let wiring = self.world.wiring();
        wiring.named(name).filter_map(|object| wiring.mover_rooted_at(object.id)).map(MoverId).collect()
    }

    fn hear_signal(&mut self, id: MoverId, name: &str) {
        let movers = &self.level.movers;
        let mover = &movers[id.0];
        // Linked leaves of one name all hear it, and must toggle only once.
        let wiring = self.world.wiring();
        let is_namesake = |other: &&MoverId| wiring.object(movers[other.0].id).is_some_and(|it| it.has_name(name));
        let first = mover.linked.iter().filter(is_namesake).find(|other| !self.states[other.0].is_removed);
        if self.states[id.0].is_removed || mover.role != MoverRole::Still && first != Some(&id) {
            return;
        }
        if mover.role == MoverRole::Still && mover.keys.breaks() {
            return self.shatter(id);
        }
        if self.states[id.0].is_held {
            self.release(id);
            return self.start(id, MoverPhase::Closing);
        }
        for other in mover.linked.iter().filter(|other| movers[other.0].keys.key.is_none()) {
            self.states.wake(*other).is_locked = false;
        }
        if mover.role == MoverRole::Still {
            self.states.wake(id).phase = MoverPhase::Closed;
        }
        self.activate(id);
    }

    fn release(&mut self, id: MoverId) {
        self.level.movers[id.0].linked.iter().for_each(|other| self.states.wake(*other).is_held = false);
    }

    /// An NPC wants it at one end, and waits for it to finish any trip that it is on.
    fn answer_call(&mut self, id: MoverId, to_open_end: bool) {
        let (mover, state) = (&self.level.movers[id.0], &self.states[id.0]);
        if state.is_free() && !state.phase.is_moving() && (to_open_end || mover.can_be_sent_back()) {
            self.start(id, if to_open_end { MoverPhase::Opening } else { MoverPhase::Closing });
        }
    }

    fn unlock_and_open(&mut self, id: MoverId) {
        self.level.movers[id.0].linked.iter().for_each(|other| self.states.wake(*other).is_locked = false);
        self.start(id, MoverPhase::Opening);
    }

    /// Starts it if its lock allows. A lock takes its key from the player, which frees every mover of the same name.
    fn activate(&mut self, id: MoverId) {
        let mover = &self.level.movers[id.0];
        let state = &self.states[id.0];
        if !state.is_locked {
            let toggles = mover.keys.toggles || mover.role == MoverRole::Runner;
            let goes_back = toggles && state.phase.is_open_or_opening();
            return self.start(id, if goes_back { MoverPhase::Closing } else { MoverPhase::Opening });
        }
        let Some(key) = mover.keys.key.as_deref().filter(|key| self.inventory.find(key).is_some()) else {
            return self.refuse(id);
        };
        self.signals.send(Signal::Player(PlayerSignal::TakeItem(key)));
        self.signals.message(format!("Unlocked with the {}", self.level.item_title(key)));
        self.sound(id, "door_unlock");
        for other in self.named(&mover.keys.name).into_iter().chain([id]) {
            self.unlock_and_open(other);
        }
    }

    /// Says why it stays shut, once for each approach.
    fn refuse(&mut self, id: MoverId) {
        let mover = &self.level.movers[id.0];
        let was_said = mover.linked.iter().any(|other| self.states[other.0].has_refused);
        self.states.wake(id).has_refused = true;
        if was_said {
            return;
        }
        self.signals.message(match (&mover.keys.locked_message, &mover.keys.key) {
            (Some(message), _) => message.replace("\\n", "\n"),
            (None, Some(key)) => format!("You need the {}", self.level.item_title(key)),
            (None, None) => "It opens elsewhere".into(),
        });
        self.sound(id, "door_locked");
    }

    fn sound(&mut self, id: MoverId, name: &str) {
        let mover = &self.level.movers[id.0];
        self.signals.sound(name, Some(mover.bounds_in(&self.states[id.0].pose(mover)).centre()));
    }

    /// Sets it and those linked to it opening or closing, unless they are already on that way or at that end.
    fn start(&mut self, id: MoverId, phase: MoverPhase) {
        self.level.movers[id.0].linked.iter().for_each(|other| self.start_alone(*other, phase));
    }

    fn start_alone(&mut self, id: MoverId, phase: MoverPhase) {
        let mover = &self.level.movers[id.0];
        let state = self.states.wake(id);
        let opens = phase.is_open_or_opening();
        if mover.role != MoverRole::Runner {
            state.open_seconds = 0.0;
        }
        if state.is_removed || state.phase.is_open_or_opening() == opens {
            return;
        }
        state.phase = match mover.role {
            MoverRole::Still if opens => MoverPhase::Open,
            MoverRole::Still | MoverRole::Runner if !opens => MoverPhase::Closed,
            _ => phase,
        };
        let sound = match mover.role {
            MoverRole::Still => (opens && mover.starts_on(Activation::USE)).then_some("button"),
            MoverRole::Button => opens.then_some("button"),
            MoverRole::Runner if !opens => Some("door_stop"),
            _ => Some("door_move"),
        };
        // Routes already lead through a door that has always opened for NPCs.
        if matches!(mover.role, MoverRole::Door | MoverRole::Lift) && (!mover.opens_for_npcs() || mover.keys.is_locked)
        {
            self.signals.send(Signal::Npcs(NpcSignal::Replan));
        }
        if let Some(name) = sound.filter(|_| !mover.keys.is_silent) {
            self.sound(id, name);
        }
        if mover.role == MoverRole::Still && (opens || mover.keys.toggles) {
            self.signals.fire(mover.id, None);
        }
    }
}
