//! Shots in flight.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    definitions::{Gun, PawnType},
    entity::{EntityId, NpcBody, NpcId, PlayerBody, SpawnLimit},
    event::Event,
    level::LevelData,
    movers::Solids,
    random::SeededRandom,
    signal::{Damage, NpcSignal, Signal, SignalQueue, Volley, WiringSignal},
    tally::TallyEvent,
    time::{STEP_SECONDS, count_down},
};
use crate::{geometry::Aabb, limits, math};

/// A shot this near to an NPC's box hits it. The player's eye is higher than an NPC, and a level shot must not miss.
const HITBOX_MARGIN: f64 = 0.3;
/// How far inside an NPC's box the line from a grazing shot ends.
const HITBOX_INSET: f64 = 0.05;
/// How far back along its path a shot that hits the player is shown to come from.
const SOURCE_DISTANCE: f64 = 4.0;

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
    /// It flies straight, and hits the player and NPCs alike.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_traps: bool,
}

struct NpcHit {
    npc: NpcId,
    /// Of the way along the line.
    fraction: f64,
    point: DVec3,
}

/// The projectiles, and what their rules need besides.
pub struct ProjectileSystem<'s, 'a> {
    pub projectiles: &'s mut Vec<Projectile>,
    pub level: &'a LevelData,
    pub solids: Solids<'s>,
    pub player: PlayerBody<'s>,
    pub random: &'s mut SeededRandom,
    pub signals: &'s mut SignalQueue<'a>,
}

/// How many more can be launched.
pub fn room(projectiles: &[Projectile]) -> usize {
    limits::SPAWNED.saturating_sub(projectiles.len())
}

pub fn remove_spent(projectiles: &mut Vec<Projectile>) {
    projectiles.retain(|shot| shot.seconds_left > 0.0);
}

/// The fraction of the line at which it enters the box.
fn entry(bounds: Aabb, from: DVec3, to: DVec3) -> Option<f64> {
    if !bounds.touches(&Aabb::of([from, to])) {
        return None;
    }
    bounds.ray_entry(from, to - from).filter(|fraction| *fraction <= 1.0)
}

impl ProjectileSystem<'_, '_> {
    /// Pellets fan out sideways, `spread` apart. A single shot strays by up to half of it.
    pub fn launch(&mut self, volley: Volley) -> Result<(), SpawnLimit> {
        let Volley { gun, damage, from, axes, muzzle, weapon, is_traps } = volley;
        if !gun.fits_in(room(self.projectiles)) {
            return Err(SpawnLimit("projectiles"));
        }
        let is_players = weapon.is_some();
        for pellet in 0..gun.pellets {
            let fanned = f64::from(pellet) - f64::from(gun.pellets - 1) / 2.0;
            let sideways = if gun.pellets == 1 { self.random.signed() / 2.0 } else { fanned };
            let upward = self.random.signed() / 2.0;
            let (sin_across, cos_across) = math::sin_cos((sideways * gun.spread).to_radians());
            let (sin_up, cos_up) = math::sin_cos((upward * gun.spread).to_radians());
            self.projectiles.push(Projectile {
                position: from,
                previous: from,
                velocity: axes * DVec3::new(sin_across * cos_up, sin_up, cos_across * cos_up) * gun.speed,
                colour: gun.colour,
                is_players,
                damage,
                seconds_left: gun.lifetime,
                weapon: weapon.map(Into::into),
                is_traps,
            });
        }
        self.signals.event(Event::Shot { muzzle, direction: axes.z_axis, is_players });
        if is_players {
            self.signals.score(TallyEvent::Shots(gun.pellets));
        } else {
            self.signals.sound("npc_shot", Some(from));
        }
        Ok(())
    }

    /// Moves one projectile by a step. One that is spent stays in the list until [`remove_spent`].
    pub fn fly<'n>(&mut self, index: usize, npcs: impl Iterator<Item = NpcBody<'n>>) {
        let shot = &mut self.projectiles[index];
        if !shot.is_traps {
            shot.velocity.z -= Gun::GRAVITY * STEP_SECONDS;
        }
        shot.previous = shot.position;
        shot.position += shot.velocity * STEP_SECONDS;
        count_down(&mut shot.seconds_left);
        let has_left_the_world = !self.level.limits.contains(shot.position);
        if self.collide(index, npcs) || has_left_the_world {
            self.projectiles[index].seconds_left = 0.0;
        }
    }

    /// Says whether it hit something in its last step.
    fn collide<'n>(&mut self, index: usize, npcs: impl Iterator<Item = NpcBody<'n>>) -> bool {
        let shot = &self.projectiles[index];
        let solid = self.solids.trace(shot.previous, shot.position);
        let from = shot.previous;
        let to = from.lerp(shot.position, solid.map_or(1.0, |solid| solid.fraction));
        let hits = (shot.is_players || shot.is_traps).then(|| npcs.filter_map(|npc| self.hit_on(npc, from, to)));
        let hit = hits.and_then(|hits| hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction)));
        if shot.is_players {
            let end = hit.as_ref().map_or(to, |hit| hit.point);
            for place in self.level.wiring.triggers_shot(from, end, hit.is_some() || solid.is_some()) {
                self.signals.send(Signal::Wiring(WiringSignal::Shot { place, damage: shot.damage }));
            }
        }
        if let Some(NpcHit { npc, point, .. }) = hit {
            let amount = shot.damage;
            match &shot.weapon {
                Some(weapon) => self
                    .signals
                    .weapon_hit(weapon.clone(), Damage { target: EntityId::Npc(npc), amount, position: point }),
                None => self.signals.send(Signal::Npcs(NpcSignal::Harm { npc, amount })),
            }
            return true;
        } else if !shot.is_players && self.player.is_alive && entry(self.player.bounds(), from, to).is_some() {
            let position = from - shot.velocity.normalize_or_zero() * SOURCE_DISTANCE;
            self.signals.send(Signal::Damage(Damage { target: EntityId::Player, amount: shot.damage, position }));
            return true;
        }
        if let Some(solid) = solid {
            self.signals.impact(to, solid.normal, solid.mover, shot.damage);
        }
        solid.is_some()
    }

    fn hit_on(&self, npc: NpcBody, from: DVec3, to: DVec3) -> Option<NpcHit> {
        // Most are far off, and finding each one's kind would cost more than all the rest.
        let largest_hitbox =
            npc.bounds().grown((PawnType::LARGEST_HITBOX_SCALE - 1.0) * PawnType::SIZE.z + HITBOX_MARGIN);
        entry(largest_hitbox, from, to)?;
        let half_size = PawnType::SIZE / 2.0 * self.level.definitions.pawn(npc.kind)?.hitbox_scale();
        let hitbox = Aabb::around(npc.feet + DVec3::Z * half_size.z, half_size);
        let fraction = entry(hitbox.grown(HITBOX_MARGIN), from, to)?;
        let point = from.lerp(to, fraction);
        // The margin must not reach through a thin wall.
        let inner = hitbox.grown(-HITBOX_INSET);
        let is_exposed = self.solids.is_clear(point, point.clamp(inner.min, inner.max));
        is_exposed.then_some(NpcHit { npc: npc.id, fraction, point })
    }
}
