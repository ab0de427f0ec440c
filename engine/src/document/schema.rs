//! The one description of each statement's arguments. It serves the parser, the writer, diagnostics and inspectors.

use glam::DVec3;

use super::{ArgId as Id, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Box,
    Cylinder,
    Sphere,
    Pyramid,
    Plane,
    Hull,
    Skybox,
    Heightmap,
    TerrainPatch,
    PlayerStart,
    Pickup,
    Npc,
    PointLight,
    SpotLight,
    DirectionalLight,
    Zone,
    Portal,
    Trigger,
    StaticMesh,
    SkeletalMesh,
    ParticleEmitter,
    PathNode,
    WindZone,
    AudioEmitter,
    Door,
    Mover,
    Relay,
    Objective,
    Teleporter,
    Destination,
    Push,
    Hurt,
    Shooter,
    Prefab,
    End,
    Instance,
    LevelInfo,
    Weather,
}

impl Kind {
    /// Whether it takes a CSG prefix and surface keys.
    pub fn is_brush(self) -> bool {
        self <= Self::Hull
    }

    pub fn is_light(self) -> bool {
        matches!(self, Self::PointLight | Self::SpotLight | Self::DirectionalLight)
    }

    pub fn is_mesh(self) -> bool {
        matches!(self, Self::StaticMesh | Self::SkeletalMesh)
    }

    /// Whether it is the feet of a body. Its `yaw` turns as a camera's does, against that of brushes and meshes.
    pub fn is_body(self) -> bool {
        matches!(self, Self::PlayerStart | Self::Npc | Self::Destination)
    }

    pub fn schema(self) -> &'static Schema {
        &Schema::ALL[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arg {
    pub id: Id,
    /// As a file spells it.
    pub name: &'static str,
    /// Other keys that mean the same.
    pub aliases: &'static [&'static str],
    pub kind: Type,
    pub default: Value<'static>,
    pub required: bool,
    /// It has a place among the positional values.
    pub positional: bool,
    /// It can be given as `name=value`, which beats its position.
    pub keyed: bool,
    /// Its name alone switches it on.
    pub bare: bool,
    /// It can be set for one face, as `face<side>_name=value`.
    pub per_face: bool,
}

#[derive(Debug, PartialEq)]
pub struct Schema {
    pub kind: Kind,
    /// Two words for a light.
    pub keyword: &'static str,
    groups: &'static [&'static [Arg]],
}

impl Schema {
    /// Positional arguments come in their order. A hull's points are not among them.
    pub fn args(&self) -> impl Iterator<Item = &'static Arg> + Clone + use<> {
        self.groups.iter().copied().flatten()
    }

    pub fn arg(&self, id: Id) -> Option<&'static Arg> {
        self.args().find(|arg| arg.id == id)
    }
}

impl Arg {
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let keyed = self.keyed;
        [self.name].into_iter().chain(self.aliases.iter().copied()).filter(move |_| keyed)
    }

    /// A value as a line spells it for this argument.
    pub fn token(&self, value: Value) -> String {
        match value {
            Value::Vector(pair) if self.kind == Type::Pair => format!("{},{}", pair.x, pair.y),
            value => value.to_string(),
        }
    }

    const fn or(self, default: f64) -> Self {
        Self { default: Value::Number(default), required: false, ..self }
    }

    const fn or_text(self, default: &'static str) -> Self {
        Self { default: Value::Text(default), required: false, ..self }
    }

    const fn also_keyed(self) -> Self {
        Self { keyed: true, ..self }
    }

    const fn also_bare(self) -> Self {
        Self { keyed: true, bare: true, ..self }
    }

    const fn alias(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }
}

const fn at(id: Id, kind: Type) -> Arg {
    let default = match kind {
        Pair | Vector => Value::Vector(DVec3::ZERO),
        Name | Names | Text | Image | Model | Sound | Choice(_) | Choices(_) => Value::Text(""),
        _ => Value::Number(0.0),
    };
    Arg {
        id,
        name: id.name(),
        aliases: &[],
        kind,
        default,
        required: true,
        positional: true,
        keyed: false,
        bare: false,
        per_face: false,
    }
}

