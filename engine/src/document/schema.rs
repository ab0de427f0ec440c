//! The one description of each statement's arguments. It serves the parser, the writer, diagnostics and inspectors.

use glam::DVec3;

use super::Value;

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
    LevelInfo,
    Weather,
}

impl Kind {
    /// Whether it takes a CSG prefix and surface keys.
    pub fn is_brush(self) -> bool {
        self <= Self::Hull
    }

    pub fn schema(self) -> &'static Schema {
        &Schema::ALL[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Number,
    /// A coordinate or a size, which has a limit.
    Length,
    Integer,
    Segments,
    Flags,
    /// 0 or 1.
    Switch,
    Pair,
    Vector,
    Name,
    /// Separated by commas.
    Names,
    Image,
    Model,
    Sound,
    /// Any other word is kept, with a warning.
    Choice(&'static [&'static str]),
}

impl Type {
    pub fn is_path(self) -> bool {
        matches!(self, Self::Image | Self::Model | Self::Sound)
    }

    pub fn is_text(self) -> bool {
        self.is_path() || matches!(self, Self::Name | Self::Names | Self::Choice(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arg {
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

    pub fn arg(&self, name: &str) -> Option<&'static Arg> {
        self.args().find(|arg| arg.is(name))
    }
}

impl Arg {
    /// Loading asks this many times for each line, and the first letter nearly always tells.
    #[inline]
    pub(super) fn is(&self, name: &str) -> bool {
        self.name.as_bytes().first() == name.as_bytes().first() && self.name.bytes().eq(name.bytes())
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let keyed = self.keyed;
        [self.name].into_iter().chain(self.aliases.iter().copied()).filter(move |_| keyed)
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

const fn at(name: &'static str, kind: Type) -> Arg {
    let default = match kind {
        Pair | Vector => Value::Vector(DVec3::ZERO),
        Name | Names | Image | Model | Sound | Choice(_) => Value::Text(""),
        _ => Value::Number(0.0),
    };
    Arg {
        name,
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

const fn key(name: &'static str, kind: Type) -> Arg {
    Arg { required: false, positional: false, keyed: true, ..at(name, kind) }
}

const fn face_key(name: &'static str, kind: Type) -> Arg {
    Arg { per_face: true, ..key(name, kind) }
}

/// An optional number that has both a place and a key.
const fn either(name: &'static str, kind: Type, default: f64) -> Arg {
    at(name, kind).or(default).also_keyed()
}

const fn size(name: &'static str, default: f64) -> Arg {
    at(name, Length).or(default)
}

const fn optional(name: &'static str, default: f64) -> Arg {
    at(name, Number).or(default)
}

const fn statement(kind: Kind, keyword: &'static str, groups: &'static [&'static [Arg]]) -> Schema {
    Schema { kind, keyword, groups }
}

use Type::*;

const XYZ: &[Arg] = &[at("x", Length), at("y", Length), at("z", Length)];
const CORNERS: &[Arg] =
    &[at("x1", Length), at("y1", Length), at("z1", Length), at("x2", Length), at("y2", Length), at("z2", Length)];
const RGB: &[Arg] = &[at("r", Number), at("g", Number), at("b", Number)];
const ROT: Arg = either("rot", Number, 0.0);
const ROT_KEY: &[Arg] = &[key("rot", Number)];
const SLOT: Arg = at("slot", Integer).or(0.0);
const TILT: &[Arg] = &[key("pitch", Number), key("roll", Number)];
const EFFECT: Arg = either("effect", Integer, 0.0);
const HALO: &[Arg] = &[either("flare", Switch, 0.0), either("corona", Switch, 0.0), key("name", Name)];

const SURFACE: &[Arg] = &[
    key("texPath", Image),
    face_key("uvScaleU", Number).or(1.0).alias(&["texScaleU"]),
    face_key("uvScaleV", Number).or(1.0).alias(&["texScaleV"]),
    face_key("tex", Image).alias(&["surfTex"]),
    face_key("flags", Flags),
    face_key("texSlot", Integer).alias(&["surfTexSlot"]),
    face_key("uv", Choice(&["local", "world"])).or_text("local"),
    face_key("uvOffsetU", Number).alias(&["texOffsetU"]),
    face_key("uvOffsetV", Number).alias(&["texOffsetV"]),
    face_key("panU", Number),
    face_key("panV", Number),
    face_key("pan", Pair),
    face_key("alpha", Number).or(1.0).alias(&["surfAlpha"]),
    face_key("cutoff", Number).alias(&["surfCutoff"]),
    face_key("glow", Vector).alias(&["surfGlow"]),
    face_key("glowScale", Number).or(1.0).alias(&["surfGlowScale"]),
    face_key("material", Name).alias(&["surfMaterial"]),
];

/// What makes a brush a door or a lift. A `door` has these too.
const MOVER: &[Arg] = &[
    key("move", Vector),
    key("moveSpeed", Length).or(4.0),
    key("moveWait", Number).or(3.0),
    key("moveOn", Choice(&["near", "use", "ride", "trigger"])).or_text("near"),
    key("name", Name),
    key("key", Name),
    key("locked", Switch),
];

const ZONE_TYPES: &[&str] =
    &["water", "ladder", "sky", "reverb", "sound", "gameplay_sound", "portal", "gravity", "crt"];

const ZONE: &[Arg] = &[
    optional("intensity", 1.0),
    optional("fogR", 178.0),
    optional("fogG", 178.0),
    optional("fogB", 204.0),
    optional("fogDensity", 0.005),
    optional("fogStart", 10.0),
    optional("fogEnd", 100.0),
    optional("ambR", 255.0),
    optional("ambG", 255.0),
    optional("ambB", 255.0),
    optional("ambIntensity", 0.1),
    optional("reverbMix", 0.0),
    optional("reverbDecay", 0.0),
    key("name", Name),
    key("applyFog", Switch).or(1.0),
    key("applyAmbient", Switch).or(1.0),
    key("gravity", Length).or(18.0),
    key("jump", Length).or(9.0),
    key("terminal", Length).or(60.0),
    key("water_gravity", Length).or(8.0),
    key("water_drag", Number).or(0.95),
    key("swim_up", Length).or(5.0),
    key("ladder_speed", Length).or(6.0),
    key("fly_mult", Length).or(1.5),
    key("gravity_vector", Vector),
];

const MESH: &[&[Arg]] = &[
    &[at("path", Model)],
    XYZ,
    &[at("yaw", Number), either("scale", Length, 1.0)],
    TILT,
    &[
        key("tex", Image),
        key("material", Name),
        key("anim", Name),
        key("animfile", Model),
        key("speed", Number).or(1.0),
        key("wind", Switch),
    ],
];

const EMITTER: &[Arg] = &[
    either("rate", Number, 20.0),
    either("life", Number, 1.0),
    either("speed", Number, 2.0),
    either("spread", Number, 12.0),
    either("sizeStart", Length, 0.4),
    either("sizeEnd", Length, 0.0),
    either("r", Number, 255.0),
    either("g", Number, 180.0),
    either("b", Number, 80.0),
    either("rEnd", Number, 60.0),
    either("gEnd", Number, 20.0),
    either("bEnd", Number, 10.0),
    either("gravity", Number, 0.0),
    either("radius", Length, 0.0),
    either("dirX", Number, 0.0),
    either("dirY", Number, 1.0),
    either("dirZ", Number, 0.0),
    either("yaw", Number, 0.0),
    key("tex", Image),
];

const LEVEL_INFO: &[Arg] = &[
    at("mode", Integer).or(0.0),
    at("maxPlayers", Integer).or(0.0),
    optional("respawn", 0.0),
    at("timeLimitOn", Switch).or(0.0),
    optional("minutes", 0.0),
    at("scoreLimit", Integer).or(0.0),
    at("friendlyFire", Switch).or(0.0),
    at("skyCap", Image).or_text(""),
    at("skySide", Image).or_text(""),
    key("gametype", Name),
];

const WEATHER_TYPES: &[&str] =
    &["none", "snow", "rain", "void", "psychic", "void_realm", "psychic_realm", "0", "1", "2", "3", "4"];

const WEATHER: &[Arg] = &[
    at("type", Choice(WEATHER_TYPES)).or_text("none"),
    optional("density", 0.0),
    optional("speed", 0.0),
    optional("r", 0.0),
    optional("g", 0.0),
    optional("b", 0.0),
    optional("windX", 0.0),
    optional("windY", 0.0),
];

impl Schema {
    /// In the order of [`Kind`].
    #[rustfmt::skip]
    pub const ALL: &[Schema] = &[
        statement(Kind::Box, "box", &[XYZ, &[size("w", 2.0), size("h", 2.0), size("d", 2.0), ROT, SLOT], SURFACE, TILT, MOVER]),
        statement(Kind::Cylinder, "cyl", &[
            XYZ, &[size("rTop", 1.0), size("rBot", 1.0), size("h", 2.0), at("slices", Segments).or(16.0), ROT, SLOT],
            SURFACE, TILT, MOVER,
        ]),
        statement(Kind::Sphere, "sph", &[XYZ, &[size("r", 1.0), at("segments", Segments).or(16.0)], SURFACE, ROT_KEY, TILT, MOVER]),
        statement(Kind::Pyramid, "pyr", &[XYZ, &[size("w", 2.0), size("d", 2.0), size("h", 2.0), SLOT], SURFACE, ROT_KEY, TILT, MOVER]),
        statement(Kind::Plane, "pln", &[
            XYZ, &[optional("nx", 0.0), optional("ny", 1.0), optional("nz", 0.0), size("dist", 0.0)], SURFACE, ROT_KEY, TILT, MOVER,
        ]),
        statement(Kind::Hull, "hull", &[SURFACE, ROT_KEY, TILT, MOVER]),
        statement(Kind::Skybox, "skybox", &[&[
            at("texture", Image), size("x", 0.0), size("y", 0.0), size("z", 0.0), size("size", 512.0),
            either("scale", Length, 1.0), key("panU", Number), key("panV", Number), key("topTex", Image),
        ]]),
        statement(Kind::Heightmap, "heightmap", &[
            &[at("image", Image), at("texture", Image)], XYZ,
            &[at("scale", Length), at("sizeX", Length), at("height", Length), size("sizeY", 100.0)],
        ]),
        statement(Kind::PlayerStart, "playerstart", &[XYZ, &[optional("yaw", 0.0)]]),
        statement(Kind::Pickup, "pickup", &[&[at("type", Name)], XYZ, &[either("respawn", Number, 30.0)]]),
        statement(Kind::Npc, "npc", &[&[at("type", Name)], XYZ, &[optional("yaw", 0.0)]]),
        statement(Kind::PointLight, "light point", &[XYZ, RGB, &[at("intensity", Number), size("radius", 0.0), EFFECT], HALO]),
        statement(Kind::SpotLight, "light spot", &[
            XYZ, &[at("tx", Length), at("ty", Length), at("tz", Length)], RGB,
            &[at("intensity", Number), at("radius", Length), at("inner", Number), optional("outer", 0.0), EFFECT], HALO,
        ]),
        statement(Kind::DirectionalLight, "light directional", &[
            XYZ, RGB, &[optional("intensity", 0.0), key("effect", Integer)], HALO,
        ]),
        statement(Kind::Zone, "zone", &[&[at("type", Choice(ZONE_TYPES))], CORNERS, ZONE]),
        statement(Kind::Portal, "portal", &[
            &[at("world", Name)], CORNERS,
            &[size("sx", 0.0), size("sy", 0.0), size("sz", 0.0), at("bidir", Switch).or(0.0).also_bare()],
            &[key("syaw", Number)],
        ]),
        statement(Kind::Trigger, "trigger", &[
            &[at("def", Name)], CORNERS, &[key("once", Switch).also_bare(), key("secret", Switch).also_bare(), key("team", Integer)],
        ]),
        statement(Kind::StaticMesh, "Mesh.Static", MESH),
        statement(Kind::SkeletalMesh, "Mesh.Skeletal", MESH),
        statement(Kind::ParticleEmitter, "ParticleEmitter", &[&[at("type", Name)], XYZ, EMITTER]),
        statement(Kind::PathNode, "PathNode", &[
            &[at("name", Name)], XYZ, &[either("radius", Length, 1.0), key("next", Names), key("loop", Switch).also_bare()],
        ]),
        statement(Kind::WindZone, "WindZone", &[
            CORNERS, &[at("dx", Number), at("dy", Number), at("dz", Number), at("strength", Number), optional("freq", 1.0)],
        ]),
        statement(Kind::AudioEmitter, "emitter", &[
            &[at("kind", Name)], XYZ, &[key("path", Sound), key("radius", Length).or(30.0), key("volume", Number).or(1.0)],
        ]),
        statement(Kind::Door, "door", &[
            &[at("path", Model)], XYZ,
            &[at("yaw", Number), key("anim", Name)], MOVER,
        ]),
        statement(Kind::LevelInfo, "levelinfo", &[LEVEL_INFO]),
        statement(Kind::Weather, "particles", &[WEATHER]),
    ];
}
