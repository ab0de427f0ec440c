//! The keys of an NPC's `.cfg` file, and what each takes.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::PropertyValue;

const MOST_PHASES: usize = 8;
/// Of an NPC's box.
pub const PAWN_SIDES: RangeInclusive<f64> = 0.25..=16.0;

#[derive(Clone, Copy, PartialEq)]
pub enum KeyType {
    Number,
    /// Of a box.
    Side,
    Text,
    Path,
    OneOf(&'static [&'static str]),
    Colour,
    /// A list of numbers between 0 and 1.
    Shares,
}

pub type KeyGroup = (KeyType, &'static [&'static str]);

#[rustfmt::skip]
pub const FILE_KEYS: &[KeyGroup] = &[
    (KeyType::Number, &[
        "maxHealth", "speed", "aggroRange", "attackRange", "damage", "hover", "hover_amplitude", "hover_speed",
        "model_scale", "anim_speed", "hearRange", "windup", "recovery", "xp",
        "projectile_speed", "projectile_lifetime", "projectile_count", "spread", "cone", "hitscan_range", "pierce",
        "projectile_gravity", "projectile_lift", "bounce", "blast_damage", "blast_radius", "knockback",
        "preferred_distance", "stop_distance", "fly_height", "turn_speed", "gravity", "field_of_view", "footstep_range",
        "wake_range", "search_time", "reaction_time", "attack_pause", "wander", "infight",
        "mass", "pain_damage", "pain_time", "pain_cooldown", "shield_arc", "shield_leak", "gib_damage", "corpse_stays",
        "phase_pace", "roar_time", "drop_chance",
    ]),
    (KeyType::Side, &["width", "height"]),
    (KeyType::Text, &[
        "name", "mesh_type", "boss_title", "drop",
        "anim_idle", "anim_patrol", "anim_chase", "anim_return", "anim_attack", "anim_death", "anim_pain",
        "anim_strafe", "anim_roar",
    ]),
    (KeyType::Path, &[
        "sprite_path", "scream_path", "model_path", "model_texture", "animfile", "pain_sound", "death_sound",
        "projectile_mesh", "impact_sound",
    ]),
    TRAIL,
    (KeyType::OneOf(&["red", "green", "sparks"]), &["blood"]),
    (KeyType::OneOf(&["rush", "strafe", "keep_distance"]), &["movement"]),
    (KeyType::Shares, &["phases"]),
];

/// Those of a file with no attack section, which such a section replaces.
pub const PLAIN_ATTACK_KEYS: &[&str] = &[
    "attackRange",
    "damage",
    "windup",
    "recovery",
    "projectile_speed",
    "projectile_lifetime",
    "projectile_count",
    "spread",
];

#[rustfmt::skip]
pub const ATTACK_KEYS: &[KeyGroup] = &[
    (KeyType::Number, &[
        "range", "min_range", "first_phase", "last_phase", "damage", "knockback", "windup", "lock", "recovery",
        "cooldown", "burst", "burst_interval", "lead", "advance", "muzzle_height", "muzzle_reach",
    ]),
    (KeyType::Text, &["anim"]),
    (KeyType::Path, &["sound", "windup_sound"]),
    (KeyType::OneOf(&["always", "unreachable"]), &["when"]),
    (KeyType::Colour, &["projectile_color"]),
];

const TRAIL: KeyGroup = (KeyType::OneOf(&["tracer", "smoke", "fire", "rail", "none"]), &["trail"]);
const VOLLEY: KeyGroup =
    (KeyType::Number, &["fan", "fan_angle", "projectile_count", "spread", "cone", "blast_damage", "blast_radius"]);
const PROJECTILE_KEYS: &[KeyGroup] = &[
    VOLLEY,
    TRAIL,
    (KeyType::OneOf(&["star", "none"]), &["flash"]),
    (KeyType::Number, &["projectile_speed", "projectile_lifetime", "projectile_gravity", "bounce"]),
    (KeyType::Path, &["projectile_mesh", "impact_sound"]),
];

/// Each with the keys that it has beyond [`ATTACK_KEYS`].
pub const ATTACK_KINDS: &[(&str, &[KeyGroup])] = &[
    ("melee", &[]),
    ("shot", PROJECTILE_KEYS),
    ("lob", PROJECTILE_KEYS),
    ("beam", &[VOLLEY, TRAIL, (KeyType::Number, &["pierce"])]),
    ("leap", &[(KeyType::Number, &["speed", "height"])]),
    ("charge", &[(KeyType::Number, &["speed", "duration"])]),
    ("slam", &[(KeyType::Number, &["radius", "reach"])]),
    ("summon", &[(KeyType::Number, &["count", "most"]), (KeyType::Text, &["pawn"])]),
];

/// Whether a key's value names a file.
pub fn is_pawn_path_key(key: &str) -> bool {
    let groups = FILE_KEYS.iter().chain(ATTACK_KEYS).chain(PROJECTILE_KEYS);
    groups.filter(|(kind, _)| *kind == KeyType::Path).any(|(_, keys)| keys.contains(&key))
}

fn number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite() && *number >= 0.0)
}

impl KeyType {
    pub fn read(self, text: &str) -> Option<PropertyValue> {
        let numbers = || text.trim_matches(['(', ')']).split(',').map(number).collect::<Option<Vec<f32>>>();
        match self {
            Self::Number => number(text).map(PropertyValue::Number),
            Self::Side => number(text).filter(|side| PAWN_SIDES.contains(&f64::from(*side))).map(PropertyValue::Number),
            Self::Text | Self::Path => Some(PropertyValue::Text(text.to_owned())),
            Self::OneOf(words) => words
                .iter()
                .find(|word| word.eq_ignore_ascii_case(text))
                .map(|word| PropertyValue::Text((*word).into())),
            Self::Colour => Some(PropertyValue::Vector(Vec3::from_array(numbers()?.try_into().ok()?))),
            Self::Shares => {
                let shares = numbers()?;
                let is_sound = shares.len() <= MOST_PHASES && shares.iter().all(|share| *share > 0.0 && *share < 1.0);
                is_sound.then(|| PropertyValue::Text(text.trim_matches(['(', ')']).to_owned()))
            }
        }
    }

    /// For a message.
    pub fn wanted(self) -> String {
        match self {
            Self::Number => "a number, zero or more, written like 12 or 1.5".into(),
            Self::Side => format!("a number from {} to {}", PAWN_SIDES.start(), PAWN_SIDES.end()),
            Self::Text | Self::Path => "text".into(),
            Self::OneOf(words) => format!("one of {}", words.join(", ")),
            Self::Colour => "red, green and blue, written like 1, 0.5, 0".into(),
            Self::Shares => {
                format!("up to {MOST_PHASES} shares of its health between 0 and 1, written like 0.66, 0.33")
            }
        }
    }
}
