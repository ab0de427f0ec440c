//! Where an attack is aimed, and the arc that gets there.

use glam::DVec3;

use super::{NpcContext, senses, state::Npc};
use crate::sim::{
    collision::Body,
    definitions::{PawnAttack, PawnAttackKind, PawnType},
    movers::Solids,
};

/// It allows for no more of its target's motion than this many seconds'.
const LONGEST_LEAD: f64 = 1.5;
/// How far short of a wall it expects a running target to stop.
const WALL_CLEARANCE: f64 = 0.75;
/// How far an arc rises above its higher end: on the level, and over the edge of a ledge.
const LEVEL_CLEARANCE: f64 = 0.3;
const LEDGE_CLEARANCE: f64 = 1.5;
const LOWEST_LEDGE: f64 = 0.75;

/// From centre to centre for the player and an NPC of the usual size that stand side by side. A larger NPC counts
/// from as deep inside its own box.
pub fn attack_distance(npc: &Npc, context: &NpcContext) -> f64 {
    let core = ((npc.shape.size - PawnType::SIZE) / 2.0).max(DVec3::ZERO);
    let target = context.target.bounds;
    let gap = (target.min - npc.centre()).max(npc.centre() - target.max) - core;
    gap.max(DVec3::ZERO).length() + Body::PLAYER_SIZE.x / 2.0
}

/// Where a shot at `aim` starts: at the attack's height, unless that is in a ceiling or behind cover.
pub fn shot_origin(npc: &Npc, attack: &PawnAttack, aim: DVec3, solids: &Solids) -> DVec3 {
    let muzzle = npc.muzzle_base(attack);
    let far_end = if muzzle.z < npc.eye().z { aim } else { npc.eye() };
    if solids.is_clear(muzzle, far_end) { muzzle } else { npc.eye() }
}

pub fn beam_end(npc: &Npc, attack: &PawnAttack, aim: DVec3, range: f64, solids: &Solids) -> DVec3 {
    let from = shot_origin(npc, attack, aim, solids);
    let to = from + (aim - from).normalize_or_zero() * range;
    from.lerp(to, solids.trace(from, to).map_or(1.0, |hit| hit.fraction))
}

/// Where its target will be when the attack gets there, by the `share` of its motion that is allowed for.
pub fn aim_point(npc: &Npc, attack: &PawnAttack, share: f64, context: &NpcContext) -> DVec3 {
    let target = &context.target;
    let seen = senses::visible_point(npc, context).unwrap_or(target.centre);
    let velocity = target.velocity * attack.lead * share * context.level.enemies.lead;
    if velocity == DVec3::ZERO {
        return seen;
    }
    let speed = match &attack.kind {
        PawnAttackKind::Shot(gun) | PawnAttackKind::Lob(gun) if gun.hitscan.is_none() => gun.speed,
        PawnAttackKind::Leap { speed, .. } | PawnAttackKind::Charge { speed, .. } => *speed,
        _ => f64::INFINITY,
    };
    let after_flight_to =
        |point: DVec3| seen + velocity * (attack.lock + npc.eye().distance(point) / speed).min(LONGEST_LEAD);
    let led = after_flight_to(after_flight_to(after_flight_to(seen)));
    match context.solids.trace(seen, led) {
        Some(wall) => seen.lerp(led, wall.fraction).move_towards(seen, WALL_CLEARANCE),
        None => led,
    }
}

/// The velocity that covers `way` under gravity, at a level speed of up to `speed`, and comes down on its end.
pub fn arc_velocity(way: DVec3, speed: f64, gravity: f64) -> DVec3 {
    let gravity = gravity.max(1.0);
    let apex = way.z.max(0.0) + if way.z > LOWEST_LEDGE { LEDGE_CLEARANCE } else { LEVEL_CLEARANCE };
    let fall_seconds = |height: f64| (2.0 * height / gravity).sqrt();
    let seconds = (way.truncate().length() / speed.max(1.0)).max(fall_seconds(apex) + fall_seconds(apex - way.z));
    way / seconds + DVec3::Z * gravity * seconds / 2.0
}
