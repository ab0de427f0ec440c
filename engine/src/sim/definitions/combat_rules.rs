//! The part of a rule set that is about fighting and items.

#[derive(Clone, Debug, PartialEq)]
pub struct CombatRules {
    /// An NPC's shots hit other NPCs.
    pub friendly_fire: bool,
    /// The factor on the damage of one's own blast.
    pub self_damage: f32,
    /// The speed that a blast gives a body for each point of damage.
    pub blast_knockback: f64,
}

impl Default for CombatRules {
    fn default() -> Self {
        Self { friendly_fire: false, self_damage: 0.5, blast_knockback: 0.0 }
    }
}
