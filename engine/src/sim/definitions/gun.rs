//! What a shot is like, whether the player, an NPC or a trap fires it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::DefinitionReader;
use crate::world::Blast;

const MOST_PELLETS: f64 = 256.0;
const WIDEST_CONE: f64 = 90.0;
const DEFAULT_BLAST_RADIUS: f64 = 7.0;

/// What the client draws behind a shot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trail {
    #[default]
    Tracer,
    Smoke,
    Fire,
    Rail,
    None,
}

impl Trail {
    fn named(name: &str) -> Self {
        match name.to_lowercase().as_str() {
            "smoke" => Self::Smoke,
            "fire" => Self::Fire,
            "rail" => Self::Rail,
            "none" => Self::None,
            _ => Self::Tracer,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gun {
    pub speed: f64,
    pub lifetime: f64,
    pub pellets: u32,
    /// In degrees: between pellets, which fan out sideways, or how far a single shot strays.
    pub spread: f64,
    /// In degrees from the aim to the rim of a round pattern. It takes the place of `spread`.
    pub cone: f64,
    pub colour: Vec3,
    /// With this range, the shot lands at once and nothing flies.
    pub hitscan: Option<f64>,
    /// How many bodies a hitscan passes through.
    pub pierce: u32,
    /// In units a second, each second.
    pub gravity: f64,
    /// The speed that a projectile has upward of the aim.
    pub lift: f64,
    /// The share of its speed that a projectile keeps off a solid. With none it ends there.
    pub bounce: f64,
    /// It goes off wherever the shot ends, and when its lifetime does.
    pub blast: Option<Blast>,
    /// The speed that each pellet gives the body that it hits.
    pub knockback: f64,
    /// A path for `Assets::model`.
    pub model: Option<String>,
    pub trail: Trail,
    /// What is thrown or spat has none.
    pub has_flash: bool,
    /// In place of the usual one, where it meets a solid.
    pub impact_sound: Option<String>,
}

impl Default for Gun {
    fn default() -> Self {
        Self {
            speed: 20.0,
            lifetime: 2.0,
            pellets: 1,
            spread: 0.0,
            cone: 0.0,
            colour: Self::TRACER,
            hitscan: None,
            pierce: 0,
            gravity: Self::GRAVITY,
            lift: 0.0,
            bounce: 0.0,
            blast: None,
            knockback: 0.0,
            model: None,
            trail: Trail::Tracer,
            has_flash: true,
            impact_sound: None,
        }
    }
}

impl Gun {
    pub const TRACER: Vec3 = Vec3::new(1.0, 0.85, 0.5);
    /// Of a gun that states none.
    pub const GRAVITY: f64 = 5.0;

    /// Whether one shot is within the `room` that is left for projectiles.
    pub(in crate::sim) fn fits_in(&self, room: usize) -> bool {
        self.hitscan.is_some() || self.pellets.max(1) as usize <= room
    }

    pub(super) fn read(reader: &DefinitionReader) -> Self {
        let usual = Self::default();
        let positive = |key| reader.number(key).filter(|value| *value > 0.0);
        Self {
            speed: reader.number_or("projectile_speed", usual.speed),
            lifetime: reader.number("projectile_lifetime").unwrap_or(reader.number_or("lifetime", usual.lifetime)),
            pellets: reader.number_or("projectile_count", 1.0).clamp(1.0, MOST_PELLETS) as u32,
            spread: reader.number_or("spread", 0.0),
            cone: reader.number_or("cone", 0.0).min(WIDEST_CONE),
            colour: reader.colour("projectile_color").unwrap_or(usual.colour),
            hitscan: positive("hitscan_range"),
            pierce: reader.number_or("pierce", 0.0) as u32,
            gravity: reader.number_or("projectile_gravity", usual.gravity),
            lift: reader.number_or("projectile_lift", 0.0),
            bounce: reader.number_or("bounce", 0.0).min(1.0),
            blast: positive("blast_damage").map(|damage| Blast {
                damage: damage as f32,
                radius: positive("blast_radius").unwrap_or(DEFAULT_BLAST_RADIUS),
            }),
            knockback: reader.number_or("knockback", 0.0),
            model: reader.path("projectile_mesh"),
            trail: reader.text("trail").map_or(usual.trail, Trail::named),
            has_flash: !reader.text("flash").is_some_and(|flash| flash.eq_ignore_ascii_case("none")),
            impact_sound: reader.path("impact_sound"),
        }
    }
}
