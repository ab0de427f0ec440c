//! The cheapest way from where the player is to each stance, nearest first.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{DVec3, IVec2, IVec3};
use ozone_engine::{
    geometry::SpatialIndex,
    reach::ColumnLattice,
    sim::{Player, STEP_HEIGHT},
    world::Physics,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ground::{Footing, Ground, LATTICE, Stance},
    scenery::Stop,
};

/// How much it counts on of the ledge that a body in the air still steps onto.
const AIR_STEP_SHARE: f64 = 0.7;
/// The highest bank that a swimmer climbs.
const BANK: f64 = 2.0;
const LONGEST_LEAP: i32 = 240;
/// In units of distance. Each is a little riskier than walking.
const COST_OF_A_HOP: f64 = 2.0;
const COST_OF_A_DROP: f64 = 2.0;
const COST_OF_A_LEAP: f64 = 12.0;
const COST_OF_A_RIDE: f64 = 6.0;

/// How a stance is got to from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stride {
    Walk,
    Drop,
    Jump,
    Ride,
    Teleport,
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub stance: Stance,
    pub by: Stride,
}

/// A stride that has failed, and those much like it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ban {
    Stride(Stride, IVec3, IVec3),
    /// The mover was no longer there, and did not come back.
    Boarding(Stop),
}

impl Ban {
    pub fn of(from: &Stance, to: &Waypoint) -> Self {
        let size = if to.by == Stride::Walk { DVec3::new(0.8, 0.8, 0.5) } else { DVec3::new(1.6, 1.6, 1.0) };
        let cell = |stance: &Stance| ((stance.feet() + 0.13) / size).floor().as_ivec3();
        Self::Stride(to.by, if to.by == Stride::Walk { IVec3::ZERO } else { cell(from) }, cell(&to.stance))
    }
}

struct PathNode {
    waypoint: Waypoint,
    parent: usize,
    cost: f64,
    is_settled: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Pending {
    Node(usize),
    /// Leaps are many, so they are worked out only once the search has got as far as they cost.
    Leaps(usize),
}

pub struct Paths<'s, 'a> {
    pub ground: &'s mut Ground<'a>,
    bans: &'s FxHashSet<Ban>,
    teleporters: SpatialIndex,
    physics: Physics,
    air_step: f64,
    speed: f64,
    nodes: Vec<PathNode>,
    known: FxHashMap<(usize, Footing), usize>,
    open: BinaryHeap<Reverse<(u64, Pending)>>,
}

impl<'s, 'a> Paths<'s, 'a> {
    pub fn new(ground: &'s mut Ground<'a>, bans: &'s FxHashSet<Ban>, player: &Player, start: Stance) -> Self {
        let air = ground.world.entity_lists().zones.iter().find(|zone| zone.name == "air");
        let mut paths = Self {
            teleporters: SpatialIndex::new(ground.teleporters.iter().map(|(bounds, _)| *bounds).enumerate()),
            physics: air.map_or(ground.world.entity_lists().physics, |zone| zone.physics),
            speed: player.top_speed(),
            air_step: player.rules().air_step * AIR_STEP_SHARE,
            ground,
            bans,
            nodes: Vec::new(),
            known: FxHashMap::default(),
            open: BinaryHeap::new(),
        };
        paths.add(PathNode {
            waypoint: Waypoint { stance: start, by: Stride::Walk },
            parent: 0,
            cost: 0.0,
            is_settled: false,
        });
        paths
    }

    pub fn jump_height(&self) -> f64 {
        self.physics.jump * self.physics.jump / (2.0 * self.physics.gravity)
    }

    /// The nearest node that has not been handed out yet.
    pub fn next_node(&mut self) -> Option<usize> {
        loop {
            match self.open.pop()?.0.1 {
                Pending::Leaps(id) => self.leap_from(id),
                Pending::Node(id) if !std::mem::replace(&mut self.nodes[id].is_settled, true) => {
                    self.expand(id);
                    return Some(id);
                }
                Pending::Node(_) => {}
            }
        }
    }

    pub fn waypoint(&self, id: usize) -> Waypoint {
        self.nodes[id].waypoint
    }

    /// The highest that the feet are in the column of a node, on their way to it.
    pub fn entry_height(&self, id: usize) -> f64 {
        let PathNode { waypoint, parent, .. } = &self.nodes[id];
        if waypoint.by == Stride::Drop { self.nodes[*parent].waypoint.stance.height } else { waypoint.stance.height }
    }

