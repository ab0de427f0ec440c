//! Under which heading the inspector puts a key, and how it explains those of wiring.

use ozone_engine::document::{Arg, ArgId, Kind, Op, Statement};

/// In the inspector's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyFold {
    Wiring,
    Motion,
    Behaviour,
    Breaking,
    Atmosphere,
    Physics,
}

impl KeyFold {
    pub fn title(self) -> &'static str {
        match self {
            Self::Motion => "Door or lift",
            Self::Behaviour => "Lock and behaviour",
            Self::Wiring => "Wiring",
            Self::Breaking => "Breaking",
            Self::Atmosphere => "Fog and ambient light",
            Self::Physics => "Physics and sound",
        }
    }
}

/// In the order in which they are shown.
#[rustfmt::skip]
const KEYS: [(ArgId, KeyFold, &str); 34] = {
    use KeyFold::*;
    [
        (ArgId::Move, Motion, "How far it slides. In a pane, drag the green dot"),
        (ArgId::MoveSpeed, Motion, "Units a second"),
        (ArgId::MoveWait, Motion, "Seconds until it goes back; 0 stays open"),
        (ArgId::MoveVia, Motion, "Where it slides first, as a secret door does"),
        (ArgId::Turn, Motion, "The degrees by which it swings, instead of sliding"),
        (ArgId::TurnSpeed, Motion, "Degrees a second"),
        (ArgId::Spin, Motion, "Degrees a second, without end"),
        (ArgId::Axis, Motion, "What it turns about"),
        (ArgId::Pivot, Motion, "Its hinge, from its position. In a pane, drag the green dot"),
        (ArgId::Follow, Motion, "The path node on which it starts"),
        (ArgId::MoveOn, Motion, "What starts it besides a signal"),
        (ArgId::Key, Behaviour, "The item that unlocks it"),
        (ArgId::Locked, Behaviour, "With no key, only a signal unlocks it"),
        (ArgId::LockedMessage, Behaviour, "What it says while it will not open"),
        (ArgId::Toggle, Behaviour, "It stays at either end, and each start sends it to the other"),
        (ArgId::StartOpen, Behaviour, "It rests at its far end"),
        (ArgId::Held, Behaviour, "It begins at its other end, until a signal sends it back"),
        (ArgId::Crush, Behaviour, "The damage, twice a second, to a body that blocks it"),
        (ArgId::Silent, Behaviour, "It makes no sound and shows no message"),
        (ArgId::Link, Behaviour, "Movers with the same word here start and unlock together"),
        (ArgId::Name, Wiring, "Signals to this name reach it. The wires follow when it changes"),
        (ArgId::Target, Wiring, "The names that it signals when it fires"),
        (ArgId::Remove, Wiring, "The names of what leaves the game when it fires"),
        (ArgId::Delay, Wiring, "The seconds between its firing and all that follows"),
        (ArgId::Message, Wiring, "What the player is told when it fires"),
        (ArgId::Sound, Wiring, "What is heard when it fires"),
        (ArgId::Waits, Wiring, "It is not there until it is signalled"),
        (ArgId::On, Wiring, "A signal switches it"),
        (ArgId::Removable, Wiring, "A wire can remove it"),
        (ArgId::Difficulty, Wiring, "The settings on which it is there"),
        (ArgId::PartOf, Wiring, "The mover whose motion and wires it shares"),
        (ArgId::Health, Breaking, "The damage that breaks it, or that sets off one that waits for shots"),
        (ArgId::Explode, Breaking, "The damage of the blast with which it breaks"),
        (ArgId::ExplodeRadius, Breaking, "How far the blast reaches; 0 goes by its damage"),
    ]
};

/// Keys that are not in the table come first.
pub fn rank(id: ArgId) -> Option<usize> {
    KEYS.iter().position(|(own, ..)| *own == id)
}

pub fn hint(id: ArgId) -> Option<&'static str> {
    rank(id).map(|rank| KEYS[rank].2)
}

pub fn is_atmosphere(arg: &Arg) -> bool {
    ["fog", "amb", "apply"].iter().any(|prefix| arg.name.starts_with(prefix))
}

/// `None` for what is always in view.
pub fn fold_of(kind: Kind, arg: &Arg) -> Option<KeyFold> {
    match (kind, arg.id) {
        _ if arg.required => None,
        (Kind::Zone, _) if is_atmosphere(arg) => Some(KeyFold::Atmosphere),
        (Kind::Zone, id) => (id != ArgId::Name).then_some(KeyFold::Physics),
        (Kind::Trigger, ArgId::Health) => None,
        (_, ArgId::Silent) if kind.schema().arg(ArgId::Move).is_none() => None,
        (_, id) => rank(id).map(|rank| KEYS[rank].1),
    }
}

/// Whether a fold is what this kind of thing is for.
pub fn is_usual(kind: Kind, fold: KeyFold) -> bool {
    let is_scenery = kind.schema().arg(ArgId::PartOf).is_some();
    match fold {
        KeyFold::Motion => !is_scenery,
        KeyFold::Wiring => !is_scenery && kind.schema().arg(ArgId::Target).is_some(),
        _ => false,
    }
}

/// Whether a key can have an effect, given the line's others. Most that the line has are shown anyway.
pub fn matters(statement: &Statement, arg: &Arg) -> bool {
    let has = |ids: &[ArgId]| ids.iter().any(|id| statement.field_of(None, *id).is_some());
    let can_move = statement.schema.arg(ArgId::Move).is_some();
    let moves = statement.kind() == Kind::Door || has(&[ArgId::Move, ArgId::Turn, ArgId::Spin, ArgId::Follow]);
    match arg.id {
        // The original's multiplayer rules are kept in the file, and do nothing.
        ArgId::Mode
        | ArgId::MaxPlayers
        | ArgId::TimeLimitOn
        | ArgId::Minutes
        | ArgId::ScoreLimit
        | ArgId::FriendlyFire
        | ArgId::Gametype
            if statement.kind() == Kind::LevelInfo =>
        {
            false
        }
        id if has(&[id]) || rank(id).is_none() => true,
        ArgId::PartOf => !moves,
        _ if has(&[ArgId::PartOf]) || statement.op != Op::Add => false,
        ArgId::MoveVia => has(&[ArgId::Move]),
        ArgId::TurnSpeed => has(&[ArgId::Turn]),
        ArgId::Axis => has(&[ArgId::Turn, ArgId::Spin]),
        ArgId::Pivot => has(&[ArgId::Turn, ArgId::Spin, ArgId::Follow]),
        ArgId::On => !can_move || has(&[ArgId::Spin, ArgId::Follow]),
        ArgId::Toggle | ArgId::StartOpen | ArgId::Held | ArgId::Crush | ArgId::Link => moves,
        ArgId::Removable => !moves,
        ArgId::Delay => has(&[ArgId::Target, ArgId::Remove, ArgId::Message, ArgId::Sound]),
        ArgId::Key | ArgId::Locked | ArgId::LockedMessage => moves || has(&[ArgId::MoveOn]),
        ArgId::Silent => !can_move || moves,
        // It answers to its id.
        ArgId::Name => statement.kind() != Kind::Mover,
        ArgId::ExplodeRadius => has(&[ArgId::Explode]),
        _ => true,
    }
}
