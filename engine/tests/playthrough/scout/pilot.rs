//! Presses the keys that take the player along a way, in the real game.

use glam::{DVec3, Vec2};
use ozone_engine::{
    sim::{Activity, Buttons, Event, Input, InventoryCommand, STEP_SECONDS, Simulation},
    world::{World, ZoneKind},
};

use super::{
    errands::{Deed, Errand},
    ground::{Footing, HEIGHT},
    paths::{Stride, Waypoint},
    scenery::{Scenery, Stop, is_same_stop},
};
use crate::{
    arsenal::{gun_of, is_loaded},
    senses::Senses,
    skirmish::Skirmish,
};

/// The steps for which it may get no nearer: to most waypoints, to one that a mover may block, and by a mover.
const PATIENCE: u32 = 30;
const PATIENCE_AT_A_DOOR: u32 = 5 * 60;
const PATIENCE_WITH_A_LIFT: u32 = 40 * 60;
/// It does not brake for a place that it need not get nearer to than this.
const PASSING: f64 = 0.2;
/// In waypoints.
const WAITING_DISTANCE: usize = 3;
/// A step that takes the player this far was a teleport.
const TELEPORT_DISTANCE: f64 = 3.0;

/// Why a way was not followed to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Upset {
    Stuck,
    /// A mover did not come to the stop where it was awaited.
    Missed(Stop),
    Died,
    /// Enemies killed it, or drove it off its way.
    Beaten,
    Teleported,
    /// The level is over.
    Finished,
}

/// A game, and the input that has led to it.
#[derive(Clone)]
pub struct Pilot<'a> {
    pub world: &'a World,
    pub game: Simulation,
    pub inputs: Vec<Input>,
    pub skirmish: Skirmish,
}

pub fn is_ending(event: &Event) -> bool {
    matches!(event, Event::Leaving { .. } | Event::DeadEnd { .. } | Event::Ended { .. })
}

