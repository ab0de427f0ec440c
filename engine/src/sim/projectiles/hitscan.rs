//! Shots that land at once.

use glam::DVec3;
use smallvec::SmallVec;

use super::ProjectileSystem;
use crate::sim::{
    damage::{Damage, DamageKind, Volley},
    entity::{EntityId, NpcBody},
    event::Event,
    tally::TallyEvent,
};

impl ProjectileSystem<'_, '_> {
    /// Each of the `lines` is a pellet's whole way. Those that hit one body make one wound, so that a blast of
    /// buckshot staggers or bursts it as a single shot of that damage would.
    pub(super) fn scan(&mut self, volley: &Volley, lines: impl Iterator<Item = DVec3>, npcs: &[NpcBody]) {
        let Volley { ref gun, from, owner, .. } = *volley;
        let is_players = owner == Some(EntityId::Player);
        let kind = if gun.pierce > 0 { DamageKind::Piercing } else { DamageKind::Shot };
        let mut wounds = SmallVec::<[Damage; 4]>::new();
        let mut first_impact = None;
        for line in lines {
            let solid = self.solids.trace(from, from + line);
            let farthest = from + line * solid.map_or(1.0, |solid| solid.fraction);
            let hits = self.bodies_on(from, farthest, owner, npcs.iter().copied());
            let stop = hits.get(gun.pierce as usize);
            let to = stop.map_or(farthest, |hit| hit.point);
            let solid = solid.filter(|_| stop.is_none());
            let has_landed = stop.is_some() || solid.is_some();

            let (colour, trail) = (gun.colour, gun.trail);
            self.signals.event(Event::Hitscan { from: volley.muzzle, to, colour, trail, is_players });
            for hit in hits.iter().take(gun.pierce as usize + 1) {
                let damage = Damage { kind, ..hit.damage(owner, volley.damage, line.normalize(), gun.knockback) };
                match wounds.iter_mut().find(|wound| wound.target == hit.target) {
                    Some(wound) => {
                        wound.amount += damage.amount;
                        wound.push += damage.push;
                    }
                    None => wounds.push(damage),
                }
            }
            if is_players {
                self.shoot_triggers(from, to, has_landed, volley.damage);
                if !hits.is_empty() {
                    self.signals.score(TallyEvent::Hit);
                }
            }
            if let Some(solid) = solid {
                self.signals.impact(to, solid.normal, solid.mover, volley.damage);
                first_impact.get_or_insert(to);
            }
            if let Some(blast) = gun.blast.filter(|_| has_landed) {
                self.detonate(blast, owner, [from, to], solid);
            }
        }
        if let Some(at) = first_impact {
            self.signals.impact_sound(gun.impact_sound.as_deref(), at);
        }
        wounds.into_iter().for_each(|wound| self.wound(wound, volley.weapon));
    }
}
