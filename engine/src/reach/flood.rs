//! Finds all that the player can get to, by spreading the best flights from span to span of a heightfield. To walk is
//! to land and set off again in each column.

use std::collections::{BinaryHeap, VecDeque};

use glam::{DVec3, IVec2};
use smallvec::SmallVec;

use super::{
    course::{Aid, Explorer, HEIGHT, Opening, ReachCourse, SLIM, WIDE, spans_at},
    flight::Flight,
    heightfield::SpanField,
    lattice::{ColumnLattice, ColumnRect},
};
use crate::{
    geometry::{Aabb, Polygon, SpatialIndex, TraceRay},
    sim::{Body, EYE_HEIGHT, STEP_HEIGHT},
    world::{Brush, Physics, TraceFilter, World, Zone, ZoneKind},
};

/// Doubt goes in the world's favour, so the search jumps a little better than the player does.
const JUMP_FACTOR: f64 = 1.03;
/// A way along the rows and diagonals of a lattice is at most this much longer than a straight one.
const LATTICE_DETOUR: f64 = 1.083;
/// Following a flight into a span, or one line of sight, costs as much as putting so many faces into columns.
const WORK_OF_A_FLIGHT: usize = 4;
const WORK_OF_A_RAY: usize = 20;

#[derive(Clone, Copy)]
struct Visit {
    column: IVec2,
    span: usize,
    flight: Flight,
}

/// The best that the zones around a body offer.
struct BestPhysics {
    jump: f64,
    gravity: f64,
}

pub struct Flood<'a> {
    world: &'a World,
    course: &'a ReachCourse,
    field: SpanField<'a>,
    default_physics: Physics,
    /// Beside or below this there is nothing to get to.
    columns: ColumnRect,
    bottom: f64,
    /// The targets that are not yet found.
    sought: SpatialIndex,
    found: Vec<usize>,
    /// The course's aids, and then those of zones and quantum brushes. The index has the ones that work.
    aids: Vec<Aid>,
    working_aids: SpatialIndex,
    zones: SpatialIndex,
    /// For each span, those of which none dominates another.
    flights: Vec<SmallVec<[Flight; 1]>>,
    /// Walking comes first, since most flights end on ground that it gets to anyway. Then come the highest flights.
    grounded: VecDeque<Visit>,
    airborne: BinaryHeap<(i64, usize)>,
    airborne_visits: Vec<Visit>,
    work: usize,
    most_work: usize,
    is_unsure: bool,
}

/// What water, a ladder or odd physics does for the player.
fn aid_of(zone: &Zone, default_physics: &Physics) -> Option<Aid> {
    let physics = &zone.physics;
    let rises_unaided = physics.up != DVec3::Z || physics.water_gravity < 0.0;
    match zone.kind {
        _ if rises_unaided => Some(Aid::unpredictable(zone.bounds)),
        ZoneKind::Water => Some(Aid::volume(zone.bounds, physics.swim_up.max(0.0) * JUMP_FACTOR, 0.0)),
        ZoneKind::Ladder => Some(Aid::volume(zone.bounds, physics.ladder_speed.abs() * JUMP_FACTOR, 0.0)),
        _ => (physics.terminal < default_physics.terminal).then(|| Aid::unpredictable(zone.bounds)),
    }
}

