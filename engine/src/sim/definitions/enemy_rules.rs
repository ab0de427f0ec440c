//! The part of a rule set that says what the difficulty does to NPCs.

use super::RuleReader;
use crate::world::{Difficulty, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EnemyRules {
    /// The factor on how fast they wind up, recover and attack again.
    pub pace: f64,
    /// The factor on how far they lead a moving target.
    pub lead: f64,
}

impl EnemyRules {
    pub fn of(world: &World, difficulty: Difficulty) -> Self {
        let rules = RuleReader::of(world);
        let [pace, lead] = match difficulty {
            Difficulty::Easy => ["enemy_pace_easy", "enemy_lead_easy"],
            Difficulty::Normal => ["enemy_pace_normal", "enemy_lead_normal"],
            Difficulty::Hard => ["enemy_pace_hard", "enemy_lead_hard"],
        };
        Self { pace: rules.number_or(pace, 1.0).clamp(0.1, 10.0), lead: rules.number_or(lead, 1.0).min(2.0) }
    }
}
