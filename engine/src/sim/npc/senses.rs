//! What an NPC sees and hears.

use glam::DVec3;

use super::{
    NpcContext,
    state::{Activity, Npc},
};
use crate::sim::{definitions::PawnType, signal::PlayerNoise};

/// One that chases keeps track of its target up to this many times its aggro range.
pub const LEASH: f64 = 1.5;
/// And at least this far beyond its attack range.
const ATTACK_SIGHT_MARGIN: f64 = 1.0;
/// Each looks once in this many steps, and they take turns.
const SIGHT_INTERVAL_STEPS: u64 = 8;
/// What is this near is noticed on any side.
const PERSONAL_SPACE: f64 = 5.0;

/// From its feet to the bottom of its target's box.
pub fn target_distance(npc: &Npc, context: &NpcContext) -> f64 {
    npc.feet.distance(context.target.centre.with_z(context.target.bounds.min.z))
}

/// The part of its target that it has a line of sight to, if there is one.
pub fn visible_point(npc: &Npc, context: &NpcContext) -> Option<DVec3> {
    [context.target.centre, context.target.eye].into_iter().find(|point| context.solids.is_clear(npc.eye(), *point))
}

pub fn looks_in_step(npc: &Npc, step: u64) -> bool {
    (step + u64::from(npc.id.0)).is_multiple_of(SIGHT_INTERVAL_STEPS)
}

pub fn sees_target(npc: &Npc, kind: &PawnType, context: &NpcContext) -> bool {
    let distance = target_distance(npc, context);
    let is_in_view = if npc.activity == Activity::Chase {
        distance <= (kind.aggro_range * LEASH).max(kind.attack_range + ATTACK_SIGHT_MARGIN)
    } else {
        distance <= kind.aggro_range
            && (distance <= PERSONAL_SPACE || npc.faces(context.target.centre, kind.tactics.field_of_view))
    };
    context.target.is_alive && is_in_view && visible_point(npc, context).is_some()
}

fn is_deaf(npc: &Npc, context: &NpcContext) -> bool {
    context.level.wiring.npc(npc.origin).is_some_and(|placed| placed.is_deaf)
}

/// A solid in between halves the range, unless it is chasing already.
pub fn hears(npc: &Npc, kind: &PawnType, noise: PlayerNoise, context: &NpcContext) -> bool {
    let range = match noise {
        PlayerNoise::Footstep => kind.tactics.footstep_range,
        PlayerNoise::Gunshot => kind.hearing_range,
    };
    let distance = target_distance(npc, context);
    if distance > range || is_deaf(npc, context) {
        return false;
    }
    distance <= range / 2.0 || npc.activity == Activity::Chase || visible_point(npc, context).is_some()
}

/// Whether another's cry wakes it. It must see the one who cries, so that the next room stays asleep.
pub fn heeds_cry(npc: &Npc, kind: &PawnType, from: DVec3, range: f64, context: &NpcContext) -> bool {
    kind.tactics.wake_range > 0.0
        && npc.eye().distance(from) <= range
        && !is_deaf(npc, context)
        && context.solids.is_clear(npc.eye(), from)
}