impl<'a> Flood<'a> {
    /// It gives up after `most_work`, which is counted in faces put into columns.
    pub fn new(world: &'a World, course: &'a ReachCourse, most_work: usize) -> Self {
        let default_physics = world.entity_lists().physics;
        let lists = world.entity_lists();
        let solids = world.brushes().filter(|brush| brush.is_solid());
        // A quantum brush is there or not as the player likes.
        let quanta = solids.clone().filter(|brush| brush.is_quantum()).map(|it| Aid::platform(it.bounds(), 0.0, 0.0));
        let of_zones = lists.zones.iter().filter_map(|zone| aid_of(zone, &default_physics));
        let aids: Vec<Aid> = course.aids.iter().copied().chain(of_zones).chain(quanta).collect();

        let targets = course.targets.iter().map(|target| target.bounds);
        let extents = solids.map(Brush::bounds).chain(lists.terrains.iter().map(|(_, terrain)| terrain.bounds()));
        let extents = extents.chain(course.obstacles.iter().flatten().map(Polygon::bounds));
        let extents = extents.chain(lists.zones.iter().map(|zone| zone.bounds));
        let extent = Aabb::enclosing(extents.chain(aids.iter().map(|aid| aid.bounds)).chain(targets.clone()));
        Self {
            world,
            course,
            field: course.heightfield(world).with_ledges(WIDE.half_width),
            default_physics,
            columns: WIDE.touching(extent),
            bottom: extent.min.z - HEIGHT - STEP_HEIGHT,
            sought: SpatialIndex::new(targets.enumerate()),
            found: Vec::new(),
            working_aids: SpatialIndex::new(aids.iter().map(|aid| aid.bounds).enumerate().skip(course.aids.len())),
            aids,
            zones: SpatialIndex::new(lists.zones.iter().map(|zone| zone.bounds).enumerate()),
            flights: Vec::new(),
            grounded: VecDeque::new(),
            airborne: BinaryHeap::new(),
            airborne_visits: Vec::new(),
            work: 0,
            most_work,
            is_unsure: false,
        }
    }

    /// What the terrain alone takes. Few levels keep the player to a small part of theirs.
    pub fn least_work(world: &World) -> usize {
        const WORK_OF_A_COLUMN: f64 = 25.0;
        let areas = world.entity_lists().terrains.iter().map(|(_, terrain)| terrain.bounds().size().truncate());
        (areas.map(|size| size.x * size.y).sum::<f64>() / (SLIM.pitch * SLIM.pitch) * WORK_OF_A_COLUMN) as usize
    }

    fn is_current(&self, visit: &Visit) -> bool {
        self.flights[visit.span].contains(&visit.flight)
    }

    fn is_dominated(&self, span: usize, flight: &Flight) -> bool {
        self.flights.get(span).is_some_and(|flights| flights.iter().any(|known| known.dominates(flight)))
    }

    /// Takes a flight into a span, and from there onto all that it can stand on.
    fn enter(&mut self, column: IVec2, span: usize, flight: Flight, is_grounded: bool) {
        let (floor, ceiling) = (self.field.span(span).floor, self.field.span(span).ceiling);
        let flight = flight.under(ceiling);
        if self.is_dominated(span, &flight) {
            return;
        }
        self.work += WORK_OF_A_FLIGHT;
        let around = self.best_physics(column, floor, (flight.peak + STEP_HEIGHT).min(ceiling));
        let visit = Visit { column, span, flight: flight.in_gravity(around.gravity) };
        if self.flights.len() <= span {
            self.flights.resize(span + 1, SmallVec::new());
        }
        self.flights[span].retain(|known| !visit.flight.dominates(known));
        self.flights[span].push(visit.flight);

        for launch in self.launches(&visit, &around) {
            self.enter(column, span, launch, true);
        }
        if !self.is_current(&visit) {
            return;
        }
        self.find_targets(column, floor, visit.flight.peak.clamp(floor, ceiling), ceiling);
        if is_grounded {
            self.grounded.push_back(visit);
        } else {
            let rank = visit.flight.peak * 1000.0 + visit.flight.up_speed * 10.0;
            self.airborne.push((rank as i64, self.airborne_visits.len()));
            self.airborne_visits.push(visit);
        }
    }

