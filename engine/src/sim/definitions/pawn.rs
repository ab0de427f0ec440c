//! The kinds of NPC.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{DefinitionReader, ModelRef, PawnAttack, PawnAttackKind, Tactics, Toughness};
use crate::{
    script::{Definition, PAWN_SIDES},
    sim::sounds::built_in_sound,
};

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
    /// There is at least one.
    pub attacks: Vec<PawnAttack>,
    /// The longest of its attacks' ranges.
    pub attack_range: f64,
    pub tactics: Tactics,
    pub toughness: Toughness,
    /// `None` if it walks.
    pub hover: Option<HoverBob>,
    pub experience: f64,
    /// The item that it may leave when it dies, and how likely that is, from 0 to 1.
    pub drop: Option<String>,
    pub drop_chance: f64,
    pub scream: String,
    pub(in crate::sim) pain_sound: Option<String>,
    pub(in crate::sim) death_sound: String,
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
    /// Whether a definition can give it.
    pub(in crate::sim) fn is_sound(&self) -> bool {
        self.size.to_array().iter().all(|side| PAWN_SIDES.contains(side)) && self.hitbox_scale >= 1.0
    }

    pub(in crate::sim) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    fn read(reader: &DefinitionReader) -> Self {
        let side = |key| reader.number(key).map(|side| side.clamp(*PAWN_SIDES.start(), *PAWN_SIDES.end()));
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
    pub strafe: String,
    pub pain: String,
    pub roar: String,
    pub death: String,
    pub speed: f64,
}

impl PawnType {
    /// Of one whose file gives no size.
    pub const SIZE: DVec3 = DVec3::new(1.0, 1.0, 1.8);
    const LARGEST_HITBOX_SCALE: f64 = 3.0;

    /// It hovers, and goes round solids.
    pub fn flies(&self) -> bool {
        self.hover.is_some() && self.shape.blocks
    }

    /// It hovers at one height, and nothing stops it.
    pub fn passes_walls(&self) -> bool {
        self.hover.is_some() && !self.shape.blocks
    }

    /// It has an attack that goes in a straight line.
    pub(in crate::sim) fn shoots(&self) -> bool {
        self.attacks.iter().any(|attack| matches!(attack.kind, PawnAttackKind::Shot(_)))
    }

    pub(super) fn read(reader: &DefinitionReader) -> Self {
        let name = reader.definition.name.clone();
        let clip = |key: &str, default: &str| reader.text(key).unwrap_or(default).to_owned();
        let health = reader.number_or("maxHealth", 100.0).max(1.0);
        let aggro_range = reader.number_or("aggroRange", 6.0);
        let model = reader.path("model_path");
        let shape = PawnShape::read(reader);
        let voice = |what: &str| {
            Some(format!("GameData/Sounds/Npc/{name}_{what}.wav")).filter(|path| reader.assets.find(path).is_some())
        };
        let scream = reader.path("scream_path").or_else(|| voice("alert")).unwrap_or(built_in_sound("npc_alert"));
        let pain_sound = reader.path("pain_sound").or_else(|| voice("pain"));
        let death_sound = reader.path("death_sound").or_else(|| voice("death")).unwrap_or(built_in_sound("npc_death"));
        let windup_sound = voice("attack").unwrap_or(built_in_sound("npc_windup"));
        let attacks = read_attacks(reader, &clip("anim_attack", "Attack"), &windup_sound);
        Self {
            sprite: reader
                .path("sprite_path")
                .filter(|_| model.as_ref().is_none_or(|model| reader.assets.find(model).is_none())),
            model: ModelRef {
                path: model.unwrap_or(format!("GameData/Models/Npc/{name}.glb")),
                texture: reader.path("model_texture"),
                scale: reader.number_or("model_scale", 1.0),
            },
            shape,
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
            attack_range: attacks.iter().map(|attack| *attack.range.end()).fold(0.0, f64::max),
            attacks,
            tactics: Tactics::read(reader, shape.blocks, aggro_range),
            toughness: Toughness::read(reader, shape.blocks),
            hover: (reader.number_or("hover", 0.0) > 0.0).then(|| HoverBob {
                amplitude: reader.number_or("hover_amplitude", 0.35),
                speed: reader.number_or("hover_speed", 1.6),
            }),
            experience: reader.number_or("xp", (health / HEALTH_FOR_ONE_XP).round()),
            drop: reader.text("drop").map(Into::into),
            drop_chance: reader.number_or("drop_chance", 1.0),
            scream,
            pain_sound,
            death_sound,
            clips: PawnClips {
                idle: clip("anim_idle", "Idle"),
                patrol: clip("anim_patrol", "Walk"),
                chase: clip("anim_chase", "Walk"),
                going_home: clip("anim_return", "Walk"),
                strafe: clip("anim_strafe", &clip("anim_chase", "Walk")),
                pain: clip("anim_pain", "Pain"),
                roar: clip("anim_roar", "Roar"),
                death: clip("anim_death", "Death"),
                speed: reader.number_or("anim_speed", 1.0),
            },
        }
    }
}

fn read_attacks(reader: &DefinitionReader, clip: &str, windup_sound: &str) -> Vec<PawnAttack> {
    let Definition { name, kind, file, variants, .. } = reader.definition;
    if variants.is_empty() {
        return vec![PawnAttack::of_plain_file(reader, clip, windup_sound)];
    }
    let attacks = variants.iter().map(|section| {
        let definition = Definition {
            name: name.clone(),
            kind: *kind,
            file: file.clone(),
            line: section.line,
            keys: Vec::new(),
            stats: section.keys.clone(),
            hooks: Vec::new(),
            variants: Vec::new(),
        };
        PawnAttack::read(&section.name, &DefinitionReader { definition: &definition, ..*reader }, clip, windup_sound)
    });
    attacks.collect()
}
