//! Damage to movers, their breaking, and explosions.

use glam::DVec3;
use smallvec::SmallVec;

use super::MoverSystem;
use crate::{
    geometry::Aabb,
    sim::{
        entity::{EntityId, MoverId, NpcBody},
        event::Event,
        signal::{Damage, DamageKind, Explosion, NpcSignal, Signal},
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

    /// The damage falls evenly to nothing at the radius, and any solid shields from it.
    pub fn explode<'n>(&mut self, explosion: Explosion, npcs: impl Iterator<Item = NpcBody<'n>>) {
        let Explosion { centre, blast, attacker, spares, surface } = explosion;
        let rules = &self.level.rules.combat;
        let solids = self.solids();
        let damage_to = |bounds: Aabb| {
            let share = 1.0 - bounds.distance_squared(centre).sqrt() / blast.radius;
            (share > 0.0).then_some(blast.damage * share as f32)
        };
        // Its nearest point, its middle and its top, so that low cover hides only what is low.
        let targets = |bounds: Aabb| {
            let inner = bounds.grown(-0.1 * bounds.size().min_element());
            [centre.max(inner.min).min(inner.max), inner.centre(), inner.centre().with_z(inner.max.z)]
        };
        let player = self.player.is_alive.then(|| (EntityId::Player, self.player.bounds()));
        let bodies = player.into_iter().chain(npcs.map(|npc| (EntityId::Npc(npc.id), npc.bounds())));
        let wounds = bodies.filter(|(target, _)| Some(*target) != spares).filter_map(|(target, bounds)| {
            let amount = damage_to(bounds)? * if Some(target) == attacker { rules.self_damage } else { 1.0 };
            let push = (bounds.centre() - centre).normalize_or(DVec3::Z) * f64::from(amount) * rules.blast_knockback;
            let position = if target == EntityId::Player { centre } else { bounds.centre() };
            let is_seen = targets(bounds).into_iter().any(|point| solids.is_clear(centre, point));
            is_seen.then_some(Damage {
                target,
                amount,
                position,
                attacker,
                from: centre,
                push,
                kind: DamageKind::Blast,
            })
        });
        let wounds: Vec<Damage> = wounds.collect();
        let near = solids.movers_touching(Aabb::around(centre, DVec3::splat(blast.radius)));
        let hits = near.filter_map(|posed| {
            let amount = damage_to(posed.bounds())?;
            let is_seen = targets(posed.bounds()).into_iter().any(|point| solids.sees_mover(centre, point, posed.id));
            is_seen.then_some((posed.id, amount))
        });
        let mut hits: Vec<(MoverId, f32)> = hits.collect();
        hits.sort_by_key(|(id, _)| *id);

        let is_slam = spares.is_some();
        self.signals.event(Event::Exploded { at: centre, radius: blast.radius, surface, is_slam });
        self.signals.sound(if is_slam { "slam" } else { "explosion" }, Some(centre));
        wounds.into_iter().for_each(|wound| self.signals.send(Signal::Damage(wound)));
        hits.into_iter().for_each(|(id, amount)| self.take_damage(id, amount, true));
    }
}
