//! Following a route, leg by leg.

use std::collections::{BTreeMap, VecDeque};

use glam::DVec3;
use ozone_engine::{
    geometry::Aabb,
    sim::{Buttons, Input, InventoryCommand, ItemKind, MoverPhase, MoverView, STEP_SECONDS},
    world::ZoneKind,
};

use crate::{
    arsenal::{gun_of, is_loaded},
    planner::Planner,
    route::{Action, Leg, Place},
    senses::Senses,
};

/// Not counting fights.
const LONGEST_LEG_SECONDS: f64 = 40.0;
/// How near a place counts as there: across, and along the player's up.
const NEAR: f64 = 0.4;
const NEAR_IN_HEIGHT: f64 = 1.2;
const FURTHEST_PICKUP: f64 = 15.0;

#[derive(Clone)]
pub struct Guide {
    legs: VecDeque<Leg>,
    /// Spent on the first of the legs.
    steps: u32,
    has_jumped: bool,
    /// The pickup that it is taking.
    prize: Option<DVec3>,
    planner: Planner,
}

fn has_reached(senses: Senses, place: Place, near: f64) -> bool {
    let offset = place.offset_from(senses.player().feet());
    senses.level(offset).length() < near && offset.dot(senses.player().orientation.up).abs() < NEAR_IN_HEIGHT
}

fn is_at_rest(mover: &MoverView) -> bool {
    matches!(mover.motion, MoverPhase::Open | MoverPhase::Closed)
}

impl Guide {
    pub fn new(legs: Vec<Leg>) -> Self {
        Self { legs: legs.into(), steps: 0, has_jumped: false, prize: None, planner: Planner::default() }
    }

    pub fn leg(&self) -> &str {
        self.legs.front().map_or("the route's end", |leg| &leg.label)
    }

    /// For one who does not wait for enemies to die.
    pub fn without_fights(mut self) -> Self {
        self.legs.retain(|leg| !matches!(leg.action, Action::Clear(_)));
        self
    }

    pub fn legs_left(&self) -> usize {
        self.legs.len()
    }

    /// Whether a fight may take it off its place.
    pub fn may_stray(&self) -> bool {
        self.legs.front().is_none_or(|leg| !matches!(leg.action, Action::Ride(_) | Action::Crawl(_)))
    }

    pub fn input(&mut self, senses: Senses) -> Result<Input, String> {
        self.steps += 1;
        if f64::from(self.steps) * STEP_SECONDS > LONGEST_LEG_SECONDS {
            return Err(format!("it has not got on for {LONGEST_LEG_SECONDS} seconds"));
        }
        while let Some(Leg { action, label }) = self.legs.front().cloned() {
            if let Some(input) = self.carry_out(senses, &action)? {
                return Ok(input);
            }
            let (game, feet) = (senses.game, senses.player().feet());
            let seconds = game.tally().steps as f64 * STEP_SECONDS;
            let ammo = BTreeMap::from_iter(
                senses.hotbar().filter_map(|(_, item)| game.ammo_for(item)).map(|it| (it.kind, it.amount)),
            );
            println!(
                "{seconds:6.1} s {:4.0} health {:3} kills  {feet:.1}  {label}  {ammo:?}",
                game.player_stats().health.value,
                game.tally().kills
            );
            self.legs.pop_front();
            (self.steps, self.has_jumped, self.prize) = (1, false, None);
        }
        Ok(senses.stand())
    }

    /// `None` once it is done.
    fn carry_out(&mut self, senses: Senses, action: &Action) -> Result<Option<Input>, String> {
        let (game, player) = (senses.game, senses.player());
        let toward = |place: Place| senses.head_for(place.offset_from(player.feet()), false);
        let next = self.legs.get(1).map(|leg| &leg.action);
        let has_footing = player.ground.is_some() || senses.is_in(ZoneKind::Water) || senses.is_in(ZoneKind::Ladder);
        Ok(match *action {
            Action::Go(place) => (!has_reached(senses, place, NEAR)).then(|| {
                // A jump needs its run-up.
                senses.head_for(place.offset_from(player.feet()), matches!(next, Some(Action::Jump(_))))
            }),
            Action::Crawl(place) => {
                (!has_reached(senses, place, NEAR)).then(|| Input { buttons: Buttons::CROUCH, ..toward(place) })
            }
            Action::Wait(seconds) => (f64::from(self.steps) * STEP_SECONDS < seconds).then(|| senses.stand()),
            Action::Shoot(point) => (self.steps <= 60).then(|| {
                let sidearm = senses.hotbar().find(|(_, item)| gun_of(item).is_some() && is_loaded(game, item));
                Input {
                    look: senses.look_along(point - player.eye()),
                    buttons: if self.steps > 30 { Buttons::FIRE } else { Buttons::empty() },
                    command: sidearm.filter(|_| self.steps == 1).map(|(slot, _)| InventoryCommand::Use(slot)),
                    ..Input::default()
                }
            }),
            Action::Jump(place) if !self.has_jumped => {
                self.has_jumped = has_footing;
                let input = if has_footing { toward(place) } else { senses.stand() };
                Some(Input { buttons: input.buttons | Buttons::JUMP, ..input })
            }
            Action::Jump(place) => (!has_reached(senses, place, NEAR) || !has_footing).then(|| toward(place)),
            Action::Find(feet) => {
                let goal = Aabb::around(feet, DVec3::splat(0.3));
                (!goal.touches(&player.body.bounds())).then(|| self.planner.toward(senses, goal)).transpose()?
            }
            Action::Ride(place) => {
                let is_carried = senses.lift().is_some_and(|lift| !is_at_rest(&lift));
                (is_carried || !has_reached(senses, place, 2.0)).then(|| senses.stand())
            }
            Action::Await(point) => {
                let mut resting = game.movers().filter(is_at_rest);
                (!resting.any(|mover| mover.bounds.grown(0.3).contains(point))).then(|| senses.stand())
            }
            // One step to turn to it, and one to press.
            Action::Use(point) => (self.steps <= 2).then(|| Input {
                look: senses.look_along(point - player.eye()),
                buttons: if self.steps == 2 { Buttons::USE } else { Buttons::empty() },
                ..Input::default()
            }),
            Action::Take(ref item) => self.take(senses, item)?,
            Action::Clear(range) => {
                let is_near = |centre: DVec3| centre.distance(player.body.centre) < range;
                game.npcs().any(|npc| npc.health > 0.0 && is_near(npc.bounds.centre())).then(|| senses.stand())
            }
        })
    }

    fn take(&mut self, senses: Senses, item: &str) -> Result<Option<Input>, String> {
        let centre = senses.player().body.centre;
        let places = || senses.game.pickups().filter(|pickup| pickup.item.name == item).map(|pickup| pickup.centre);
        let near = places().filter(|place| place.distance(centre) < FURTHEST_PICKUP);
        self.prize = self.prize.or_else(|| near.min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre))));
        let kind = senses.game.definitions().item(item);
        let is_needed = kind.is_some_and(|kind| senses.game.needs(kind));
        match self.prize {
            Some(prize) => {
                Ok((is_needed && places().any(|place| place == prize)).then(|| senses.head_for(prize - centre, false)))
            }
            // A fight may have taken it over the pickup already.
            None if senses.game.inventory().find(item).is_some() => Ok(None),
            None if kind.is_some_and(|kind| kind.weapon().is_none() && kind.kind != ItemKind::Key) => Ok(None),
            None => Err(format!("no {item} lies within {FURTHEST_PICKUP}")),
        }
    }
}
