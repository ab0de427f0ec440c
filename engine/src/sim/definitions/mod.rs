//! The items and NPCs that a world can use, read from their definitions once for each level.

mod combat_rules;
mod enemy_rules;
mod gun;
mod item;
mod pawn;
mod pawn_attack;
mod pawn_traits;
mod rule_reader;
mod rules;
mod supply;
mod weapon_style;

use std::collections::BTreeMap;

use glam::Vec3;

pub use combat_rules::{AmmoType, CombatRules};
pub use enemy_rules::EnemyRules;
pub use gun::{Gun, Trail};
pub use item::{Attack, ItemEffect, ItemKind, ItemType, ModelRef, Pool, ViewModel, Weapon};
pub use pawn::{Blood, PawnShape, PawnType};
pub use pawn_attack::{PawnAttack, PawnAttackKind};
pub use pawn_traits::{MovementStyle, Shield, Tactics, Toughness};
use rule_reader::RuleReader;
pub use rules::{BASE_SPEED, MovementRules, Rules};
pub use supply::{Ammo, Armor, Power, Powerup};
pub use weapon_style::{FlashShape, WeaponStyle};

use crate::{
    assets::{Assets, Location},
    limits,
    script::{Definition, PropertyValue},
};

#[derive(Debug)]
pub struct DefinitionRegistry {
    items: BTreeMap<String, ItemType>,
    pawns: BTreeMap<String, PawnType>,
}

fn in_any_case<'a, T>(named: &'a BTreeMap<String, T>, name: &str) -> Option<&'a T> {
    named.get(name).or_else(|| named.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, found)| found))
}

impl DefinitionRegistry {
    pub fn of(assets: &Assets) -> Self {
        let scripts = assets.scripts();
        let items = scripts.all().filter_map(|definition| ItemType::read(&DefinitionReader::of(assets, definition)));
        let pawns = scripts
            .pawn_files()
            .map(|(file, definition)| PawnType::read(&DefinitionReader { assets, file, definition }));
        Self {
            items: items.map(|item| (item.name.clone(), item)).collect(),
            pawns: pawns.map(|pawn| (pawn.name.clone(), pawn)).collect(),
        }
    }

    /// In any letter case.
    pub fn item(&self, name: &str) -> Option<&ItemType> {
        in_any_case(&self.items, name)
    }

    /// In any letter case.
    pub fn pawn(&self, name: &str) -> Option<&PawnType> {
        in_any_case(&self.pawns, name)
    }

    /// By name.
    pub fn items(&self) -> impl Iterator<Item = &ItemType> {
        self.items.values()
    }

    /// By name.
    pub fn pawns(&self) -> impl Iterator<Item = &PawnType> {
        self.pawns.values()
    }
}

/// A definition's stats and keys, read with defaults.
pub(super) struct DefinitionReader<'a> {
    assets: &'a Assets,
    file: &'a Location,
    pub definition: &'a Definition,
}

impl<'a> DefinitionReader<'a> {
    pub fn of(assets: &'a Assets, definition: &'a Definition) -> Self {
        let file = assets.scripts().file_of(&definition.name).expect("every definition comes from a file");
        Self { assets, file, definition }
    }

    /// A stat or a top-level key, from zero to the limit for a size.
    pub fn number(&self, key: &str) -> Option<f64> {
        let value = self.definition.stat_number(key).or(self.definition.number(key))?;
        Some(f64::from(value).clamp(0.0, limits::COORDINATE))
    }

    pub fn number_or(&self, key: &str, default: f64) -> f64 {
        self.number(key).unwrap_or(default)
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.definition
            .stat(key)
            .and_then(PropertyValue::text)
            .or(self.definition.text(key))
            .filter(|text| !text.is_empty())
    }

    pub fn vector(&self, key: &str) -> Option<Vec3> {
        self.definition.stat(key)?.vector()
    }

    /// Scaled down, if need be, so that no channel is above 1.
    pub fn colour(&self, key: &str) -> Option<Vec3> {
        let colour = self.vector(key)?.abs();
        Some(colour / colour.max_element().max(1.0))
    }

    pub fn path(&self, key: &str) -> Option<String> {
        self.text(key).map(|written| self.resolve_path(written))
    }

    /// Turns a path as this file writes it into one from the data root. It reads folders, so no step may call it.
    pub fn resolve_path(&self, written: &str) -> String {
        let found = self.assets.root().find(written, self.file.folder());
        found.map_or_else(|| written.to_owned(), |found| found.location.to_string())
    }
}
