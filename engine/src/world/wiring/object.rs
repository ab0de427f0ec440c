//! What one line says of its wiring.

use super::names::{NameUse, WireKind, names_in};
use crate::{
    document::{ArgId, Kind, LineId, Op, Statement},
    geometry::Aabb,
    problem::Fault,
    world::{
        ObjectId,
        difficulty::Difficulties,
        mover_keys::{Dynamic, MoverKeys},
    },
};

/// What an object does when it fires.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outputs {
    pub targets: Vec<String>,
    pub removes: Vec<String>,
    /// The seconds before any of it happens.
    pub delay: f64,
    pub message: Option<String>,
    pub sound: Option<String>,
}

impl Outputs {
    fn new(statement: &Statement) -> Self {
        if statement.schema.arg(ArgId::Target).is_none() {
            return Self::default();
        }
        Self {
            targets: statement.list(ArgId::Target).map(str::to_owned).collect(),
            removes: statement.list(ArgId::Remove).map(str::to_owned).collect(),
            delay: statement.number(ArgId::Delay).max(0.0),
            message: statement.message(ArgId::Message),
            sound: statement.given_text(ArgId::Sound).map(str::to_owned),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.removes.is_empty() && self.message.is_none() && self.sound.is_none()
    }
}

/// One object's mention of a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub from: ObjectId,
    pub kind: WireKind,
    pub to: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WiredObject {
    pub id: ObjectId,
    pub line: LineId,
    pub kind: Kind,
    /// Its `name`, and then the id of a `mover`.
    pub names: Vec<String>,
    /// As it is written. For a `mover` it is only its position.
    pub bounds: Aabb,
    pub difficulties: Difficulties,
    /// Its `on` key.
    pub starts_on: bool,
    /// Its `waits` key.
    pub waits: bool,
    pub outputs: Outputs,
    pub wires: Vec<Wire>,
    /// For a brush or a mesh that is not fixed.
    pub dynamic: Option<Dynamic>,
}

impl WiredObject {
    /// `None` for scenery, lights and the like that have no wiring.
    pub(in crate::world) fn new(
        id: ObjectId,
        line: LineId,
        statement: &Statement,
        bounds: Aabb,
        faults: &mut Vec<Fault>,
    ) -> Option<Self> {
        use ArgId::{Difficulty, Message, Name, On, Remove, Sound, Target};
        let kind = statement.kind();
        let dynamic = is_scenery(kind).then(|| Dynamic::of(statement)).flatten();
        let keys = [Name, Difficulty, On, Target, Remove, Message, Sound];
        let has_keys = statement.fields.iter().any(|field| keys.contains(&field.arg.id));
        if dynamic.is_none() && !has_keys && !is_always_wired(kind) {
            return None;
        }
        let switch = |id| statement.field_of(None, id).map(|_| statement.is_on(id));
        let mut object = Self {
            id,
            line,
            kind,
            names: Vec::new(),
            bounds,
            difficulties: Difficulties::of(statement),
            starts_on: switch(On).unwrap_or(true),
            waits: switch(ArgId::Waits).unwrap_or(false),
            outputs: Outputs::new(statement),
            wires: Vec::new(),
            dynamic,
        };
        for (_, usage, name) in names_in(statement) {
            match usage {
                NameUse::Own if !object.has_name(name) => object.names.push(name.to_owned()),
                NameUse::Wire(kind) => object.wires.push(Wire { from: id, kind, to: name.to_owned() }),
                NameUse::Own | NameUse::Link => {}
            }
        }
        faults.extend(object.idle_key(statement));
        Some(object)
    }

    /// A key that can have no effect on this brush or mesh.
    fn idle_key(&self, statement: &Statement) -> Option<Fault> {
        use ArgId::{Difficulty, Explode, Follow, Health, Message, Move, Remove, Sound, Spin, Target, Turn};
        let (keys, cause): (&[ArgId], _) = match &self.dynamic {
            Some(Dynamic::PartOf(_)) => (
                &[Target, Remove, Message, Sound, Difficulty, Health, Explode, Move, Turn, Spin, Follow],
                "a part takes it from its `mover` line",
            ),
            None if is_scenery(self.kind) && statement.op != Op::Add => {
                (&[Target, Remove, Message, Sound, Difficulty], "a cutter is always there")
            }
            None if is_scenery(self.kind) => (
                &[Target, Remove, Message, Sound],
                "nothing makes this fire: it needs a `moveOn`, a `move` or `health`",
            ),
            _ => return None,
        };
        let field = statement.fields.iter().find(|field| keys.contains(&field.arg.id))?;
        Some(Fault::warning("idle-key", field.span.clone(), format!("`{}` has no effect, as {cause}", field.arg.name)))
    }

    pub fn name(&self) -> Option<&str> {
        self.names.first().map(String::as_str)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    /// The id of the `mover` that it belongs to.
    pub fn part_of(&self) -> Option<&str> {
        if let Some(Dynamic::PartOf(mover)) = &self.dynamic { Some(mover) } else { None }
    }

    /// For a brush or a mesh that is a mover by itself.
    pub fn own_mover(&self) -> Option<&MoverKeys> {
        if let Some(Dynamic::Alone(keys)) = &self.dynamic { Some(keys) } else { None }
    }

    /// A brush or a mesh that is built into the world, and so can be neither signalled nor removed.
    pub fn is_fixed_scenery(&self) -> bool {
        is_scenery(self.kind) && self.dynamic.is_none()
    }
}

fn is_scenery(kind: Kind) -> bool {
    kind.is_brush() || kind.is_mesh()
}

fn is_always_wired(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Pickup | Npc | Portal | Trigger | PathNode | AudioEmitter) || (Door..=Shooter).contains(&kind)
}
