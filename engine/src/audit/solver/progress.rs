//! Plays a puzzle out: works all that the player gets to, and goes on wherever that opens the way.
//!
//! Nothing that has opened closes again, so the order does not matter, and what is not reached here is not reached
//! by any player.

use std::collections::VecDeque;

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::puzzle::{ENDLESS, Encounter, Puzzle, Role};
use crate::{
    reach::{Explorer, Opening},
    world::{Motion, WireKind},
};

/// What has fired this often is taken to fire without end, as a clock does.
const MOST_FIRINGS: u32 = 200;

#[derive(Clone, Copy, Default)]
pub struct MechanismState {
    /// The player has come up to it.
    pub is_met: bool,
    /// The player has done what works it, if it is not locked or off.
    pub is_tried: bool,
    /// It is on, there, or unlocked and started.
    pub is_working: bool,
    /// It has moved, been taken, or let the player through.
    pub is_done: bool,
    pub signals: u32,
    pub firings: u32,
    /// It works whatever it waits for.
    is_forced: bool,
    /// The locks that had last been forced when the player first met it and tried it, and when it was first done.
    pub met_behind: Option<usize>,
    pub tried_behind: Option<usize>,
    pub done_behind: Option<usize>,
}

pub struct Progress<'a> {
    puzzle: &'a Puzzle<'a>,
    explorer: Box<dyn Explorer + 'a>,
    pub states: Vec<MechanismState>,
    /// How many of each item the player has found.
    pub items: FxHashMap<String, u32>,
    /// The groups of movers that the player spends no key on.
    barred: FxHashSet<usize>,
    /// The obstacles that no longer stand.
    cleared: FxHashSet<usize>,
    last_forced: Option<usize>,
    changed: VecDeque<usize>,
}

impl<'a> Progress<'a> {
    pub fn new(puzzle: &'a Puzzle<'a>, explorer: Box<dyn Explorer + 'a>, barred: FxHashSet<usize>) -> Self {
        let scripts = &puzzle.context.scripts;
        let mut progress = Self {
            puzzle,
            explorer,
            states: vec![MechanismState::default(); puzzle.mechanisms.len()],
            items: scripts.given_items.iter().map(|item| (item.clone(), ENDLESS)).collect(),
            barred,
            cleared: FxHashSet::default(),
            last_forced: None,
            changed: (0..puzzle.mechanisms.len()).collect(),
        };
        for name in &scripts.signalled {
            progress.signal(name, ENDLESS, WireKind::Target);
        }
        for place in scripts.moved.iter().flat_map(|name| puzzle.wiring.places_named(name)) {
            progress.states[*place].is_forced |= puzzle.mechanisms[*place].keys().is_some();
        }
        progress.settle();
        let start = puzzle.context.world.entity_lists().start.map(|start| start.feet);
        for feet in start.into_iter().chain(scripts.teleports.iter().map(|teleport| teleport.feet)) {
            progress.arrive(feet);
        }
        progress
    }

    /// Goes on until all that is `wanted` is done, or nothing more can be. `None` if it cannot tell.
    pub fn play(&mut self, wanted: &[usize]) -> Option<()> {
        let mut done = 0;
        loop {
            self.settle();
            done += wanted[done..].iter().take_while(|place| self.states[**place].is_done).count();
            if done == wanted.len() && !wanted.is_empty() {
                return Some(());
            }
            let found = self.explorer.explore()?;
            if found.is_empty() {
                return Some(());
            }
            for (place, contact) in found.into_iter().map(|target| self.puzzle.owners[target]) {
                let state = &mut self.states[place];
                if !std::mem::replace(&mut state.is_met, true) {
                    state.met_behind = self.last_forced;
                }
                if matches!(contact, Encounter::Works) && !std::mem::replace(&mut state.is_tried, true) {
                    state.tried_behind = self.last_forced;
                }
                self.changed.push_back(place);
            }
        }
    }

    /// Opens a lock that stays shut, to see what lies behind it.
    pub fn force(&mut self, place: usize) -> Option<()> {
        self.last_forced = Some(place);
        self.states[place].is_forced = true;
        self.changed.push_back(place);
        self.play(&[])
    }

    fn settle(&mut self) {
        while let Some(place) = self.changed.pop_front() {
            let before = self.states[place];
            let mut state = self.follow(place, before);
            if state.firings > MOST_FIRINGS {
                state.firings = ENDLESS;
            }
            if state.is_done && !before.is_done {
                state.done_behind = self.last_forced;
            }
            self.states[place] = state;
            self.take_effect(place, before, state);
            self.fire(place, before.firings, state.firings);
        }
    }

