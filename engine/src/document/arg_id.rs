//! The names of all statements' arguments, so that a misspelt one does not compile.

macro_rules! arg_ids {
    ($($id:ident = $name:literal,)*) => {
        /// Names an argument. Which statements have it, and of what type, is in the schema.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ArgId {
            $($id,)*
        }

        impl ArgId {
            pub const ALL: &[Self] = &[$(Self::$id,)*];

            /// As a file spells it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$id => $name,)*
                }
            }
        }
    };
}

arg_ids! {
    Alpha = "alpha",
    AmbB = "ambB",
    AmbG = "ambG",
    AmbIntensity = "ambIntensity",
    AmbR = "ambR",
    Anim = "anim",
    Animfile = "animfile",
    ApplyAmbient = "applyAmbient",
    ApplyFog = "applyFog",
    B = "b",
    BEnd = "bEnd",
    Bidir = "bidir",
    Bounce = "bounce",
    Corona = "corona",
    Cutoff = "cutoff",
    D = "d",
    Def = "def",
    Density = "density",
    DirX = "dirX",
    DirY = "dirY",
    DirZ = "dirZ",
    Dist = "dist",
    Distance = "distance",
    Dx = "dx",
    Dy = "dy",
    Dz = "dz",
    Effect = "effect",
    Falloff = "falloff",
    Flags = "flags",
    Flare = "flare",
    FlyMult = "fly_mult",
    FogB = "fogB",
    FogDensity = "fogDensity",
    FogEnd = "fogEnd",
    FogG = "fogG",
    FogR = "fogR",
    FogStart = "fogStart",
    Freq = "freq",
    FriendlyFire = "friendlyFire",
    G = "g",
    Gametype = "gametype",
    GEnd = "gEnd",
    Glow = "glow",
    GlowScale = "glowScale",
    Gravity = "gravity",
    GravityVector = "gravity_vector",
    H = "h",
    Height = "height",
    Image = "image",
    Inner = "inner",
    Intensity = "intensity",
    Jump = "jump",
    Key = "key",
    Kind = "kind",
    LadderSpeed = "ladder_speed",
    Life = "life",
    Lit = "lit",
    Locked = "locked",
    Loop = "loop",
    Material = "material",
    MaxPlayers = "maxPlayers",
    MinLight = "minLight",
    Minutes = "minutes",
    Mode = "mode",
    Move = "move",
    MoveOn = "moveOn",
    MoveSpeed = "moveSpeed",
    MoveWait = "moveWait",
    Name = "name",
    Next = "next",
    Nx = "nx",
    Ny = "ny",
    Nz = "nz",
    Occlusion = "occlusion",
    On = "on",
    Once = "once",
    Outer = "outer",
    Pan = "pan",
    PanU = "panU",
    PanV = "panV",
    Path = "path",
    Pitch = "pitch",
    R = "r",
    Radius = "radius",
    Rate = "rate",
    RBot = "rBot",
    REnd = "rEnd",
    Respawn = "respawn",
    ReverbDecay = "reverbDecay",
    ReverbMix = "reverbMix",
    Roll = "roll",
    Rot = "rot",
    RTop = "rTop",
    Scale = "scale",
    ScoreLimit = "scoreLimit",
    Secret = "secret",
    Segments = "segments",
    Shadow = "shadow",
    Size = "size",
    SizeEnd = "sizeEnd",
    SizeStart = "sizeStart",
    SizeX = "sizeX",
    SizeY = "sizeY",
    SkyCap = "skyCap",
    SkyLight = "skyLight",
    SkySide = "skySide",
    Slices = "slices",
    Slot = "slot",
    Speed = "speed",
    Spread = "spread",
    Strength = "strength",
    Style = "style",
    SwimUp = "swim_up",
    Sx = "sx",
    Sy = "sy",
    Syaw = "syaw",
    Sz = "sz",
    Team = "team",
    Terminal = "terminal",
    Tex = "tex",
    Texel = "texel",
    TexPath = "texPath",
    TexSlot = "texSlot",
    Texture = "texture",
    TimeLimitOn = "timeLimitOn",
    TopTex = "topTex",
    Tx = "tx",
    Ty = "ty",
    Type = "type",
    Tz = "tz",
    Uv = "uv",
    UvOffsetU = "uvOffsetU",
    UvOffsetV = "uvOffsetV",
    UvScaleU = "uvScaleU",
    UvScaleV = "uvScaleV",
    Volume = "volume",
    W = "w",
    WaterDrag = "water_drag",
    WaterGravity = "water_gravity",
    Wind = "wind",
    WindX = "windX",
    WindY = "windY",
    World = "world",
    Wrap = "wrap",
    X = "x",
    X1 = "x1",
    X2 = "x2",
    Y = "y",
    Y1 = "y1",
    Y2 = "y2",
    Yaw = "yaw",
    Z = "z",
    Z1 = "z1",
    Z2 = "z2",
}

impl std::fmt::Display for ArgId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

// TEMPORARY: for callers that still name an argument by a string.
impl From<&str> for ArgId {
    fn from(name: &str) -> Self {
        *Self::ALL.iter().find(|id| id.name() == name).expect("no statement has this argument")
    }
}

impl From<&&str> for ArgId {
    fn from(name: &&str) -> Self {
        Self::from(*name)
    }
}
