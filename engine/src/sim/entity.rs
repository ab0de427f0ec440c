//! How one system names the entities of another, and the little that it may read of them.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{collision::Body, definitions::PawnType, movement::Player};
use crate::{geometry::Aabb, limits};

/// It is never used again within a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NpcId(pub u32);

/// An index into the level's movers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoverId(pub usize);

/// Something that can be hurt or carried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntityId {
    Player,
    Npc(NpcId),
}

/// The player, as other systems see it.
#[derive(Clone, Copy)]
pub struct PlayerBody<'s> {
    pub movement: &'s Player,
    pub is_alive: bool,
}

impl PlayerBody<'_> {
    pub fn bounds(&self) -> Aabb {
        self.movement.body.bounds()
    }

    pub fn centre(&self) -> DVec3 {
        self.movement.body.centre
    }
}

/// A living NPC, as other systems see it.
#[derive(Clone, Copy)]
pub struct NpcBody<'s> {
    pub id: NpcId,
    /// The name of its [`PawnType`].
    pub kind: &'s str,
    pub body: Body,
    pub feet: DVec3,
}

impl NpcBody<'_> {
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.body.centre, PawnType::SIZE / 2.0)
    }
}

/// The limit on entities of one kind that are made during play has been reached.
#[derive(Debug, thiserror::Error)]
#[error("the limit for spawned {0} is {limit}", limit = limits::SPAWNED)]
pub struct SpawnLimit(pub &'static str);
