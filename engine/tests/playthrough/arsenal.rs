//! Which weapon suits a target, from how far, and where to aim it.

use glam::DVec3;
use ozone_engine::sim::{Attack, Gun, ItemType, NpcView, STEP_SECONDS, Simulation, Weapon};

/// How far, in degrees, the bot's aim strays to each side.
pub const WOBBLE: f64 = 1.0;
/// Added to a blast's radius for the distance at which the bot dares to fire it.
const BLAST_MARGIN: f64 = 1.5;

pub fn gun_of(item: &ItemType) -> Option<(&Weapon, &Gun)> {
    let weapon = item.weapon()?;
    if let Attack::Gun(gun) = &weapon.attack { Some((weapon, gun)) } else { None }
}

pub fn is_loaded(game: &Simulation, item: &ItemType) -> bool {
    item.weapon().is_some() && game.ammo_for(item).is_none_or(|ammo| !ammo.is_dry)
}

fn radius_of(target: &NpcView) -> f64 {
    (target.bounds.size().x * target.bounds.size().z).sqrt() / 2.0
}

/// The tangent of the angle within which its shots land.
fn scatter(gun: &Gun) -> f64 {
    (gun.cone + gun.spread * f64::from(gun.pellets) / 2.0 + WOBBLE / 2.0).to_radians().tan()
}

/// The nearest and the farthest distance from which it works well.
pub fn best_range(weapon: &Weapon, target: &NpcView) -> (f64, f64) {
    match &weapon.attack {
        Attack::Melee { reach, .. } => (0.0, reach * 0.8 + target.bounds.size().x / 2.0),
        Attack::Gun(gun) => {
            let nearest = gun.blast.map_or(0.0, |blast| blast.radius + BLAST_MARGIN);
            let carry = if gun.hitscan.is_some() { f64::MAX } else { gun.speed * 0.7 };
            (nearest, (1.3 * radius_of(target) / scatter(gun)).min(carry).max(nearest + 4.0))
        }
    }
}

/// The damage a second that it can expect, reloading included. What is beyond the target's health is wasted.
pub fn worth(game: &Simulation, item: &ItemType, target: &NpcView, distance: f64) -> f64 {
    let Some(weapon) = item.weapon().filter(|_| is_loaded(game, item)) else { return 0.0 };
    let (nearest, farthest) = best_range(weapon, target);
    let expected = match &weapon.attack {
        // A last resort, unless the target is at hand.
        Attack::Melee { .. } => f64::from(weapon.damage) * if distance < farthest { 0.3 } else { 1e-3 },
        Attack::Gun(_) if distance < nearest => return 1e-4,
        Attack::Gun(gun) => {
            let radius = radius_of(target) + gun.blast.map_or(0.0, |blast| blast.radius / 3.0);
            let share = (radius / (distance * scatter(gun))).min(1.0).powi(2);
            let flight = if gun.hitscan.is_some() { 0.0 } else { distance / gun.speed };
            let damage = weapon.damage * gun.pellets as f32 + gun.blast.map_or(0.0, |blast| blast.damage);
            f64::from(damage) * share / (2.0 * flight).max(1.0).powi(2)
        }
    };
    let reloading = weapon.magazine.map_or(0.0, |rounds| weapon.reload_seconds / f64::from(rounds));
    // It spares what is scarce.
    let plenty =
        game.ammo_for(item).map_or(1.0, |ammo| (0.3 + 2.0 * f64::from(ammo.amount) / f64::from(ammo.limit)).min(1.0));
    expected.min(target.health.into()) / (weapon.interval + reloading) * plenty
}

/// The direction from the eye that allows for the target's motion and the shot's fall. `offset` leads to the target.
pub fn aim(weapon: &Weapon, target: &NpcView, offset: DVec3) -> DVec3 {
    let Attack::Gun(gun) = &weapon.attack else { return offset };
    if gun.hitscan.is_some() {
        return offset;
    }
    let seconds = offset.length() / gun.speed;
    let velocity = (target.placement.origin - target.previous.origin).with_z(0.0) / STEP_SECONDS;
    // A rocket that misses the feet still bursts beside them.
    let is_at_feet = gun.blast.is_some() && gun.bounce == 0.0 && target.kind.hover.is_none() && offset.z < -0.3;
    let lowered = if is_at_feet { target.bounds.size().z * 0.4 } else { 0.0 };
    offset + velocity * seconds + DVec3::Z * ((gun.gravity * seconds / 2.0 - gun.lift) * seconds - lowered)
}
