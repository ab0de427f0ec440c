//! How one system names the entities of another, and the little that it may read of them.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{collision::Body, movement::Player};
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

/// A box's way through one step, so that no volume is too thin to feel it.
#[derive(Clone, Copy)]
pub struct SweptBox {
    start: Aabb,
    end: Aabb,
}

impl SweptBox {
    /// It holds the whole way.
    pub fn reach(&self) -> Aabb {
        self.end.union(&self.start)
    }

    /// Whether it is in a volume, or has gone in and out again within the step.
    pub fn meets(&self, volume: &Aabb) -> bool {
        let has_crossed = || {
            let grown = Aabb::around(volume.centre(), (volume.size() + self.end.size()) / 2.0);
            grown.touches_segment(self.start.centre(), self.end.centre())
        };
        volume.touches(&self.end) || volume.touches(&self.reach()) && !volume.touches(&self.start) && has_crossed()
    }
}

/// The player, as other systems see it.
#[derive(Clone, Copy)]
pub struct PlayerBody<'s> {
    pub movement: &'s Player,
    /// Before this step.
    pub previous: &'s Player,
    pub is_alive: bool,
}

impl PlayerBody<'_> {
    pub fn bounds(&self) -> Aabb {
        self.movement.body.bounds()
    }

    pub fn centre(&self) -> DVec3 {
        self.movement.body.centre
    }

    pub fn swept_body(&self) -> SweptBox {
        SweptBox { start: self.previous.body.bounds(), end: self.bounds() }
    }

    pub fn swept_eye(&self) -> SweptBox {
        SweptBox { start: Aabb::of([self.previous.eye()]), end: Aabb::of([self.movement.eye()]) }
    }
}

/// A living NPC, as other systems see it.
#[derive(Clone, Copy)]
pub struct NpcBody<'s> {
    pub id: NpcId,
    /// The name of its [`super::PawnType`].
    pub kind: &'s str,
    pub body: Body,
    /// It is in the player's way.
    pub blocks: bool,
    /// What shots hit.
    pub hitbox: Aabb,
    /// Before this step.
    pub previous_feet: DVec3,
}

impl NpcBody<'_> {
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.body.centre, self.body.half_size)
    }

    pub fn swept_body(&self) -> SweptBox {
        let start = Self { body: Body::upright(self.previous_feet, self.body.half_size * 2.0), ..*self };
        SweptBox { start: start.bounds(), end: self.bounds() }
    }
}

/// The limit on entities of one kind that are made during play has been reached.
#[derive(Debug, thiserror::Error)]
#[error("the limit for spawned {0} is {limit}", limit = limits::SPAWNED)]
pub struct SpawnLimit(pub &'static str);
