//! Finding a way across the mesh.

use glam::DVec3;
use pathfinding::directed::astar::astar;
use smallvec::SmallVec;

use super::{Barrier, Key, Link, Navigation};
use crate::world::World;

/// Overrating what is left makes a search much shorter and a path a little longer.
const HASTE: f64 = 1.3;
const MOST_VISITS: usize = 3000;
/// How far a route keeps from the end of a gate, where there is room.
const CLEARANCE: f64 = 0.4;

pub struct Route {
    /// In order, without the start. If the goal is out of reach, they end as near to it as the search came.
    pub corners: Vec<DVec3>,
    pub reaches_goal: bool,
    /// How many patches the search looked at.
    pub visits: usize,
}

/// A patch, known by its key alone, and how it was entered.
#[derive(Clone, Copy)]
struct Visit(Link);

impl PartialEq for Visit {
    fn eq(&self, other: &Self) -> bool {
        self.0.to == other.0.to
    }
}

impl Eq for Visit {}

impl std::hash::Hash for Visit {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.to.hash(state);
    }
}

fn cost(distance: f64) -> u64 {
    (distance * 64.0) as u64
}

impl Navigation {
    /// `None` if there is no mesh where it starts.
    pub fn route(&self, world: &World, from: DVec3, to: DVec3, is_shut: &dyn Fn(&Barrier) -> bool) -> Option<Route> {
        let (first, start) = self.locate(world, from, is_shut)?;
        let (last, end) = self.locate(world, to, is_shut).unzip();
        let (start_visit, goal) = (Visit(Link { to: first, centre: start, gate: [start; 2] }), end.unwrap_or(to));
        let limit = MOST_VISITS.min(200 + 15 * from.distance(to) as usize);
        let (mut visits, mut nearest) = (0, (f64::INFINITY, first, start));
        let mut search = |target: Option<Key>| {
            let mut left = limit;
            let successors = |Visit(link): &Visit| {
                let mut next: SmallVec<[(Visit, u64); 6]> = SmallVec::new();
                if left > 0 {
                    (left, visits) = (left - 1, visits + 1);
                    let ((key, at), tile) = (link.to, self.tile(world, link.to.0));
                    let patch = &tile.patches[usize::from(at)];
                    if patch.is_barred(is_shut) {
                        return next;
                    }
                    if patch.bounds.distance_squared(goal) < nearest.0 {
                        let point = patch.nearest_point(goal);
                        if point.distance_squared(goal) < nearest.0 {
                            nearest = (point.distance_squared(goal), link.to, point);
                        }
                    }
                    let links = self.links(world, key, &tile)[usize::from(at)].iter();
                    next.extend(links.map(|onward| (Visit(*onward), cost(link.centre.distance(onward.centre)))));
                }
                next
            };
            let left_to_go = |Visit(link): &Visit| cost(link.centre.distance(goal) * HASTE);
            let found = astar(&start_visit, successors, left_to_go, |Visit(link)| Some(link.to) == target);
            (found.map(|(path, _)| path), nearest)
        };
        let (path, goal, reaches_goal) = match search(last) {
            (Some(path), _) => (path, goal, true),
            (None, (_, key, point)) => (search(Some(key)).0?, point, false),
        };
        let gates = path.windows(2).filter_map(|pair| self.gate(world, pair[0].0.to, pair[1].0.to));
        Some(Route { corners: pull_taut(start, &gates.chain([[goal; 2]]).collect::<Vec<_>>()), reaches_goal, visits })
    }

    /// Its ends in the order of a turn from +X to +Y, as seen from the patch that is left.
    fn gate(&self, world: &World, (key, at): Key, to: Key) -> Option<[DVec3; 2]> {
        let tile = self.tile(world, key);
        let [a, b] = self.links(world, key, &tile)[usize::from(at)].iter().find(|link| link.to == to)?.gate;
        let inward = (b - a).clamp_length_max(CLEARANCE.min(a.distance(b) / 2.0));
        let is_in_order = turn(tile.patches[usize::from(at)].centre, a, b) > 0.0;
        Some(if is_in_order { [a + inward, b - inward] } else { [b - inward, a + inward] })
    }
}

/// Positive if, seen from `apex`, `b` lies farther round than `a` in the turn from +X to +Y.
fn turn(apex: DVec3, a: DVec3, b: DVec3) -> f64 {
    (a - apex).truncate().perp_dot((b - apex).truncate())
}

/// The funnel algorithm: the corners of the shortest line through the gates, of which the last is a point.
fn pull_taut(mut apex: DVec3, gates: &[[DVec3; 2]]) -> Vec<DVec3> {
    let mut corners = Vec::new();
    // Each side of the funnel, with the gate that it comes from.
    let (mut sides, mut at) = ([(apex, 0); 2], 0);
    while let Some(gate) = gates.get(at) {
        for (own, other, sign) in [(0, 1, 1.0), (1, 0, -1.0)] {
            if sign * turn(apex, sides[own].0, gate[own]) < 0.0 {
                continue;
            }
            if sign * turn(apex, gate[own], sides[other].0) >= 0.0 {
                sides[own] = (gate[own], at);
            } else {
                (apex, at) = sides[other];
                sides = [(apex, at); 2];
                corners.push(apex);
                break;
            }
        }
        at += 1;
    }
    corners.extend(gates.last().map(|[end, _]| *end));
    corners.dedup();
    corners
}
