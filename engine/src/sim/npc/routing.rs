//! Planning a route to a goal, and following it.

use glam::{DVec2, DVec3};

use super::{
    NpcContext,
    crossing::{self, CrossingStep},
    footing,
    state::{Activity, Npc},
};
use crate::{
    profile_count,
    sim::{
        definitions::PawnType,
        navigation::{Barrier, BarrierCause, Route, RouteRules},
        slide::STEP_HEIGHT,
        time::STEP_SECONDS,
    },
};

/// Once a step's searches have visited this many polygons, the other NPCs wait their turn.
const VISITS_A_STEP: usize = 1000;
/// Finding a route's two ends costs about as much as this many visits.
const VISITS_TO_START: usize = 30;
/// A long route is stale before its end.
const MOST_CORNERS: usize = 16;
const CORNER_RADIUS: f64 = 0.4;
/// If the last corner is this near to a goal that it sees, it makes for the goal itself.
const LAST_CORNER_SLACK: f64 = 4.0;

const SOONEST_REPLAN_SECONDS: f64 = 0.5;
const PATROL_REPLAN_SECONDS: f64 = 8.0;
/// A chase's route lasts a second longer for each such distance, since a far goal's moving changes little of it.
const DISTANCE_FOR_A_SECOND: f64 = 25.0;
const SLOWEST_SPEED: f64 = 0.1;

/// How far down and how far out it hops from a ledge.
const HIGHEST_HOP: f64 = 2.5;
const HOP_DISTANCE: f64 = 2.0;
/// How far below a target in the air its ground is looked for.
const HIGHEST_JUMP: f64 = 4.0;
/// A route that ends farther than this from its goal, beyond the NPC's own box, does not get there.
const REACH: f64 = 1.0;

/// What the path searches of one step have spent.
#[derive(Default)]
pub struct PathBudget {
    visits: usize,
}

/// The level direction to go in for a goal, or zero if there is no way on.
pub fn heading(
    npc: &mut Npc,
    kind: &PawnType,
    goal: DVec3,
    budget: &mut PathBudget,
    context: &mut NpcContext,
) -> DVec3 {
    let is_crossing = npc.crossing.is_some_and(|crossing| crossing.seconds > 0.0);
    let flies_straight = kind.passes_walls() || kind.flies() && npc.activity == Activity::Chase && npc.sees_target;
    if flies_straight {
        npc.route.clear();
    } else if npc.replan_in == 0.0 && budget.visits < VISITS_A_STEP && !is_crossing {
        plan(npc, kind, goal, budget, context);
    }
    if npc.stuck_seconds > 0.0 && crossing::works_doors(npc) {
        crossing::open_doors_in_reach(npc, context);
    }
    let feet = npc.feet;
    let toward = |place: DVec3| (place - feet).with_z(0.0);
    let radius = CORNER_RADIUS.max(kind.speed * STEP_SECONDS);
    while npc.route.last().is_some_and(|corner| toward(*corner).length() <= radius) {
        npc.route.pop();
    }
    if let Some(crossing) = npc.crossing.filter(|_| npc.route.is_empty()) {
        match crossing::cross(npc, crossing, context) {
            CrossingStep::WalkTo(place) => return toward(place).normalize_or_zero(),
            CrossingStep::Wait => npc.stuck_seconds = 0.0,
            CrossingStep::Done => npc.forget_route(),
        }
        return DVec3::ZERO;
    }
    // Only the sight of its target takes a walker off the mesh, over a ledge if need be.
    let may_go_straight = kind.hover.is_some() || npc.activity == Activity::Chase && npc.sees_target;
    let is_last_leg = match npc.route[..] {
        [] => true,
        [last] => npc.crossing.is_none() && last.distance(goal) < LAST_CORNER_SLACK,
        _ => false,
    };
    let next = if may_go_straight && is_last_leg { Some(goal) } else { npc.route.last().copied() };
    match next.map(toward) {
        Some(way) if way.length() > radius => way.normalize(),
        _ => {
            npc.stuck_seconds += STEP_SECONDS;
            DVec3::ZERO
        }
    }
}

