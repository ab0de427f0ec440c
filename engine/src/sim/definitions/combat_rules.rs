//! The part of a rule set that is about fighting and items.

use std::collections::BTreeMap;

use super::RuleReader;
use crate::world::Difficulty;

const DEFAULT_AMMO_LIMIT: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DifficultyFactors([f32; 3]);

impl DifficultyFactors {
    fn read(rules: &RuleReader, prefix: &str, [easy, normal, hard]: [f64; 3]) -> Self {
        let factors = [("easy", easy), ("normal", normal), ("hard", hard)];
        Self(factors.map(|(name, original)| rules.number_or(&format!("{prefix}_{name}"), original) as f32))
    }

    pub fn on(self, difficulty: Difficulty) -> f32 {
        let [easy, normal, hard] = self.0;
        match difficulty {
            Difficulty::Easy => easy,
            Difficulty::Normal => normal,
            Difficulty::Hard => hard,
        }
    }
}

/// A kind of ammunition that can run out.
#[derive(Clone, Debug, PartialEq)]
pub struct AmmoType {
    /// In lower case.
    pub name: String,
    pub limit: u32,
    /// The least with which a level is entered.
    pub start: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CombatRules {
    /// For this many seconds after an attack on the player, no other lands.
    pub hit_immunity: f64,
    /// An NPC's shots hit other NPCs.
    pub friendly_fire: bool,
    /// The factor on the damage of one's own blast.
    pub self_damage: f32,
    /// The speed that a blast gives a body for each point of damage.
    pub blast_knockback: f64,
    /// Otherwise recoil only kicks the view.
    pub recoil_moves_aim: bool,
    pub damage_taken: DifficultyFactors,
    pub ammo_given: DifficultyFactors,
    /// What health above the usual most loses in a second.
    pub overheal_decay: f32,
    /// Any other kind never runs out.
    pub ammo_types: Vec<AmmoType>,
    /// What the player has on entering any level.
    pub start_items: Vec<String>,
    /// For each item that is replaced, the one that the player gets in its place.
    pub(in crate::sim) replacements: BTreeMap<String, String>,
    /// A pickup that would give nothing stays where it is.
    pub leaves_unneeded: bool,
    /// A weapon comes into the hand when it is first found.
    pub switches_on_pickup: bool,
    /// Without one, nothing is arranged or dropped, and what restores a pool does so at once.
    pub has_backpack: bool,
    /// Kills give experience and levels.
    pub has_levels: bool,
    /// The HUD shows stamina, mana and psychic energy.
    pub shows_pools: bool,
}

impl CombatRules {
    pub(super) fn read(rules: &RuleReader) -> Self {
        let is_on = |key, original: bool| rules.number(key).map_or(original, |value| value > 0.0);
        let ammo_type = |name: &str| {
            let limit = rules.number_or(&format!("max_{name}"), DEFAULT_AMMO_LIMIT) as u32;
            let start = rules.number_or(&format!("start_{name}"), 0.0) as u32;
            AmmoType { name: name.to_lowercase(), limit, start: start.min(limit) }
        };
        let replacements = rules
            .stats()
            .iter()
            .filter_map(|stat| Some((stat.key.strip_prefix("replace_")?.to_owned(), stat.value.text()?.to_owned())));
        Self {
            hit_immunity: rules.number_or("hit_immunity", 1.0),
            friendly_fire: is_on("friendly_fire", false),
            self_damage: rules.number_or("self_damage", 0.5) as f32,
            blast_knockback: rules.number_or("blast_knockback", 0.0),
            recoil_moves_aim: is_on("recoil_moves_aim", true),
            damage_taken: DifficultyFactors::read(rules, "damage", [0.5, 1.0, 1.5]),
            ammo_given: DifficultyFactors::read(rules, "ammo", [1.0; 3]),
            overheal_decay: rules.number_or("overheal_decay", 1.0) as f32,
            ammo_types: rules.list("ammo_types").map(ammo_type).collect(),
            start_items: rules.list("start_items").map(Into::into).collect(),
            replacements: replacements.collect(),
            leaves_unneeded: is_on("leave_unneeded", false),
            switches_on_pickup: is_on("switch_on_pickup", false),
            has_backpack: is_on("backpack", true),
            has_levels: is_on("levels", true),
            shows_pools: is_on("pools", true),
        }
    }

    /// `None` for a kind that never runs out.
    pub fn ammo_type(&self, name: &str) -> Option<&AmmoType> {
        self.ammo_types.iter().find(|kind| kind.name == name)
    }
}
