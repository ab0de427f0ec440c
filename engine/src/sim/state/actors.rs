//! The things in a level that move or come and go. Times are in seconds.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Memory;
use crate::{
    geometry::Aabb,
    sim::{Body, PawnType},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    Idle,
    Patrol,
    Chase,
    Return,
    Dead,
}

/// An attack, from its signal until the NPC can move again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    pub seconds: f64,
    pub has_landed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Npc {
    pub id: u32,
    pub kind: String,
    pub health: f32,
    pub feet: DVec3,
    /// As the player's: 0 faces -Y, and 90 faces +X.
    pub yaw: f64,
    /// The feet and the yaw before the last step.
    pub previous: (DVec3, f64),
    pub home: DVec3,
    pub fall_speed: f64,
    pub is_on_ground: bool,
    pub activity: Activity,
    pub activity_seconds: f64,
    pub swing: Option<Swing>,
    /// While it lasts, no distance ends a chase.
    pub anger: f64,
    pub since_sensed: f64,
    pub sees_player: bool,
    pub since_scream: Option<f64>,
    pub since_hurt: Option<f64>,
    /// The path node that it patrols toward, or else the place that it wanders to.
    pub node: Option<usize>,
    pub stroll: DVec3,
    /// The corners ahead, the nearest last.
    pub route: Vec<DVec3>,
    pub replan_in: f64,
    /// How long it has tried to walk and got nowhere.
    pub stuck: f64,
    /// From a script's `play_clip`, with how long it has run.
    pub clip: Option<(String, f64)>,
    pub memory: Memory,
}

impl Npc {
    pub fn is_alive(&self) -> bool {
        self.activity != Activity::Dead
    }

    pub fn body(&self) -> Body {
        Body::upright(self.feet, PawnType::SIZE)
    }

    pub fn centre(&self) -> DVec3 {
        self.body().centre
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre(), PawnType::SIZE / 2.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pickup {
    pub item: String,
    pub centre: DVec3,
    /// Zero is never.
    pub respawn_seconds: f64,
    pub is_there: bool,
    pub returns_in: f64,
    pub was_ever_taken: bool,
    /// What is in the magazine, if the player dropped it.
    pub dropped: Option<u32>,
    /// A dropped one waits until the player has stepped off it.
    pub is_armed: bool,
}

impl Pickup {
    /// One that never returns.
    pub fn new(item: &str, centre: DVec3) -> Self {
        let (respawn_seconds, returns_in, was_ever_taken, dropped) = Default::default();
        let item = item.to_owned();
        Self { item, centre, respawn_seconds, is_there: true, returns_in, was_ever_taken, dropped, is_armed: true }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre, DVec3::splat(0.5))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projectile {
    pub position: DVec3,
    /// Before the last step.
    pub previous: DVec3,
    pub velocity: DVec3,
    pub colour: Vec3,
    pub is_players: bool,
    pub(in crate::sim) damage: f32,
    pub(in crate::sim) seconds_left: f64,
    /// The definition whose `on_hit` runs.
    pub(in crate::sim) weapon: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    Closed,
    Opening,
    Open,
    Closing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoverState {
    pub motion: Motion,
    /// From 0 when closed to 1 when open, before the last step and after it.
    pub openness: [f64; 2],
    pub open_seconds: f64,
    pub is_locked: bool,
    /// The player has been told that it is locked, and has not left since.
    pub has_refused: bool,
}
