//! A start, an NPC or a pickup, judged by the game's own spawn rule.

use glam::DVec3;

use super::{
    Finding,
    subject::{Subject, Written},
};
use crate::{
    problem::{Fault, Severity},
    sim::{SKIN, Settled, settle_body},
    world::Zone,
};

/// A move as small as this, as from a floor onto a marking on it, is not worth telling.
const NUDGE: f64 = 0.1;

pub struct Spawn<'a> {
    subject: &'a Subject<'a>,
    written: &'a Written<'a>,
    centre: DVec3,
    top: f64,
    /// Where the statement's point would be once the body has settled.
    resting: DVec3,
    settled: Settled,
}

impl<'a> Spawn<'a> {
    /// `point` is where the statement's position lies, from the body's feet.
    pub fn of(subject: &'a Subject<'a>, written: &'a Written<'a>, point: DVec3, size: DVec3) -> Self {
        let feet = written.statement.position() - point;
        let settled = settle_body(subject.world, feet, size);
        let exact = (settled.feet + point) * 100.0;
        // Up, since rounding down would put it into a slope again.
        let resting = exact.round().with_z((exact.z - 110.0 * SKIN).ceil()) / 100.0 + 0.0;
        Self { subject, written, centre: feet + DVec3::Z * size.z / 2.0, top: feet.z + size.z, resting, settled }
    }

    pub fn over_void(&self, severity: Severity, rule: &'static str) -> Option<Finding> {
        let zones = self.subject.world.scenery().zones.iter().filter(|zone| zone.bounds.contains(self.centre));
        // Where the pull is another way, what lies below says nothing.
        let falls =
            || Zone::smallest(zones).is_none_or(|zone| zone.physics.up == DVec3::Z && zone.physics.gravity > 0.0);
        (!self.settled.has_ground && falls()).then(|| {
            let message = format!("there is no ground under this `{}`", self.written.statement.schema.keyword);
            let fault = Fault::new(severity, rule, self.written.position_span(), message);
            self.written.finding(fault.hint("move it over a floor; Z is up, and a box's fifth number is its height"))
        })
    }

    /// A body that the game lifts free is a mistake only if its middle is inside a brush.
    pub fn lifted(&self, rule: &'static str) -> Option<Finding> {
        let is_moved = self.settled.was_lifted && self.resting.distance(self.written.statement.position()) > NUDGE;
        self.in_brush(rule)
            .or_else(|| is_moved.then(|| self.finding(Severity::Info, rule, "has no room, and is moved", None)))
    }

    /// Whether its middle is inside a brush, or all of it under a heightmap with no floor beneath.
    pub fn sunk(&self, rule: &'static str) -> Option<Finding> {
        let mut terrains = self.subject.world.scenery().terrains.iter();
        let is_under_terrain =
            terrains.any(|(_, terrain)| terrain.height_at(self.centre.truncate()) > Some(self.centre.z));
        self.in_brush(rule).or_else(|| {
            let is_sunk = is_under_terrain && self.settled.feet.z > self.top;
            is_sunk.then(|| self.finding(Severity::Warning, rule, "is under the heightmap", None))
        })
    }

    fn in_brush(&self, rule: &'static str) -> Option<Finding> {
        let brush = self.subject.solid_around(self.centre).filter(|_| self.settled.was_lifted)?;
        Some(self.finding(Severity::Warning, rule, "is inside a solid", Some(self.subject.number(brush.line()))))
    }

    fn finding(&self, severity: Severity, rule: &'static str, state: &str, brush: Option<usize>) -> Finding {
        let place = format!("{} {} {}", self.resting.x, self.resting.y, self.resting.z);
        let holder = brush.map(|line| format!("the brush on line {line} holds it; ")).unwrap_or_default();
        let message = format!("this `{}` {state}", self.written.statement.schema.keyword);
        let fault = Fault::new(severity, rule, self.written.position_span(), message);
        let finding = self.written.finding(fault.hint(format!("{holder}there is room at {place}")));
        finding.fixed_by_writing(format!("Move it to {place}"), |line| line.set_triple(["x", "y", "z"], self.resting))
    }
}
