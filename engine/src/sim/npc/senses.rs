//! What an NPC sees and hears of the player.

use glam::DVec3;

use super::{
    NpcContext,
    state::{Activity, Npc},
};
use crate::sim::{definitions::PawnType, signal::PlayerNoise};

/// One that chases keeps track of the player up to this many times its aggro range.
pub const LEASH: f64 = 1.5;
/// And at least this far beyond its attack range.
const ATTACK_SIGHT_MARGIN: f64 = 1.0;
/// Each looks once in this many steps, and they take turns.
const SIGHT_INTERVAL_STEPS: u64 = 8;

/// From its feet to the bottom of the player's box.
pub fn player_distance(npc: &Npc, context: &NpcContext) -> f64 {
    let body = &context.player.movement.body;
    npc.feet.distance(body.centre - DVec3::Z * body.half_size.z)
}

/// The part of the player that it has a line of sight to, if there is one.
pub fn visible_target(npc: &Npc, context: &NpcContext) -> Option<DVec3> {
    let targets = [context.player.centre(), context.player.movement.eye()];
    targets.into_iter().find(|target| context.solids.is_clear(npc.eye(), *target))
}

pub fn looks_in_step(npc: &Npc, step: u64) -> bool {
    (step + u64::from(npc.id.0)).is_multiple_of(SIGHT_INTERVAL_STEPS)
}

pub fn sees_player(npc: &Npc, kind: &PawnType, context: &NpcContext) -> bool {
    let range = if npc.activity == Activity::Chase {
        (kind.aggro_range * LEASH).max(kind.attack_range + ATTACK_SIGHT_MARGIN)
    } else {
        kind.aggro_range
    };
    context.player.is_alive && player_distance(npc, context) <= range && visible_target(npc, context).is_some()
}

/// A solid in between halves the range, unless it is chasing already.
pub fn hears(npc: &Npc, kind: &PawnType, noise: PlayerNoise, context: &NpcContext) -> bool {
    let range = match noise {
        PlayerNoise::Footstep => kind.aggro_range,
        PlayerNoise::Gunshot => kind.hearing_range,
    };
    let distance = player_distance(npc, context);
    if distance > range || context.level.wiring.npc(npc.origin).is_some_and(|placed| placed.is_deaf) {
        return false;
    }
    distance <= range / 2.0 || npc.activity == Activity::Chase || visible_target(npc, context).is_some()
}
