//! What signals have changed, and those that are still on their way.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    limits,
    sim::{entity::EntityId, level::LevelWiring},
    world::{ObjectId, SwitchName},
};

/// How an object differs from its line. Steps count from the start of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ObjectState {
    pub is_removed: bool,
    /// It is off though it started on, or the reverse.
    pub is_switched: bool,
    /// For one that waits: it has been signalled.
    pub has_appeared: bool,
    /// For a relay or a shooter: it has acted on the level's start.
    pub has_started: bool,
    pub has_fired: bool,
    /// For a shooter that repeats: its next shot is in the queue.
    pub is_loaded: bool,
    /// The signals that a relay or an objective has counted.
    pub count: u32,
    /// What a trigger has taken from shots.
    pub damage: f32,
    /// When it last worked, or a teleporter that waits was last signalled.
    pub last_step: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DelayedAction {
    /// Of the object at this place.
    Outputs {
        place: usize,
        is_by_npc: bool,
    },
    Shoot {
        place: usize,
    },
    /// From a script.
    Send {
        name: String,
    },
}

/// They are ordered as they will happen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Delayed {
    pub step: u64,
    /// Among those of one step.
    pub order: usize,
    pub action: DelayedAction,
}

/// A body in a volume.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VolumeContact {
    pub place: usize,
    pub body: EntityId,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WiringState {
    /// By place, for those that have changed.
    pub(super) objects: BTreeMap<usize, ObjectState>,
    pub(super) queue: BTreeSet<Delayed>,
    /// The bodies that were sent into a teleporter, and have not yet left it.
    pub(super) arrivals: Vec<VolumeContact>,
    /// The bodies that a volume has hurt, each with the step from which it can do so again.
    pub(super) wounds: Vec<(VolumeContact, u64)>,
}

impl DelayedAction {
    fn place(&self) -> Option<usize> {
        match self {
            Self::Outputs { place, .. } | Self::Shoot { place } => Some(*place),
            Self::Send { .. } => None,
        }
    }
}

impl WiringState {
    pub fn is_untouched(&self) -> bool {
        self.objects.is_empty() && self.queue.is_empty() && self.arrivals.is_empty() && self.wounds.is_empty()
    }

    pub fn of(&self, place: usize) -> ObjectState {
        self.objects.get(&place).copied().unwrap_or_default()
    }

    pub(super) fn change(&mut self, place: usize) -> &mut ObjectState {
        self.objects.entry(place).or_default()
    }

    /// Neither the difficulty nor a signal has removed it.
    pub fn is_present(&self, wiring: &LevelWiring, place: usize) -> bool {
        wiring.object(place).difficulties.contains(wiring.difficulty) && !self.of(place).is_removed
    }

    pub fn is_on(&self, wiring: &LevelWiring, place: usize) -> bool {
        self.is_present(wiring, place) && wiring.object(place).starts_on != self.of(place).is_switched
    }

    pub fn is_object_on(&self, wiring: &LevelWiring, id: ObjectId) -> bool {
        wiring.graph.place_of(id).is_none_or(|place| self.is_on(wiring, place))
    }

    /// The groups of lights and emitters that are not as they start, and whether they are on.
    pub fn switches(&self, wiring: &LevelWiring) -> impl Iterator<Item = (SwitchName, bool)> {
        wiring.switches.iter().filter_map(|(name, place)| {
            let is_on = self.is_on(wiring, *place);
            (is_on != wiring.object(*place).starts_on).then_some((*name, is_on))
        })
    }

    /// It comes after all others that are due in the same step.
    pub(super) fn schedule(&mut self, step: u64, action: DelayedAction) {
        let end = Delayed { step: step + 1, order: 0, action: DelayedAction::Outputs { place: 0, is_by_npc: false } };
        let last = self.queue.range(..end).next_back().filter(|last| last.step == step);
        self.queue.insert(Delayed { step, order: last.map_or(0, |last| last.order + 1), action });
    }

    pub(super) fn take_due(&mut self, step: u64) -> Option<DelayedAction> {
        self.queue.first().filter(|first| first.step <= step)?;
        self.queue.pop_first().map(|first| first.action)
    }

    /// Whether a state from a file names only objects that the level has, and no more signals than can wait.
    pub fn fits(&self, wiring: &LevelWiring) -> bool {
        let count = wiring.graph.objects().len();
        let queued = self.queue.iter().filter_map(|delayed| delayed.action.place());
        let contacts = self.arrivals.iter().chain(self.wounds.iter().map(|(contact, _)| contact));
        let mut places = self.objects.keys().copied().chain(queued).chain(contacts.map(|contact| contact.place));
        places.all(|place| place < count) && self.queue.len() <= limits::DELAYED_SIGNALS + count
    }

    /// The same state in an edited world. What has no new place is forgotten.
    pub fn moved(&self, new_place: impl Fn(usize) -> Option<usize>) -> Self {
        let moved_action = |delayed: &Delayed| {
            let mut moved = delayed.clone();
            if let DelayedAction::Outputs { place, .. } | DelayedAction::Shoot { place } = &mut moved.action {
                *place = new_place(*place)?;
            }
            Some(moved)
        };
        // NPCs get new ids.
        let moved_contact = |contact: &VolumeContact| {
            let place = new_place(contact.place).filter(|_| contact.body == EntityId::Player)?;
            Some(VolumeContact { place, ..*contact })
        };
        Self {
            objects: self.objects.iter().filter_map(|(place, state)| Some((new_place(*place)?, *state))).collect(),
            queue: self.queue.iter().filter_map(moved_action).collect(),
            arrivals: self.arrivals.iter().filter_map(moved_contact).collect(),
            wounds: self.wounds.iter().filter_map(|(contact, step)| Some((moved_contact(contact)?, *step))).collect(),
        }
    }
}
