//! Following a route, leg by leg.

use std::collections::VecDeque;

use glam::{DVec3, Vec2};
use ozone_engine::{
    geometry::Aabb,
    sim::{Buttons, Input, MoverPhase, MoverView, STEP_SECONDS},
    world::ZoneKind,
};

use crate::{
    planner::Planner,
    route::{Action, Leg, Place},
    senses::{Senses, heals},
};

/// Not counting fights.
const LONGEST_LEG_SECONDS: f64 = 40.0;
/// How near a place counts as there: across, and along the player's up.
const NEAR: f64 = 0.4;
const NEAR_IN_HEIGHT: f64 = 1.2;
const FURTHEST_PICKUP: f64 = 15.0;

pub struct Guide {
    legs: VecDeque<Leg>,
    /// Spent on the first of the legs.
    steps: u32,
    has_jumped: bool,
    /// The pickup that it is taking.
    prize: Option<DVec3>,
    planner: Planner,
}

/// Runs, swims or climbs straight toward the end of `offset`.
pub fn head_for(senses: Senses, offset: DVec3) -> Input {
    let (level, rise) = (senses.level(offset), offset.dot(senses.player().orientation.up));
    if senses.is_in(ZoneKind::Ladder) && rise.abs() > 0.3 {
        // Forward climbs, so it goes down backward.
        let way = rise.signum();
        return Input { walk: Vec2::Y * way as f32, look: senses.look_along(level * way), ..Input::default() };
    }
    let mut input = senses.run(offset, senses.look_along(level));
    input.buttons.set(Buttons::JUMP, senses.is_in(ZoneKind::Water) && rise >= 0.0);
    input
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

    pub fn legs_left(&self) -> usize {
        self.legs.len()
    }

    /// Whether a fight may take it off its place.
    pub fn may_stray(&self) -> bool {
        self.legs.front().is_none_or(|leg| !matches!(leg.action, Action::Ride(_)))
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
            println!(
                "{seconds:6.1} s {:4.0} health {:3} kills  {feet:.1}  {label}",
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
        let toward = |place: Place| head_for(senses, place.offset_from(player.feet()));
        let has_footing = player.ground.is_some() || senses.is_in(ZoneKind::Water) || senses.is_in(ZoneKind::Ladder);
        Ok(match *action {
            Action::Go(place) => (!has_reached(senses, place, NEAR)).then(|| toward(place)),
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
        match self.prize {
            Some(prize) => Ok(places().any(|place| place == prize).then(|| head_for(senses, prize - centre))),
            // A fight may have taken it over the pickup already.
            None if senses.game.inventory().find(item).is_some() => Ok(None),
            None if senses.game.definitions().item(item).is_some_and(heals) => Ok(None),
            None => Err(format!("no {item} lies within {FURTHEST_PICKUP}")),
        }
    }
}
