//! Finding a way across the mesh.

use glam::DVec3;
use pathfinding::directed::astar::astar;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Barrier, MeshPoint, NavLink, Navigation, PolygonRef,
    passages::{Conveyance, PassageLink},
};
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

/// Taking a lift or a teleporter counts as a walk of this length, besides a lift's own way.
const CROSSING_COST: f64 = 4.0;

/// What is open to the one who searches.
#[derive(Clone, Copy)]
pub struct RouteRules<'a> {
    pub is_shut: &'a dyn Fn(&Barrier) -> bool,
    pub works: &'a dyn Fn(Conveyance) -> bool,
}

/// The lift or teleporter that a route leads to, and how far an NPC has come with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RouteCrossing {
    pub by: Conveyance,
    pub entry: DVec3,
    pub exit: DVec3,
    /// Since it reached the entry.
    pub seconds: f64,
    pub has_boarded: bool,
}

impl PassageLink {
    fn length(&self) -> f64 {
        let is_lift = matches!(self.by, Conveyance::Lift { .. });
        CROSSING_COST + if is_lift { self.entry.position.distance(self.exit.position) } else { 0.0 }
    }
}

pub struct Route {
    /// In order, without the start. If the goal is out of reach, they end as near to it as the search came.
    pub corners: Vec<DVec3>,
    /// The first on the way. The corners then end at its entry.
    pub crossing: Option<RouteCrossing>,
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
    pub fn route(&self, world: &World, from: DVec3, to: DVec3, rules: RouteRules) -> Option<Route> {
        let is_shut = rules.is_shut;
        let start = self.locate(world, from, is_shut)?;
        let end = self.locate(world, to, is_shut);
        let goal = end.map_or(to, |end| end.position);
        let passages = self.passages_near(world, from, rules.works);
        // A teleporter can make the way shorter than the straight line.
        let teleporters = passages.iter().filter(|link| matches!(link.by, Conveyance::Teleporter(_)));
        let shortcuts: SmallVec<[(DVec3, f64); 8]> =
            teleporters.map(|link| (link.entry.position, link.length() + link.exit.position.distance(goal))).collect();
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
                for passage in passages.iter().filter(|passage| passage.entry.polygon == link.to) {
                    let MeshPoint { polygon: to, position: centre, .. } = passage.exit;
                    let length = link.centre.distance(passage.entry.position) + passage.length();
                    next.push((SearchNode(NavLink { to, centre, portal: [centre; 2] }), cost(length)));
                }
                next
            };
            let heuristic = |SearchNode(link): &SearchNode| {
                let by_shortcuts = shortcuts.iter().map(|(entry, rest)| link.centre.distance(*entry) + rest);
                cost(by_shortcuts.fold(link.centre.distance(goal), f64::min) * HEURISTIC_WEIGHT)
            };
            let (path, _cost) = astar(&first, successors, heuristic, |SearchNode(link)| Some(link.to) == target)?;
            Some(path)
        };
        let found = search(end.map(|end| end.polygon), &mut nearest);
        let reaches_goal = found.is_some();
        let mut last_corner = if reaches_goal { goal } else { nearest.position };
        let path = found.or_else(|| search(Some(nearest.polygon), &mut nearest))?;

        let mut portals = Vec::with_capacity(path.len());
        let mut crossing = None;
        for [from, to] in path.windows(2).map(|pair| [pair[0].0.to, pair[1].0.to]) {
            if let Some(portal) = self.portal(world, from, to) {
                portals.push(portal);
                continue;
            }
            let between = passages.iter().filter(|link| link.entry.polygon == from && link.exit.polygon == to);
            let Some(link) = between.min_by_key(|link| cost(link.entry.position.distance(start.position))) else {
                continue;
            };
            last_corner = link.entry.position;
            let exit = link.exit.position;
            crossing = Some(RouteCrossing { by: link.by, entry: last_corner, exit, seconds: 0.0, has_boarded: false });
            break;
        }
        portals.push([last_corner; 2]);
        Some(Route { corners: string_pull(start.position, &portals), crossing, reaches_goal, visits })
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
