//! Choosing a target and a gun, aiming, and keeping out of harm's way.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec2};
use ozone_engine::sim::{
    Activity, Attack, Buttons, Gun, Input, InventoryCommand, ItemType, NpcView, STEP_SECONDS, Weapon,
};

use crate::senses::Senses;

const FIGHTING_RANGE: f64 = 20.0;
/// It answers an enemy that has seen it from further away.
const ANSWERING_RANGE: f64 = 32.0;
/// It backs away from what is nearer.
const ARMS_LENGTH: f64 = 6.0;
const SHOT_GRAVITY: f64 = 5.0;
/// The steps that it gives to an enemy whom it does not hurt.
const PATIENCE: u32 = 400;
/// It looks around, and chooses where to dodge, once in this many steps.
const GLANCE_STEPS: u64 = 6;
/// How far it dodges from where the fight began.
const LEASH: f64 = 9.0;

#[derive(Default)]
pub struct Fighter {
    /// An enemy, and the part of it that shows, from its middle.
    target: Option<(u32, DVec3)>,
    /// By enemy: its health, and the steps spent on it since that changed.
    efforts: BTreeMap<u32, (f32, u32)>,
    dodge: DVec3,
}

pub fn gun_of(item: &ItemType) -> Option<(&Weapon, &Gun)> {
    let weapon = item.weapon()?;
    if let Attack::Gun(gun) = &weapon.attack { Some((weapon, gun)) } else { None }
}

/// The damage a second that it can expect, reloading included.
fn worth(item: &ItemType, distance: f64) -> f64 {
    let Some((weapon, gun)) = gun_of(item) else { return 0.0 };
    let scatter = (gun.spread * f64::from(gun.pellets) / 2.0).to_radians() * distance;
    let hits = f64::from(gun.pellets) / (scatter / 1.5).max(1.0) / (distance / gun.speed * 2.0).max(1.0);
    let reloading = weapon.magazine.map_or(0.0, |rounds| weapon.reload_seconds / f64::from(rounds));
    f64::from(weapon.damage) * hits / (weapon.interval + reloading)
}

impl Fighter {
    /// `None` with nothing to shoot at. It dodges around `anchor`, and with none stands still.
    pub fn input(&mut self, senses: Senses, anchor: Option<DVec3>) -> Option<Input> {
        let (game, eye) = (senses.game, senses.player().eye());
        let is_glancing = game.steps().is_multiple_of(GLANCE_STEPS);
        if is_glancing {
            self.target = self.nearest_enemy(senses);
        }
        let (id, part) = self.target?;
        let target = game.npcs().find(|npc| npc.id == id)?;
        let effort = self.efforts.entry(target.id).or_default();
        *effort = (target.health, if effort.0 == target.health { effort.1 + 1 } else { 0 });

        let offset = target.bounds.centre() + part - eye;
        let in_hand = game.held().map_or(0.0, |held| worth(held.item, offset.length()));
        let guns = senses.hotbar().map(|(slot, item)| (slot, worth(item, offset.length())));
        let better = guns.filter(|(_, worth)| *worth > in_hand * 1.3).max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((slot, _)) = better {
            return Some(Input { command: Some(InventoryCommand::Use(slot)), ..senses.stand() });
        }

        let held = game.held()?;
        let seconds = offset.length() / gun_of(held.item)?.1.speed;
        let velocity = (target.placement.origin - target.previous.origin) / STEP_SECONDS;
        let aim = offset + velocity * seconds + DVec3::Z * SHOT_GRAVITY * seconds * seconds / 2.0;
        let look = senses.look_along(aim) - Vec2::Y * held.kick;
        if is_glancing {
            self.dodge = anchor.and_then(|anchor| self.way_out(senses, &target, anchor)).unwrap_or_default();
        }
        let input = senses.run(if anchor.is_some() { self.dodge } else { DVec3::ZERO }, look);
        Some(Input { buttons: input.buttons | Buttons::FIRE | Buttons::AIM, ..input })
    }

    fn nearest_enemy(&self, senses: Senses) -> Option<(u32, DVec3)> {
        senses.hotbar().find_map(|(_, item)| gun_of(item))?;
        let distance = |npc: &NpcView| senses.player().eye().distance(npc.bounds.centre());
        let is_worth_it = |npc: &NpcView| {
            let range = if npc.activity == Activity::Chase { ANSWERING_RANGE } else { FIGHTING_RANGE };
            let has_given_up = self.efforts.get(&npc.id).is_some_and(|(_, steps)| *steps >= PATIENCE);
            npc.health > 0.0 && distance(npc) < range && (!has_given_up || npc.windup.is_some())
        };
        let mut enemies: Vec<NpcView> = senses.game.npcs().filter(is_worth_it).collect();
        enemies.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        enemies.iter().find_map(|npc| {
            let mut parts = [DVec3::ZERO, DVec3::Z * npc.bounds.size().z * 0.4].into_iter();
            Some((npc.id, parts.find(|part| senses.can_see(npc.bounds.centre() + *part))?))
        })
    }

    /// Away from what is near, and across the line of fire of what shoots.
    fn way_out(&self, senses: Senses, target: &NpcView, anchor: DVec3) -> Option<DVec3> {
        const STRIDE: f64 = 1.8;
        let player = senses.player();
        let from = |npc: &NpcView| player.body.centre - npc.bounds.centre();
        let hunters = || senses.game.npcs().filter(|npc| npc.activity == Activity::Chase);
        let near = hunters().filter(|npc| from(npc).length() < ARMS_LENGTH);
        let away: DVec3 = near.map(|npc| from(&npc).normalize_or_zero()).sum();
        let shooter = hunters().find(|npc| npc.kind.gun.is_some() && from(npc).length() < ANSWERING_RANGE);
        if away == DVec3::ZERO && shooter.is_none() {
            return None;
        }
        let across = from(shooter.as_ref().unwrap_or(target)).cross(player.orientation.up).normalize_or_zero();
        let merit = |way: &DVec3| 2.0 * way.dot(away) + way.dot(across).abs() + 0.3 * way.dot(self.dodge);
        let compass = (0..12).map(|hour| DVec2::from_angle(f64::from(hour * 30).to_radians()).extend(0.0));
        let mut ways: Vec<DVec3> = compass.map(|way| player.orientation.frame * way * STRIDE).collect();
        ways.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        ways.into_iter().find(|way| anchor.distance(player.feet() + *way) < LEASH && senses.can_run(*way))
    }
}
