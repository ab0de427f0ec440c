//! How a kind of NPC watches, moves and takes a hit. A file that gives no size gets the original engine's ways.

use super::DefinitionReader;

/// How it moves while it sees its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MovementStyle {
    Rush,
    /// It sidesteps, at about its preferred distance.
    Strafe,
    /// It stands, and backs away from what comes nearer than its preferred distance.
    KeepDistance,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tactics {
    pub movement: MovementStyle,
    pub preferred_distance: f64,
    /// One that rushes comes no nearer, so that a large one can be seen whole.
    pub stop_distance: f64,
    /// How far above its target's feet one that hovers stays.
    pub fly_height: f64,
    /// In degrees a second.
    pub turn_speed: f64,
    pub gravity: f64,
    /// In degrees, until it is in a fight.
    pub field_of_view: f64,
    pub footstep_range: f64,
    /// How far its cry wakes others.
    pub wake_range: f64,
    /// For how many seconds it hunts a target that is hidden.
    pub search_seconds: f64,
    /// The seconds between noticing a target and attacking, and between two attacks.
    pub reaction_seconds: f64,
    pub pause_seconds: f64,
    /// It patrols without being told where.
    pub wanders: bool,
    /// It turns on an NPC that hurts it, and holds its fire while one is in the way.
    pub infights: bool,
}

impl Tactics {
    pub(super) fn read(reader: &DefinitionReader, is_sized: bool, aggro_range: f64) -> Self {
        let number = |key, original, own| reader.number_or(key, if is_sized { own } else { original });
        Self {
            movement: match reader.text("movement") {
                Some("strafe") => MovementStyle::Strafe,
                Some("keep_distance") => MovementStyle::KeepDistance,
                _ => MovementStyle::Rush,
            },
            preferred_distance: reader.number_or("preferred_distance", 8.0),
            stop_distance: reader.number_or("stop_distance", 0.0),
            fly_height: reader.number_or("fly_height", 3.0),
            turn_speed: reader.number_or("turn_speed", 540.0),
            gravity: number("gravity", 18.0, 40.0).clamp(1.0, 200.0),
            field_of_view: number("field_of_view", 360.0, 240.0).min(360.0),
            footstep_range: number("footstep_range", aggro_range, 6.0),
            wake_range: number("wake_range", 0.0, 25.0),
            search_seconds: number("search_time", 6.0, 45.0),
            reaction_seconds: number("reaction_time", 0.0, 0.4),
            pause_seconds: reader.number_or("attack_pause", 0.0),
            wanders: number("wander", 1.0, 0.0) > 0.0,
            infights: number("infight", 0.0, 1.0) > 0.0,
        }
    }
}

/// It flinches when `damage` has landed within about a second, and then not again for `cooldown`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PainRule {
    pub damage: f32,
    pub seconds: f64,
    pub cooldown: f64,
}

/// It covers `arc` degrees of the front, and lets the share `leak` of a hit through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shield {
    pub arc: f64,
    pub leak: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Toughness {
    /// The player's is 100. With none, nothing knocks it back.
    pub mass: Option<f64>,
    pub pain: Option<PainRule>,
    pub shield: Option<Shield>,
    /// The damage beyond its death that bursts it.
    pub burst_damage: Option<f32>,
    pub corpse_stays: bool,
    /// The shares of its health at which each later phase starts.
    pub phase_thresholds: Vec<f32>,
    /// The factor on its pace for each phase after the first.
    pub phase_pace: f64,
    pub roar_seconds: f64,
}

impl Toughness {
    pub(super) fn read(reader: &DefinitionReader, is_sized: bool) -> Self {
        let number = |key, own| reader.number_or(key, if is_sized { own } else { 0.0 });
        let positive = |key, own| Some(number(key, own)).filter(|value| *value > 0.0);
        let shares = reader.definition.stat_list("phases");
        Self {
            mass: positive("mass", 100.0).map(|mass| mass.max(10.0)),
            pain: positive("pain_damage", 15.0).map(|damage| PainRule {
                damage: damage as f32,
                seconds: reader.number_or("pain_time", 0.35),
                cooldown: reader.number_or("pain_cooldown", 1.0),
            }),
            shield: positive("shield_arc", 0.0)
                .map(|arc| Shield { arc: arc.min(360.0), leak: reader.number_or("shield_leak", 0.0).min(1.0) as f32 }),
            burst_damage: positive("gib_damage", 35.0).map(|damage| damage as f32),
            corpse_stays: number("corpse_stays", 1.0) > 0.0,
            phase_thresholds: shares.filter_map(|share| share.trim().parse().ok()).collect(),
            phase_pace: reader.number_or("phase_pace", 1.0).clamp(0.25, 2.0),
            roar_seconds: reader.number_or("roar_time", 1.5),
        }
    }
}
