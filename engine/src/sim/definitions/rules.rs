//! The numbers by which a world is played. Each defaults to the original engine's.

use super::{CombatRules, RuleReader};
use crate::world::World;

/// The original's walk, before the factor in the `Player` definition.
pub const BASE_SPEED: f64 = 5.4;
const TOP_SPEED: f64 = 540.0;
const LARGEST_FACTOR: f64 = 100.0;

/// Speeds are in units a second. Gravity and the jump are in [`crate::world::Physics`], since zones change them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MovementRules {
    pub speed: f64,
    /// The factor on the speed while the sprint button is held. Below 1 the button walks.
    pub sprint: f64,
    /// How many times its speed the player gains in a second. With zero it starts and stops at once.
    pub acceleration: f64,
    /// The share of its speed that the ground or water takes in a second, counted as no less than `stop_speed`.
    pub friction: f64,
    pub stop_speed: f64,
    /// The speed in any direction that full acceleration gives in the air. It is what lets strafing turn and gain.
    pub air_speed: f64,
    /// A weaker acceleration in the air, up to the full speed.
    pub air_steering: f64,
    /// The ledge that is still stepped onto in the middle of a jump.
    pub air_step: f64,
    /// For this many seconds a jump still works past an edge, or waits for a landing. With zero, holding the button
    /// jumps again and again.
    pub jump_grace: f64,
    /// With zero, water only slows a fall. Otherwise one who is in to the waist swims where they look.
    pub swim_speed: f64,
}

impl MovementRules {
    pub fn of(world: &World) -> Self {
        let rules = RuleReader::of(world);
        let player = world.assets().scripts().get("Player");
        let factor = player.and_then(|player| player.number("movement_speed").or(player.stat_number("movement_speed")));
        let own_speed = BASE_SPEED * f64::from(factor.unwrap_or(1.0)).clamp(0.0, LARGEST_FACTOR);
        let speed = |key, original| rules.number_or(key, original).min(TOP_SPEED);
        let factor = |key, original| rules.number_or(key, original).min(LARGEST_FACTOR);
        Self {
            speed: speed("speed", own_speed),
            sprint: rules.number_or("sprint", 1.6).min(4.0),
            acceleration: factor("acceleration", 0.0),
            friction: factor("friction", 4.0),
            stop_speed: speed("stop_speed", 5.0),
            air_speed: speed("air_speed", 0.0),
            air_steering: factor("air_steering", 0.0),
            air_step: rules.number_or("air_step", 1.0),
            jump_grace: rules.number_or("jump_grace", 0.0),
            swim_speed: speed("swim_speed", 0.0),
        }
    }

    /// Whether the player has a velocity that its input only changes.
    pub fn has_inertia(&self) -> bool {
        self.acceleration > 0.0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    /// The death that ends the game. With none, death leads back to the last checkpoint.
    pub lives: Option<u32>,
    /// The seconds under water before drowning starts. With none it never does.
    pub breath: Option<f64>,
    pub combat: CombatRules,
}

impl Rules {
    pub const MOST_LIVES: u32 = 9;

    pub fn of(world: &World) -> Self {
        let rules = RuleReader::of(world);
        Self {
            lives: Some(rules.number_or("lives", 3.0) as u32)
                .map(|lives| lives.min(Self::MOST_LIVES))
                .filter(|lives| *lives > 0),
            breath: rules.number("breath").filter(|seconds| *seconds > 0.0),
            combat: CombatRules::read(&rules),
        }
    }
}
