//! The kinds of NPC.

use glam::DVec3;
use serde::{Deserialize, Serialize};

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
    pub shape: PawnShape,
    pub blood: Blood,
    /// It has a health bar, under this title.
    pub boss_title: Option<String>,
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

/// An NPC's box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PawnShape {
    pub size: DVec3,
    /// It stops the player and other NPCs that block, and no solid lets it through.
    pub blocks: bool,
    /// How much larger shots find it.
    pub hitbox_scale: f64,
}

impl Default for PawnShape {
    fn default() -> Self {
        Self { size: PawnType::SIZE, blocks: false, hitbox_scale: 1.0 }
    }
}

impl PawnShape {
    const SIZES: std::ops::RangeInclusive<f64> = 0.25..=16.0;

    pub(in crate::sim) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    fn read(reader: &DefinitionReader) -> Self {
        let side = |key| reader.number(key).map(|side| side.clamp(*Self::SIZES.start(), *Self::SIZES.end()));
        let (width, height) = (side("width"), side("height"));
        if width.is_none() && height.is_none() {
            // A larger model scale is likely to be a change of units.
            let is_size = |scale: &f64| (1.0..=PawnType::LARGEST_HITBOX_SCALE).contains(scale);
            return Self {
                hitbox_scale: reader.number("model_scale").filter(is_size).unwrap_or(1.0),
                ..Self::default()
            };
        }
        let size = DVec3::splat(width.unwrap_or(PawnType::SIZE.x)).with_z(height.unwrap_or(PawnType::SIZE.z));
        Self { size, blocks: true, hitbox_scale: 1.0 }
    }
}

/// What flies from its wounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blood {
    Red,
    Green,
    Sparks,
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
    /// Of one whose file gives no size.
    pub const SIZE: DVec3 = DVec3::new(1.0, 1.0, 1.8);
    pub(in crate::sim) const LARGEST_HITBOX_SCALE: f64 = 3.0;

    /// How much larger than usual shots find it.
    pub fn hitbox_scale(&self) -> f64 {
        self.shape.hitbox_scale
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
            shape: PawnShape::read(reader),
            blood: match reader.text("blood") {
                Some("green") => Blood::Green,
                Some("sparks") => Blood::Sparks,
                _ => Blood::Red,
            },
            boss_title: reader.text("boss_title").map(Into::into),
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
