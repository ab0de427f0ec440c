use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Light;
use crate::{
    document::{ArgId, Kind, Statement, Value},
    geometry::Aabb,
    limits,
    problem::Fault,
    script::Definition,
};

/// A `gravity_vector` up to this long gives only the direction. A longer one is the acceleration itself.
const LONGEST_DIRECTION: f64 = 1.5;
const DEFAULT_REVERB: Reverb = Reverb { mix: 0.35, decay: 1.5 };
const LONGEST_DECAY: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ZoneKind {
    Water,
    Ladder,
    Sky,
    Reverb,
    Sound,
    Portal,
    Gravity,
    Crt,
}

impl ZoneKind {
    pub const NAMES: [(&str, Self); 9] = [
        ("water", Self::Water),
        ("ladder", Self::Ladder),
        ("sky", Self::Sky),
        ("reverb", Self::Reverb),
        ("sound", Self::Sound),
        ("portal", Self::Portal),
        ("gravity", Self::Gravity),
        ("crt", Self::Crt),
        ("gameplay_sound", Self::Sound),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub colour: Vec3,
    pub density: f32,
    pub start: f32,
    pub end: f32,
}

impl Fog {
    /// From where it starts to where it may be whole.
    pub fn ramp_length(&self) -> f64 {
        f64::from(self.end - self.start).max(0.001)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reverb {
    /// The echo's share of the sound, from 0 to 1.
    pub mix: f32,
    /// In seconds.
    pub decay: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physics {
    /// Against the pull.
    pub up: DVec3,
    pub gravity: f64,
    pub jump: f64,
    pub terminal: f64,
    pub water_gravity: f64,
    pub water_drag: f64,
    pub swim_up: f64,
    pub ladder_speed: f64,
    pub fly_mult: f64,
}

/// The physics that a zone's line gives. The rule set has the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PhysicsKeys {
    numbers: Vec<(ArgId, f64)>,
    pull: DVec3,
}

impl PhysicsKeys {
    fn of(statement: &Statement) -> Self {
        use ArgId::{FlyMult, Gravity, Jump, LadderSpeed, SwimUp, Terminal, WaterDrag, WaterGravity};
        let keys = [Gravity, Jump, Terminal, WaterGravity, WaterDrag, SwimUp, LadderSpeed, FlyMult];
        let given = keys.into_iter().filter(|key| statement.has(*key));
        Self {
            numbers: given.map(|key| (key, statement.number(key))).collect(),
            pull: statement.vector(ArgId::GravityVector),
        }
    }

    pub fn under(&self, rules: Option<&Definition>) -> Physics {
        let number = |name: ArgId| {
            let own = self.numbers.iter().find(|(key, _)| *key == name).map(|(_, number)| *number);
            let ruled = || Some(f64::from(rules?.stat_number(name.name())?).clamp(0.0, limits::COORDINATE));
            own.or_else(ruled).unwrap_or(match Kind::Zone.schema().arg(name).map(|arg| arg.default) {
                Some(Value::Number(number)) => number,
                _ => 0.0,
            })
        };
        let pull = self.pull;
        let is_whole_pull = pull.length() > LONGEST_DIRECTION;
        let sign = if number(ArgId::Gravity) < 0.0 && pull == DVec3::ZERO { -1.0 } else { 1.0 };
        Physics {
            up: -pull.normalize_or(DVec3::NEG_Z) * sign,
            gravity: if is_whole_pull { pull.length() } else { number(ArgId::Gravity).abs() },
            jump: number(ArgId::Jump).abs(),
            terminal: number(ArgId::Terminal).abs(),
            water_gravity: number(ArgId::WaterGravity),
            water_drag: number(ArgId::WaterDrag).clamp(0.0, 1.0),
            swim_up: number(ArgId::SwimUp),
            ladder_speed: number(ArgId::LadderSpeed),
            fly_mult: number(ArgId::FlyMult),
        }
    }
}

/// The original engine's.
impl Default for Physics {
    fn default() -> Self {
        PhysicsKeys::default().under(None)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub kind: ZoneKind,
    /// Also the name of its script, if it has one.
    pub name: String,
    pub bounds: Aabb,
    pub fog: Option<Fog>,
    pub ambient: Option<Vec3>,
    pub reverb: Option<Reverb>,
    /// In [`super::EntityLists`] it has the rule set's defaults, and otherwise the original's.
    pub physics: Physics,
    physics_keys: PhysicsKeys,
}

impl Zone {
    pub(super) fn new(statement: &Statement, faults: &mut Vec<Fault>) -> Self {
        let number = |name: ArgId| statement.number(name) as f32;
        let colour = |names: [ArgId; 3]| {
            statement.triple(names).clamp(DVec3::ZERO, DVec3::splat(Light::BRIGHTEST)).as_vec3() / 255.0
        };
        let has_atmosphere = statement.has(ArgId::AmbIntensity);
        if statement.has(ArgId::FogR) && !has_atmosphere {
            let message = "fog and ambient light take ten numbers after the intensity, so these are ignored";
            let fault = Fault::warning("missing-value", statement.span_of(ArgId::FogR), message);
            faults.push(fault.hint("give fogR fogG fogB density start end ambR ambG ambB ambIntensity"));
        }
        let kind = ZoneKind::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(statement.text(ArgId::Type)));
        let kind = kind.map_or(ZoneKind::Water, |(_, kind)| *kind);
        let positive = |name, default| if number(name) > 0.0 { number(name) } else { default };
        let physics_keys = PhysicsKeys::of(statement);
        Self {
            kind,
            reverb: (kind == ZoneKind::Reverb || number(ArgId::ReverbMix) > 0.0).then(|| Reverb {
                mix: positive(ArgId::ReverbMix, DEFAULT_REVERB.mix).min(1.0),
                decay: positive(ArgId::ReverbDecay, DEFAULT_REVERB.decay).min(LONGEST_DECAY),
            }),
            name: statement.text(ArgId::Name).to_owned(),
            bounds: Aabb::of(statement.corners()),
            fog: (has_atmosphere && statement.is_on(ArgId::ApplyFog)).then(|| Fog {
                colour: colour([ArgId::FogR, ArgId::FogG, ArgId::FogB]),
                density: number(ArgId::FogDensity).max(0.0),
                start: number(ArgId::FogStart),
                end: number(ArgId::FogEnd),
            }),
            ambient: (has_atmosphere && statement.is_on(ArgId::ApplyAmbient)).then(|| {
                colour([ArgId::AmbR, ArgId::AmbG, ArgId::AmbB])
                    * number(ArgId::AmbIntensity).clamp(0.0, Light::BRIGHTEST as f32)
            }),
            physics: physics_keys.under(None),
            physics_keys,
        }
    }

    pub(super) fn take_defaults_from(&mut self, rules: &Definition) {
        self.physics = self.physics_keys.under(Some(rules));
    }

    pub(super) fn name_the_unnamed(zones: &mut [Self]) {
        let mut counts: FxHashMap<ZoneKind, usize> = FxHashMap::default();
        for zone in zones.iter_mut().filter(|zone| zone.name.is_empty()) {
            let count = counts.entry(zone.kind).or_default();
            zone.name = format!("zone_{}_{count}", zone.kind.name());
            *count += 1;
        }
    }

    /// Of equal ones, the first.
    pub fn smallest<'a>(zones: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        zones.into_iter().min_by(|a, b| a.bounds.volume().total_cmp(&b.bounds.volume()))
    }
}
