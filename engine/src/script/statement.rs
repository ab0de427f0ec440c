//! The statements of a hook.

use glam::Vec3;

use crate::camera::Pose;

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptStatement {
    pub line: usize,
    pub action: ScriptAction,
}

impl ScriptStatement {
    /// Visits every statement of `body` in the order written, those inside an `if` included.
    pub fn walk<'a>(body: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for statement in body {
            visit(statement);
            if let ScriptAction::If { then, otherwise, .. } = &statement.action {
                Self::walk(then, visit);
                Self::walk(otherwise, visit);
            }
        }
    }
}

/// Positions are in the world's axes, Z up, although a script writes the height second.
#[derive(Clone, Debug, PartialEq)]
pub enum ScriptAction {
    Var {
        name: String,
        value: Expression,
    },
    Assign {
        name: String,
        update: Update,
        value: Expression,
    },
    If {
        condition: Condition,
        then: Vec<ScriptStatement>,
        otherwise: Vec<ScriptStatement>,
    },
    Label(String),
    /// The label is always in the same hook.
    Goto(String),
    Stop,
    Say(String),
    Msg(String),
    SetFog {
        colour: Vec3,
        density: f32,
    },
    SetAmbient(Vec3),
    SetSkybox(String),
    SetSkySide(String),
    RestoreFog,
    RestoreAmbient,
    RestoreSkybox,
    PlaySound(String),
    PlayerStat {
        name: String,
        update: Update,
        value: Operand,
    },
    Heal(Operand),
    Damage(Operand),
    WriteFlag {
        flag: u8,
        value: Operand,
    },
    ToggleFlag(u8),
    ReadFlag(u8),
    SetWorldFlag {
        name: String,
        value: Operand,
    },
    GetWorldFlag(String),
    SpawnPawn {
        name: String,
        position: Vec3,
    },
    SpawnPickup {
        name: String,
        position: Vec3,
        respawn: f32,
    },
    Teleport(Vec3),
    ChangeWorld(String),
    /// A paragraph of the closing text.
    Epilogue(String),
    /// A line of the credits, which follow that text.
    Credit {
        role: String,
        name: String,
    },
    EndGame,
    /// A cutscene from a fixed camera.
    Camera {
        pose: Pose,
        seconds: f32,
    },
    /// Every door and moving brush of this name.
    OpenDoor(String),
    CloseDoor(String),
    /// Signals everything of this name, after some seconds.
    Fire {
        name: String,
        delay: f32,
    },
    /// Every light of this name.
    SwitchLights(String, LightSwitch),
    Objective {
        id: String,
        update: Update,
        value: Operand,
    },
    GiveXp(Operand),
    GrantItem {
        name: String,
        count: u32,
    },
    /// Those within this radius of the player.
    AlertNpcs(f32),
    AreaDamage {
        radius: f32,
        damage: f32,
    },
    SpawnProjectile {
        speed: f32,
        damage: f32,
        lifetime: f32,
        count: u32,
        spread: f32,
    },
    SetCooldown(f32),
    Consume,
    EmitEvent {
        topic: String,
        value: Option<Operand>,
    },
    PlayClip(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Integer(i32),
    Float(f32),
    /// Without its `$`.
    Variable(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Operand(Operand),
    Binary(Operand, Arithmetic, Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// `=`, or one of `+= -= *= /=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Set,
    By(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Compare(Operand, Comparison, Operand),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// A value compared with nothing, which the language takes as false.
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightSwitch {
    On,
    Off,
    Toggle,
}
