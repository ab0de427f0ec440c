//! What sends out particles: emitters and the weather.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::light_style::SwitchName;
use crate::{
    assets::Image,
    document::{ArgId, Statement},
    geometry::{Aabb, Placement},
    limits, math,
};

/// Particles have no state: where each one is follows from the time alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    pub position: DVec3,
    /// Half the size of the box in which they appear.
    pub spread: Vec3,
    /// How many are alive at once.
    pub count: usize,
    pub life: f32,
    /// Along the axis of their cone, or zero.
    pub velocity: Vec3,
    /// The cone's half angle in radians.
    pub cone: f32,
    /// Along +Z.
    pub gravity: f32,
    /// At birth and at death.
    pub sizes: [f32; 2],
    pub colours: [Vec3; 2],
    pub image: Option<Arc<Image>>,
    /// Its box lies about the viewer, `position` away, and what leaves on one side comes in on the other.
    pub is_weather: bool,
    /// The light around it colours it. Fire and sparks shine by themselves.
    pub is_lit: bool,
    pub switch: Option<SwitchName>,
    /// Until it is switched.
    pub is_on: bool,
}

const SHORTEST_LIFE: f32 = 0.05;
/// Particles vary. These are the most by which one exceeds its emitter's life and speed.
const LIFE_VARIATION: f32 = 1.2;
const SPEED_VARIATION: f32 = 1.3;

struct WeatherKind {
    /// Upward speed.
    rise: f32,
    gravity: f32,
    life: f32,
    sizes: [f32; 2],
    /// The share of the wind's speed that it takes on.
    drift: f32,
}

impl WeatherKind {
    const SNOW: Self = Self { rise: -2.2, gravity: 0.0, life: 10.5, sizes: [0.26, 0.18], drift: 1.0 };
    const RAIN: Self = Self { rise: -18.0, gravity: -9.0, life: 1.9, sizes: [0.1, 0.05], drift: 0.5 };
    const VOID: Self = Self { rise: 1.2, gravity: 0.0, life: 6.0, sizes: [0.3, 0.1], drift: 1.0 };
    const PSYCHIC: Self = Self { rise: 2.4, ..Self::VOID };

    fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "1" | "snow" => Some(Self::SNOW),
            "2" | "rain" => Some(Self::RAIN),
            "3" | "void" | "void_realm" => Some(Self::VOID),
            "4" | "psychic" | "psychic_realm" => Some(Self::PSYCHIC),
            _ => None,
        }
    }
}

impl Emitter {
    pub(super) fn new(statement: &Statement, image: Option<Arc<Image>>) -> Self {
        let number = |name| bounded(statement, name);
        let yaw = Placement::new(DVec3::ZERO, statement.number(ArgId::Yaw), 0.0, 0.0);
        let axis = yaw.to_world(statement.triple([ArgId::DirX, ArgId::DirY, ArgId::DirZ]).normalize_or(DVec3::Z));
        let life = number(ArgId::Life).max(SHORTEST_LIFE);
        Self {
            position: statement.position(),
            spread: Vec3::splat(number(ArgId::Radius).abs()),
            count: (number(ArgId::Rate) * life).ceil() as usize,
            life,
            velocity: axis.as_vec3() * number(ArgId::Speed),
            cone: number(ArgId::Spread).clamp(0.0, 180.0).to_radians(),
            gravity: number(ArgId::Gravity),
            sizes: [ArgId::SizeStart, ArgId::SizeEnd].map(|name| number(name).max(0.0)),
            colours: [[ArgId::R, ArgId::G, ArgId::B], [ArgId::REnd, ArgId::GEnd, ArgId::BEnd]]
                .map(|names| colour(statement, names)),
            image,
            is_weather: false,
            is_lit: if statement.has(ArgId::Lit) { statement.is_on(ArgId::Lit) } else { is_matter(statement) },
            switch: SwitchName::of(statement),
            is_on: statement.is_on(ArgId::On),
        }
    }

    /// `None` for clear skies.
    pub(super) fn weather(statement: &Statement) -> Option<Self> {
        /// Half the size of the box around the viewer, and how far above the eye its centre is.
        const REACH: Vec3 = Vec3::new(26.0, 26.0, 17.0);
        const HEIGHT: f64 = 3.0;
        const CONE: f32 = 0.08;
        let WeatherKind { rise, gravity, life, sizes, drift } = WeatherKind::named(statement.text(ArgId::Type))?;
        let number = |name| bounded(statement, name);
        Some(Self {
            position: DVec3::Z * HEIGHT,
            spread: REACH,
            count: (number(ArgId::Density) * life).ceil() as usize,
            life,
            velocity: Vec3::new(
                number(ArgId::WindX) * drift,
                number(ArgId::WindY) * drift,
                rise * number(ArgId::Speed),
            ),
            cone: CONE,
            gravity,
            sizes,
            colours: [colour(statement, [ArgId::R, ArgId::G, ArgId::B]); 2],
            image: None,
            is_weather: true,
            is_lit: rise < 0.0,
            switch: None,
            is_on: true,
        })
    }

    /// All that its particles can reach.
    pub fn bounds(&self) -> Aabb {
        let life = LIFE_VARIATION * self.life;
        let velocity = SPEED_VARIATION * self.velocity;
        let sideways = (velocity.length() * 2.0 * math::sin(f64::from(self.cone / 2.0)) as f32) * life;
        let flight = velocity * life;
        let fall = Vec3::Z * self.gravity * life * life / 2.0;
        let path = Aabb::of([Vec3::ZERO, flight, fall, flight + fall].map(|point| self.position + point.as_dvec3()));
        let margin = (self.spread + sideways + self.sizes[0].max(self.sizes[1])).as_dvec3();
        Aabb { min: path.min - margin, max: path.max + margin }
    }
}

/// Whether an emitter's type names something that gives no light of its own.
fn is_matter(statement: &Statement) -> bool {
    const MATTER: [&str; 10] = ["smoke", "steam", "mist", "fog", "dust", "snow", "rain", "water", "leaves", "blood"];
    let name = statement.text(ArgId::Type).to_ascii_lowercase();
    MATTER.iter().any(|matter| name.contains(matter))
}

fn bounded(statement: &Statement, name: ArgId) -> f32 {
    statement.number(name).clamp(-limits::COORDINATE, limits::COORDINATE) as f32
}

fn colour(statement: &Statement, names: [ArgId; 3]) -> Vec3 {
    (statement.triple(names) / 255.0).as_vec3().clamp(Vec3::ZERO, Vec3::ONE)
}
