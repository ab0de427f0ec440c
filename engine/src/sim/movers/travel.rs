//! A mover's motion in one step, and what goes along with it.

use glam::DVec3;
use smallvec::SmallVec;

use super::{
    MoverSystem,
    push::{Displacement, Pusher, Rider},
    state::MoverPhase,
};
use crate::{
    sim::{
        entity::{EntityId, MoverId},
        level::{Mover, MoverRole, TrackPoint},
        signal::{Damage, PickupSignal, PlayerSignal, Signal},
        time::{STEP_SECONDS, count_down},
    },
    world::{Motion, ObjectId},
};

const CRUSH_SECONDS: f64 = 0.5;
/// A pickup whose centre is no higher than this above a mover lies on it.
pub const RESTING_HEIGHT: f64 = 1.5;
/// How far a pickup's centre stays from a wall that it is carried into, and above the floor that it drops to.
const PICKUP_CLEARANCE: f64 = 0.5;
const DEEPEST_DROP: f64 = 500.0;

/// Where a step leads, if nothing is in the way.
struct PlannedStep {
    to: TrackPoint,
    phase: MoverPhase,
    /// The mover itself as it arrives, or the nodes that it reaches.
    fires: SmallVec<[ObjectId; 2]>,
}

impl PlannedStep {
    fn of(mover: &Mover, from: TrackPoint, phase: MoverPhase) -> Self {
        let mut step = Self { to: from, phase, fires: SmallVec::new() };
        let stride = mover.track.stride(from.leg);
        match mover.keys.motion {
            Motion::Spin { .. } => step.to.fraction = (from.fraction + stride).fract(),
            Motion::Follow { .. } => step.follow_path(mover),
            _ => {
                let opens = phase == MoverPhase::Opening;
                let left = f64::from(opens) - from.fraction;
                if left.abs() > stride {
                    step.to.fraction += stride.copysign(left);
                } else {
                    step.to.fraction = opens.into();
                    step.phase = if opens { MoverPhase::Open } else { MoverPhase::Closed };
                    step.fires.extend((opens || mover.keys.toggles).then_some(mover.id));
                }
            }
        }
        step
    }

    /// What is left of the step at a node goes into the next leg, so that its speed is even.
    fn follow_path(&mut self, mover: &Mover) {
        let stops = mover.track.stops();
        let mut share = 1.0;
        for _ in 0..mover.track.leg_count() {
            let Some(next) = stops.get(self.to.leg).and_then(|stop| stop.next) else {
                self.phase = MoverPhase::Closed;
                return;
            };
            let stride = mover.track.stride(self.to.leg);
            let needed = (1.0 - self.to.fraction) / stride;
            if needed > share {
                self.to.fraction = (self.to.fraction + stride * share).min(1.0);
                return;
            }
            share -= needed;
            self.to = TrackPoint { leg: next, fraction: 0.0 };
            self.fires.push(stops[next].node);
            self.phase = MoverPhase::at_stop(stops[next].wait);
            if self.phase != MoverPhase::Opening {
                return;
            }
        }
    }
}

impl MoverSystem<'_, '_> {
    /// The second half of a mover's step: it travels, or waits. `pickups` are the indices of those that are near.
    pub fn advance(&mut self, id: MoverId, riders: &[Rider], pickups: &[usize]) {
        let mover = &self.level.movers[id.0];
        let state = self.states.wake(id);
        count_down(&mut state.crush_in);
        if state.fuse.as_mut().is_some_and(count_down) {
            return self.shatter(id);
        }
        if state.phase.is_moving() {
            self.travel(id, riders, pickups);
        } else if state.phase == MoverPhase::Open
            && let Some(wait) = state.wait(mover)
        {
            state.open_seconds += STEP_SECONDS;
            if state.open_seconds < wait {
                return;
            }
            if mover.role == MoverRole::Runner {
                state.phase = MoverPhase::Closed;
                self.start_alone(id, MoverPhase::Opening);
            } else {
                self.start_alone(id, MoverPhase::Closing);
            }
        }
    }

