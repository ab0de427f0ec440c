//! The keys that make something move, break, or come and go.

use glam::DVec3;

use super::difficulty::Difficulties;
use crate::{
    document::{ArgId, Kind, Op, Statement},
    limits,
};

bitflags::bitflags! {
    /// What sets a mover going, besides a signal.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Activation: u8 {
        /// The player or an NPC comes near.
        const NEAR = 1;
        /// The player presses the use button at it.
        const USE = 2;
        /// The player stands on it.
        const RIDE = 4;
        /// The player's body touches it.
        const TOUCH = 8;
        /// It has taken its `health` in damage, or any hit if it has none.
        const SHOT = 16;
    }
}

impl Activation {
    /// `None` if the line has no word that is known.
    fn listed(statement: &Statement) -> Option<Self> {
        let flag = |word: &str| match word.to_ascii_uppercase().as_str() {
            "TRIGGER" => Some(Self::empty()),
            name => Self::from_name(name),
        };
        statement.field_of(None, ArgId::MoveOn)?;
        statement.list(ArgId::MoveOn).filter_map(flag).reduce(Self::union)
    }
}

/// Angles turn as a brush's `rot` does: about +Z, a positive one takes +X to -Y. Each axis is of unit length.
#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    /// It only breaks, is removed, or fires.
    Still,
    /// Both are measured from where it is closed. It passes `via` on the way out and back.
    Slide {
        travel: DVec3,
        via: Option<DVec3>,
    },
    Swing {
        axis: DVec3,
        degrees: f64,
        degrees_a_second: f64,
    },
    Spin {
        axis: DVec3,
        degrees_a_second: f64,
    },
    /// Its pivot starts on the path node of this name, and goes from node to node.
    Follow {
        first_node: String,
    },
}

impl Motion {
    const SLOWEST_TURN: f64 = 0.1;
    const FASTEST_TURN: f64 = 1800.0;

    fn new(statement: &Statement) -> Self {
        let axis = statement.vector(ArgId::Axis).normalize_or(DVec3::Z);
        let [turn, spin] = [ArgId::Turn, ArgId::Spin].map(|id| statement.number(id));
        let travel = offset(statement, ArgId::Move);
        if let Some(node) = statement.given_text(ArgId::Follow) {
            Self::Follow { first_node: node.to_owned() }
        } else if spin != 0.0 {
            Self::Spin { axis, degrees_a_second: spin.clamp(-Self::FASTEST_TURN, Self::FASTEST_TURN) }
        } else if turn != 0.0 {
            let speed = statement.number(ArgId::TurnSpeed).abs().clamp(Self::SLOWEST_TURN, Self::FASTEST_TURN);
            Self::Swing { axis, degrees: turn, degrees_a_second: speed }
        } else if travel != DVec3::ZERO || statement.kind() == Kind::Door {
            let via = Some(offset(statement, ArgId::MoveVia)).filter(|via| *via != DVec3::ZERO && *via != travel);
            Self::Slide { travel, via }
        } else {
            Self::Still
        }
    }

    /// Whether it goes between a closed and an open place.
    pub fn opens(&self) -> bool {
        matches!(self, Self::Slide { .. } | Self::Swing { .. })
    }
}

