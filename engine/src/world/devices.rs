//! The statements that exist to be wired. Their names, outputs and switches are in the [`super::Wiring`].

use glam::DVec3;

use super::{ObjectId, mover_keys::MoverKeys};
use crate::{
    document::{ArgId, Statement},
    geometry::Aabb,
};

/// The bodies on which a volume works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    All,
    Player,
    Npc,
}

impl Who {
    pub(super) fn of(statement: &Statement) -> Self {
        match statement.text(ArgId::Who).to_ascii_lowercase().as_str() {
            "player" => Self::Player,
            "npc" => Self::Npc,
            _ => Self::All,
        }
    }

    pub fn includes_player(self) -> bool {
        self != Self::Npc
    }

    pub fn includes_npcs(self) -> bool {
        self != Self::Player
    }
}

/// A `mover` line, to which brushes and meshes belong.
#[derive(Clone, Debug, PartialEq)]
pub struct MoverRoot {
    pub id: ObjectId,
    /// What its parts give as their `partOf`.
    pub label: String,
    pub position: DVec3,
    pub keys: MoverKeys,
}

impl MoverRoot {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let label = statement.text(ArgId::Id).to_owned();
        Self { id, label, position: statement.position(), keys: MoverKeys::new(statement) }
    }
}

/// Fires when it has been signalled `count` times.
#[derive(Clone, Debug, PartialEq)]
pub struct Relay {
    pub id: ObjectId,
    pub position: DVec3,
    /// At least 1.
    pub count: u32,
    pub is_once: bool,
    pub fires_at_start: bool,
    pub is_secret: bool,
    pub is_checkpoint: bool,
    /// It does not say how many signals it still needs.
    pub is_silent: bool,
}

impl Relay {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            position: statement.position(),
            count: (statement.number(ArgId::Count) as u32).max(1),
            is_once: statement.is_on(ArgId::Once),
            fires_at_start: statement.is_on(ArgId::Start),
            is_secret: statement.is_on(ArgId::Secret),
            is_checkpoint: statement.is_on(ArgId::Checkpoint),
            is_silent: statement.is_on(ArgId::Silent),
        }
    }
}

/// A goal that is shown to the player, and that `count` signals complete.
#[derive(Clone, Debug, PartialEq)]
pub struct WiredObjective {
    pub id: ObjectId,
    pub position: DVec3,
    pub title: String,
    /// At least 1.
    pub count: u32,
}

impl WiredObjective {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            position: statement.position(),
            title: statement.given_text(ArgId::Title).unwrap_or(statement.text(ArgId::Name)).to_owned(),
            count: (statement.number(ArgId::Count) as u32).max(1),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Teleporter {
    pub id: ObjectId,
    /// The name of a [`Destination`].
    pub destination: String,
    pub bounds: Aabb,
    pub who: Who,
    pub is_silent: bool,
}

impl Teleporter {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            destination: statement.text(ArgId::Dest).to_owned(),
            bounds: Aabb::of(statement.corners()),
            who: Who::of(statement),
            is_silent: statement.is_on(ArgId::Silent),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub id: ObjectId,
    pub name: String,
    pub feet: DVec3,
    pub yaw: f64,
}

impl Destination {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let name = statement.text(ArgId::Name).to_owned();
        Self { id, name, feet: statement.position(), yaw: statement.number(ArgId::Yaw) }
    }
}

/// A jump pad, or wind.
#[derive(Clone, Debug, PartialEq)]
pub struct PushVolume {
    pub id: ObjectId,
    pub bounds: Aabb,
    pub velocity: DVec3,
    /// It adds its velocity to a body's own, instead of replacing that.
    pub is_wind: bool,
    pub is_once: bool,
    pub is_silent: bool,
    pub who: Who,
}

impl PushVolume {
    const FASTEST: f64 = 200.0;

    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            bounds: Aabb::of(statement.corners()),
            velocity: statement.triple([ArgId::Vx, ArgId::Vy, ArgId::Vz]).clamp_length_max(Self::FASTEST),
            is_wind: statement.is_on(ArgId::Wind),
            is_once: statement.is_on(ArgId::Once),
            is_silent: statement.is_on(ArgId::Silent),
            who: Who::of(statement),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HurtVolume {
    pub id: ObjectId,
    pub bounds: Aabb,
    pub damage: f32,
    /// In seconds.
    pub interval: f64,
    pub who: Who,
}

impl HurtVolume {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            bounds: Aabb::of(statement.corners()),
            damage: statement.number(ArgId::Damage).max(0.0) as f32,
            interval: statement.number(ArgId::Interval).max(0.0),
            who: Who::of(statement),
        }
    }
}

/// A trap that shoots.
#[derive(Clone, Debug, PartialEq)]
pub struct Shooter {
    pub id: ObjectId,
    pub position: DVec3,
    /// Of unit length.
    pub direction: DVec3,
    pub damage: f32,
    pub speed: f64,
    /// The seconds between shots while it is on. With `None` it shoots once for each signal.
    pub repeat: Option<f64>,
    /// The weapon whose shots it fires.
    pub projectile: Option<String>,
}

impl Shooter {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            position: statement.position(),
            direction: statement.triple([ArgId::Dx, ArgId::Dy, ArgId::Dz]).normalize_or(DVec3::NEG_Y),
            damage: statement.number(ArgId::Damage).max(0.0) as f32,
            speed: statement.number(ArgId::Speed).abs().clamp(1.0, 1000.0),
            repeat: Some(statement.number(ArgId::Repeat)).filter(|seconds| *seconds > 0.0),
            projectile: statement.given_text(ArgId::Projectile).map(str::to_owned),
        }
    }
}
