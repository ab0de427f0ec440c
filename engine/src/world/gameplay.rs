//! The entities that only the game gives a meaning: creatures, items, doors, volumes, paths and sounds.

use glam::DVec3;

use super::{ObjectId, prop::Prop};
use crate::{
    assets::Assets,
    document::{ArgId, Statement},
    geometry::{Aabb, Placement},
};

#[derive(Clone, Debug, PartialEq)]
pub struct NpcSpawn {
    pub id: ObjectId,
    /// The name of its definition.
    pub kind: String,
    pub feet: DVec3,
    pub yaw: f64,
}

impl NpcSpawn {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let kind = statement.text(ArgId::Type).to_owned();
        Self { id, kind, feet: statement.position(), yaw: statement.number(ArgId::Yaw) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PickupSpawn {
    pub id: ObjectId,
    /// The name of its definition.
    pub item: String,
    pub position: DVec3,
    pub respawn_seconds: f64,
}

impl PickupSpawn {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let item = statement.text(ArgId::Type).to_owned();
        Self { id, item, position: statement.position(), respawn_seconds: statement.number(ArgId::Respawn) }
    }
}

/// What sets a mover going, besides a trigger or a script that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// The player or an NPC comes near.
    Near,
    /// The player presses the use button at it.
    Use,
    /// The player stands on it.
    Ride,
    Trigger,
}

/// How a door or a moving brush moves.
#[derive(Clone, Debug, PartialEq)]
pub struct MoverKeys {
    pub name: String,
    /// From closed to open. It is zero for a door that rises by its own height.
    pub travel: DVec3,
    pub speed: f64,
    /// The seconds for which it stays open. `None` is for good.
    pub wait: Option<f64>,
    pub activation: Activation,
    /// The item that unlocks it.
    pub key: Option<String>,
    pub is_locked: bool,
}

impl MoverKeys {
    const SLOWEST: f64 = 0.01;
    const FASTEST: f64 = 30.0;

    pub(super) fn new(statement: &Statement) -> Self {
        let key = statement.given_text(ArgId::Key).map(str::to_owned);
        Self {
            name: statement.text(ArgId::Name).to_owned(),
            travel: statement.vector(ArgId::Move),
            speed: statement.number(ArgId::MoveSpeed).abs().clamp(Self::SLOWEST, Self::FASTEST),
            wait: Some(statement.number(ArgId::MoveWait)).filter(|wait| *wait > 0.0),
            activation: match statement.text(ArgId::MoveOn).to_lowercase().as_str() {
                "use" => Activation::Use,
                "ride" => Activation::Ride,
                "trigger" => Activation::Trigger,
                _ => Activation::Near,
            },
            is_locked: key.is_some() || statement.is_on(ArgId::Locked),
            key,
        }
    }
}

/// A model that slides open.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    pub id: ObjectId,
    /// The model's path.
    pub model: String,
    pub position: DVec3,
    pub yaw: f64,
    /// The clip that plays as it opens.
    pub clip: Option<String>,
    pub mover: MoverKeys,
}

impl Door {
    /// Its model, where it stands when shut.
    pub fn prop(&self, assets: &Assets) -> Prop {
        let placement = Placement::new(self.position, self.yaw, 0.0, 0.0);
        Prop::new(assets.model(&self.model).asset, None, placement, 1.0).of_mover(self.id)
    }

    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            model: statement.text(ArgId::Path).to_owned(),
            position: statement.position(),
            yaw: statement.number(ArgId::Yaw),
            clip: statement.given_text(ArgId::Anim).map(str::to_owned),
            mover: MoverKeys::new(statement),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub id: ObjectId,
    /// Of its script, and of the movers that it starts.
    pub name: String,
    pub bounds: Aabb,
    pub is_once: bool,
    pub is_secret: bool,
}

impl Trigger {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            name: statement.text(ArgId::Def).to_owned(),
            bounds: Aabb::of(statement.corners()),
            is_once: statement.is_on(ArgId::Once),
            is_secret: statement.is_on(ArgId::Secret),
        }
    }
}

/// A way into another world.
#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    pub id: ObjectId,
    pub world: String,
    pub bounds: Aabb,
    /// Where the feet land in the other world.
    pub arrival: DVec3,
    /// Which way the player faces there. `None` keeps the view.
    pub arrival_yaw: Option<f64>,
    pub is_two_way: bool,
}

impl Portal {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let bounds = Aabb::of(statement.corners());
        let arrival = if statement.has(ArgId::Sz) {
            statement.triple([ArgId::Sx, ArgId::Sy, ArgId::Sz])
        } else {
            bounds.centre().with_z(bounds.min.z)
        };
        Self {
            id,
            world: statement.text(ArgId::World).to_owned(),
            bounds,
            arrival,
            arrival_yaw: statement.has(ArgId::Syaw).then(|| statement.number(ArgId::Syaw)),
            is_two_way: statement.is_on(ArgId::Bidir),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PathNode {
    pub id: ObjectId,
    pub name: String,
    pub position: DVec3,
    /// How near counts as being there. It is above zero.
    pub radius: f64,
    /// The names of the nodes that it leads to.
    pub next: Vec<String>,
    /// Where it names no node that exists, it leads back to the first.
    pub loops: bool,
}

impl PathNode {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let next = statement.text(ArgId::Next).split(',').map(str::trim).filter(|name| !name.is_empty());
        Self {
            id,
            name: statement.text(ArgId::Name).to_owned(),
            position: statement.position(),
            radius: Some(statement.number(ArgId::Radius)).filter(|radius| *radius > 0.0).unwrap_or(1.0),
            next: next.map(str::to_owned).collect(),
            loops: statement.is_on(ArgId::Loop),
        }
    }
}

/// A loop that is heard around a place.
#[derive(Clone, Debug, PartialEq)]
pub struct SoundEmitter {
    pub id: ObjectId,
    /// `music`, or the name of the stock sound that plays if there is no path.
    pub kind: String,
    pub path: Option<String>,
    pub position: DVec3,
    pub radius: f64,
    /// From 0 to 1.
    pub volume: f64,
}

impl SoundEmitter {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        Self {
            id,
            kind: statement.text(ArgId::Kind).to_owned(),
            path: statement.given_text(ArgId::Path).map(str::to_owned),
            position: statement.position(),
            radius: statement.number(ArgId::Radius).abs(),
            volume: statement.number(ArgId::Volume).clamp(0.0, 1.0),
        }
    }

    /// It takes the place of the level's music.
    pub fn is_music(&self) -> bool {
        self.kind.eq_ignore_ascii_case("music")
    }
}
