use glam::{DVec3, Vec3};

use super::light_style::{Effect, LightStyle, SwitchName};
use crate::{
    assets::Assets,
    document::{ArgId, Kind, Statement},
    geometry::Aabb,
    problem::Fault,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightShape {
    Point,
    /// `inner` and `outer` are the cosines of the cone's half angles.
    Spot {
        axis: DVec3,
        inner: f32,
        outer: f32,
    },
    /// It shines from its position toward the origin.
    Directional,
}

/// How a lamp's light weakens with distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Falloff {
    Standard,
    Linear,
    Inverse,
    Square,
    Soft,
    None,
    /// As `None`, but it raises the light to its own where others add theirs.
    Fill,
}

impl Falloff {
    fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "linear" => Self::Linear,
            "inverse" => Self::Inverse,
            "square" => Self::Square,
            "soft" => Self::Soft,
            "none" => Self::None,
            "fill" => Self::Fill,
            _ => Self::Standard,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub shape: LightShape,
    pub position: DVec3,
    /// With the intensity multiplied in. A negative one darkens.
    pub colour: Vec3,
    pub intensity: f32,
    /// `None` reaches everywhere.
    pub radius: Option<f64>,
    pub effect: Effect,
    pub period: f64,
    pub has_flare: bool,
    pub has_corona: bool,
    pub casts_shadow: bool,
    /// A lamp's radius, or a sun's in degrees. It softens the edges of shadows.
    pub size: f32,
    pub falloff: Falloff,
    /// The scale of the `Inverse`, `Square` and `Soft` falloffs.
    pub distance: f32,
    /// The share of its light that does not depend on the angle at which it falls.
    pub wrap: f32,
    pub style: LightStyle,
    pub switch: Option<SwitchName>,
    /// Until it is switched.
    pub is_on: bool,
}

impl Light {
    /// Far past white, and far short of overflowing a shader.
    pub(super) const BRIGHTEST: f64 = 1e6;

    pub(super) fn new(statement: &Statement, assets: &Assets, faults: &mut Vec<Fault>) -> Self {
        const LARGEST_SIZE: f64 = 16.0;
        let definition = statement.given_text(ArgId::Name).and_then(|name| {
            // An instance puts its own name and a dot before the one in its prefab.
            assets.scripts().get(name).or_else(|| assets.scripts().get(name.rsplit_once('.')?.1))
        });
        let stat = |key: &str| definition.and_then(|definition| definition.stat_number(key)).map(f64::from);
        let keyed_or_stat = |key: ArgId| match statement.field(key) {
            Some(field) if !field.by_position => statement.number(key),
            _ => stat(key.name()).unwrap_or(statement.number(key)),
        };
        let position = statement.position();
        let shape = match statement.kind() {
            Kind::DirectionalLight => LightShape::Directional,
            Kind::SpotLight => {
                let cone =
                    |stat_key, key: ArgId| stat(stat_key).unwrap_or(statement.number(key)).clamp(-1.0, 1.0) as f32;
                let (a, b) = (cone("inner_cone", ArgId::Inner), cone("outer_cone", ArgId::Outer));
                let axis = (statement.triple([ArgId::Tx, ArgId::Ty, ArgId::Tz]) - position).normalize_or(DVec3::NEG_Z);
                LightShape::Spot { axis, inner: a.max(b), outer: a.min(b) }
            }
            _ => LightShape::Point,
        };
        let intensity = statement.number(ArgId::Intensity).clamp(-Self::BRIGHTEST, Self::BRIGHTEST);
        let rgb = statement.triple([ArgId::R, ArgId::G, ArgId::B]).clamp(DVec3::ZERO, DVec3::splat(Self::BRIGHTEST));
        let style = LightStyle::new(statement.text(ArgId::Style)).unwrap_or_else(|| {
            let message = format!("a style is up to {} letters from a to z", LightStyle::LONGEST);
            faults.push(Fault::warning("bad-value", statement.span_of(ArgId::Style), message));
            LightStyle::STEADY
        });
        let (falloff, distance) = match shape {
            LightShape::Directional => (Falloff::None, 1.0),
            _ => (Falloff::named(statement.text(ArgId::Falloff)), statement.number(ArgId::Distance).max(0.01) as f32),
        };
        Self {
            shape,
            position,
            colour: (rgb / 255.0 * intensity).as_vec3(),
            intensity: intensity as f32,
            radius: (shape != LightShape::Directional)
                .then(|| statement.number(ArgId::Radius))
                .filter(|radius| *radius > 0.0),
            effect: Effect::ALL.get(keyed_or_stat(ArgId::Effect) as usize).copied().unwrap_or_default(),
            period: stat("period").filter(|period| *period > 0.0).unwrap_or(1.0),
            has_flare: keyed_or_stat(ArgId::Flare) != 0.0,
            has_corona: keyed_or_stat(ArgId::Corona) != 0.0,
            casts_shadow: statement.is_on(ArgId::Shadow) && stat("cast_shadow") != Some(0.0),
            size: statement.number(ArgId::Size).clamp(0.0, LARGEST_SIZE) as f32,
            falloff,
            distance,
            wrap: statement.number(ArgId::Wrap).clamp(0.0, 1.0) as f32,
            style,
            switch: SwitchName::of(statement),
            is_on: statement.is_on(ArgId::On),
        }
    }

