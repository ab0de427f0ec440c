//! One of an NPC's attacks: an `[attack KIND]` section of its file.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{DefinitionReader, Gun};
use crate::sim::sounds::built_in_sound;

const TOP_SPEED: f64 = 100.0;
/// Of a burst, a fan or a summons.
const LARGEST_COUNT: f64 = 64.0;
const BEAM_RANGE: f64 = 200.0;
const WARNING_COLOUR: Vec3 = Vec3::new(1.0, 0.35, 0.15);

#[derive(Clone, Debug, PartialEq)]
pub enum PawnAttackKind {
    Melee,
    /// With a gun whose shots land at once, it is a beam, and its aim shows.
    Shot(Gun),
    /// A shot on whatever arc reaches the target.
    Lob(Gun),
    /// It lands on nothing that is more than `height` above it.
    Leap {
        speed: f64,
        height: f64,
    },
    Charge {
        speed: f64,
        seconds: f64,
    },
    /// A blast on the ground, `reach` ahead of it.
    Slam {
        radius: f64,
        reach: f64,
    },
    /// `count` at a time, up to `most` alive.
    Summon {
        pawn: String,
        count: u32,
        most: usize,
    },
}

/// Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct PawnAttack {
    pub kind: PawnAttackKind,
    pub range: RangeInclusive<f64>,
    pub phases: RangeInclusive<u32>,
    /// It is only for a target that the NPC cannot get at.
    pub is_for_unreachable: bool,
    pub damage: f32,
    /// The speed that a blow gives its target.
    pub knockback: f64,
    /// From its start until it lands.
    pub windup: f64,
    /// For this last part of the wind-up, it no longer follows its target.
    pub lock: f64,
    /// From its last blow until the NPC can move again.
    pub recovery: f64,
    /// From its end until it can be used again.
    pub cooldown: f64,
    /// How many times it lands, and how far apart.
    pub burst: u32,
    pub burst_interval: f64,
    /// How many shots leave at once, and how many degrees apart.
    pub fan: u32,
    pub fan_angle: f64,
    /// The share of its target's motion that it allows for.
    pub lead: f64,
    /// The share of its speed at which the NPC closes in during the wind-up.
    pub advance: f64,
    /// Above the NPC's feet, and ahead of its middle.
    pub muzzle_height: Option<f64>,
    pub muzzle_reach: Option<f64>,
    pub colour: Vec3,
    pub(in crate::sim) clip: String,
    pub(in crate::sim) windup_sound: String,
    pub(in crate::sim) sound: String,
}

impl PawnAttack {
    pub fn gun(&self) -> Option<&Gun> {
        match &self.kind {
            PawnAttackKind::Shot(gun) | PawnAttackKind::Lob(gun) => Some(gun),
            _ => None,
        }
    }

    /// When its last blow lands.
    pub fn last_blow(&self) -> f64 {
        self.windup + f64::from(self.burst - 1) * self.burst_interval
    }

    /// The one attack of a file that has no section for any.
    pub(super) fn of_plain_file(reader: &DefinitionReader, clip: &str, windup_sound: &str) -> Self {
        let kind = if reader.number_or("projectile_speed", 0.0) > 0.0 { "shot" } else { "melee" };
        Self { range: 0.0..=reader.number_or("attackRange", 1.5), ..Self::read(kind, reader, clip, windup_sound) }
    }

    pub(super) fn read(kind: &str, reader: &DefinitionReader, clip: &str, windup_sound: &str) -> Self {
        let count = |key, default| reader.number_or(key, default).clamp(1.0, LARGEST_COUNT) as u32;
        let speed = reader.number_or("speed", 24.0).clamp(1.0, TOP_SPEED);
        let kind = match kind {
            "shot" => PawnAttackKind::Shot(Gun::read(reader)),
            "beam" => PawnAttackKind::Shot(Gun { hitscan: Some(BEAM_RANGE), ..Gun::read(reader) }),
            "lob" => PawnAttackKind::Lob(Gun::read(reader)),
            "leap" => PawnAttackKind::Leap { speed, height: reader.number_or("height", 8.0) },
            "charge" => PawnAttackKind::Charge { speed, seconds: reader.number_or("duration", 1.5) },
            "slam" => PawnAttackKind::Slam {
                radius: reader.number_or("radius", 6.0).max(1.0),
                reach: reader.number_or("reach", 0.0),
            },
            "summon" => PawnAttackKind::Summon {
                pawn: reader.text("pawn").unwrap_or_default().to_owned(),
                count: count("count", 1.0),
                most: count("most", 4.0) as usize,
            },
            _ => PawnAttackKind::Melee,
        };
        let (usual_range, usual_sound) = match kind {
            PawnAttackKind::Melee => (2.0, "npc_strike"),
            PawnAttackKind::Slam { radius, .. } => (radius, "npc_strike"),
            PawnAttackKind::Leap { .. } | PawnAttackKind::Charge { .. } => (15.0, "npc_strike"),
            PawnAttackKind::Shot(_) | PawnAttackKind::Lob(_) => (30.0, "npc_shot"),
            PawnAttackKind::Summon { .. } => (60.0, "teleport"),
        };
        let usual_colour =
            if matches!(kind, PawnAttackKind::Shot(_) | PawnAttackKind::Lob(_)) { Gun::TRACER } else { WARNING_COLOUR };
        let colour = reader.colour("projectile_color").unwrap_or(usual_colour);
        Self {
            kind,
            range: reader.number_or("min_range", 0.0)..=reader.number_or("range", usual_range),
            phases: reader.number_or("first_phase", 1.0) as u32..=reader.number_or("last_phase", f64::MAX) as u32,
            is_for_unreachable: reader.text("when") == Some("unreachable"),
            damage: reader.number_or("damage", 10.0) as f32,
            knockback: reader.number_or("knockback", 0.0),
            windup: reader.number_or("windup", 0.4),
            lock: reader.number_or("lock", 0.0),
            recovery: reader.number_or("recovery", 0.6),
            cooldown: reader.number_or("cooldown", 0.0),
            burst: count("burst", 1.0),
            burst_interval: reader.number_or("burst_interval", 0.15),
            fan: count("fan", 1.0),
            fan_angle: reader.number_or("fan_angle", 10.0),
            lead: reader.number_or("lead", 0.0).min(2.0),
            advance: reader.number_or("advance", 0.0).min(1.0),
            muzzle_height: reader.number("muzzle_height"),
            muzzle_reach: reader.number("muzzle_reach"),
            colour,
            clip: reader.text("anim").unwrap_or(clip).to_owned(),
            windup_sound: reader.path("windup_sound").unwrap_or(windup_sound.to_owned()),
            sound: reader.path("sound").unwrap_or(built_in_sound(usual_sound)),
        }
    }
}
