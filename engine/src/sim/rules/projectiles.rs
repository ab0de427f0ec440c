//! Shots in flight.

use glam::{DMat3, DVec3};

use super::{Turn, count_down};
use crate::{
    geometry::Aabb,
    limits,
    sim::{Event, Gun, PawnType, Projectile, STEP_SECONDS, ray::Strike},
};

/// In units a second, each second.
pub(super) const SHOT_GRAVITY: f64 = 5.0;
/// A shot this near to an NPC's box hits it. The player's eye is higher than an NPC, and a level shot must not miss.
const GRAZE: f64 = 0.3;

/// The projectiles of one shot.
pub(super) struct Volley<'a> {
    pub gun: &'a Gun,
    pub damage: f32,
    pub from: DVec3,
    /// Right, up and forward.
    pub axes: DMat3,
    /// The definition that fires it for the player. `None` is an NPC's.
    pub weapon: Option<&'a str>,
}

/// How far along the line it enters the box.
fn entry(bounds: Aabb, from: DVec3, to: DVec3) -> Option<f64> {
    bounds.touches(&Aabb::of([from, to])).then(|| bounds.ray_entry(from, to - from))?.filter(|along| *along <= 1.0)
}

impl Turn<'_> {
    pub(super) fn room_for(&self, what: &str, count: usize, placed: usize) -> Result<(), String> {
        let has_room = count < placed + limits::SPAWNED;
        has_room.then_some(()).ok_or_else(|| format!("the limit for spawned {what} is {}", limits::SPAWNED))
    }

    /// Pellets fan out sideways, `spread` apart. A single shot strays by up to half of it.
    pub(super) fn launch(&mut self, Volley { gun, damage, from, axes, weapon }: Volley) -> Result<(), String> {
        self.room_for("projectiles", self.state.projectiles.len() + gun.pellets.saturating_sub(1) as usize, 0)?;
        for pellet in 0..gun.pellets {
            let fanned = f64::from(pellet) - f64::from(gun.pellets - 1) / 2.0;
            let sideways = if gun.pellets == 1 { self.random() / 2.0 } else { fanned };
            let [(sin_across, cos_across), (sin_up, cos_up)] =
                [sideways, self.random() / 2.0].map(|share| (share * gun.spread).to_radians().sin_cos());
            self.state.projectiles.push(Projectile {
                position: from,
                previous: from,
                velocity: axes * DVec3::new(sin_across * cos_up, sin_up, cos_across * cos_up) * gun.speed,
                colour: gun.colour,
                is_players: weapon.is_some(),
                damage,
                seconds_left: gun.lifetime,
                weapon: weapon.map(Into::into),
            });
        }
        Ok(())
    }

    pub(super) fn fly_projectiles(&mut self) {
        // A hook that runs meanwhile may add more, which first fly in the next step.
        for at in 0..self.state.projectiles.len() {
            let shot = &mut self.state.projectiles[at];
            shot.velocity.z -= SHOT_GRAVITY * STEP_SECONDS;
            (shot.previous, shot.position) = (shot.position, shot.position + shot.velocity * STEP_SECONDS);
            count_down(&mut shot.seconds_left);
            let shot = shot.clone();
            if self.land(&shot) || !self.layout.limits.contains(shot.position) {
                self.state.projectiles[at].seconds_left = 0.0;
            }
        }
        self.state.projectiles.retain(|shot| shot.seconds_left > 0.0);
    }

    /// Says whether it hit something in its last step.
    fn land(&mut self, shot: &Projectile) -> bool {
        let (from, solid) = (shot.previous, self.cast(shot.previous, shot.position));
        let to = from.lerp(shot.position, solid.map_or(1.0, |solid| solid.fraction));
        if let Some(weapon) = &shot.weapon {
            let living = self.state.npcs.iter().enumerate().filter(|(_, npc)| npc.is_alive());
            let crossed = living.filter_map(|(at, npc)| {
                // Most are far off, and finding each one's kind would cost more than all the rest.
                entry(npc.bounds().grown(2.0 * PawnType::SIZE.z + GRAZE), from, to)?;
                let half = PawnType::SIZE / 2.0 * self.layout.stock.pawn(&npc.kind)?.stature();
                let bounds = Aabb::around(npc.feet + DVec3::Z * half.z, half);
                let along = entry(bounds.grown(GRAZE), from, to)?;
                let point = from.lerp(to, along);
                // The margin must not reach through a thin wall.
                let inner = bounds.grown(-0.05);
                self.is_clear(point, point.clamp(inner.min, inner.max)).then_some((along, at, point))
            });
            if let Some((_, at, point)) = crossed.min_by(|a, b| a.0.total_cmp(&b.0)) {
                self.strike_npc(at, shot.damage, point, weapon);
                return true;
            }
        } else if self.is_alive() && entry(self.state.player.body.bounds(), from, to).is_some() {
            self.hurt_by_npc(shot.damage, from - shot.velocity.normalize_or_zero() * 4.0);
            return true;
        }
        solid.inspect(|solid| self.impact(to, *solid)).is_some()
    }

    pub(super) fn impact(&mut self, at: DVec3, Strike { normal, is_fixed, .. }: Strike) {
        self.events.push(Event::Impact { at, normal, is_fixed });
        self.sound("impact", Some(at));
    }
}
