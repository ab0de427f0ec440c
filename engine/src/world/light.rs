use glam::{DVec3, Vec3};

use crate::{
    assets::Assets,
    document::{ArgId, Kind, Statement},
    geometry::Aabb,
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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effect {
    #[default]
    None,
    Watery,
    Torch,
    Fire,
    Lamp,
}

impl Effect {
    /// By their numbers in a file.
    pub const ALL: [Self; 5] = [Self::None, Self::Watery, Self::Torch, Self::Fire, Self::Lamp];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub shape: LightShape,
    pub position: DVec3,
    /// With the intensity multiplied in.
    pub colour: Vec3,
    pub intensity: f32,
    /// `None` reaches everywhere.
    pub radius: Option<f64>,
    pub effect: Effect,
    pub period: f64,
    pub has_flare: bool,
    pub has_corona: bool,
    pub casts_shadow: bool,
}

impl Light {
    /// Far past white, and far short of overflowing a shader.
    pub(super) const BRIGHTEST: f64 = 1e6;

    pub(super) fn new(statement: &Statement, assets: &Assets) -> Self {
        let definition =
            statement.has(ArgId::Name).then(|| assets.scripts().get(statement.text(ArgId::Name))).flatten();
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
        let intensity = statement.number(ArgId::Intensity).clamp(0.0, Self::BRIGHTEST);
        let rgb = statement.triple([ArgId::R, ArgId::G, ArgId::B]).clamp(DVec3::ZERO, DVec3::splat(Self::BRIGHTEST));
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
            casts_shadow: stat("cast_shadow") != Some(0.0),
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

    /// Its colour with its flicker.
    pub fn colour_at(&self, seconds: f64) -> Vec3 {
        let w = seconds / self.period;
        let (tint, gain) = match self.effect {
            Effect::None => return self.colour,
            Effect::Watery => ([0.8, 0.9, 1.2], 0.9 + 0.1 * (3.0 * w).sin()),
            Effect::Torch => ([1.0, 0.85, 0.6], 0.85 + 0.15 * (17.0 * w).sin() * (13.0 * w).cos()),
            Effect::Fire => {
                let crackle = (43758.5453 * (127.1 * (4.0 * w + (10.0 * w).floor()) + 311.7).sin()).rem_euclid(1.0);
                ([1.4, 0.7, 0.3], 0.7 + 0.3 * (5.0 * w).sin() * (7.3 * w + 1.2).sin() + 0.2 * crackle)
            }
            Effect::Lamp => ([1.1, 0.9, 0.7], 0.95 + 0.05 * (2.0 * w + 1.5).sin()),
        };
        self.colour * Vec3::from(tint) * gain as f32
    }
}
