//! Where a mover is at each point of its motion.

use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

use crate::{
    geometry::{Aabb, Placement, sin_cos_degrees},
    sim::time::STEP_SECONDS,
    world::{Difficulty, Entity, Motion, MoverSpec, NodeWait, ObjectId, World},
};

/// How far a mover has come. Only a path has more than one leg, from each of its stops to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrackPoint {
    pub leg: usize,
    /// From 0 where it rests to 1 at the other end, at the next stop, or after a whole turn.
    pub fraction: f64,
}

/// A node of a mover's path.
#[derive(Debug)]
pub struct PathStop {
    pub node: ObjectId,
    /// From where the mover is written.
    shift: DVec3,
    pub wait: NodeWait,
    pub next: Option<usize>,
}

#[derive(Debug)]
enum TrackShape {
    /// Without a first stage, `via` is zero.
    Line {
        via: DVec3,
        end: DVec3,
    },
    Arc {
        pivot: DVec3,
        axis: DVec3,
        degrees: f64,
    },
    /// It has at least one stop.
    Path(Vec<PathStop>),
}

/// A *pose* takes a point of the mover from where it is written to where it is.
#[derive(Debug)]
pub struct MoverTrack {
    shape: TrackShape,
    /// In units or degrees a second.
    speed: f64,
    /// It rests at the far end.
    is_reversed: bool,
}

impl MoverTrack {
    pub fn of(world: &World, spec: &MoverSpec) -> Self {
        Self::on(Difficulty::Normal, world, spec)
    }

    /// A path leads only through the nodes that are there on this difficulty.
    pub fn on(difficulty: Difficulty, world: &World, spec: &MoverSpec) -> Self {
        let MoverSpec { keys, pivot, .. } = spec;
        let still = TrackShape::Line { via: DVec3::ZERO, end: DVec3::ZERO };
        let (shape, speed) = match keys.motion {
            Motion::Still => (still, keys.speed),
            Motion::Slide { travel, via } => {
                (TrackShape::Line { via: via.unwrap_or_default(), end: travel }, keys.speed)
            }
            Motion::Swing { axis, degrees, degrees_a_second } => {
                (TrackShape::Arc { pivot: *pivot, axis, degrees }, degrees_a_second)
            }
            Motion::Spin { axis, degrees_a_second } => {
                let degrees = 360.0_f64.copysign(degrees_a_second);
                (TrackShape::Arc { pivot: *pivot, axis, degrees }, degrees_a_second.abs())
            }
            Motion::Follow { ref first_node } => {
                let stops = stops_from(difficulty, world, first_node, *pivot);
                (if stops.is_empty() { still } else { TrackShape::Path(stops) }, keys.speed)
            }
        };
        Self { shape, speed, is_reversed: keys.starts_open && keys.motion.opens() }
    }

    /// None unless it follows a path.
    pub(in crate::sim) fn stops(&self) -> &[PathStop] {
        if let TrackShape::Path(stops) = &self.shape { stops } else { &[] }
    }

    pub(in crate::sim) fn leg_count(&self) -> usize {
        self.stops().len().max(1)
    }

    pub(in crate::sim) fn turns(&self) -> bool {
        matches!(self.shape, TrackShape::Arc { .. })
    }

    /// In units or degrees.
    fn length(&self, leg: usize) -> f64 {
        match &self.shape {
            TrackShape::Line { via, end } => via.length() + via.distance(*end),
            TrackShape::Arc { degrees, .. } => degrees.abs(),
            TrackShape::Path(stops) => stops[leg].next.map_or(0.0, |next| stops[next].shift.distance(stops[leg].shift)),
        }
    }

    pub(in crate::sim) fn leg_seconds(&self, leg: usize) -> f64 {
        self.length(leg) / self.speed
    }

    /// The share of a leg that it covers in one step. It is infinite if the leg has no length.
    pub(in crate::sim) fn stride(&self, leg: usize) -> f64 {
        self.speed * STEP_SECONDS / self.length(leg)
    }

    /// From end to end, once round, or along the whole path without its waits.
    pub fn trip_seconds(&self) -> f64 {
        (0..self.leg_count()).map(|leg| self.leg_seconds(leg)).sum()
    }