    /// It takes along all the bodies that it should, or does not move if one of them has no room.
    fn travel(&mut self, id: MoverId, riders: &[Rider], pickups: &[usize]) {
        let mover = &self.level.movers[id.0];
        let solids = self.solids();
        let Some(now) = solids.posed(id) else { return };
        let step = PlannedStep::of(mover, now.state.point(), now.state.phase);
        let pusher = Pusher { solids, now, next: mover.track.pose(step.to) };
        let pushes: SmallVec<[(&Rider, Option<Displacement>); 8]> =
            riders.iter().map(|rider| (rider, pusher.push(*rider))).collect();
        let blockers = pushes.iter().filter(|(rider, push)| push.is_none() && rider.is_alive).map(|(rider, _)| *rider);
        if blockers.clone().next().is_some() {
            return self.meet_resistance(id, blockers);
        }
        let carried: SmallVec<[(usize, DVec3); 8]> =
            self.pickups_on(id, pickups.iter().copied()).map(|at| (at, self.pickup_shift(&pusher, at))).collect();

        let state = self.states.wake(id);
        let has_stopped = !step.phase.is_moving();
        state.leg.current = step.to.leg;
        state.openness.current = step.to.fraction;
        state.phase = step.phase;
        state.open_seconds = 0.0;
        for (rider, push) in pushes {
            if let Some(Displacement { shift, turn }) = push.filter(|push| *push != Displacement::default()) {
                self.signals.send(Signal::Displace { entity: rider.entity, by: shift, turn });
                if rider.entity == EntityId::Player {
                    self.states.carried_player += shift;
                }
            }
        }
        for (index, shift) in carried {
            self.states.carried_pickups.push((index, shift));
            self.set_pickup_down(index, self.pickups[index].centre + shift);
        }
        if has_stopped && !mover.keys.is_silent && mover.role != MoverRole::Button {
            self.sound(id, "door_stop");
        }
        step.fires.into_iter().for_each(|object| self.signals.fire(object, None));
    }

    /// One that crushes presses on. Any other waits, but a door or a lift that was going back opens again.
    fn meet_resistance<'r>(&mut self, id: MoverId, blockers: impl Iterator<Item = &'r Rider>) {
        let mover = &self.level.movers[id.0];
        let amount = mover.keys.crush;
        if amount == 0.0 {
            if matches!(mover.role, MoverRole::Door | MoverRole::Lift) {
                self.start(id, MoverPhase::Opening);
            }
        } else if self.states[id.0].crush_in == 0.0 {
            self.states.wake(id).crush_in = CRUSH_SECONDS;
            for rider in blockers {
                self.signals.send(match rider.entity {
                    EntityId::Player => Signal::Player(PlayerSignal::LoseHealth(amount)),
                    target => Signal::Damage(Damage::new(target, amount, rider.body.centre)),
                });
            }
        }
    }

    /// Of these pickups, those that lie on a mover.
    pub(super) fn pickups_on(&self, id: MoverId, near: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let solids = self.solids();
        let reach = solids.posed(id).map(|posed| posed.bounds().grown(RESTING_HEIGHT));
        near.filter(move |index| {
            let centre = self.pickups.get(*index).map(|pickup| pickup.centre);
            let near = centre.filter(|centre| reach.is_some_and(|reach| reach.contains(*centre)));
            near.and_then(|centre| solids.mover_under(centre, RESTING_HEIGHT)) == Some(id)
        })
    }

    /// A wall holds it back.
    fn pickup_shift(&self, pusher: &Pusher, index: usize) -> DVec3 {
        let centre = self.pickups[index].centre;
        let shift = pusher.shift_at(centre);
        let ahead = centre + shift + shift.normalize_or_zero() * PICKUP_CLEARANCE;
        if pusher.solids.trace(centre, ahead).is_some_and(|hit| hit.mover.is_none()) { DVec3::ZERO } else { shift }
    }

    /// Puts a pickup at a place, or on the ground below if nothing holds it up there.
    pub(super) fn set_pickup_down(&mut self, index: usize, mut centre: DVec3) {
        let depth_within = |depth: f64| Some(self.solids().trace(centre, centre - DVec3::Z * depth)?.fraction * depth);
        if depth_within(RESTING_HEIGHT + PICKUP_CLEARANCE).is_none() {
            let drop = depth_within(DEEPEST_DROP).map_or(0.0, |depth| depth - PICKUP_CLEARANCE);
            centre.z -= drop;
        }
        self.signals.send(Signal::Pickups(PickupSignal::Move { index, centre }));
    }
}
