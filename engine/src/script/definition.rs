//! What an `.ozls` file defines.

use std::{fmt, path::Path, sync::Arc};

use glam::Vec3;

use super::ScriptStatement;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefinitionKind {
    /// The script of a zone of any kind, not only of a sky.
    SkyZone,
    Trigger,
    Weapon,
    Pickup,
    Consumable,
    Armor,
    Upgrade,
    Pawn,
    Light,
    Objective,
    Mission,
    Sector,
    Campaign,
    Game,
    Spell,
    Skill,
    Event,
    GameType,
    Rules,
    Projectile,
    GameUi,
    StaticMesh,
    SkeletalMesh,
    ParticleEmitter,
    WindZone,
}

impl DefinitionKind {
    pub(super) const KEYWORDS: [(&str, Self); 25] = [
        ("skyzone", Self::SkyZone),
        ("trigger", Self::Trigger),
        ("weapon", Self::Weapon),
        ("pickup", Self::Pickup),
        ("consumable", Self::Consumable),
        ("armor", Self::Armor),
        ("upgrade", Self::Upgrade),
        ("pawn", Self::Pawn),
        ("light", Self::Light),
        ("objective", Self::Objective),
        ("mission", Self::Mission),
        ("sector", Self::Sector),
        ("campaign", Self::Campaign),
        ("game", Self::Game),
        ("spell", Self::Spell),
        ("skill", Self::Skill),
        ("event", Self::Event),
        ("gametype", Self::GameType),
        ("rules", Self::Rules),
        ("projectile", Self::Projectile),
        ("GameUI", Self::GameUi),
        ("Mesh.Static", Self::StaticMesh),
        ("Mesh.Skeletal", Self::SkeletalMesh),
        ("ParticleEmitter", Self::ParticleEmitter),
        ("WindZone", Self::WindZone),
    ];
}

impl fmt::Display for DefinitionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Self::KEYWORDS.iter().filter(|(_, kind)| kind == self).try_for_each(|(keyword, _)| f.pad(keyword))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum PropertyValue {
    Number(f32),
    Text(String),
    Vector(Vec3),
}

impl PropertyValue {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f32> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn vector(&self) -> Option<Vec3> {
        if let Self::Vector(vector) = self { Some(*vector) } else { None }
    }

    /// The items of a comma-separated list.
    pub fn list(&self) -> impl Iterator<Item = &str> {
        self.text().unwrap_or_default().split(',').map(str::trim).filter(|item| !item.is_empty())
    }
}

/// A `key = value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub key: String,
    pub value: PropertyValue,
    pub line: usize,
}

/// Where a key is repeated, the last one counts.
fn find<'a>(entries: &'a [Property], key: &str) -> Option<&'a PropertyValue> {
    entries.iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key)).map(|entry| &entry.value)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hook {
    pub name: String,
    pub line: usize,
    pub body: Vec<ScriptStatement>,
}

/// Another look for a weapon, named for the player level from which it shows: `lvl2`. Or an NPC's attack, named for its
/// kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    pub line: usize,
    pub keys: Vec<Property>,
}

impl Variant {
    pub fn text(&self, key: &str) -> Option<&str> {
        find(&self.keys, key)?.text()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    pub file: Arc<Path>,
    /// The line of `entity`.
    pub line: usize,
    pub keys: Vec<Property>,
    pub stats: Vec<Property>,
    pub hooks: Vec<Hook>,
    pub variants: Vec<Variant>,
}

impl Definition {
    pub fn text(&self, key: &str) -> Option<&str> {
        find(&self.keys, key)?.text()
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        find(&self.keys, key)?.number()
    }

    pub fn colour(&self, key: &str) -> Option<Vec3> {
        find(&self.keys, key)?.vector()
    }

    pub fn stat(&self, key: &str) -> Option<&PropertyValue> {
        find(&self.stats, key)
    }

    pub fn stat_number(&self, key: &str) -> Option<f32> {
        self.stat(key)?.number()
    }

    /// Empty without such a stat.
    pub fn stat_list<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.stat(key).into_iter().flat_map(PropertyValue::list)
    }

    pub fn hook(&self, name: &str) -> Option<&[ScriptStatement]> {
        self.hooks.iter().rfind(|hook| hook.name == name).map(|hook| hook.body.as_slice())
    }

    /// What the event `owner.verb` runs: `on_owner_verb`, or failing that `on_verb`.
    pub fn event_hook(&self, owner: &str, verb: &str) -> Option<&[ScriptStatement]> {
        self.hook(&format!("on_{owner}_{verb}")).or_else(|| self.hook(&format!("on_{verb}")))
    }
}
