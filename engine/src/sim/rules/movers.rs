//! Doors and lifts: what starts them, their locks, and the bodies that they carry or push.

use glam::DVec3;

use super::Turn;
use crate::{
    geometry::{Aabb, Polygon},
    sim::{Body, Mode, Motion, STEP_SECONDS, Surroundings, layout::Starter, slide},
};

/// How near a body comes before a door opens for it.
const NEAR: f64 = 2.5;
/// A body this little above a mover stands on it.
const FOOTING: f64 = 0.05;

impl Turn<'_> {
    /// The solid faces of the movers that touch a box, but for one.
    pub(super) fn mover_faces(&self, bounds: Aabb, except: Option<usize>) -> smallvec::SmallVec<[Polygon; 18]> {
        let movers = self.layout.movers.iter().zip(&self.state.movers).enumerate();
        let others = movers.filter(|(at, _)| Some(*at) != except).map(|(_, (mover, state))| (mover, state.openness[1]));
        let near = others.filter(|(mover, openness)| mover.bounds_at(*openness).touches(&bounds));
        near.flat_map(|(mover, openness)| mover.faces_at(openness)).collect()
    }

    pub(super) fn work_movers(&mut self) {
        for (at, mover) in self.layout.movers.iter().enumerate() {
            let (player, state) = (self.state.player, &mut self.state.movers[at]);
            state.openness[0] = state.openness[1];
            let (around, is_locked) = (mover.bounds_at(0.0).grown(NEAR), state.is_locked);
            let calls = match mover.starter {
                Starter::Near => around.touches(&player.body.bounds()),
                Starter::Ride => self.is_met(at, &player.body, -player.orientation.up * FOOTING),
                Starter::Use | Starter::Trigger => false,
            };
            let opens_for_npcs = mover.opens_for_npcs(is_locked);
            if calls && self.is_alive() {
                self.ask_to_open(at);
            } else if opens_for_npcs && self.state.npcs.iter().any(|n| n.is_alive() && around.touches(&n.bounds())) {
                self.set_going(at, Motion::Opening);
            } else {
                self.state.movers[at].has_refused = false;
            }
            let state = &mut self.state.movers[at];
            match state.motion {
                Motion::Closed => {}
                Motion::Open => {
                    state.open_seconds += STEP_SECONDS;
                    if mover.wait.is_some_and(|wait| state.open_seconds >= wait) {
                        self.set_going(at, Motion::Closing);
                    }
                }
                Motion::Opening => self.advance_mover(at, 1.0, Motion::Open),
                Motion::Closing => self.advance_mover(at, 0.0, Motion::Closed),
            }
        }
    }

    /// Says whether the player faced one.
    pub(super) fn use_mover(&mut self) -> bool {
        let Some(at) = self.state.faced_mover(self.layout) else { return false };
        match self.state.movers[at].motion {
            Motion::Open | Motion::Opening => self.set_going(at, Motion::Closing),
            Motion::Closed | Motion::Closing => self.ask_to_open(at),
        }
        true
    }

    fn movers_named(&self, name: &str) -> Vec<usize> {
        let movers = self.layout.movers.iter().enumerate();
        movers.filter(|(_, mover)| !name.is_empty() && mover.name == name).map(|(at, _)| at).collect()
    }

    /// A trigger opens a lock that has no key, and otherwise needs the player to have it.
    pub(super) fn trigger_movers(&mut self, name: &str) {
        for at in self.movers_named(name) {
            self.state.movers[at].is_locked &= self.layout.movers[at].key.is_some();
            self.ask_to_open(at);
        }
    }

    /// A script needs no key.
    pub(super) fn command_movers(&mut self, name: &str, motion: Motion) {
        for at in self.movers_named(name) {
            self.state.movers[at].is_locked &= motion != Motion::Opening;
            self.set_going(at, motion);
        }
    }

    /// A lock takes its key from the player, and that frees every mover of the same name.
    fn ask_to_open(&mut self, at: usize) {
        let mover = &self.layout.movers[at];
        let place = Some(mover.bounds_at(0.0).centre());
        if self.state.movers[at].is_locked {
            let key = mover.key.as_deref();
            let title = key.map(|key| self.layout.stock.item(key).map_or(key, |item| &item.title));
            let Some(slot) = key.and_then(|key| self.state.inventory.find(key)) else {
                if !std::mem::replace(&mut self.state.movers[at].has_refused, true) {
                    self.tell(title.map_or("It opens elsewhere".into(), |title| format!("You need the {title}")));
                    self.sound("door_locked", place);
                }
                return;
            };
            self.rearrange(|inventory| inventory.take_one(slot));
            self.tell(format!("Unlocked with the {}", title.unwrap_or_default()));
            self.sound("door_unlock", place);
            self.state.movers[at].is_locked = false;
            self.command_movers(&mover.name, Motion::Opening);
        }
        self.set_going(at, Motion::Opening);
    }

    fn set_going(&mut self, at: usize, motion: Motion) {
        let state = &mut self.state.movers[at];
        state.open_seconds = 0.0;
        let end = if motion == Motion::Opening { Motion::Open } else { Motion::Closed };
        if ![motion, end].contains(&state.motion) {
            state.motion = motion;
            if !self.layout.movers[at].opens_for_npcs(state.is_locked) || self.layout.movers[at].is_locked {
                self.state.npcs.iter_mut().for_each(|npc| npc.replan_in = 0.0);
            }
            let place = self.layout.movers[at].bounds_at(state.openness[1]).centre();
            self.sound("door_move", Some(place));
        }
    }

    /// It crushes nobody: with a body in the way it waits if it is opening, and opens again if it is closing.
    fn advance_mover(&mut self, at: usize, target: f64, end: Motion) {
        let (mover, openness) = (&self.layout.movers[at], self.state.movers[at].openness[1]);
        let stride = mover.speed * STEP_SECONDS / mover.travel.length();
        let next =
            if (target - openness).abs() <= stride { target } else { openness + stride.copysign(target - openness) };
        let shift = mover.travel * (next - openness);
        let reach = mover.bounds_at(openness).grown(shift.length() + 2.0 * FOOTING);

        let (player, stock) = (self.state.player, &self.layout.stock);
        let walks = |kind: &str| stock.pawn(kind).is_some_and(|kind| kind.hover.is_none());
        let npcs = self.state.npcs.iter().enumerate();
        let npcs = npcs.filter(|(_, npc)| npc.is_alive() && reach.touches(&npc.bounds()) && walks(&npc.kind));
        let bodies = npcs.map(|(npc, state)| (Some(npc), state.body(), DVec3::Z));
        let bodies =
            bodies.chain((player.mode() != Mode::Noclip).then_some((None, player.body, player.orientation.up)));
        let moves: Option<Vec<_>> =
            bodies.map(|(npc, body, up)| Some((npc, self.carried(at, body, up, shift)?))).collect();
        let Some(moves) = moves else { return self.set_going(at, Motion::Opening) };
        for (npc, motion) in moves {
            match npc {
                Some(npc) => self.state.npcs[npc].feet += motion,
                None => self.state.player.body.centre += motion,
            }
        }
        self.state.movers[at].openness[1] = next;
        if next == target {
            self.state.movers[at].motion = end;
            self.sound("door_stop", Some(mover.bounds_at(next).centre()));
        }
    }

    /// Whether a body that made this motion would meet the mover.
    fn is_met(&self, at: usize, body: &Body, motion: DVec3) -> bool {
        let (mover, openness) = (&self.layout.movers[at], self.state.movers[at].openness[1]);
        mover.bounds_at(openness).touches(&body.bounds().grown(motion.length() + FOOTING)) && {
            let faces: Vec<Polygon> = mover.faces_at(openness).collect();
            Surroundings::empty(self.world).with(&faces).sweep(body, motion).is_some()
        }
    }

    /// How far a mover's shift takes a body along. `None` if the body has no room to give way.
    fn carried(&self, at: usize, body: Body, up: DVec3, shift: DVec3) -> Option<DVec3> {
        if !self.is_met(at, &body, -up * FOOTING) && !self.is_met(at, &body, -shift) {
            return Some(DVec3::ZERO);
        }
        let bounds = body.bounds().grown(shift.length() + FOOTING);
        let surroundings = Surroundings::new(self.world, bounds).with(&self.mover_faces(bounds, Some(at)));
        let mut carried = slide::Mover { surroundings: &surroundings, body, up };
        carried.slide(shift, |_, _| false);
        let motion = carried.body.centre - body.centre;
        (!self.is_met(at, &body, motion - shift)).then_some(motion)
    }
}
