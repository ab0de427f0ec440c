//! Choosing a target and a weapon, aiming, and keeping out of harm's way.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{DVec2, DVec3, Vec2};
use ozone_engine::sim::{Activity, Buttons, Input, InventoryCommand, ItemType, NpcView, Weapon};

use crate::{
    arsenal::{self, WOBBLE},
    senses::Senses,
};

const FIGHTING_RANGE: f64 = 28.0;
/// It answers an enemy that has seen it from further away.
const ANSWERING_RANGE: f64 = 70.0;
/// It backs away from what is nearer.
const ARMS_LENGTH: f64 = 8.0;
/// The steps that it gives to an enemy whom it does not hurt, and to one weapon against that enemy.
const PATIENCE: u32 = 400;
const PATIENCE_WITH_A_WEAPON: u32 = 120;
/// It looks around, and chooses where to dodge, once in this many steps.
const GLANCE_STEPS: u64 = 6;
/// The most that it turns in a step, and how near its aim must be before it fires, in degrees.
const TURN: f32 = 12.0;
const ON_TARGET: f32 = 2.0;

/// What it has spent on one enemy since that last lost health.
#[derive(Clone, Default)]
struct Effort {
    health: f32,
    steps: u32,
    /// The weapons that have not hurt it, as one behind a shield.
    futile: Vec<String>,
}

/// Where it may dodge.
#[derive(Clone, Copy)]
pub struct Leash {
    pub anchor: DVec3,
    pub length: f64,
}

#[derive(Clone)]
pub struct Fighter {
    /// With one, it uses no other weapon.
    pub only: Option<String>,
    pub random: Rng,
    /// An enemy, and the part of it that shows, from its middle.
    target: Option<(u32, DVec3)>,
    efforts: BTreeMap<u32, Effort>,
    dodge: DVec3,
    wobble: Vec2,
}

impl Default for Fighter {
    fn default() -> Self {
        Self {
            only: None,
            random: Rng::with_seed(1),
            target: None,
            efforts: BTreeMap::new(),
            dodge: DVec3::ZERO,
            wobble: Vec2::ZERO,
        }
    }
}

impl Fighter {
    /// `None` with nothing to shoot at. With no leash it stands still.
    pub fn input(&mut self, senses: Senses, leash: Option<Leash>) -> Option<Input> {
        let (game, eye) = (senses.game, senses.player().eye());
        let is_glancing = game.steps().is_multiple_of(GLANCE_STEPS);
        if is_glancing {
            self.target = self.nearest_enemy(senses);
            self.wobble = Vec2::from([(); 2].map(|()| (self.random.f32() * 2.0 - 1.0) * WOBBLE as f32));
        }
        let (id, part) = self.target?;
        let target = game.npcs().find(|npc| npc.id == id)?;
        let offset = target.bounds.centre() + part - eye;
        let held = game.held().map(|held| held.item);
        self.note_effort(&target, held);
        let command = self.better_weapon(senses, &target, held, offset.length());
        let Some(weapon) = held.and_then(ItemType::weapon) else { return Some(Input { command, ..senses.stand() }) };

        let wanted = senses.look_along(arsenal::aim(weapon, &target, offset)) + self.wobble - senses.recoil();
        let turn = (wanted - game.look() + 180.0).rem_euclid(Vec2::splat(360.0)) - 180.0;
        let look = game.look() + turn.clamp_length_max(TURN);
        if is_glancing {
            self.dodge = leash.and_then(|leash| self.way_out(senses, &target, weapon, leash)).unwrap_or_default();
        }
        let mut input = senses.run(if leash.is_some() { self.dodge } else { DVec3::ZERO }, look);
        let (nearest, farthest) = arsenal::best_range(weapon, &target);
        let is_in_range = (nearest..farthest * 3.0).contains(&offset.length());
        let is_safe = nearest == 0.0 || !senses.has_npc_on_the_way(offset.clamp_length_max(nearest));
        let fires = command.is_none() && is_in_range && is_safe && turn.length() < TURN + ON_TARGET;
        input.buttons.set(Buttons::FIRE, fires && target.health > 0.0);
        input.buttons.set(Buttons::AIM, weapon.magazine.is_some());
        Some(Input { command, ..input })
    }

    fn note_effort(&mut self, target: &NpcView, held: Option<&ItemType>) {
        let effort = self.efforts.entry(target.id).or_default();
        effort.steps = if effort.health == target.health { effort.steps + 1 } else { 0 };
        effort.health = target.health;
        if effort.steps > 0 && effort.steps.is_multiple_of(PATIENCE_WITH_A_WEAPON) {
            effort.futile.extend(held.map(|item| item.name.clone()));
        }
    }

