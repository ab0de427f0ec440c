//! How an NPC moves in a fight, between its attacks.

use glam::DVec3;

use super::{
    NpcContext, attacks,
    locomotion::{Stride, USUAL_DROP},
    routing::{self, PathBudget},
    state::Npc,
};
use crate::sim::definitions::{MovementStyle, PawnType};

/// About how long it sidesteps one way, and how long it goes round what is in its way.
const SIDESTEP_SECONDS: f64 = 1.2;
const DETOUR_SECONDS: f64 = 0.35;
/// How long it is stuck before it tries another way.
const STUCK_SECONDS: f64 = 0.08;
/// One that keeps its distance stays at its post for this long after it last saw or heard its target.
const LURKING_SECONDS: f64 = 4.0;
/// The share of a detour that still heads for the goal.
const DETOUR_HEADING: f64 = 0.4;
/// It is content within this distance of the one that it prefers.
const DISTANCE_SLACK: f64 = 3.0;
/// Beyond this share of its longest attack's range it closes in.
const ENGAGING_SHARE: f64 = 0.8;
/// A target that is higher or lower by more than this is on another level.
const LEVEL_HEIGHT: f64 = 1.5;
/// To see onto a ledge it backs off, to this many times the distance that it prefers.
const VANTAGE_FACTOR: f64 = 3.0;
const DEEPEST_DROP: f64 = 14.0;
/// How high above its route one that flies keeps while its target is hidden, which gets it through doors.
const CRUISING_HEIGHT: f64 = 0.5;
/// The share of its way to the height that it wants that it climbs in a second.
const CLIMB_RATE: f64 = 2.5;

pub fn pursue(npc: &mut Npc, kind: &PawnType, budget: &mut PathBudget, context: &mut NpcContext) -> Stride {
    let target = context.target;
    let way = (target.feet - npc.feet).with_z(0.0);
    let (distance, rise) = (way.length(), target.feet.z - npc.feet.z);
    let preferred = kind.tactics.preferred_distance;
    let is_engaged = npc.sees_target && target.feet.distance(npc.feet) <= kind.attack_range * ENGAGING_SHARE;
    let mut stride = match kind.tactics.movement {
        MovementStyle::Strafe if is_engaged => circle(npc, kind, way, preferred, context),
        MovementStyle::KeepDistance if is_engaged && distance < preferred => {
            circle(npc, kind, way, preferred * 2.0, context)
        }
        MovementStyle::KeepDistance if is_engaged && npc.fight.is_screened => circle(npc, kind, way, distance, context),
        MovementStyle::KeepDistance if is_engaged || !npc.sees_target && npc.since_sensed < LURKING_SECONDS => {
            Stride { facing: Some(way), ..Stride::default() }
        }
        MovementStyle::Rush if is_engaged && distance.max(rise.abs()) < kind.tactics.stop_distance => {
            Stride { facing: Some(way), ..Stride::default() }
        }
        _ => {
            let heading = routing::heading(npc, kind, target.feet, budget, context);
            let is_stranded = npc.fight.is_cut_off && rise > -LEVEL_HEIGHT;
            if is_stranded && is_engaged && distance < preferred + DISTANCE_SLACK {
                circle(npc, kind, way, preferred, context)
            } else if is_stranded && !npc.sees_target && rise > LEVEL_HEIGHT && distance < preferred * VANTAGE_FACTOR {
                circle(npc, kind, way, preferred * VANTAGE_FACTOR, context)
            } else {
                let drop = (LEVEL_HEIGHT - rise).clamp(USUAL_DROP, DEEPEST_DROP);
                Stride { drop, ..rush(npc, kind, heading, way, context) }
            }
        }
    };
    if kind.flies() {
        let on_route = npc.route.last().unwrap_or(&target.feet).z + CRUISING_HEIGHT;
        let height = if npc.sees_target { target.feet.z + kind.tactics.fly_height } else { on_route };
        stride.velocity.z = climb(npc, kind, height);
    }
    stride
}

/// The upward speed of one that flies and wants its feet at this height.
pub fn climb(npc: &Npc, kind: &PawnType, height: f64) -> f64 {
    ((height - npc.feet.z) * CLIMB_RATE).clamp(-kind.speed, kind.speed)
}

fn sideways(npc: &Npc, direction: DVec3) -> DVec3 {
    DVec3::Z.cross(direction) * if npc.fight.goes_left { 1.0 } else { -1.0 }
}

/// Along its route, and round a body that is in the way.
fn rush(npc: &mut Npc, kind: &PawnType, heading: DVec3, way: DVec3, context: &mut NpcContext) -> Stride {
    if !npc.shape.blocks || heading == DVec3::ZERO {
        return Stride::along(heading * kind.speed);
    }
    if npc.stuck_seconds > STUCK_SECONDS {
        // A detour that is blocked as well goes the other way.
        npc.fight.goes_left ^= npc.fight.detour_left > 0.0;
        npc.fight.detour_left = attacks::jittered(DETOUR_SECONDS, context);
        npc.stuck_seconds = 0.0;
    }
    if npc.fight.detour_left == 0.0 {
        return Stride::along(heading * kind.speed);
    }
    let velocity = (heading * DETOUR_HEADING + sideways(npc, heading)).normalize() * kind.speed;
    Stride { velocity, facing: Some(if npc.sees_target { way } else { heading }), ..Stride::default() }
}

/// Sidesteps while it faces its target, and drifts to the `wanted` distance from it.
fn circle(npc: &mut Npc, kind: &PawnType, way: DVec3, wanted: f64, context: &mut NpcContext) -> Stride {
    let is_stuck = npc.stuck_seconds > STUCK_SECONDS;
    if is_stuck || npc.fight.sidestep_left == 0.0 {
        npc.fight.goes_left = if is_stuck { !npc.fight.goes_left } else { context.random.signed() > 0.0 };
        npc.fight.sidestep_left = attacks::jittered(SIDESTEP_SECONDS, context);
        npc.stuck_seconds = 0.0;
        // At a wall or an edge it only sidesteps for a while.
        npc.fight.detour_left = if is_stuck { npc.fight.sidestep_left } else { 0.0 };
    }
    let toward = way.normalize_or(npc.forward());
    let closing = if npc.fight.detour_left > 0.0 { 0.0 } else { (way.length() - wanted) / DISTANCE_SLACK };
    let velocity = (sideways(npc, toward) + toward * closing.clamp(-1.5, 0.7)).normalize() * kind.speed;
    Stride { velocity, facing: Some(way), ..Stride::default() }
}
