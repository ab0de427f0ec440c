//! Breaking off from a way to fight or to fetch supplies, and going back to it.

use std::collections::BTreeMap;

use glam::DVec3;
use ozone_engine::sim::{Input, ItemKind, PickupView};

use crate::{
    fighter::{Fighter, Leash},
    senses::{Senses, heals},
};

/// How far it dodges from where the fight began, and how far from there it fetches.
const LEASH: f64 = 14.0;
const CRUMB_SPACING: f64 = 1.0;
/// The steps that it gives to getting back to one crumb, and to fetching one pickup.
const PATIENCE: u32 = 90;
const LONGEST_FETCH: u32 = 180;
/// It looks for pickups once in this many steps.
const GLANCE_STEPS: u64 = 10;
/// Below this health, fetching more comes before the fight.
const DESPERATE: f32 = 35.0;

#[derive(Clone, Default)]
pub struct Skirmish {
    pub fighter: Fighter,
    /// Where it has stood since it left its way.
    trail: Vec<DVec3>,
    steps_on_crumb: u32,
    prize: Option<usize>,
    /// The steps spent on each pickup.
    fetches: BTreeMap<usize, u32>,
}

impl Skirmish {
    /// After a death. It keeps its luck, so that the next try goes differently.
    pub fn afresh(&self) -> Self {
        let mut fresh = Self::default();
        fresh.fighter.random = self.fighter.random.clone();
        fresh
    }

    /// `None` once there is nothing to do and it is back where it broke off.
    pub fn input(&mut self, senses: Senses, may_stray: bool) -> Option<Input> {
        let is_on_ground = senses.player().ground.is_some();
        // In the air it goes on with the jump that it has begun, unless a blow has thrown it.
        if !is_on_ground && self.trail.is_empty() {
            return None;
        }
        if !may_stray {
            return self.fighter.input(senses, None).or_else(|| self.retrace(senses));
        }
        let feet = senses.player().feet();
        let leash = Leash { anchor: self.trail.first().copied().unwrap_or(feet), length: LEASH };
        let fight = self.fighter.input(senses, Some(leash));
        let is_desperate = senses.game.player_stats().health.value < DESPERATE;
        let prize = (fight.is_none() || is_desperate).then(|| self.prize(senses, leash, fight.is_some())).flatten();
        let input = match (fight, prize) {
            (Some(fight), Some(offset)) => Input { walk: senses.run(offset, fight.look).walk, ..fight },
            (Some(fight), None) => fight,
            (None, Some(offset)) => senses.run(offset, senses.look_along(senses.level(offset))),
            (None, None) => return self.retrace(senses),
        };
        match self.trail.iter().position(|crumb| crumb.distance(feet) < CRUMB_SPACING) {
            Some(crossing) => self.trail.truncate(crossing + 1),
            None if is_on_ground && senses.lift().is_none() => self.trail.push(feet),
            None => {}
        }
        Some(input)
    }

    /// The offset to supplies that it needs and can run straight to.
    fn prize(&mut self, senses: Senses, leash: Leash, only_health: bool) -> Option<DVec3> {
        let offset = |pickup: &PickupView| pickup.centre - senses.player().body.centre;
        let is_wanted = |pickup: &PickupView| {
            let is_supply = matches!(pickup.item.kind, ItemKind::Ammo(_) | ItemKind::Armor { .. }) && !only_health;
            pickup.centre.distance(leash.anchor) < leash.length + 2.0
                && (is_supply && senses.game.needs(pickup.item) || heals(pickup.item) && senses.is_hurt())
                && self.fetches.get(&pickup.index).is_none_or(|steps| *steps < LONGEST_FETCH)
        };
        let is_at_hand = |pickup: &PickupView| {
            let level = senses.level(offset(pickup));
            offset(pickup).distance(level) < 1.8 && senses.can_run(level - level.clamp_length_max(0.8))
        };
        let mut wanted = senses.game.pickups().filter(is_wanted);
        let kept = senses.game.pickups().filter(is_wanted).find(|pickup| Some(pickup.index) == self.prize);
        let is_glancing = senses.game.steps().is_multiple_of(GLANCE_STEPS);
        let prize = kept.or_else(|| is_glancing.then(|| wanted.find(is_at_hand)).flatten());
        drop(wanted);
        self.prize = prize.map(|pickup| pickup.index);
        *self.fetches.entry(self.prize?).or_default() += 1;
        prize.as_ref().map(offset)
    }

    fn retrace(&mut self, senses: Senses) -> Option<Input> {
        let feet = senses.player().feet();
        if self.trail.len() > 1 && self.steps_on_crumb == 0 {
            let home = self.trail[0] - feet;
            if home.distance(senses.level(home)) < 0.5 && senses.can_run(home) {
                self.trail.truncate(1);
            }
        }
        let offset = *self.trail.last()? - feet;
        self.steps_on_crumb += 1;
        let near = if self.trail.len() == 1 { 0.2 } else { 0.7 };
        if senses.level(offset).length() > near && self.steps_on_crumb < PATIENCE {
            return Some(senses.head_for(offset, false));
        }
        self.trail.pop();
        self.steps_on_crumb = 0;
        self.retrace(senses)
    }
}