    pub fn way_to(&self, id: usize) -> Vec<Waypoint> {
        let earlier = |id: &usize| (*id != 0).then(|| self.nodes[*id].parent);
        let mut way = Vec::from_iter(std::iter::successors(Some(id), earlier).map(|id| self.nodes[id].waypoint));
        way.reverse();
        way
    }

    fn push(&mut self, cost: f64, pending: Pending) {
        self.open.push(Reverse(((cost * 1000.0) as u64, pending)));
    }

    fn add(&mut self, node: PathNode) {
        let (stance, cost) = (node.waypoint.stance, node.cost);
        let id = *self.known.entry((stance.span, stance.footing)).or_insert(self.nodes.len());
        if id == self.nodes.len() {
            self.nodes.push(node);
        } else {
            self.nodes[id] = node;
        }
        self.push(cost, Pending::Node(id));
    }

    fn offer(&mut self, parent: usize, stance: Stance, by: Stride, cost: f64) {
        let cost = self.nodes[parent].cost + cost + stance.cost;
        let known = self.known.get(&(stance.span, stance.footing)).map(|id| &self.nodes[*id]);
        let (from, waypoint) = (&self.nodes[parent].waypoint.stance, Waypoint { stance, by });
        let boards = by != Stride::Ride && from.footing != stance.footing;
        if known.is_none_or(|known| !known.is_settled && cost < known.cost)
            && (!boards || self.ground.can_board(from.footing, stance.footing))
            && !matches!(stance.footing, Footing::Deck(stop) if boards && self.bans.contains(&Ban::Boarding(stop)))
            && !self.bans.contains(&Ban::of(from, &waypoint))
        {
            self.add(PathNode { waypoint, parent, cost, is_settled: false });
        }
    }

    fn expand(&mut self, id: usize) {
        let here = self.nodes[id].waypoint.stance;
        // Whoever brushes a teleporter is gone, so only a stance that is well inside or well clear will do.
        let body = here.body(here.height, self.entry_height(id));
        let near = self.teleporters.touching(body.grown(0.15)).next().map(|at| self.ground.teleporters[at]);
        if let Some((bounds, end)) = near.filter(|_| id != 0) {
            if bounds.touches(&body) {
                return self.teleport(id, end);
            }
            for step in &ColumnLattice::NEIGHBOURS[..4] {
                if bounds.touches(&Stance { column: here.column + *step, ..here }.body(here.height, here.height)) {
                    self.step(id, *step);
                }
            }
            return;
        }
        if here.footing == Footing::None {
            return;
        }
        let sides = [0, 1, 2, 3].map(|side| self.step(id, ColumnLattice::NEIGHBOURS[side]));
        for (diagonal, [a, b]) in ColumnLattice::NEIGHBOURS[4..].iter().zip([[0, 1], [2, 3], [0, 3], [2, 1]]) {
            if sides[a] != Side::Wall && sides[b] != Side::Wall {
                self.step(id, *diagonal);
            }
        }
        if sides.contains(&Side::Edge) && here.footing != Footing::Water && (here.column.x + here.column.y) % 2 == 0 {
            self.push(self.nodes[id].cost + COST_OF_A_LEAP, Pending::Leaps(id));
        }
        if let Footing::Deck(stop) = here.footing {
            self.ride(id, stop);
        }
    }

    fn teleport(&mut self, id: usize, end: DVec3) {
        if let Some(stance) = self.ground.stance_under(end, None) {
            self.offer(id, stance, Stride::Teleport, 1.0);
        }
    }

    /// Into a neighbouring column: on the level, up onto a ledge, or down.
    fn step(&mut self, id: usize, step: IVec2) -> Side {
        let here = self.nodes[id].waypoint.stance;
        let span = self.ground.field.span(here.span).clone();
        let swims = here.footing == Footing::Water;
        let climb = if swims { BANK } else { self.jump_height() + self.air_step };
        let (lowest, highest) = (if swims { span.floor } else { here.height }, (here.height + climb).min(span.ceiling));
        let (column, distance) = (here.column + step, step.as_dvec2().length() * LATTICE.pitch);
        let mut side = Side::Wall;
        for next in self.ground.field.spans_between(column, lowest, highest) {
            for stance in self.ground.stances(column, next) {
                let rise = stance.height - here.height;
                let is_wet = stance.footing == Footing::Water;
                if stance.height > highest && !is_wet || stance.footing == Footing::None && rise > -STEP_HEIGHT {
                    continue;
                }
                if is_wet && (swims || rise > -STEP_HEIGHT) || rise.abs() < STEP_HEIGHT || swims && rise > 0.0 {
                    side = if stance.cost > 2.0 && here.cost < 2.0 { Side::Edge } else { Side::Level };
                    self.offer(id, stance, Stride::Walk, distance + rise.abs() * 0.3);
                } else if rise > 0.0 {
                    self.offer(id, stance, Stride::Jump, distance + COST_OF_A_HOP + rise);
                } else if !self.ground.is_barred(column, stance.height, here.height) {
                    side = if side == Side::Level { side } else { Side::Edge };
                    self.offer(id, stance, Stride::Drop, distance + COST_OF_A_DROP);
                }
            }
        }
        side
    }