fn plan(npc: &mut Npc, kind: &PawnType, goal: DVec3, budget: &mut PathBudget, context: &NpcContext) {
    npc.crossing = None;
    // A target in the air is as far away as the ground that it will land on.
    let ground = npc.shape.blocks.then(|| footing::ground_under(goal, HIGHEST_JUMP, context)).flatten();
    let goal = ground.unwrap_or(goal);
    let mut is_conveyed = false;
    let mut corners = match search(npc, kind, npc.feet, goal, budget, context) {
        None => vec![goal],
        Some(Route { mut corners, crossing, reaches_goal, .. }) => {
            is_conveyed = crossing.is_some();
            npc.crossing = crossing.filter(|_| corners.len() <= MOST_CORNERS);
            if !reaches_goal
                && crossing.is_none()
                && npc.node.is_some()
                && let Some(edge) = corners.last()
            {
                corners.extend(hop_down(npc, kind, *edge, goal, budget, context));
            }
            corners
        }
    };
    let is_short = |end: &DVec3| end.distance(goal) > npc.shape.size.x / 2.0 + REACH;
    npc.fight.is_cut_off = npc.shape.blocks && !kind.flies() && !is_conveyed && corners.last().is_some_and(is_short);
    corners.truncate(MOST_CORNERS);
    let mut length = 0.0;
    let mut from = npc.feet;
    for corner in &corners {
        length += from.distance(*corner);
        from = *corner;
    }
    corners.reverse();
    npc.route = corners;

    let fresh_seconds = if npc.activity == Activity::Chase {
        SOONEST_REPLAN_SECONDS + npc.feet.distance(goal) / DISTANCE_FOR_A_SECOND
    } else {
        PATROL_REPLAN_SECONDS
    };
    let walking_seconds = length / kind.speed.max(SLOWEST_SPEED);
    npc.replan_in = fresh_seconds.min(walking_seconds).max(SOONEST_REPLAN_SECONDS);
}

fn search(
    npc: &Npc,
    kind: &PawnType,
    from: DVec3,
    to: DVec3,
    budget: &mut PathBudget,
    context: &NpcContext,
) -> Option<Route> {
    profile_count!("sim.paths");
    let solids = &context.solids;
    let works_doors = crossing::works_doors(npc);
    let is_wandering = !works_doors && npc.node.is_none();
    let avoids_hazards = npc.shape.blocks && !footing::is_hazardous(npc.bounds(), context);
    let is_shut = |barrier: &Barrier| match barrier.cause {
        BarrierCause::Mover { index, is_open_end } => solids.blocks_npcs(index, is_open_end, works_doors),
        BarrierCause::Hazard(id) => {
            let wiring = &context.level.wiring;
            avoids_hazards && !kind.flies() && wiring.includes(id) && context.wiring.is_object_on(wiring, id)
        }
    };
    let rules = RouteRules {
        is_shut: &is_shut,
        works: &|conveyance| !is_wandering && !kind.flies() && crossing::is_working(conveyance, context),
    };
    let route = context.level.navigation.suited_to(&npc.shape)?.route(solids.world, from, to, rules);
    budget.visits += VISITS_TO_START + route.as_ref().map_or(0, |route| route.visits);
    route
}

/// The ground just beyond the edge of a low ledge, if a way from there leads much nearer to the goal.
fn hop_down(
    npc: &Npc,
    kind: &PawnType,
    edge: DVec3,
    goal: DVec3,
    budget: &mut PathBudget,
    context: &NpcContext,
) -> Option<DVec3> {
    let toward = (goal - edge).truncate().normalize_or(DVec2::X);
    [toward, toward.perp(), -toward.perp(), -toward].into_iter().find_map(|direction| {
        let above = edge + (direction * HOP_DISTANCE).extend(STEP_HEIGHT);
        let below = above - DVec3::Z * (STEP_HEIGHT + HIGHEST_HOP);
        let ground = above.lerp(below, context.solids.trace(above, below)?.fraction);
        let is_drop = ground.z < edge.z - STEP_HEIGHT && context.solids.is_clear(edge.with_z(above.z), above);
        if !is_drop {
            return None;
        }
        let end = search(npc, kind, ground, goal, budget, context)?.corners.pop()?;
        (end.distance(goal) < edge.distance(goal) / 2.0).then_some(ground)
    })
}
