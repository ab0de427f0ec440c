//! Shots in flight.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::ProjectileSystem;
use crate::{
    sim::{
        damage::Volley,
        definitions::{Gun, Trail},
        entity::{EntityId, NpcBody, NpcId},
        movers::SolidHit,
        tally::TallyEvent,
        time::{STEP_SECONDS, count_down},
    },
    world::Blast,
};

/// How far off a solid a projectile that bounces stays, which is about a grenade's radius.
const BOUNCE_CLEARANCE: f64 = 0.12;
/// A bounce at less than this speed into the solid is silent, and the projectile rolls on.
const ROLLING_SPEED: f64 = 3.0;
/// The share of its speed along a solid that a projectile keeps in a bounce.
const BOUNCE_GRIP: f64 = 0.7;
/// How long a projectile is drawn between the muzzle and its true path.
const CONVERGING_SECONDS: f64 = 0.3;

/// What a projectile keeps of its [`Gun`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ballistics {
    pub model: Option<String>,
    pub trail: Trail,
    pub gravity: f64,
    pub bounce: f64,
    pub blast: Option<Blast>,
    knockback: f64,
    impact_sound: Option<String>,
}

impl Ballistics {
    fn of(gun: &Gun) -> Self {
        let Gun { trail, gravity, bounce, blast, knockback, .. } = *gun;
        Self {
            model: gun.model.clone(),
            trail,
            gravity,
            bounce,
            blast,
            knockback,
            impact_sound: gun.impact_sound.clone(),
        }
    }
}

impl Default for Ballistics {
    fn default() -> Self {
        Self::of(&Gun::default())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projectile {
    pub position: DVec3,
    /// Before the last step.
    pub previous: DVec3,
    pub velocity: DVec3,
    pub colour: Vec3,
    pub is_players: bool,
    damage: f32,
    seconds_left: f64,
    /// The definition whose `on_hit` runs.
    weapon: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_traps: bool,
    /// The NPC that fired it.
    #[serde(default)]
    npc: NpcId,
    #[serde(default)]
    pub flight: Ballistics,
    /// In seconds.
    #[serde(default)]
    pub age: f64,
    /// From where it started to the muzzle.
    #[serde(default)]
    muzzle_offset: DVec3,
}

impl Projectile {
    pub(super) fn new(volley: &Volley, direction: DVec3) -> Self {
        let gun = &volley.gun;
        let is_traps = volley.owner.is_none();
        Self {
            position: volley.from,
            previous: volley.from,
            velocity: direction * gun.speed + volley.axes.y_axis * if is_traps { 0.0 } else { gun.lift },
            colour: gun.colour,
            is_players: volley.owner == Some(EntityId::Player),
            damage: volley.damage,
            seconds_left: gun.lifetime,
            weapon: volley.weapon.map(Into::into),
            is_traps,
            npc: if let Some(EntityId::Npc(id)) = volley.owner { id } else { NpcId::default() },
            flight: Ballistics::of(gun),
            age: 0.0,
            muzzle_offset: volley.muzzle - volley.from,
        }
    }

    /// Where to draw it, part of the way through the last step. The player's shots leave the eye, so that they go
    /// where the crosshair is, but they are seen to leave the muzzle.
    pub fn shown_at(&self, fraction: f64) -> DVec3 {
        let age = self.age - (1.0 - fraction) * STEP_SECONDS;
        let offset = self.muzzle_offset * (1.0 - age / CONVERGING_SECONDS).clamp(0.0, 1.0);
        self.previous.lerp(self.position, fraction) + offset
    }

    pub(super) fn is_spent(&self) -> bool {
        self.seconds_left <= 0.0
    }

    fn owner(&self) -> Option<EntityId> {
        (!self.is_traps).then_some(if self.is_players { EntityId::Player } else { EntityId::Npc(self.npc) })
    }
}

impl ProjectileSystem<'_, '_> {
    /// Moves one projectile by a step. One that is spent stays in the list until [`super::remove_spent`].
    pub fn fly<'n>(&mut self, index: usize, npcs: impl Iterator<Item = NpcBody<'n>>) {
        let shot = &mut self.projectiles[index];
        if !shot.is_traps {
            shot.velocity.z -= shot.flight.gravity * STEP_SECONDS;
        }
        shot.previous = shot.position;
        shot.position += shot.velocity * STEP_SECONDS;
        shot.age += STEP_SECONDS;
        let has_expired = count_down(&mut shot.seconds_left);
        let has_left_the_world = !self.level.limits.contains(shot.position);
        if self.collide(index, npcs) || has_left_the_world {
            self.projectiles[index].seconds_left = 0.0;
        } else if has_expired && let Some(blast) = self.projectiles[index].flight.blast {
            let shot = &self.projectiles[index];
            let (owner, at) = (shot.owner(), shot.position);
            let below = at - DVec3::Z * BOUNCE_CLEARANCE * 2.0;
            let ground = self.solids.trace(at, below);
            self.detonate(blast, owner, [at, at.lerp(below, ground.map_or(0.0, |hit| hit.fraction))], ground);
        }
    }

    /// Says whether it ended on something in its last step.
    fn collide<'n>(&mut self, index: usize, npcs: impl Iterator<Item = NpcBody<'n>>) -> bool {
        let shot = &self.projectiles[index];
        let Projectile {
            previous: from, damage, is_players, flight: Ballistics { bounce, blast, knockback, .. }, ..
        } = *shot;
        let (owner, direction) = (shot.owner(), shot.velocity.normalize_or_zero());
        let solid = self.solids.trace(from, shot.position);
        let farthest = from.lerp(shot.position, solid.map_or(1.0, |solid| solid.fraction));
        let hit = self.bodies_on(from, farthest, owner, npcs).first().copied();
        let to = hit.map_or(farthest, |hit| hit.point);
        let solid = solid.filter(|_| hit.is_none());
        let ends = hit.is_some() || solid.is_some() && bounce == 0.0;
        if is_players {
            self.shoot_triggers(from, to, ends, damage);
        }
        if let Some(hit) = hit {
            if is_players {
                self.signals.score(TallyEvent::Hit);
            }
            let weapon = self.projectiles[index].weapon.take();
            self.wound(hit.damage(owner, damage, direction, knockback), weapon.as_deref());
        }
        match (solid, blast) {
            (Some(solid), _) if !ends => self.bounce(index, to, solid),
            (_, Some(blast)) if ends => self.detonate(blast, owner, [from, to], solid),
            (Some(solid), _) => {
                self.signals.impact(to, solid.normal, solid.mover, damage);
                self.signals.impact_sound(self.projectiles[index].flight.impact_sound.as_deref(), to);
            }
            (None, _) => {}
        }
        ends
    }

    fn bounce(&mut self, index: usize, point: DVec3, solid: SolidHit) {
        let shot = &mut self.projectiles[index];
        let into = -shot.velocity.dot(solid.normal);
        let along = shot.velocity.reject_from_normalized(solid.normal) * BOUNCE_GRIP;
        let is_rolling = into < ROLLING_SPEED;
        shot.velocity = along + solid.normal * if is_rolling { 0.0 } else { into * shot.flight.bounce };
        // In a sharp corner, off one solid is inside the other.
        let clear = point + solid.normal * BOUNCE_CLEARANCE;
        shot.position = if self.solids.is_clear(shot.previous, clear) { clear } else { shot.previous };
        if !is_rolling {
            self.signals.sound("grenade_bounce", Some(point));
        }
    }
}
