//! Damage to movers, and their breaking.

use glam::DVec3;
use smallvec::SmallVec;

use super::MoverSystem;
use crate::{
    sim::{
        entity::MoverId,
        event::Event,
        signal::{Explosion, NpcSignal, Signal},
    },
    world::Activation,
};

/// From one barrel's blast to the next one's, so that a chain can be seen to run.
const FUSE_SECONDS: f64 = 0.15;
/// Debris falls no farther than this.
const DEEPEST_FALL: f64 = 100.0;

impl MoverSystem<'_, '_> {
    pub(super) fn take_damage(&mut self, id: MoverId, amount: f32, is_blast: bool) {
        let mover = &self.level.movers[id.0];
        let is_target = mover.starts_on(Activation::SHOT) && !self.states[id.0].is_held;
        if self.states[id.0].is_removed || !is_target && !mover.keys.breaks() {
            return;
        }
        let state = self.states.wake(id);
        let health = mover.keys.health.unwrap_or(0.0);
        state.damage = (state.damage + amount.max(0.0)).min(health);
        if state.damage < health {
            return;
        }
        if is_target {
            state.damage = 0.0;
            // The pellets of one shot must not toggle it back and forth.
            if !state.phase.is_moving() || !mover.keys.toggles {
                self.activate(id);
            }
        } else if is_blast && mover.keys.blast.is_some() {
            state.fuse.get_or_insert(FUSE_SECONDS);
        } else {
            self.shatter(id);
        }
    }

    pub(super) fn shatter(&mut self, id: MoverId) {
        let mover = &self.level.movers[id.0];
        let Some(bounds) = self.solids().posed(id).map(|posed| posed.bounds()) else { return };
        self.remove(id);
        let centre = bounds.centre();
        let ground = self.solids().trace(centre, centre - DVec3::Z * DEEPEST_FALL);
        let floor = centre.z - ground.map_or(1.0, |hit| hit.fraction) * DEEPEST_FALL;
        self.signals.event(Event::Broke { mover: id.0, bounds, floor });
        match mover.keys.blast {
            Some(blast) => self.signals.send(Signal::Explosion(Explosion::new(centre, blast, None))),
            None => self.signals.sound("break", Some(centre)),
        }
        self.signals.fire(mover.id, None);
    }

    /// What lay on it drops.
    pub(super) fn remove(&mut self, id: MoverId) {
        if self.states[id.0].is_removed {
            return;
        }
        let dropped: SmallVec<[usize; 8]> = self.pickups_on(id, 0..self.pickups.len()).collect();
        let state = self.states.wake(id);
        state.is_removed = true;
        state.fuse = None;
        for index in dropped {
            self.set_pickup_down(index, self.pickups[index].centre);
        }
        self.signals.send(Signal::Npcs(NpcSignal::Replan));
    }
}
