//! What an explosion does to the bodies and the movers around it.

use glam::DVec3;

use super::MoverSystem;
use crate::{
    geometry::Aabb,
    sim::{
        entity::{EntityId, MoverId, NpcBody},
        event::Event,
        signal::{Damage, DamageKind, Explosion, Signal},
    },
};

impl MoverSystem<'_, '_> {
    /// The damage falls evenly to nothing at the radius, and any solid shields from it.
    pub fn explode<'n>(&mut self, explosion: Explosion, npcs: impl Iterator<Item = NpcBody<'n>>) {
        let Explosion { centre, blast, attacker, is_slam, surface } = explosion;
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
        let exposed = bodies.filter(|(target, _)| !is_slam || Some(*target) != attacker);
        let wounds = exposed.filter_map(|(target, bounds)| {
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

        self.signals.event(Event::Exploded { at: centre, radius: blast.radius, surface, is_slam });
        self.signals.sound(if is_slam { "slam" } else { "explosion" }, Some(centre));
        wounds.into_iter().for_each(|wound| self.signals.send(Signal::Damage(wound)));
        hits.into_iter().for_each(|(id, amount)| self.take_damage(id, amount, true));
    }
}