    /// Its pose at a moment of that trip.
    pub fn pose_after(&self, mut seconds: f64) -> Placement {
        let mut leg = 0;
        while leg + 1 < self.leg_count() && seconds > self.leg_seconds(leg) {
            seconds -= self.leg_seconds(leg);
            leg += 1;
        }
        let fraction = seconds / self.leg_seconds(leg).max(f64::MIN_POSITIVE);
        self.pose(TrackPoint { leg, fraction: fraction.clamp(0.0, 1.0) })
    }

    pub(in crate::sim) fn pose(&self, TrackPoint { leg, fraction }: TrackPoint) -> Placement {
        let fraction = if self.is_reversed { 1.0 - fraction } else { fraction };
        let origin = match self.shape {
            TrackShape::Line { via, end } if via == DVec3::ZERO => end * fraction,
            TrackShape::Line { via, end } => match via.length() / self.length(leg) {
                corner if fraction <= corner => via * (fraction / corner),
                corner => via.lerp(end, (fraction - corner) / (1.0 - corner)),
            },
            TrackShape::Arc { pivot, axis, degrees } => {
                let (sin, cos) = sin_cos_degrees(-degrees * fraction);
                let turned = |v: DVec3| axis * axis.dot(v) + v.reject_from_normalized(axis) * cos + axis.cross(v) * sin;
                let rotation = DMat3::from_cols(turned(DVec3::X), turned(DVec3::Y), turned(DVec3::Z));
                return Placement { origin: pivot - rotation * pivot, rotation };
            }
            TrackShape::Path(ref stops) => stops[leg].shift.lerp(stops[stops[leg].next.unwrap_or(leg)].shift, fraction),
        };
        Placement { origin, rotation: DMat3::IDENTITY }
    }

    /// Holds a box of the mover in every pose.
    pub(super) fn sweep(&self, bounds: Aabb) -> Aabb {
        let shifted = |shift: DVec3| Aabb { min: bounds.min + shift, max: bounds.max + shift };
        match self.shape {
            TrackShape::Line { via, end } => Aabb::enclosing([DVec3::ZERO, via, end].map(shifted)),
            TrackShape::Arc { pivot, axis, .. } => {
                let across = (1.0 - axis * axis).max(DVec3::ZERO).map(f64::sqrt);
                Aabb::enclosing(bounds.corners().map(|corner| {
                    let centre = pivot + (corner - pivot).project_onto_normalized(axis);
                    Aabb::around(centre, across * centre.distance(corner))
                }))
            }
            TrackShape::Path(ref stops) => Aabb::enclosing(stops.iter().map(|stop| shifted(stop.shift))),
        }
    }

    /// No point of this box of the mover goes farther in one step.
    pub(super) fn longest_step(&self, bounds: Aabb) -> f64 {
        let step = self.speed * STEP_SECONDS;
        let TrackShape::Arc { pivot, .. } = self.shape else { return step };
        step.to_radians() * (bounds.min - pivot).abs().max((bounds.max - pivot).abs()).length()
    }
}

/// Until the path ends, or comes back to a node that it has passed.
fn stops_from(difficulty: Difficulty, world: &World, first: &str, pivot: DVec3) -> Vec<PathStop> {
    let node_named = |name: &str| {
        let mut there = world.wiring().named(name).filter(|object| object.difficulties.contains(difficulty));
        there.find_map(|object| if let Entity::PathNode(node) = world.entity(object.id)? { Some(node) } else { None })
    };
    let mut stops = Vec::<PathStop>::new();
    let mut places = FxHashMap::default();
    let mut ahead = node_named(first);
    while let Some(node) = ahead {
        let place = *places.entry(node.id).or_insert(stops.len());
        if let Some(last) = stops.last_mut() {
            last.next = Some(place);
        }
        if place < stops.len() {
            break;
        }
        stops.push(PathStop { node: node.id, shift: node.position - pivot, wait: node.wait, next: None });
        ahead = node.next.iter().find_map(|name| node_named(name));
    }
    stops
}
