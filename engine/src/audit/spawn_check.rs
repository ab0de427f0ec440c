//! A start, an NPC or a pickup, judged by the game's own spawn rule.

use glam::DVec3;

use super::{
    Finding,
    context::AuditContext,
    source_line::SourceLine,
    support::{Occupant, Support, Supports},
};
use crate::{
    document::ArgId,
    geometry::{Aabb, EPSILON},
    problem::{Fault, Severity},
    sim::{Body, PICKUP_SIZE, PawnType, SKIN, Settled, settle_body},
    world::Brush,
};

/// A move as small as this, as from a floor onto a marking on it, is not worth telling.
const SMALLEST_MOVE: f64 = 0.1;
/// A fix writes coordinates in hundredths.
const STEPS_PER_UNIT: f64 = 100.0;

pub struct SpawnCheck<'a> {
    context: &'a AuditContext<'a>,
    supports: &'a Supports<'a>,
    parsed: &'a SourceLine<'a>,
    occupant: Occupant,
    /// The body where the file puts it.
    placed: Body,
    /// The body where the spawn rule puts it.
    moved: Body,
    settled: Settled,
}

impl<'a> SpawnCheck<'a> {
    pub fn new(
        context: &'a AuditContext<'a>,
        supports: &'a Supports<'a>,
        parsed: &'a SourceLine<'a>,
        occupant: Occupant,
    ) -> Self {
        let position = parsed.statement.position();
        let (feet, size) = match occupant {
            Occupant::Player => (position, Body::PLAYER_SIZE),
            Occupant::Npc => {
                let kind = context.level.definitions.pawn(parsed.statement.text(ArgId::Type));
                (position, kind.map_or(PawnType::SIZE, |kind| kind.shape.size))
            }
            Occupant::Pickup => (position - DVec3::Z * PICKUP_SIZE.z / 2.0, PICKUP_SIZE),
        };
        let settled = settle_body(context.world, feet, size);
        let placed = Body::upright(feet, size);
        Self { context, supports, parsed, occupant, placed, moved: Body::upright(settled.feet, size), settled }
    }

    pub fn over_void(&self, severity: Severity, rule: &'static str) -> Option<Finding> {
        if self.settled.has_ground {
            return None;
        }
        let (severity, hint) = match self.supports.under(&self.moved, self.occupant) {
            Support::Firm => return None,
            Support::Later => (Severity::Warning, "what moves under it is not there when the level begins"),
            Support::None => (severity, "move it over a floor; Z is up, and a box's fifth number is its height"),
        };
        let message = format!("there is no ground under this `{}`", self.parsed.statement.schema.keyword);
        Some(self.parsed.finding(Fault::new(severity, rule, self.parsed.position_span(), message).hint(hint)))
    }

    /// A body that the game lifts free is a mistake only if its middle is inside a brush.
    pub fn lifted(&self, rule: &'static str) -> Option<Finding> {
        if !self.is_in_the_way() {
            return None;
        }
        let is_moved = self.free_position().distance(self.parsed.statement.position()) > SMALLEST_MOVE;
        self.inside_brush(rule)
            .or_else(|| is_moved.then(|| self.finding(Severity::Info, rule, "has no room, and is moved", None)))
    }

    /// Whether its middle is inside a brush, or all of it under a heightmap with no floor beneath.
    pub fn sunk(&self, rule: &'static str) -> Option<Finding> {
        if !self.is_in_the_way() {
            return None;
        }
        let is_sunk = self.is_under_terrain() && self.settled.feet.z > self.placed.bounds().max.z;
        self.inside_brush(rule)
            .or_else(|| is_sunk.then(|| self.finding(Severity::Warning, rule, "is under the heightmap", None)))
    }

    /// Whether the spawn rule found no room for it. A brush that is left uncut may have room once it is cut.
    fn is_in_the_way(&self) -> bool {
        let mut near = self.context.world.brushes_touching(self.placed.bounds());
        self.settled.was_lifted && !near.any(|brush| self.context.is_left_uncut(brush))
    }

    fn is_under_terrain(&self) -> bool {
        let centre = self.placed.centre;
        let mut terrains = self.context.world.entity_lists().terrains.iter();
        terrains.any(|(_, terrain)| terrain.height_at(centre.truncate()) > Some(centre.z))
    }

    fn inside_brush(&self, rule: &'static str) -> Option<Finding> {
        let brush = self.context.solid_around(self.placed.centre)?;
        Some(self.finding(Severity::Warning, rule, "is inside a solid", Some(brush)))
    }

    /// Where the statement's point is once the body has settled, as a fix would write it.
    fn free_position(&self) -> DVec3 {
        let exact = self.parsed.statement.position() + (self.moved.centre - self.placed.centre);
        // The height is rounded up, since down would put it into a slope again. The gap of a resting body is left out.
        let height = ((exact.z - SKIN - 2.0 * EPSILON) * STEPS_PER_UNIT).ceil();
        // Adding zero turns -0 into 0.
        (exact * STEPS_PER_UNIT).round().with_z(height) / STEPS_PER_UNIT + 0.0
    }

    /// The game moves a start or an NPC there anyway. A pickup stays where it is written, and one that sticks out of
    /// the side or the underside of a solid may be within reach only there.
    fn is_safe_to_move(&self) -> bool {
        let bounds = self.placed.bounds();
        let mut lower_corners = bounds.corners().into_iter().filter(|corner| corner.z == bounds.min.z);
        let is_covered = self.is_under_terrain() || lower_corners.all(|at| self.context.solid_at(at).is_some());
        let rises_straight = self.moved.centre.truncate() == self.placed.centre.truncate();
        self.occupant != Occupant::Pickup || is_covered && rises_straight
    }

    fn finding(&self, severity: Severity, rule: &'static str, state: &str, holder: Option<&Brush>) -> Finding {
        let message = format!("this `{}` {state}", self.parsed.statement.schema.keyword);
        let fault = Fault::new(severity, rule, self.parsed.position_span(), message);
        let holder = holder.map(|brush| self.context.line_number(brush.line()));
        let holder = holder.map(|number| format!("the brush on line {number} holds it; ")).unwrap_or_default();
        let path = Aabb::enclosing([self.placed.bounds(), self.moved.bounds()]);
        // The free position takes no account of movers, and may be under the lift that the body stands on.
        if self.supports.has_mover_in(path) {
            return self.parsed.finding(fault.hint(format!("{holder}move it into the open")));
        }
        let position = self.free_position();
        let place = format!("{} {} {}", position.x, position.y, position.z);
        let finding = self.parsed.finding(fault.hint(format!("{holder}there is room at {place}")));
        if !self.is_safe_to_move() {
            return finding;
        }
        let label = format!("Move it to {place}");
        finding
            .fixed_by_writing(label, |line| line.set_triple([ArgId::X, ArgId::Y, ArgId::Z], position))
            .relying_on(path)
    }
}