    /// A plain point light, such as a muzzle's flash.
    pub fn point(position: DVec3, colour: Vec3, radius: f64) -> Self {
        Self {
            shape: LightShape::Point,
            position,
            colour,
            intensity: 1.0,
            radius: Some(radius),
            effect: Effect::None,
            period: 1.0,
            has_flare: false,
            has_corona: false,
            casts_shadow: false,
            size: 0.0,
            falloff: Falloff::Standard,
            distance: 1.0,
            wrap: 0.0,
            style: LightStyle::STEADY,
            switch: None,
            is_on: true,
        }
    }

    /// Toward a directional light. One at the origin shines straight down.
    pub fn toward_sun(&self) -> DVec3 {
        self.position.normalize_or(DVec3::Z)
    }

    /// What it can light, or `None` if that is everything.
    pub fn reach(&self) -> Option<Aabb> {
        self.radius.map(|radius| Aabb::around(self.position, DVec3::splat(radius)))
    }

    /// False for one that darkens, or that sets a floor.
    pub fn adds_light(&self) -> bool {
        self.intensity >= 0.0 && self.falloff != Falloff::Fill
    }

    /// The tangent of a sun's radius, near enough.
    pub fn angular_radius(&self) -> f32 {
        self.size.to_radians()
    }

    /// The share of a lamp's light that is left at a distance.
    #[inline]
    pub fn attenuation(&self, distance: f32) -> f32 {
        /// It fades out over this share of its radius.
        const RIM: f32 = 0.35;
        /// Nearer than this, nothing gets brighter.
        const NEAREST: f32 = 0.25;
        let inside = self.radius.map_or(1.0, |radius| 1.0 - distance / radius as f32);
        let ratio = |distance: f32| self.distance / distance.max(NEAREST);
        let left = match self.falloff {
            Falloff::Standard => 1.0 / (1.0 + distance * (0.07 + 0.017 * distance)),
            Falloff::Linear => return inside.max(0.0),
            Falloff::Inverse => ratio(distance),
            Falloff::Square => ratio(distance) * ratio(distance),
            Falloff::Soft => ratio(distance + self.distance) * ratio(distance + self.distance),
            Falloff::None | Falloff::Fill => 1.0,
        };
        left * smoothstep(inside / RIM)
    }

    /// The share of a lamp's light that it sends in a direction.
    #[inline]
    pub fn cone(&self, direction: Vec3) -> f32 {
        let LightShape::Spot { axis, inner, outer } = self.shape else { return 1.0 };
        smoothstep((axis.as_vec3().dot(direction) - outer) / (inner - outer).max(1e-4))
    }

    /// The share of its light that a surface takes, by the cosine of the angle at which it falls.
    #[inline]
    pub fn incidence(&self, cosine: f32) -> f32 {
        /// A wall takes the `wrap` of a sun that stands straight above it, whatever the rounding.
        const GRAZING: f32 = -1e-4;
        match self.falloff {
            _ if cosine < GRAZING => 0.0,
            Falloff::Fill => 1.0,
            _ => self.wrap + (1.0 - self.wrap) * cosine.max(0.0),
        }
    }

    /// What its effect and its style multiply its colour by.
    pub fn gain_at(&self, seconds: f64) -> Vec3 {
        self.effect.gain(seconds / self.period) * self.style.gain(seconds / self.period)
    }

    /// Its colour with its effect's tint, for a format in which it cannot waver.
    pub fn tinted_colour(&self) -> Vec3 {
        self.colour * self.effect.gain(0.0)
    }

    /// Its colour with its flicker.
    pub fn colour_at(&self, seconds: f64) -> Vec3 {
        self.colour * self.gain_at(seconds)
    }
}

#[inline]
fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