const fn key(id: Id, kind: Type) -> Arg {
    Arg { required: false, positional: false, keyed: true, ..at(id, kind) }
}

const fn face_key(id: Id, kind: Type) -> Arg {
    Arg { per_face: true, ..key(id, kind) }
}

/// A switch that its name alone turns on.
const fn word(id: Id) -> Arg {
    key(id, Switch).also_bare()
}

/// An optional number that has both a place and a key.
const fn either(id: Id, kind: Type, default: f64) -> Arg {
    at(id, kind).or(default).also_keyed()
}

const fn size(id: Id, default: f64) -> Arg {
    at(id, Length).or(default)
}

const fn optional(id: Id, default: f64) -> Arg {
    at(id, Number).or(default)
}

const fn statement(kind: Kind, keyword: &'static str, groups: &'static [&'static [Arg]]) -> Schema {
    Schema { kind, keyword, groups }
}

use Type::*;

const XYZ: &[Arg] = &[at(Id::X, Length), at(Id::Y, Length), at(Id::Z, Length)];
const CORNERS: &[Arg] = &[
    at(Id::X1, Length),
    at(Id::Y1, Length),
    at(Id::Z1, Length),
    at(Id::X2, Length),
    at(Id::Y2, Length),
    at(Id::Z2, Length),
];
const RGB: &[Arg] = &[at(Id::R, Number), at(Id::G, Number), at(Id::B, Number)];
const ROT: Arg = either(Id::Rot, Number, 0.0);
const ROT_KEY: &[Arg] = &[key(Id::Rot, Number)];
const SLOT: Arg = at(Id::Slot, Integer).or(0.0);
const TILT: &[Arg] = &[key(Id::Pitch, Number), key(Id::Roll, Number)];
const EFFECT: Arg = either(Id::Effect, Integer, 0.0);
const HALO: &[Arg] = &[either(Id::Flare, Switch, 0.0), either(Id::Corona, Switch, 0.0), key(Id::Name, Name)];
const SHADOW: Arg = key(Id::Shadow, Switch).or(1.0);
const LIGHT: &[Arg] = &[SHADOW, key(Id::Wrap, Number), key(Id::Style, Name), ON, DIFFICULTY];
const LAMP: &[Arg] = &[
    key(Id::Size, Length).or(0.3),
    key(Id::Falloff, Choice(&["standard", "linear", "inverse", "square", "soft", "none", "fill"])).or_text("standard"),
    key(Id::Distance, Length).or(4.0),
];

const SURFACE: &[Arg] = &[
    key(Id::TexPath, Image),
    face_key(Id::UvScaleU, Number).or(1.0).alias(&["texScaleU"]),
    face_key(Id::UvScaleV, Number).or(1.0).alias(&["texScaleV"]),
    face_key(Id::Tex, Image).alias(&["surfTex"]),
    face_key(Id::Flags, Flags),
    face_key(Id::TexSlot, Integer).alias(&["surfTexSlot"]),
    face_key(Id::Uv, Choice(&["local", "world"])).or_text("local"),
    face_key(Id::UvOffsetU, Number).alias(&["texOffsetU"]),
    face_key(Id::UvOffsetV, Number).alias(&["texOffsetV"]),
    face_key(Id::UAxis, Vector),
    face_key(Id::VAxis, Vector),
    face_key(Id::UvRot, Number),
    face_key(Id::PanU, Number),
    face_key(Id::PanV, Number),
    face_key(Id::Pan, Pair),
    face_key(Id::Alpha, Number).or(1.0).alias(&["surfAlpha"]),
    face_key(Id::Cutoff, Number).alias(&["surfCutoff"]),
    face_key(Id::Glow, Vector).alias(&["surfGlow"]),
    face_key(Id::GlowScale, Number).or(1.0).alias(&["surfGlowScale"]),
    face_key(Id::Fullbright, Image),
    face_key(Id::Frames, Image),
    face_key(Id::Fps, Number).or(5.0),
    face_key(Id::Warp, Number),
    face_key(Id::MinLight, Number),
    face_key(Id::Material, Name).alias(&["surfMaterial"]),
    key(Id::Contents, Choice(&["solid", "clip", "liquid"])).or_text("solid"),
    SHADOW,
];

const ON: Arg = key(Id::On, Switch).or(1.0);
const DIFFICULTY: Arg = key(Id::Difficulty, Choices(&["easy", "normal", "hard"])).or_text("easy,normal,hard");
const WHO: Arg = key(Id::Who, Choice(&["all", "player", "npc"])).or_text("all");
const NAMED: &[Arg] = &[key(Id::Name, Name), DIFFICULTY];
/// For what a signal switches on and off.
const SWITCHED: &[Arg] = &[key(Id::Name, Name), ON, DIFFICULTY];

/// What happens when something fires.
const OUTPUTS: &[Arg] = &[
    key(Id::Target, Names),
    key(Id::Remove, Names),
    key(Id::Delay, Number),
    key(Id::Message, Text),
    key(Id::Sound, Sound),
];

/// What makes a brush a door or a lift. A `door` and a `mover` have these too.
const MOVER: &[Arg] = &[
    key(Id::Move, Vector),
    key(Id::MoveSpeed, Length).or(4.0),
    key(Id::MoveWait, Number).or(3.0),
    key(Id::MoveOn, Choices(&["near", "use", "ride", "trigger", "touch", "shot"])).or_text("near"),
    key(Id::Name, Name),
    key(Id::Key, Name),
    key(Id::Locked, Switch),
    key(Id::LockedMessage, Text),
    key(Id::MoveVia, Vector),
    key(Id::Turn, Number),
    key(Id::TurnSpeed, Number).or(90.0),
    key(Id::Spin, Number),
    Arg { default: Value::Vector(DVec3::Z), ..key(Id::Axis, Vector) },
    key(Id::Pivot, Vector),
    key(Id::Follow, Name),
    word(Id::Toggle),
    word(Id::StartOpen),
    word(Id::Held),
    key(Id::Crush, Number),
    key(Id::Link, Name),
    word(Id::Silent),
    ON,
    DIFFICULTY,
];

const BREAKABLE: &[Arg] = &[key(Id::Health, Number), key(Id::Explode, Number), key(Id::ExplodeRadius, Length)];
const PART: &[Arg] = &[key(Id::PartOf, Name), word(Id::Removable)];

const ZONE_TYPES: &[&str] =
    &["water", "ladder", "sky", "reverb", "sound", "gameplay_sound", "portal", "gravity", "crt"];

const ZONE: &[Arg] = &[
    optional(Id::Intensity, 1.0),
    optional(Id::FogR, 178.0),
    optional(Id::FogG, 178.0),
    optional(Id::FogB, 204.0),
    optional(Id::FogDensity, 0.005),
    optional(Id::FogStart, 10.0),
    optional(Id::FogEnd, 100.0),
    optional(Id::AmbR, 255.0),
    optional(Id::AmbG, 255.0),
    optional(Id::AmbB, 255.0),
    optional(Id::AmbIntensity, 0.1),
    optional(Id::ReverbMix, 0.0),
    optional(Id::ReverbDecay, 0.0),
    key(Id::Name, Name),
    key(Id::ApplyFog, Switch).or(1.0),
    key(Id::ApplyAmbient, Switch).or(1.0),
    key(Id::Gravity, Length).or(18.0),
    key(Id::Jump, Length).or(9.0),
    key(Id::Terminal, Length).or(60.0),
    key(Id::WaterGravity, Length).or(8.0),
    key(Id::WaterDrag, Number).or(0.95),
    key(Id::SwimUp, Length).or(5.0),
    key(Id::LadderSpeed, Length).or(6.0),
    key(Id::FlyMult, Length).or(1.5),
    key(Id::GravityVector, Vector),
];

const MESH: &[&[Arg]] = &[
    &[at(Id::Path, Model)],
    XYZ,
    &[at(Id::Yaw, Number), either(Id::Scale, Length, 1.0)],
    TILT,
    &[
        key(Id::Tex, Image),
        key(Id::Material, Name),
        key(Id::Anim, Name),
        key(Id::Animfile, Model),
        key(Id::Speed, Number).or(1.0),
        key(Id::Wind, Switch),
        key(Id::Solid, Switch),
        SHADOW,
    ],
    NAMED,
    BREAKABLE,
    PART,
    OUTPUTS,
];

const EMITTER: &[Arg] = &[
    either(Id::Rate, Number, 20.0),
    either(Id::Life, Number, 1.0),
    either(Id::Speed, Number, 2.0),
    either(Id::Spread, Number, 12.0),
    either(Id::SizeStart, Length, 0.4),
    either(Id::SizeEnd, Length, 0.0),
    either(Id::R, Number, 255.0),
    either(Id::G, Number, 180.0),
    either(Id::B, Number, 80.0),
    either(Id::REnd, Number, 60.0),
    either(Id::GEnd, Number, 20.0),
    either(Id::BEnd, Number, 10.0),
    either(Id::Gravity, Number, 0.0),
    either(Id::Radius, Length, 0.0),
    either(Id::DirX, Number, 0.0),
    either(Id::DirY, Number, 1.0),
    either(Id::DirZ, Number, 0.0),
    either(Id::Yaw, Number, 0.0),
    key(Id::Tex, Image),
    key(Id::Lit, Switch),
];

const LEVEL_INFO: &[Arg] = &[
    at(Id::Mode, Integer).or(0.0),
    at(Id::MaxPlayers, Integer).or(0.0),
    optional(Id::Respawn, 0.0),
    at(Id::TimeLimitOn, Switch).or(0.0),
    optional(Id::Minutes, 0.0),
    at(Id::ScoreLimit, Integer).or(0.0),
    at(Id::FriendlyFire, Switch).or(0.0),
    at(Id::SkyCap, Image).or_text(""),
    at(Id::SkySide, Image).or_text(""),
    key(Id::Gametype, Name),
    key(Id::SkyBack, Image),
    key(Id::SkyFront, Image),
    key(Id::LightSum, Choice(&["linear", "display"])).or_text("linear"),
    key(Id::Bounce, Number).or(1.5),
    key(Id::BounceColor, Number).or(1.0),
    key(Id::Occlusion, Number).or(1.0),
    key(Id::Texel, Length).or(0.5),
    key(Id::SkyLight, Vector),
    key(Id::MinLight, Vector),
    key(Id::Rules, Name),
];

const WEATHER_TYPES: &[&str] =
    &["none", "snow", "rain", "void", "psychic", "void_realm", "psychic_realm", "0", "1", "2", "3", "4"];

const WEATHER: &[Arg] = &[
    at(Id::Type, Choice(WEATHER_TYPES)).or_text("none"),
    optional(Id::Density, 0.0),
    optional(Id::Speed, 0.0),
    optional(Id::R, 0.0),
    optional(Id::G, 0.0),
    optional(Id::B, 0.0),
    optional(Id::WindX, 0.0),
    optional(Id::WindY, 0.0),
];

impl Schema {
    /// In the order of [`Kind`].
    #[rustfmt::skip]
    pub const ALL: &[Schema] = &[
        statement(Kind::Box, "box", &[XYZ, &[size(Id::W, 2.0), size(Id::H, 2.0), size(Id::D, 2.0), ROT, SLOT], SURFACE, TILT, MOVER, BREAKABLE, PART, OUTPUTS]),
        statement(Kind::Cylinder, "cyl", &[
            XYZ, &[size(Id::RTop, 1.0), size(Id::RBot, 1.0), size(Id::H, 2.0), at(Id::Slices, Segments).or(16.0), ROT, SLOT],
            SURFACE, TILT, MOVER, BREAKABLE, PART, OUTPUTS,
        ]),
        statement(Kind::Sphere, "sph", &[XYZ, &[size(Id::R, 1.0), at(Id::Segments, Segments).or(16.0)], SURFACE, ROT_KEY, TILT, MOVER, BREAKABLE, PART, OUTPUTS]),
        statement(Kind::Pyramid, "pyr", &[XYZ, &[size(Id::W, 2.0), size(Id::D, 2.0), size(Id::H, 2.0), SLOT], SURFACE, ROT_KEY, TILT, MOVER, BREAKABLE, PART, OUTPUTS]),
        statement(Kind::Plane, "pln", &[
            XYZ, &[optional(Id::Nx, 0.0), optional(Id::Ny, 1.0), optional(Id::Nz, 0.0), size(Id::Dist, 0.0)], SURFACE, ROT_KEY, TILT, MOVER, BREAKABLE, PART, OUTPUTS,
        ]),
        statement(Kind::Hull, "hull", &[SURFACE, ROT_KEY, TILT, MOVER, BREAKABLE, PART, OUTPUTS]),
        statement(Kind::Skybox, "skybox", &[&[
            at(Id::Texture, Image), size(Id::X, 0.0), size(Id::Y, 0.0), size(Id::Z, 0.0), size(Id::Size, 512.0),
            either(Id::Scale, Length, 1.0), key(Id::PanU, Number), key(Id::PanV, Number), key(Id::TopTex, Image),
        ]]),
        statement(Kind::Heightmap, "heightmap", &[
            &[at(Id::Image, Image), at(Id::Texture, Image)], XYZ,
            &[at(Id::Scale, Length), at(Id::SizeX, Length), at(Id::Height, Length), size(Id::SizeY, 100.0)],
            &[key(Id::Texture2, Image), key(Id::Texture3, Image), key(Id::Texture4, Image), key(Id::Cells, Pair), key(Id::Edits, Name)],
        ]),
        statement(Kind::TerrainPatch, "terrainPatch", &[
            &[at(Id::Edits, Name), at(Id::Column, Integer), at(Id::Row, Integer)],
            &[key(Id::Heights, Text), key(Id::Paint2, Text), key(Id::Paint3, Text), key(Id::Paint4, Text), key(Id::Holes, Text)],
        ]),
        statement(Kind::PlayerStart, "playerstart", &[XYZ, &[optional(Id::Yaw, 0.0)]]),
        statement(Kind::Pickup, "pickup", &[&[at(Id::Type, Name)], XYZ, &[either(Id::Respawn, Number, 30.0), word(Id::Waits)], NAMED, OUTPUTS]),
        statement(Kind::Npc, "npc", &[
            &[at(Id::Type, Name)], XYZ, &[optional(Id::Yaw, 0.0), word(Id::Waits), word(Id::Deaf), key(Id::Patrol, Name)], NAMED, OUTPUTS,
        ]),
        statement(Kind::PointLight, "light point", &[XYZ, RGB, &[at(Id::Intensity, Number), size(Id::Radius, 0.0), EFFECT], HALO, LAMP, LIGHT]),
        statement(Kind::SpotLight, "light spot", &[
            XYZ, &[at(Id::Tx, Length), at(Id::Ty, Length), at(Id::Tz, Length)], RGB,
            &[at(Id::Intensity, Number), at(Id::Radius, Length), at(Id::Inner, Number), optional(Id::Outer, 0.0), EFFECT], HALO, LAMP, LIGHT,
        ]),
        statement(Kind::DirectionalLight, "light directional", &[
            XYZ, RGB, &[optional(Id::Intensity, 0.0), key(Id::Effect, Integer)], HALO, &[key(Id::Size, Number).or(1.0)], LIGHT,
        ]),
        statement(Kind::Zone, "zone", &[&[at(Id::Type, Choice(ZONE_TYPES))], CORNERS, ZONE]),
        statement(Kind::Portal, "portal", &[
            &[at(Id::World, Name)], CORNERS,
            &[size(Id::Sx, 0.0), size(Id::Sy, 0.0), size(Id::Sz, 0.0), at(Id::Bidir, Switch).or(0.0).also_bare()],
            &[key(Id::Syaw, Number), word(Id::AtStart)], SWITCHED,
        ]),
        statement(Kind::Trigger, "trigger", &[
            &[at(Id::Def, Name)], CORNERS, &[word(Id::Once), word(Id::Secret), word(Id::Checkpoint), key(Id::Team, Integer)],
            &[key(Id::Repeat, Number), key(Id::Health, Number), WHO.or_text("player")], SWITCHED, OUTPUTS,
        ]),
        statement(Kind::StaticMesh, "Mesh.Static", MESH),
        statement(Kind::SkeletalMesh, "Mesh.Skeletal", MESH),
        statement(Kind::ParticleEmitter, "ParticleEmitter", &[&[at(Id::Type, Name)], XYZ, EMITTER, SWITCHED]),
        statement(Kind::PathNode, "PathNode", &[
            &[at(Id::Name, Name)], XYZ, &[either(Id::Radius, Length, 1.0), key(Id::Next, Names), word(Id::Loop), key(Id::Wait, Number), DIFFICULTY],
            OUTPUTS,
        ]),
        statement(Kind::WindZone, "WindZone", &[
            CORNERS, &[at(Id::Dx, Number), at(Id::Dy, Number), at(Id::Dz, Number), at(Id::Strength, Number), optional(Id::Freq, 1.0)],
        ]),
        statement(Kind::AudioEmitter, "emitter", &[
            &[at(Id::Kind, Name)], XYZ, &[key(Id::Path, Sound), key(Id::Radius, Length).or(30.0), key(Id::Volume, Number).or(1.0)],
            SWITCHED,
        ]),
        statement(Kind::Door, "door", &[
            &[at(Id::Path, Model)], XYZ,
            &[at(Id::Yaw, Number), key(Id::Anim, Name)], MOVER, BREAKABLE, OUTPUTS,
        ]),
        statement(Kind::Mover, "mover", &[&[at(Id::Id, Name)], XYZ, MOVER, BREAKABLE, OUTPUTS]),
        statement(Kind::Relay, "relay", &[
            &[at(Id::Name, Name)], XYZ,
            &[key(Id::Count, Integer).or(1.0), word(Id::Once), word(Id::Start), word(Id::Secret), word(Id::Checkpoint), word(Id::Silent), DIFFICULTY], OUTPUTS,
        ]),
        statement(Kind::Objective, "objective", &[
            &[at(Id::Name, Name)], XYZ, &[key(Id::Title, Text), key(Id::Count, Integer).or(1.0), word(Id::Waits), DIFFICULTY], OUTPUTS,
        ]),
        statement(Kind::Teleporter, "teleporter", &[
            &[at(Id::Dest, Name)], CORNERS, &[WHO, word(Id::Waits), word(Id::Silent)], SWITCHED, OUTPUTS,
        ]),
        statement(Kind::Destination, "destination", &[&[at(Id::Name, Name)], XYZ, &[optional(Id::Yaw, 0.0), DIFFICULTY]]),
        statement(Kind::Push, "push", &[
            CORNERS, &[at(Id::Vx, Length), at(Id::Vy, Length), at(Id::Vz, Length)],
            &[word(Id::Wind), word(Id::Once), word(Id::Silent), WHO], SWITCHED,
        ]),
        statement(Kind::Hurt, "hurt", &[CORNERS, &[either(Id::Damage, Number, 5.0), key(Id::Interval, Number).or(1.0), WHO], SWITCHED]),
        statement(Kind::Shooter, "shooter", &[
            XYZ, &[at(Id::Dx, Number), at(Id::Dy, Number), at(Id::Dz, Number)],
            &[key(Id::Damage, Number).or(9.0), key(Id::Speed, Length).or(25.0), key(Id::Repeat, Number), key(Id::Projectile, Name)], SWITCHED,
        ]),
        statement(Kind::Prefab, "prefab", &[&[at(Id::Prefab, Name)]]),
        statement(Kind::End, "end", &[]),
        statement(Kind::Instance, "instance", &[
            &[at(Id::Prefab, Name)], XYZ, &[either(Id::Yaw, Number, 0.0)], TILT, &[word(Id::Mirror), key(Id::Name, Name), key(Id::Target, Names)],
        ]),
        statement(Kind::LevelInfo, "levelinfo", &[LEVEL_INFO]),
        statement(Kind::Weather, "particles", &[WEATHER]),
    ];
}
