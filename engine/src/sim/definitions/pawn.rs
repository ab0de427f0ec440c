//! The kinds of NPC.

use glam::DVec3;

use super::{DefinitionReader, Gun, ModelRef};
use crate::sim::event::built_in_sound;

const TOP_SPEED: f64 = 100.0;
const DEFAULT_HEARING_RANGE: f64 = 24.0;
const HEALTH_FOR_ONE_XP: f64 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub struct PawnType {
    pub name: String,
    pub model: ModelRef,
    /// An image that shows in place of a model, if the file names none that is there.
    pub sprite: Option<String>,
    pub health: f32,
    pub speed: f64,
    /// How far it sees.
    pub aggro_range: f64,
    /// How far it hears a gun.
    pub hearing_range: f64,
    pub attack_range: f64,
    pub damage: f32,
    /// From the start of an attack until it lands.
    pub windup_seconds: f64,
    /// From then until it can move or attack again.
    pub recovery_seconds: f64,
    /// With one it shoots, and otherwise it strikes.
    pub gun: Option<Gun>,
    /// `None` if it walks.
    pub hover: Option<HoverBob>,
    pub experience: f64,
    pub scream: String,
    pub(in crate::sim) clips: PawnClips,
}

/// How an NPC that hovers bobs up and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HoverBob {
    pub amplitude: f64,
    /// In radians a second.
    pub speed: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::sim) struct PawnClips {
    pub idle: String,
    pub patrol: String,
    pub chase: String,
    pub going_home: String,
    pub attack: String,
    pub death: String,
    pub speed: f64,
}

impl PawnType {
    pub const SIZE: DVec3 = DVec3::new(1.0, 1.0, 1.8);
    pub(in crate::sim) const LARGEST_HITBOX_SCALE: f64 = 3.0;

    /// How much larger than usual shots find it. A larger model scale is likely to be a change of units.
    pub fn hitbox_scale(&self) -> f64 {
        if (1.0..=Self::LARGEST_HITBOX_SCALE).contains(&self.model.scale) { self.model.scale } else { 1.0 }
    }

    pub(super) fn read(reader: &DefinitionReader) -> Self {
        let name = reader.definition.name.clone();
        let clip = |key, default: &str| reader.text(key).unwrap_or(default).to_owned();
        let health = reader.number_or("maxHealth", 100.0).max(1.0);
        let aggro_range = reader.number_or("aggroRange", 6.0);
        let model = reader.path("model_path");
        Self {
            sprite: reader
                .path("sprite_path")
                .filter(|_| model.as_ref().is_none_or(|model| reader.assets.find(model).is_none())),
            model: ModelRef {
                path: model.unwrap_or(format!("GameData/Models/Npc/{name}.glb")),
                texture: reader.path("model_texture"),
                scale: reader.number_or("model_scale", 1.0),
            },
            name,
            health: health as f32,
            speed: reader.number_or("speed", 3.8).min(TOP_SPEED),
            aggro_range,
            hearing_range: reader.number_or("hearRange", aggro_range.max(DEFAULT_HEARING_RANGE)),
            attack_range: reader.number_or("attackRange", 1.5),
            damage: reader.number_or("damage", 10.0) as f32,
            windup_seconds: reader.number_or("windup", 0.4),
            recovery_seconds: reader.number_or("recovery", 0.6),
            gun: (reader.number_or("projectile_speed", 0.0) > 0.0).then(|| Gun::read(reader)),
            hover: (reader.number_or("hover", 0.0) > 0.0).then(|| HoverBob {
                amplitude: reader.number_or("hover_amplitude", 0.35),
                speed: reader.number_or("hover_speed", 1.6),
            }),
            experience: reader.number_or("xp", (health / HEALTH_FOR_ONE_XP).round()),
            scream: reader.path("scream_path").unwrap_or(built_in_sound("npc_alert")),
            clips: PawnClips {
                idle: clip("anim_idle", "Idle"),
                patrol: clip("anim_patrol", "Walk"),
                chase: clip("anim_chase", "Walk"),
                going_home: clip("anim_return", "Walk"),
                attack: clip("anim_attack", "Attack"),
                death: clip("anim_death", "Death"),
                speed: reader.number_or("anim_speed", 1.0),
            },
        }
    }
}