fn offset(statement: &Statement, id: ArgId) -> DVec3 {
    let farthest = DVec3::splat(2.0 * limits::COORDINATE);
    statement.vector(id).clamp(-farthest, farthest)
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Blast {
    /// At its centre.
    pub damage: f32,
    pub radius: f64,
}

/// How a mover moves, and what starts it.
#[derive(Clone, Debug, PartialEq)]
pub struct MoverKeys {
    /// Its `name`, or else the id of a `mover`.
    pub name: String,
    /// A `door` that rises by its own height slides by zero here, and by that height in its [`super::MoverSpec`].
    pub motion: Motion,
    /// From the position on its line.
    pub pivot_offset: DVec3,
    /// In units a second.
    pub speed: f64,
    /// The seconds for which it stays open. `None` is for good.
    pub wait: Option<f64>,
    pub activation: Activation,
    /// The item that unlocks it.
    pub key: Option<String>,
    pub is_locked: bool,
    pub locked_message: Option<String>,
    /// It stays at either end until it is started again.
    pub toggles: bool,
    /// It rests at its open end, and whatever starts it closes it.
    pub starts_open: bool,
    /// It begins at the end where it does not rest, and stays there until its first signal.
    pub is_held: bool,
    /// For one that spins or follows a path.
    pub starts_running: bool,
    /// The damage to a body that blocks it. At zero it hurts nobody.
    pub crush: f32,
    /// Movers with the same link start and unlock together.
    pub link: Option<String>,
    pub is_silent: bool,
    /// The damage that breaks it, or that starts it if it moves when shot.
    pub health: Option<f32>,
    pub blast: Option<Blast>,
}

impl MoverKeys {
    const SLOWEST: f64 = 0.01;
    const FASTEST: f64 = 30.0;
    const BARREL_HEALTH: f32 = 20.0;

    /// For a brush, a `door` or a `mover`.
    pub(super) fn new(statement: &Statement) -> Self {
        let text = |id| statement.given_text(id).map(str::to_owned);
        let id = (statement.kind() == Kind::Mover).then(|| statement.text(ArgId::Id));
        let motion = Motion::new(statement);
        let usual = if motion.opens() { Activation::NEAR } else { Activation::empty() };
        Self {
            name: statement.given_text(ArgId::Name).or(id).unwrap_or_default().to_owned(),
            motion,
            pivot_offset: offset(statement, ArgId::Pivot),
            speed: statement.number(ArgId::MoveSpeed).abs().clamp(Self::SLOWEST, Self::FASTEST),
            wait: Some(statement.number(ArgId::MoveWait)).filter(|wait| *wait > 0.0),
            activation: Activation::listed(statement).unwrap_or(usual),
            key: text(ArgId::Key),
            is_locked: text(ArgId::Key).is_some() || statement.is_on(ArgId::Locked),
            locked_message: statement.message(ArgId::LockedMessage),
            toggles: statement.is_on(ArgId::Toggle),
            starts_open: statement.is_on(ArgId::StartOpen),
            is_held: statement.is_on(ArgId::Held),
            starts_running: statement.is_on(ArgId::On),
            crush: statement.number(ArgId::Crush).max(0.0) as f32,
            link: text(ArgId::Link),
            is_silent: statement.is_on(ArgId::Silent),
            ..Self::of_mesh(statement)
        }
    }

    /// A mesh never moves by itself, but it can break.
    pub(super) fn of_mesh(statement: &Statement) -> Self {
        let positive = |id| Some(statement.number(id)).filter(|number| *number > 0.0);
        let blast = positive(ArgId::Explode).map(|damage| Blast {
            damage: damage as f32,
            radius: positive(ArgId::ExplodeRadius).unwrap_or((2.0 + damage / 20.0).min(limits::COORDINATE)),
        });
        Self {
            name: statement.text(ArgId::Name).to_owned(),
            health: positive(ArgId::Health).map(|health| health as f32).or(blast.map(|_| Self::BARREL_HEALTH)),
            blast,
            ..Self::still()
        }
    }

    pub(super) fn still() -> Self {
        Self {
            name: String::new(),
            motion: Motion::Still,
            pivot_offset: DVec3::ZERO,
            speed: Self::FASTEST,
            wait: None,
            activation: Activation::empty(),
            key: None,
            is_locked: false,
            locked_message: None,
            toggles: false,
            starts_open: false,
            is_held: false,
            starts_running: true,
            crush: 0.0,
            link: None,
            is_silent: false,
            health: None,
            blast: None,
        }
    }

    /// From closed to open, for one that slides.
    pub fn travel(&self) -> DVec3 {
        if let Motion::Slide { travel, .. } = self.motion { travel } else { DVec3::ZERO }
    }

    /// Whether it can return to where it rests, by itself or when it is worked again.
    pub fn comes_back(&self) -> bool {
        self.wait.is_some() || self.toggles || self.activation.contains(Activation::USE)
    }

    /// Whether damage destroys it.
    pub fn breaks(&self) -> bool {
        self.health.is_some() && !self.activation.contains(Activation::SHOT)
    }
}

/// Why the simulation, and not the world, places a brush or a mesh.
#[derive(Clone, Debug, PartialEq)]
pub enum Dynamic {
    /// It is a mover by itself, though perhaps one that stands still.
    Alone(Box<MoverKeys>),
    /// It belongs to the `mover` of this id.
    PartOf(String),
}

impl Dynamic {
    /// For a brush or a mesh. `None` if it is a fixed part of the world.
    pub(super) fn of(statement: &Statement) -> Option<Self> {
        use ArgId::{Difficulty, Explode, Follow, Health, Move, MoveOn, PartOf, Removable, Spin, Turn};
        let may_be = [Move, Turn, Spin, Follow, Health, Explode, Difficulty, Removable, PartOf, MoveOn];
        if !statement.fields.iter().any(|field| may_be.contains(&field.arg.id)) {
            return None;
        }
        if let Some(mover) = statement.given_text(PartOf) {
            return Some(Self::PartOf(mover.to_owned()));
        }
        let is_brush = statement.kind().is_brush();
        let keys = if is_brush { MoverKeys::new(statement) } else { MoverKeys::of_mesh(statement) };
        let outputs = [ArgId::Target, ArgId::Remove, ArgId::Message, ArgId::Sound];
        let is_button = !keys.activation.is_empty() && outputs.iter().any(|id| statement.given_text(*id).is_some());
        let is_dynamic = keys.motion != Motion::Still
            || keys.health.is_some()
            || is_button
            || statement.is_on(Removable)
            || Difficulties::of(statement) != Difficulties::ALL;
        (is_dynamic && statement.op == Op::Add).then(|| Self::Alone(Box::new(keys)))
    }
}