    /// Of a body whose feet are anywhere between two heights.
    fn best_physics(&self, column: IVec2, low: f64, high: f64) -> BestPhysics {
        let rect = ColumnRect { min: column, max: column };
        let mut best = BestPhysics { jump: 0.0, gravity: f64::INFINITY };
        let mut offer = |physics: &Physics| {
            best = BestPhysics { jump: best.jump.max(physics.jump), gravity: best.gravity.min(physics.gravity) };
        };
        let mut is_always_in_a_zone = false;
        for index in self.zones.touching(WIDE.bounds(rect, low, high + HEIGHT)) {
            let zone = &self.world.entity_lists().zones[index];
            let holds = |feet: f64| zone.bounds.touches(&SLIM.bounds(rect, feet, feet + HEIGHT));
            is_always_in_a_zone |= holds(low) && holds(high);
            // Neither pulls on a flight, and their aids have all that they do.
            if matches!(zone.kind, ZoneKind::Water | ZoneKind::Ladder) {
                continue;
            }
            offer(&zone.physics);
        }
        if !is_always_in_a_zone {
            offer(&self.default_physics);
        }
        if best.gravity.is_infinite() {
            best = BestPhysics { jump: self.default_physics.jump, gravity: self.default_physics.gravity };
        }
        best
    }

    /// The flights that begin on what this one gets onto.
    fn launches(&mut self, visit: &Visit, around: &BestPhysics) -> SmallVec<[Flight; 2]> {
        let span = self.field.span(visit.span);
        let highest = (visit.flight.peak + STEP_HEIGHT).min(span.ceiling);
        let jump = around.jump * JUMP_FACTOR;
        let launch = |height: f64, up_speed: f64, across_speed: f64| {
            let across_speed = (self.course.sprint_speed + across_speed) * LATTICE_DETOUR;
            Flight::launched(height.min(span.ceiling), up_speed, across_speed, around.gravity)
        };
        let ledges = self.field.ledges(visit.span).iter().filter(|ledge| ledge.low <= highest);
        let ground = ledges.fold(span.floor, |ground, ledge| ground.max(ledge.high));
        let mut launches = SmallVec::new();
        if ground.is_finite() {
            launches.push(launch(ground, jump, 0.0));
        }
        let feet = WIDE.bounds(ColumnRect { min: visit.column, max: visit.column }, span.floor, highest);
        for aid in self.working_aids.touching(feet).map(|index| &self.aids[index]) {
            if aid.up_speed.is_infinite() {
                self.is_unsure = true;
            } else {
                let up_speed = aid.up_speed + if aid.is_ground { jump } else { 0.0 };
                launches.push(launch(aid.bounds.max.z, up_speed, aid.across_speed));
                // A jump made inside a pad may add to what that gives.
                if !aid.is_ground && aid.across_speed > 0.0 {
                    launches.push(launch(aid.bounds.max.z, jump, aid.across_speed));
                }
            }
        }
        launches
    }

    /// With the feet anywhere between two heights. A span's ceiling is for the feet of a crouched body.
    fn find_targets(&mut self, column: IVec2, low: f64, high: f64, ceiling: f64) {
        let head = (high + HEIGHT).min(ceiling + Body::CROUCHED_HEIGHT);
        let body = WIDE.bounds(ColumnRect { min: column, max: column }, low, head);
        let touched: SmallVec<[usize; 4]> = self.sought.touching(body).collect();
        for index in touched {
            let target = self.course.targets[index];
            let is_seen = target.must_see.is_none_or(|aim| {
                let heights = [low.max(target.bounds.min.z - HEIGHT), aim.centre().z - EYE_HEIGHT, high];
                let eye_at = |feet: f64| (feet.clamp(low, high) + EYE_HEIGHT).min(head - (HEIGHT - EYE_HEIGHT));
                let eyes = heights.map(|feet| SLIM.point(column).extend(eye_at(feet)));
                eyes.into_iter().any(|eye| self.can_see(eye, aim))
            });
            if is_seen {
                self.sought.set(index, None);
                self.found.push(index);
            }
        }
    }

