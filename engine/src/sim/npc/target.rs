//! The body that an NPC is after.

use glam::DVec3;

use super::state::Npc;
use crate::{
    geometry::Aabb,
    sim::{
        entity::{EntityId, PlayerBody},
        time::STEP_SECONDS,
    },
};

/// A body that seems faster than this was teleported.
const FASTEST: f64 = 40.0;

#[derive(Clone, Copy)]
pub struct AiTarget {
    pub entity: EntityId,
    pub bounds: Aabb,
    pub feet: DVec3,
    pub centre: DVec3,
    pub eye: DVec3,
    /// Level, since a jump is soon over.
    pub velocity: DVec3,
    pub is_alive: bool,
}

fn level_velocity(motion: DVec3) -> DVec3 {
    (motion.with_z(0.0) / STEP_SECONDS).clamp_length_max(FASTEST)
}

impl AiTarget {
    pub fn player(player: PlayerBody) -> Self {
        Self {
            entity: EntityId::Player,
            bounds: player.bounds(),
            feet: player.movement.feet(),
            centre: player.centre(),
            eye: player.movement.eye(),
            velocity: level_velocity(player.centre() - player.previous.body.centre),
            is_alive: player.is_alive,
        }
    }

    pub fn npc(npc: &Npc) -> Self {
        Self {
            entity: EntityId::Npc(npc.id),
            bounds: npc.bounds(),
            feet: npc.feet,
            centre: npc.centre(),
            eye: npc.eye(),
            velocity: level_velocity(npc.feet - npc.previous.feet),
            is_alive: npc.is_alive(),
        }
    }
}