impl Pilot<'_> {
    fn senses(&self) -> Senses<'_> {
        Senses { world: self.world, game: &self.game }
    }

    pub fn feet(&self) -> DVec3 {
        self.game.player().feet()
    }

    fn swims(&self) -> bool {
        let player = self.game.player();
        // A swimmer at the surface bobs in and out.
        let is_afloat = player.ground.is_none() || self.world.is_water_at(player.body.centre);
        self.senses().is_in(ZoneKind::Water) && (is_afloat || !player.swims_by_look())
    }

    fn has_footing(&self) -> bool {
        self.game.player().ground.is_some() || self.swims()
    }

    fn press(&mut self, input: Input) -> Result<(), Upset> {
        let before = self.feet();
        self.inputs.push(input);
        let events = self.game.step(self.world, &input);
        if events.iter().any(is_ending) {
            Err(Upset::Finished)
        } else if events.contains(&Event::Died) && self.game.npcs().any(|npc| npc.activity == Activity::Chase) {
            Err(Upset::Beaten)
        } else if events.contains(&Event::Died) {
            Err(Upset::Died)
        } else if self.feet().distance(before) > TELEPORT_DISTANCE {
            Err(Upset::Teleported)
        } else {
            Ok(())
        }
    }

    /// Stands until something is so.
    fn wait(&mut self, patience: u32, is_so: impl Fn(&Self) -> bool) -> Result<(), Upset> {
        for _ in 0..patience {
            if is_so(self) {
                return Ok(());
            }
            self.press(self.idle())?;
        }
        Err(Upset::Stuck)
    }

    pub fn land(&mut self) -> Result<(), Upset> {
        self.press(self.senses().stand())?;
        self.wait(20 * 60, Self::has_footing)
    }

    pub fn pause(&mut self, seconds: f64) -> Result<(), Upset> {
        self.wait((seconds / STEP_SECONDS) as u32, |_| false)
            .or_else(|upset| if upset == Upset::Stuck { Ok(()) } else { Err(upset) })
    }

    /// One step toward a place for the feet. In water it swims up to that, or sinks.
    fn head_for(&mut self, place: DVec3, jumps: bool, passes: bool) -> Result<(), Upset> {
        let mut input = self.senses().head_for(place - self.feet(), passes);
        if jumps {
            input.buttons |= Buttons::JUMP;
        }
        self.press(input)
    }

    /// Deals with the enemies and supplies in sight, and comes back.
    fn fight(&mut self, may_stray: bool) -> Result<(), Upset> {
        let anchor = self.feet();
        let mut has_fought = false;
        while let Some(input) = self.skirmish.input(Senses { world: self.world, game: &self.game }, may_stray) {
            has_fought = true;
            self.press(input).map_err(|upset| if upset == Upset::Finished { upset } else { Upset::Beaten })?;
            if self.inputs.len() > super::MOST_STEPS {
                return Err(Upset::Beaten);
            }
        }
        if has_fought && may_stray && self.feet().distance(anchor) > 1.5 { Err(Upset::Beaten) } else { Ok(()) }
    }

    /// Tries ever longer run-ups, and keeps the first that lands.
    fn jump(&mut self, place: DVec3, patience: u32, has_landed: impl Fn(&Self) -> bool + Copy) -> Result<(), Upset> {
        self.wait(PATIENCE, Self::has_footing)?;
        let edge = self.feet();
        let back = (edge - place).with_z(0.0).normalize_or_zero();
        let mut outcome = Err(Upset::Stuck);
        for run_up in [0.0, 0.7, 2.0] {
            let mut trial = self.clone();
            let mut ran_up = Ok(());
            if run_up > 0.0 {
                _ = trial.go(edge + back * run_up, 0.1, 10, |_| true);
                ran_up = trial.go(edge, 0.3, PATIENCE, |_| true);
            }
            outcome = ran_up
                .and_then(|()| trial.head_for(place, true, true))
                .and_then(|()| trial.go(place, 0.1, patience, has_landed));
            if !matches!(outcome, Err(Upset::Stuck | Upset::Died)) {
                *self = trial;
                break;
            }
        }
        outcome
    }

    /// Steers until it is within `near` of a place, seen from above, and at a height that `is_there` accepts.
    fn go(&mut self, place: DVec3, near: f64, patience: u32, is_there: impl Fn(&Self) -> bool) -> Result<(), Upset> {
        let (mut least, mut idle) = (f64::INFINITY, 0);
        loop {
            let offset = place - self.feet();
            if offset.truncate().length() < near && is_there(self) {
                return Ok(());
            }
            let distance = offset.truncate().length() + offset.z.abs() / 4.0;
            idle = if distance < least - 0.01 || !self.has_footing() && idle < 2 { 0 } else { idle + 1 };
            least = least.min(distance);
            if idle > patience || self.inputs.len() > super::MOST_STEPS {
                return Err(Upset::Stuck);
            }
            self.head_for(place, false, near > PASSING)?;
        }
    }

    /// An error has the index of the waypoint that it did not get to.
    pub fn follow(&mut self, way: &[Waypoint], scenery: &Scenery) -> Result<(), (usize, Upset)> {
        let mut at = 1;
        while at < way.len() {
            match self.stride(way, at, scenery) {
                Ok(()) => at += 1,
                Err(Upset::Teleported) => {
                    let planned = (at..way.len().min(at + 4)).find(|later| way[*later].by == Stride::Teleport);
                    let planned = planned.ok_or((at, Upset::Teleported))?;
                    self.land().map_err(|upset| (planned, upset))?;
                    at = planned + 1;
                }
                Err(upset) => return Err((at, upset)),
            }
        }
        Ok(())
    }

    fn await_mover(&mut self, stop: Stop, scenery: &Scenery, place: DVec3, is_aboard: bool) -> Result<(), Upset> {
        let pose = scenery.pose(stop);
        for _ in 0..PATIENCE_WITH_A_LIFT {
            if self.game.mover(stop.mover.into()).is_some_and(|mover| is_same_stop(&mover.pose, &pose)) {
                return Ok(());
            }
            self.fight(false)?;
            if is_aboard {
                // To tread water would take it off a lift that is sunk.
                self.press(self.senses().stand())?;
            } else if !self.swims() && self.feet().truncate().distance(place.truncate()) > 0.04 {
                // It may have slid under the lift.
                self.head_for(place, false, false)?;
            } else {
                self.press(self.idle())?;
            }
        }
        Err(if is_aboard { Upset::Stuck } else { Upset::Missed(stop) })
    }

    /// It stands, or treads water.
    fn idle(&self) -> Input {
        let mut input = self.senses().stand();
        input.buttons.set(Buttons::JUMP, self.swims() && self.game.player().ground.is_none());
        input
    }

    fn stride(&mut self, way: &[Waypoint], at: usize, scenery: &Scenery) -> Result<(), Upset> {
        let (from, Waypoint { stance, by }) = (way[at - 1].stance, way[at]);
        let mut place = stance.feet();
        let stride = self.game.player().top_speed() * STEP_SECONDS;
        let is_plain = |next: &Waypoint| next.by == Stride::Walk && next.stance.footing == stance.footing;
        let near = if way.get(at + 1).is_some_and(is_plain) { 1.5 * stride } else { 0.02 };
        if by == Stride::Walk && !from.is_contested && !matches!(from.footing, Footing::Deck(_) | Footing::Water) {
            self.fight(true)?;
        }
        // It waits for a lift some way off, and before it steps into the space that the lift goes through.
        let is_entering = stance.is_contested && !from.is_contested;
        let contested = way[at..].iter().take_while(|next| is_entering && next.stance.is_contested).count();
        let on_foot =
            way[at + 1..].iter().take(contested + WAITING_DISTANCE).take_while(|next| next.by == Stride::Walk);
        let awaited = [&way[at]].into_iter().chain(on_foot).find_map(|next| match next.stance.footing {
            Footing::Deck(stop) if next.stance.footing != from.footing => Some(stop),
            _ => None,
        });
        if let Some(stop) = awaited {
            self.await_mover(stop, scenery, from.feet(), by == Stride::Ride)?;
        }
        let patience = match stance.footing {
            _ if stance.is_contested => PATIENCE_AT_A_DOOR,
            _ if from.footing == Footing::Water => 3 * PATIENCE,
            _ => PATIENCE,
        };
        if stance.footing == Footing::Water {
            // It dives for a low roof ahead.
            let ahead = way[at..].iter().take(3).filter(|next| next.stance.footing == Footing::Water);
            place.z = ahead.map(|next| next.stance.height).fold(place.z, f64::min) - 0.25;
        } else if from.footing == Footing::Water {
            place.z += 0.1;
        }
        let has_landed = |pilot: &Self| {
            pilot.has_footing() && (stance.footing == Footing::Water || (pilot.feet().z - stance.height).abs() < 1.1)
        };
        match by {
            Stride::Ride => Ok(()),
            Stride::Teleport => self.pause(0.2).and(Err(Upset::Stuck)),
            // A lift may have set off with it already.
            Stride::Walk if matches!(stance.footing, Footing::Deck(_)) && from.footing == stance.footing => {
                let Footing::Deck(stop) = stance.footing else { return Ok(()) };
                let pose = self.game.mover(stop.mover.into()).map_or(scenery.pose(stop), |mover| mover.pose);
                let place = pose.to_world(scenery.pose(stop).to_local(place));
                self.go(place, near.max(0.1), patience, |_| true)
            }
            Stride::Walk => self.go(place, near, patience, |pilot| {
                stance.footing == Footing::Water || (pilot.feet().z - place.z).abs() < 1.6
            }),
            Stride::Drop => self.go(place, 0.1, patience, has_landed),
            Stride::Jump => self.jump(place, patience, has_landed),
        }
    }

    /// Does what it has come for.
    pub fn carry_out(&mut self, errand: &Errand, aim: DVec3) -> Result<(), Upset> {
        let mover = self.world.wiring().mover_of(errand.object);
        let openness = |pilot: &Self| mover.and_then(|index| pilot.game.mover(index)).map(|mover| mover.openness);
        let before = openness(self);
        let sidearm = self.senses().hotbar().find(|(_, item)| gun_of(item).is_some() && is_loaded(&self.game, item));
        let command = sidearm.filter(|_| errand.deed == Deed::Shoot).map(|(slot, _)| InventoryCommand::Use(slot));
        for step in 0..if errand.deed == Deed::Use { 16 } else { 150 } {
            let has_touched =
                errand.deed == Deed::Touch && errand.bounds.grown(-0.02).touches(&self.game.player().body.bounds());
            if has_touched || openness(self) != before {
                break;
            }
            let look = self.senses().look_along(aim - self.game.player().eye());
            let button = if errand.deed == Deed::Use { Buttons::USE } else { Buttons::FIRE };
            match errand.deed {
                Deed::Touch => {
                    let place = aim.with_z(aim.z.max(errand.bounds.min.z + 0.2) - HEIGHT / 2.0);
                    self.head_for(place, errand.bounds.min.z > self.feet().z + HEIGHT && step % 2 == 0, false)?;
                }
                _ => self.press(Input {
                    look,
                    // It may have slid just out of reach.
                    walk: if errand.deed == Deed::Use && step >= 4 { Vec2::Y } else { Vec2::ZERO },
                    command: command.filter(|_| step == 0),
                    buttons: if step % 2 == 1 { button } else { Buttons::empty() },
                    ..Input::default()
                })?,
            }
        }
        self.land()
    }
}
