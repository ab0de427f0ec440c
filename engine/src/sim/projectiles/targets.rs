//! The bodies on a shot's line, and what it does to them.

use glam::DVec3;
use smallvec::SmallVec;

use super::ProjectileSystem;
use crate::{
    geometry::Aabb,
    sim::{
        damage::{Damage, DamageKind, Explosion},
        entity::{EntityId, NpcBody},
        event::SolidPoint,
        movers::SolidHit,
        signal::{NpcSignal, Signal, WiringSignal},
    },
    world::Blast,
};

/// A shot this near to an NPC's box hits it. The player's eye is higher than an NPC, and a level shot must not miss.
const HITBOX_MARGIN: f64 = 0.3;
/// How far inside an NPC's box the line from a grazing shot ends.
const HITBOX_INSET: f64 = 0.05;
/// How far back along its path a shot is shown to come from.
const SOURCE_DISTANCE: f64 = 4.0;
/// A blast goes off this far short of what the shot met, so that the solid does not shield its own side.
const BLAST_CLEARANCE: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct BodyHit {
    pub target: EntityId,
    /// Of the way along the line.
    pub fraction: f64,
    pub point: DVec3,
}

impl BodyHit {
    /// `direction` is the shot's, as a unit vector.
    pub fn damage(&self, attacker: Option<EntityId>, amount: f32, direction: DVec3, knockback: f64) -> Damage {
        let from = self.point - direction * SOURCE_DISTANCE;
        let position = if self.target == EntityId::Player { from } else { self.point };
        let push = direction * knockback;
        Damage { target: self.target, amount, position, attacker, from, push, kind: DamageKind::Shot }
    }
}

/// The fraction of the line at which it enters the box.
fn entry(bounds: Aabb, from: DVec3, to: DVec3) -> Option<f64> {
    if !bounds.touches(&Aabb::of([from, to])) {
        return None;
    }
    bounds.ray_entry(from, to - from).filter(|fraction| *fraction <= 1.0)
}

impl ProjectileSystem<'_, '_> {
    /// Those that a shot of this owner's can hit, nearest first.
    pub(super) fn bodies_on<'n>(
        &self,
        from: DVec3,
        to: DVec3,
        owner: Option<EntityId>,
        npcs: impl Iterator<Item = NpcBody<'n>>,
    ) -> SmallVec<[BodyHit; 4]> {
        let mut hits = SmallVec::<[BodyHit; 4]>::new();
        let is_npcs = matches!(owner, Some(EntityId::Npc(_)));
        if !is_npcs || self.level.rules.combat.friendly_fire {
            let margin = if is_npcs { 0.0 } else { HITBOX_MARGIN };
            let others = npcs.filter(|npc| Some(EntityId::Npc(npc.id)) != owner);
            hits.extend(others.filter_map(|npc| self.hit_on(npc, from, to, margin)));
        }
        if owner != Some(EntityId::Player)
            && self.player.is_alive
            && let Some(fraction) = entry(self.player.bounds(), from, to)
        {
            hits.push(BodyHit { target: EntityId::Player, fraction, point: from.lerp(to, fraction) });
        }
        hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction));
        hits
    }

    fn hit_on(&self, npc: NpcBody, from: DVec3, to: DVec3, margin: f64) -> Option<BodyHit> {
        let fraction = entry(npc.hitbox.grown(margin), from, to)?;
        let point = from.lerp(to, fraction);
        // The margin must not reach through a thin wall.
        let inner = npc.hitbox.grown(-HITBOX_INSET);
        let is_exposed = self.solids.is_clear(point, point.clamp(inner.min, inner.max));
        is_exposed.then_some(BodyHit { target: EntityId::Npc(npc.id), fraction, point })
    }

    /// `weapon` is the definition that fired it for the player.
    pub(super) fn wound(&mut self, damage: Damage, weapon: Option<&str>) {
        match (weapon, damage.attacker, damage.target) {
            (Some(weapon), ..) => self.signals.weapon_hit(weapon.to_owned(), damage),
            (_, None, EntityId::Npc(npc)) => {
                self.signals.send(Signal::Npcs(NpcSignal::Harm { npc, amount: damage.amount }))
            }
            _ => self.signals.send(Signal::Damage(damage)),
        }
    }

    /// The player's shot has gone along this line, and perhaps `ends` there.
    pub(super) fn shoot_triggers(&mut self, from: DVec3, to: DVec3, ends: bool, damage: f32) {
        for place in self.level.wiring.triggers_shot(from, to, ends) {
            self.signals.send(Signal::Wiring(WiringSignal::Shot { place, damage }));
        }
    }

    /// A shot that came `from` somewhere has ended at a point, perhaps on a solid.
    pub(super) fn detonate(
        &mut self,
        blast: Blast,
        owner: Option<EntityId>,
        [from, point]: [DVec3; 2],
        solid: Option<SolidHit>,
    ) {
        let surface =
            solid.filter(|solid| solid.mover.is_none()).map(|solid| SolidPoint { point, normal: solid.normal });
        let centre = point.move_towards(from, BLAST_CLEARANCE);
        self.signals.send(Signal::Explosion(Explosion { surface, ..Explosion::new(centre, blast, owner) }));
    }
}
