//! Finding a way across the mesh.

use glam::DVec3;
use pathfinding::directed::astar::astar;
use smallvec::SmallVec;

use super::{Barrier, MeshPoint, NavLink, Navigation, PolygonRef};
use crate::world::World;

/// Overrating what is left makes a search much shorter and a path a little longer.
const HEURISTIC_WEIGHT: f64 = 1.3;
const MOST_VISITS: usize = 3000;
/// A search may visit this many polygons, and this many more for each unit to its goal.
const BASE_VISITS: usize = 200;
const VISITS_A_UNIT: usize = 15;
/// Costs are whole numbers, in these parts of a unit.
const COST_SCALE: f64 = 64.0;
/// How far a route keeps from the end of a portal, where there is room.
const CLEARANCE: f64 = 0.4;

pub struct Route {
    /// In order, without the start. If the goal is out of reach, they end as near to it as the search came.
    pub corners: Vec<DVec3>,
    pub reaches_goal: bool,
    /// How many polygons the search looked at.
    pub visits: usize,
}

/// A polygon, known by its key alone, and how it was entered.
#[derive(Clone, Copy)]
struct SearchNode(NavLink);

impl PartialEq for SearchNode {
    fn eq(&self, other: &Self) -> bool {
        self.0.to == other.0.to
    }
}

impl Eq for SearchNode {}

impl std::hash::Hash for SearchNode {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.to.hash(state);
    }
}

fn cost(distance: f64) -> u64 {
    (distance * COST_SCALE) as u64
}

impl Navigation {
    /// `None` if there is no mesh where it starts.
    pub fn route(&self, world: &World, from: DVec3, to: DVec3, is_shut: &dyn Fn(&Barrier) -> bool) -> Option<Route> {
        let start = self.locate(world, from, is_shut)?;
        let end = self.locate(world, to, is_shut);
        let goal = end.map_or(to, |end| end.position);
        let first = SearchNode(NavLink { to: start.polygon, centre: start.position, portal: [start.position; 2] });
        let limit = MOST_VISITS.min(BASE_VISITS + VISITS_A_UNIT * from.distance(to) as usize);
        let mut visits = 0;
        let mut nearest = MeshPoint { distance_squared: f64::INFINITY, ..start };

        let mut search = |target: Option<PolygonRef>, nearest: &mut MeshPoint| {
            let last_visit = visits + limit;
            let successors = |SearchNode(link): &SearchNode| {
                let mut next: SmallVec<[(SearchNode, u64); 6]> = SmallVec::new();
                if visits == last_visit {
                    return next;
                }
                visits += 1;
                let tile = self.tile(world, link.to.tile);
                let index = usize::from(link.to.index);
                let polygon = &tile.polygons[index];
                if polygon.is_blocked(is_shut) {
                    return next;
                }
                if polygon.bounds.distance_squared(goal) < nearest.distance_squared {
                    let position = polygon.nearest_point(goal);
                    let distance_squared = position.distance_squared(goal);
                    if distance_squared < nearest.distance_squared {
                        *nearest = MeshPoint { polygon: link.to, position, distance_squared };
                    }
                }
                let links = self.links(world, link.to.tile, &tile)[index].iter();
                next.extend(links.map(|onward| (SearchNode(*onward), cost(link.centre.distance(onward.centre)))));
                next
            };
            let heuristic = |SearchNode(link): &SearchNode| cost(link.centre.distance(goal) * HEURISTIC_WEIGHT);
            let (path, _cost) = astar(&first, successors, heuristic, |SearchNode(link)| Some(link.to) == target)?;
            Some(path)
        };
        let found = search(end.map(|end| end.polygon), &mut nearest);
        let reaches_goal = found.is_some();
        let last_corner = if reaches_goal { goal } else { nearest.position };
        let path = found.or_else(|| search(Some(nearest.polygon), &mut nearest))?;

        let portals = path.windows(2).filter_map(|pair| self.portal(world, pair[0].0.to, pair[1].0.to));
        let portals: Vec<_> = portals.chain([[last_corner; 2]]).collect();
        Some(Route { corners: string_pull(start.position, &portals), reaches_goal, visits })
    }

    /// Its ends in the order of a turn from +X to +Y, as seen from the polygon that is left.
    fn portal(&self, world: &World, from: PolygonRef, to: PolygonRef) -> Option<[DVec3; 2]> {
        let tile = self.tile(world, from.tile);
        let index = usize::from(from.index);
        let [a, b] = self.links(world, from.tile, &tile)[index].iter().find(|link| link.to == to)?.portal;
        let inward = (b - a).clamp_length_max(CLEARANCE.min(a.distance(b) / 2.0));
        let is_in_order = turn(tile.polygons[index].centre, a, b) > 0.0;
        Some(if is_in_order { [a + inward, b - inward] } else { [b - inward, a + inward] })
    }
}

/// Positive if, seen from `apex`, `b` lies farther round than `a` in the turn from +X to +Y.
fn turn(apex: DVec3, a: DVec3, b: DVec3) -> f64 {
    (a - apex).truncate().perp_dot((b - apex).truncate())
}

/// One edge of the funnel: where it ends, and the index of the portal that this point is on.
#[derive(Clone, Copy)]
struct FunnelSide {
    point: DVec3,
    portal: usize,
}

/// The funnel algorithm: the corners of the shortest line through the portals, of which the last is a point.
fn string_pull(mut apex: DVec3, portals: &[[DVec3; 2]]) -> Vec<DVec3> {
    let mut corners = Vec::new();
    let mut sides = [FunnelSide { point: apex, portal: 0 }; 2];
    let mut index = 0;
    while let Some(portal) = portals.get(index) {
        for own in 0..2 {
            let other = sides[1 - own];
            let inward = if own == 0 { 1.0 } else { -1.0 };
            let widens = inward * turn(apex, sides[own].point, portal[own]) < 0.0;
            if widens {
                continue;
            }
            if inward * turn(apex, portal[own], other.point) >= 0.0 {
                sides[own] = FunnelSide { point: portal[own], portal: index };
            } else {
                // It has crossed the other side, whose end is therefore a corner.
                apex = other.point;
                index = other.portal;
                sides = [other; 2];
                corners.push(apex);
                break;
            }
        }
        index += 1;
    }
    corners.extend(portals.last().map(|[end, _]| *end));
    corners.dedup();
    corners
}