    fn better_weapon(
        &self,
        senses: Senses,
        target: &NpcView,
        held: Option<&ItemType>,
        distance: f64,
    ) -> Option<InventoryCommand> {
        let worth = |item: &ItemType| match &self.only {
            Some(only) => f64::from(item.name == *only),
            None => {
                let failures = self.efforts[&target.id].futile.iter().filter(|name| **name == item.name).count();
                arsenal::worth(senses.game, item, target, distance) * 0.1_f64.powi(failures as i32)
            }
        };
        let in_hand = held.map_or(0.0, worth);
        let better =
            senses.hotbar().map(|(slot, item)| (slot, worth(item))).filter(|(_, worth)| *worth > in_hand * 1.5);
        better.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(slot, _)| InventoryCommand::Use(slot))
    }

    fn nearest_enemy(&self, senses: Senses) -> Option<(u32, DVec3)> {
        senses.hotbar().find_map(|(_, item)| item.weapon())?;
        let has_gun =
            senses.hotbar().any(|(_, item)| arsenal::gun_of(item).is_some() && arsenal::is_loaded(senses.game, item));
        let distance = |npc: &NpcView| senses.player().eye().distance(npc.bounds.centre());
        let is_worth_it = |npc: &NpcView| {
            let range = match npc.activity {
                _ if !has_gun && self.only.is_none() => ARMS_LENGTH,
                Activity::Chase => ANSWERING_RANGE,
                _ => FIGHTING_RANGE,
            };
            let has_given_up = self.efforts.get(&npc.id).is_some_and(|effort| effort.steps >= PATIENCE);
            let has_given_up = has_given_up && self.only.is_none() && npc.kind.boss_title.is_none();
            npc.health > 0.0 && distance(npc) < range && (!has_given_up || npc.windup.is_some())
        };
        // It stays with its target unless another is much nearer.
        let remoteness =
            |npc: &NpcView| distance(npc) * if self.target.is_some_and(|(id, _)| id == npc.id) { 0.6 } else { 1.0 };
        let mut enemies: Vec<NpcView> = senses.game.npcs().filter(is_worth_it).collect();
        enemies.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        enemies.iter().find_map(|npc| {
            let mut parts = [DVec3::ZERO, DVec3::Z * npc.bounds.size().z * 0.4].into_iter();
            Some((npc.id, parts.find(|part| senses.can_see(npc.bounds.centre() + *part))?))
        })
    }

    /// To where its weapon works, away from what is near, and across every line of fire.
    fn way_out(&mut self, senses: Senses, target: &NpcView, weapon: &Weapon, leash: Leash) -> Option<DVec3> {
        let player = senses.player();
        let stride = player.top_speed() * 0.2;
        let from = |place: DVec3| senses.level(player.body.centre - place);
        let to_target = -from(target.bounds.centre());
        let (nearest, farthest) = arsenal::best_range(weapon, target);
        let room = ARMS_LENGTH.min(farthest * 0.7).max(nearest + 1.0) + target.bounds.size().x / 2.0;
        let is_melee = farthest < ARMS_LENGTH / 1.5;
        let hunters = senses.game.npcs().filter(|npc| npc.activity == Activity::Chase);
        let too_near =
            hunters.filter(|npc| from(npc.bounds.centre()).length() < room && (!is_melee || npc.windup.is_some()));
        let mut urge: DVec3 = too_near.map(|npc| 2.0 * from(npc.bounds.centre()).normalize_or_zero()).sum();
        if to_target.length() > farthest {
            urge += 1.5 * to_target.normalize();
        }
        for shot in senses.game.projectiles() {
            let (offset, heading) = (from(shot.position), senses.level(shot.velocity).normalize_or_zero());
            let miss = offset.reject_from_normalized(heading);
            let width = shot.flight.blast.map_or(2.0, |blast| blast.radius);
            let is_coming =
                !shot.is_players && offset.dot(heading) > 0.0 && offset.length() < shot.velocity.length() * 0.6;
            if shot.flight.bounce > 0.0 && offset.length() < width {
                urge += 3.0 * offset.normalize_or_zero();
            } else if is_coming && miss.length() < width {
                urge += 2.0 * miss.normalize_or(heading.cross(player.orientation.up));
            }
        }
        let across = to_target.cross(player.orientation.up).normalize_or_zero();
        // Now and then it turns back, or those who lead their shots would always hit.
        let habit = self.dodge.normalize_or_zero() * if self.random.u32(..10) == 0 { -0.6 } else { 0.6 };
        let merit = |way: &DVec3| way.dot(urge + habit) + way.dot(across).abs();
        let compass = (0..12).map(|hour| DVec2::from_angle(f64::from(hour * 30).to_radians()).extend(0.0));
        let mut ways: Vec<DVec3> = compass.map(|way| player.orientation.frame * way * stride).collect();
        ways.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let slack = leash.length.max(leash.anchor.distance(player.feet()));
        ways.into_iter().find(|way| {
            leash.anchor.distance(player.feet() + *way) < slack
                && !senses.has_npc_on_the_way(*way)
                && senses.can_run(*way)
        })
    }
}