    fn ride(&mut self, id: usize, stop: Stop) {
        let here = self.nodes[id].waypoint.stance;
        let next = Stop { index: stop.index + 1, ..stop };
        let scenery = &self.ground.scenery;
        let is_aboard = |step: &IVec2| scenery.slabs(here.column + *step * 3).iter().any(|slab| slab.stop == stop);
        let has_next = usize::from(next.index) < scenery.timetables[usize::from(stop.mover)].poses.len();
        if !has_next || !ColumnLattice::NEIGHBOURS[..4].iter().all(is_aboard) {
            return;
        }
        let end = scenery.pose(next).to_world(scenery.pose(stop).to_local(here.feet()));
        let column = LATTICE.nearest(end);
        for span in self.ground.field.spans_between(column, end.z - 0.05, end.z + 0.05) {
            let stances = self.ground.stances(column, span).into_iter();
            for stance in
                stances.filter(|it| it.footing == Footing::Deck(next) && (column != here.column || span == here.span))
            {
                self.offer(id, stance, Stride::Ride, COST_OF_A_RIDE + end.distance(here.feet()) / 2.0);
            }
        }
    }

    fn leap_from(&mut self, id: usize) {
        for heading in (-2..=2).flat_map(|x| (-2..=2).map(move |y| IVec2::new(x, y))) {
            if heading.abs().max_element() == 2 {
                self.leap(id, heading);
            }
        }
    }

    /// Follows the arc of a sprinting jump. The player can stop at any point of it, and drop from there.
    fn leap(&mut self, id: usize, heading: IVec2) {
        let here = self.nodes[id].waypoint.stance;
        let stride = heading.as_dvec2() / 2.0;
        let seconds = stride.length() * LATTICE.pitch / (self.speed * 0.97);
        let (mut height, mut up_speed) = (here.height, self.physics.jump);
        let mut ceiling = self.ground.field.span(here.span).ceiling;
        for count in 1..=LONGEST_LEAP {
            height += (up_speed - self.physics.gravity * seconds / 2.0) * seconds;
            up_speed -= self.physics.gravity * seconds;
            if height > ceiling {
                (height, up_speed) = (ceiling, up_speed.min(0.0));
            }
            let column = here.column + (stride * f64::from(count)).round().as_ivec2();
            let peak = height + up_speed.max(0.0) * up_speed.max(0.0) / (2.0 * self.physics.gravity);
            let highest = (peak + self.air_step).min(ceiling);
            let mut onward = None;
            for next in self.ground.field.spans_between(column, height, highest) {
                let stances = self.ground.stances(column, next);
                let is_level = |it: &Stance| (it.height - here.height).abs() < STEP_HEIGHT && it.cost <= here.cost;
                if count == 1 && stances.iter().any(|it| it.footing == here.footing && is_level(it)) {
                    return;
                }
                for stance in stances.into_iter().filter(|stance| stance.height <= highest && count > 1) {
                    if stance.footing != Footing::None && !self.ground.is_barred(column, stance.height, height) {
                        let distance = f64::from(count) * stride.length() * LATTICE.pitch;
                        self.offer(id, stance, Stride::Jump, COST_OF_A_LEAP + 1.2 * distance);
                    }
                }
                let span = self.ground.field.span(next);
                onward = onward.or((span.floor <= height).then_some(span.ceiling));
            }
            match onward {
                Some(next) if !self.ground.is_barred(column, height, height) => ceiling = next,
                _ => return,
            }
        }
    }
}

/// What lies beside a stance.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Wall,
    Level,
    /// A drop, or something that hurts.
    Edge,
}