    fn can_see(&mut self, eye: DVec3, aim: Aabb) -> bool {
        let points = [eye.clamp(aim.min, aim.max), aim.centre()].into_iter().chain(aim.corners());
        points.into_iter().any(|point| {
            self.work += WORK_OF_A_RAY;
            let entry = eye.lerp(point, aim.ray_entry(eye, point - eye).unwrap_or(1.0).min(1.0));
            let ray = TraceRay::between(eye, entry);
            let mut obstacles = self.field.obstacle_faces(Aabb::of([eye, entry]));
            entry == eye
                || obstacles.all(|face| ray.hit(face, true).is_none())
                    && self.world.trace(ray, &TraceFilter::SOLID).is_none()
        })
    }

    fn spread(&mut self, Visit { column, span, flight }: Visit) {
        let (floor, ceiling) = (self.field.span(span).floor, self.field.span(span).ceiling);
        let highest = (flight.peak + STEP_HEIGHT).min(ceiling);
        let [straight, diagonal] =
            [1.0, std::f64::consts::SQRT_2].map(|way| flight.after(way * SLIM.pitch, self.default_physics.terminal));
        if straight.peak < self.bottom {
            return;
        }
        for step in ColumnLattice::NEIGHBOURS {
            let next = column + step;
            if self.columns.contains(next) {
                let flight = if step.x == 0 || step.y == 0 { straight } else { diagonal };
                for span in self.field.spans_between(next, floor, highest) {
                    self.enter(next, span, flight, false);
                }
            }
        }
    }

    /// Makes a change within a box, and then follows the flights in and around it afresh.
    fn change(&mut self, bounds: Aabb, make: impl FnOnce(&mut Self)) {
        let mut visits = Vec::new();
        for tile in self.field.tiles_touching(bounds) {
            for column in (ColumnRect { min: tile.min - 1, max: tile.max + 1 }).columns() {
                self.work += 1;
                for span in self.field.known_column(column).unwrap_or_default() {
                    let flights = self.flights.get_mut(span).map(std::mem::take).unwrap_or_default();
                    visits.extend(flights.into_iter().map(|flight| Visit { column, span, flight }));
                }
            }
        }
        make(self);
        for Visit { column, span, flight } in visits {
            let (floor, ceiling) = (self.field.span(span).floor, self.field.span(span).ceiling);
            for span in self.field.spans_between(column, floor, ceiling) {
                self.enter(column, span, flight, true);
            }
        }
    }

    fn arrive(&mut self, feet: DVec3) {
        let (column, spans) = spans_at(&mut self.field, feet);
        self.is_unsure |= spans.is_empty();
        self.columns = ColumnRect { min: self.columns.min.min(column), max: self.columns.max.max(column) };
        let around = self.best_physics(column, feet.z, feet.z);
        let across_speed = self.course.sprint_speed * LATTICE_DETOUR;
        for span in spans {
            self.enter(column, span, Flight::launched(feet.z, around.jump, across_speed, around.gravity), true);
        }
    }
}

impl Explorer for Flood<'_> {
    fn open(&mut self, opening: Opening) {
        match opening {
            Opening::Arrival(feet) => self.arrive(feet),
            Opening::ClearedObstacle(index) => {
                let bounds = Aabb::enclosing(self.field.obstacle(index).iter().map(Polygon::bounds));
                if !bounds.is_empty() {
                    self.change(bounds, |flood| flood.field.set_obstacle(index, Vec::new()));
                }
            }
            Opening::WorkingAid(index) => {
                let bounds = self.aids[index].bounds;
                self.change(bounds, |flood| flood.working_aids.set(index, Some(bounds)));
            }
        }
    }

    fn explore(&mut self) -> Option<Vec<usize>> {
        while self.found.is_empty() {
            if self.is_unsure || self.work + self.field.work() > self.most_work {
                return None;
            }
            let airborne = || self.airborne.pop().map(|(_, index)| self.airborne_visits[index]);
            let Some(visit) = self.grounded.pop_front().or_else(airborne) else { break };
            if self.is_current(&visit) {
                self.spread(visit);
            }
        }
        Some(std::mem::take(&mut self.found))
    }
}