    /// What a mechanism has done, given all that has been done to it.
    fn follow(&self, place: usize, state: MechanismState) -> MechanismState {
        let mechanism = &self.puzzle.mechanisms[place];
        let object = mechanism.object;
        let is_signalled = state.signals > 0;
        let is_tried = state.is_tried || mechanism.is_worked_from_afar;
        let mut is_working = state.is_forced || is_signalled || object.starts_on && !object.waits;
        let times = |does: bool, is_once: bool| if is_once || !does { u32::from(does) } else { ENDLESS };
        let firings = match &mechanism.role {
            Role::Inert => state.firings,
            Role::Trigger { is_once } => {
                let relayed = if object.starts_on { state.signals } else { 0 };
                times(is_working && is_tried, *is_once).saturating_add(relayed)
            }
            Role::Pickup { returns, .. } => times(is_working && is_tried, !returns),
            Role::Npc => times(is_working, true),
            Role::Counter { count, is_once, fires_at_start } => {
                let counted = if state.signals == ENDLESS { ENDLESS } else { state.signals / count };
                counted.min(times(true, *is_once)).saturating_add(u32::from(*fires_at_start))
            }
            Role::Mover { keys, .. } => {
                let has_key =
                    mechanism.key().map(|key| self.items.contains_key(&key) && !self.barred.contains(&mechanism.group));
                let runs = keys.starts_running && matches!(keys.motion, Motion::Spin { .. } | Motion::Follow { .. });
                let is_started = is_signalled || is_tried && !keys.is_held && (has_key.is_some() || !keys.is_locked);
                is_working = state.is_forced || runs || keys.breaks() || is_started && has_key != Some(false);
                let is_scripted = self.puzzle.context.scripts.moved.contains(&*keys.name);
                let repeats = keys.comes_back() || is_scripted || !keys.motion.opens() && is_signalled;
                times(is_working, keys.breaks() && !keys.motion.opens() || !repeats)
            }
            Role::Teleporter { takes_npcs, .. } => times(is_working && (is_tried || *takes_npcs), false),
            Role::Pad { .. } | Role::Exit => times(is_working && is_tried, true),
        };
        let is_done = if let Role::Teleporter { .. } = mechanism.role { is_working && is_tried } else { firings > 0 };
        MechanismState { is_working, is_done, firings: firings.max(state.firings), ..state }
    }

    fn take_effect(&mut self, place: usize, before: MechanismState, now: MechanismState) {
        let puzzle = self.puzzle;
        let is_newly_done = now.is_done && !before.is_done;
        match &puzzle.mechanisms[place].role {
            Role::Pickup { item, .. } if is_newly_done => {
                let count = self.items.entry(item.clone()).or_default();
                *count = count.saturating_add(now.firings);
                self.changed.extend(puzzle.locks.get(item).into_iter().flatten());
            }
            Role::Mover { nodes, .. } if is_newly_done => {
                self.clear(place);
                for &other in &puzzle.groups[&puzzle.mechanisms[place].group] {
                    if !std::mem::replace(&mut self.states[other].is_forced, true) {
                        self.changed.push_back(other);
                    }
                }
                for &node in nodes {
                    let before = std::mem::replace(&mut self.states[node].firings, ENDLESS);
                    self.fire(node, before, ENDLESS);
                }
            }
            Role::Teleporter { arrivals, .. } if is_newly_done => arrivals.iter().for_each(|feet| self.arrive(*feet)),
            Role::Pad { aid } if now.is_working && !before.is_working => self.explorer.open(Opening::WorkingAid(*aid)),
            _ => {}
        }
    }

    /// From now on a mover is in nobody's way, and can be stood on wherever it goes.
    fn clear(&mut self, place: usize) {
        if let Role::Mover { obstacle, aid, .. } = self.puzzle.mechanisms[place].role
            && self.cleared.insert(obstacle)
        {
            self.explorer.open(Opening::ClearedObstacle(obstacle));
            aid.into_iter().for_each(|aid| self.explorer.open(Opening::WorkingAid(aid)));
        }
    }

    fn arrive(&mut self, feet: DVec3) {
        for feet in self.puzzle.arrival(feet) {
            self.explorer.open(Opening::Arrival(feet));
        }
    }

    /// Passes on the firings that are new.
    fn fire(&mut self, place: usize, before: u32, now: u32) {
        if now <= before {
            return;
        }
        let puzzle = self.puzzle;
        for wire in &puzzle.mechanisms[place].object.wires {
            match wire.kind {
                WireKind::Target | WireKind::Def => {
                    self.signal(&wire.to, if now == ENDLESS { ENDLESS } else { now - before }, wire.kind);
                }
                WireKind::Remove => puzzle.wiring.places_named(&wire.to).iter().for_each(|end| self.remove(*end)),
                _ => {}
            }
        }
    }

    /// To remove one part of a mover may open the way as well as to remove them all.
    fn remove(&mut self, place: usize) {
        let wiring = self.puzzle.wiring;
        let root = wiring.mover_of(wiring.objects()[place].id).and_then(|at| wiring.place_of(wiring.movers()[at].id));
        root.into_iter().for_each(|root| self.clear(root));
    }

    /// Whether a mover is gone, without ever having worked.
    pub fn is_removed(&self, place: usize) -> bool {
        matches!(self.puzzle.mechanisms[place].role, Role::Mover { obstacle, .. } if self.cleared.contains(&obstacle))
            && !self.states[place].is_working
    }

    fn signal(&mut self, name: &str, times: u32, kind: WireKind) {
        for &place in self.puzzle.wiring.places_named(name) {
            if kind != WireKind::Def || self.puzzle.mechanisms[place].keys().is_some() {
                let signals = &mut self.states[place].signals;
                if *signals != ENDLESS {
                    *signals = signals.saturating_add(times);
                    self.changed.push_back(place);
                }
            }
        }
    }
}
