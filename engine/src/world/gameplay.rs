//! The entities that only the game gives a meaning: creatures, items, doors, volumes, paths and sounds.

use glam::DVec3;

use super::{ObjectId, devices::Who, mover_keys::MoverKeys, prop::Prop, wiring::NO_NAME};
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
    /// No noise wakes it.
    pub is_deaf: bool,
    pub patrol: PatrolStart,
}

/// The path node that an NPC walks to first.
#[derive(Clone, Debug, PartialEq)]
pub enum PatrolStart {
    Nearest,
    Named(String),
    /// It stands until it notices the player.
    Nowhere,
}

impl NpcSpawn {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let kind = statement.text(ArgId::Type).to_owned();
        let patrol = match statement.text(ArgId::Patrol) {
            "" => PatrolStart::Nearest,
            NO_NAME => PatrolStart::Nowhere,
            node => PatrolStart::Named(node.to_owned()),
        };
        let is_deaf = statement.is_on(ArgId::Deaf);
        Self { id, kind, feet: statement.position(), yaw: statement.number(ArgId::Yaw), is_deaf, patrol }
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
    /// The name of its script, and of the movers that it starts. It is empty for none.
    pub def: String,
    pub bounds: Aabb,
    pub is_once: bool,
    pub is_secret: bool,
    pub is_checkpoint: bool,
    /// It feels the player's eye, as the original's do, and not the whole body.
    pub feels_eye: bool,
    pub who: Who,
    /// The seconds after which it fires again for a body that stays, and before which it does not.
    pub repeat: Option<f64>,
    /// It fires when shots have done this much damage, and not when it is entered.
    pub health: Option<f32>,
}

impl Trigger {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let def = Some(statement.text(ArgId::Def)).filter(|def| *def != NO_NAME).unwrap_or_default();
        let outputs = [ArgId::Target, ArgId::Remove, ArgId::Message, ArgId::Sound];
        let positive = |id| Some(statement.number(id)).filter(|number| *number > 0.0);
        Self {
            id,
            def: def.to_owned(),
            bounds: Aabb::of(statement.corners()),
            is_once: statement.is_on(ArgId::Once),
            is_secret: statement.is_on(ArgId::Secret),
            is_checkpoint: statement.is_on(ArgId::Checkpoint),
            feels_eye: !def.is_empty() && outputs.iter().all(|id| statement.given_text(*id).is_none()),
            who: Who::of(statement),
            repeat: positive(ArgId::Repeat),
            health: positive(ArgId::Health).map(|health| health as f32),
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
    /// The player arrives at the other world's own start instead.
    pub arrives_at_start: bool,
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
            arrives_at_start: statement.is_on(ArgId::AtStart),
        }
    }

    /// It leads to no world: whoever enters has won.
    pub fn ends_game(&self) -> bool {
        self.world == NO_NAME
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
    pub wait: NodeWait,
}

/// How long a mover stays at a path node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeWait {
    Seconds(f64),
    UntilSignalled,
}

impl PathNode {
    pub(super) fn new(id: ObjectId, statement: &Statement) -> Self {
        let wait = statement.number(ArgId::Wait);
        Self {
            id,
            name: statement.text(ArgId::Name).to_owned(),
            position: statement.position(),
            radius: Some(statement.number(ArgId::Radius)).filter(|radius| *radius > 0.0).unwrap_or(1.0),
            next: statement.list(ArgId::Next).map(str::to_owned).collect(),
            loops: statement.is_on(ArgId::Loop),
            wait: if wait < 0.0 { NodeWait::UntilSignalled } else { NodeWait::Seconds(wait) },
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
