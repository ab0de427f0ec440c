//! Which arguments hold names, and what each does with them.

use crate::document::{ArgId, Statement, Type};

/// In place of a trigger's `def`, an NPC's `patrol` or a portal's `world`, for none.
pub const NO_NAME: &str = "-";

/// Why one object names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WireKind {
    Target,
    Remove,
    /// A trigger's `def`, which starts the movers of that name. It may name only a script.
    Def,
    Destination,
    /// From a mover to its first path node.
    Follow,
    /// From an NPC to its first path node.
    Patrol,
    /// From one path node to the next.
    Next,
    PartOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameUse {
    /// The object answers to it.
    Own,
    /// The `link` that movers share. Nothing refers to it.
    Link,
    Wire(WireKind),
}

/// Every argument that holds a name, or a list of them.
pub const NAME_ARGS: [(ArgId, NameUse); 11] = [
    (ArgId::Name, NameUse::Own),
    (ArgId::Id, NameUse::Own),
    (ArgId::Link, NameUse::Link),
    (ArgId::Target, NameUse::Wire(WireKind::Target)),
    (ArgId::Remove, NameUse::Wire(WireKind::Remove)),
    (ArgId::Def, NameUse::Wire(WireKind::Def)),
    (ArgId::Dest, NameUse::Wire(WireKind::Destination)),
    (ArgId::Follow, NameUse::Wire(WireKind::Follow)),
    (ArgId::Patrol, NameUse::Wire(WireKind::Patrol)),
    (ArgId::Next, NameUse::Wire(WireKind::Next)),
    (ArgId::PartOf, NameUse::Wire(WireKind::PartOf)),
];

impl WireKind {
    /// The argument that holds it.
    pub fn arg(self) -> ArgId {
        let row = NAME_ARGS.iter().find(|(_, usage)| *usage == NameUse::Wire(self));
        row.expect("every kind of wire is in the table").0
    }
}

/// Each name that a line gives, with its argument.
pub fn names_in<'a>(statement: &Statement<'a>) -> Vec<(ArgId, NameUse, &'a str)> {
    let mut names = Vec::new();
    for (id, usage) in NAME_ARGS {
        let Some(field) = statement.field_of(None, id) else { continue };
        let means_none = |name: &str| name == NO_NAME && matches!(id, ArgId::Def | ArgId::Patrol);
        if field.arg.kind == Type::Names {
            names.extend(statement.list(id).map(|name| (id, usage, name)));
        } else {
            names.extend(statement.given_text(id).filter(|name| !means_none(name)).map(|name| (id, usage, name)));
        }
    }
    names
}
