//! Getting somewhere by a route that `reach` finds.

use std::collections::VecDeque;

use glam::DVec3;
use ozone_engine::{
    geometry::Aabb,
    reach::{self, FULL_EFFORT, RouteStep},
    sim::{Input, ItemKind, ItemType},
};

use crate::{
    arsenal::gun_of,
    senses::{Senses, heals},
};

const LONGEST_DETOUR_FOR_HEALTH: f64 = 30.0;
/// After something has put it off its route it waits this many steps, as for a door to open.
const PAUSE: u32 = 10;

#[derive(Clone, Default)]
pub struct Planner {
    goal: Option<Aabb>,
    route: VecDeque<RouteStep>,
    /// Where its last step along the route should have left it.
    expected: Option<DVec3>,
    pause: u32,
    /// Pickups that it has found no route to.
    given_up: Vec<Aabb>,
}

impl Planner {
    pub fn toward(&mut self, senses: Senses, goal: Aabb) -> Result<Input, String> {
        let player = senses.player();
        if self.expected.take().is_some_and(|expected| expected.distance(player.body.centre) > 0.02) {
            self.route.clear();
            self.pause = if player.ground.is_some() { PAUSE } else { 0 };
        }
        if self.pause > 0 {
            self.pause -= 1;
            return Ok(senses.stand());
        }
        if self.route.is_empty() || self.goal != Some(goal) {
            let route = reach::route(senses.world, *player, goal, FULL_EFFORT);
            if route.is_none() && player.ground.is_some() {
                return Err(format!("no route leads to {:.1}", goal.centre()));
            }
            (self.goal, self.route) = (Some(goal), route.unwrap_or_default().into());
        }
        let Some(step) = self.route.pop_front() else { return Ok(senses.stand()) };
        self.expected = Some(step.player.body.centre);
        Ok(step.input)
    }

    /// Through a level that it does not know: to a gun, the keys and the exit, and to health when it is hurt.
    pub fn explore(&mut self, senses: Senses) -> Result<Input, String> {
        let Some(errand) = self.errand(senses) else {
            return self.toward(senses, senses.game.portals().next().ok_or("there is no exit")?);
        };
        self.toward(senses, errand).or_else(|_| {
            self.given_up.push(errand);
            Ok(senses.stand())
        })
    }

    /// The pickup that it needs most.
    fn errand(&self, senses: Senses) -> Option<Aabb> {
        let nearest = |test: fn(&ItemType) -> bool, range: f64| {
            let wanted = senses.game.pickups().filter(|pickup| test(pickup.item));
            let places = wanted.map(|pickup| Aabb::around(pickup.centre, DVec3::splat(0.4)));
            // What it is on its way to comes first, or a winding route would make it change its mind.
            let distance = |place: &Aabb| match self.goal == Some(*place) {
                true => 0.0,
                false => place.centre().distance(senses.player().body.centre),
            };
            let places = places.filter(|place| distance(place) < range && !self.given_up.contains(place));
            places.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let is_gun = |item: &ItemType| gun_of(item).is_some();
        let health = nearest(heals, LONGEST_DETOUR_FOR_HEALTH).filter(|_| senses.is_hurt());
        let gun = nearest(is_gun, f64::INFINITY).filter(|_| !senses.hotbar().any(|(_, item)| is_gun(item)));
        health.or(gun).or(nearest(|item| item.kind == ItemKind::Key, f64::INFINITY))
    }
}
