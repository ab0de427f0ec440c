//! What sends out particles: emitters and the weather.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::{
    assets::Image,
    document::{ArgId, Statement},
    geometry::{Aabb, Placement},
    limits,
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
}

impl Emitter {
    pub(super) fn new(statement: &Statement, image: Option<Arc<Image>>) -> Self {
        let number = |name| bounded(statement, name);
        let yaw = Placement::new(DVec3::ZERO, statement.number(ArgId::Yaw), 0.0, 0.0);
        let axis = yaw.to_world(statement.triple([ArgId::DirX, ArgId::DirY, ArgId::DirZ]).normalize_or(DVec3::Z));
        let life = number(ArgId::Life).max(0.05);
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
        }
    }

    /// `None` for clear skies.
    pub(super) fn weather(statement: &Statement) -> Option<Self> {
        const REACH: f32 = 26.0;
        let (rise, gravity, life, sizes, drift) = match &*statement.text(ArgId::Type).to_ascii_lowercase() {
            "1" | "snow" => (-2.2, 0.0, 10.5, [0.26, 0.18], 1.0),
            "2" | "rain" => (-18.0, -9.0, 1.9, [0.1, 0.05], 0.5),
            "3" | "void" | "void_realm" => (1.2, 0.0, 6.0, [0.3, 0.1], 1.0),
            "4" | "psychic" | "psychic_realm" => (2.4, 0.0, 6.0, [0.3, 0.1], 1.0),
            _ => return None,
        };
        let number = |name| bounded(statement, name);
        Some(Self {
            position: DVec3::Z * 3.0,
            spread: Vec3::new(REACH, REACH, 17.0),
            count: (number(ArgId::Density) * life).ceil() as usize,
            life,
            velocity: Vec3::new(
                number(ArgId::WindX) * drift,
                number(ArgId::WindY) * drift,
                rise * number(ArgId::Speed),
            ),
            cone: 0.08,
            gravity,
            sizes,
            colours: [colour(statement, [ArgId::R, ArgId::G, ArgId::B]); 2],
            image: None,
            is_weather: true,
        })
    }

    /// All that its particles can reach. They live up to 1.2 times `life`, at up to 1.3 times the speed.
    pub fn bounds(&self) -> Aabb {
        let (life, velocity) = (1.2 * self.life, 1.3 * self.velocity);
        let sideways = (velocity.length() * 2.0 * (self.cone / 2.0).sin()) * life;
        let (flight, fall) = (velocity * life, Vec3::Z * self.gravity * life * life / 2.0);
        let path = Aabb::of([Vec3::ZERO, flight, fall, flight + fall].map(|point| self.position + point.as_dvec3()));
        let margin = (self.spread + sideways + self.sizes[0].max(self.sizes[1])).as_dvec3();
        Aabb { min: path.min - margin, max: path.max + margin }
    }
}

fn bounded(statement: &Statement, name: ArgId) -> f32 {
    statement.number(name).clamp(-limits::COORDINATE, limits::COORDINATE) as f32
}

fn colour(statement: &Statement, names: [ArgId; 3]) -> Vec3 {
    (statement.triple(names) / 255.0).as_vec3().clamp(Vec3::ZERO, Vec3::ONE)
}
