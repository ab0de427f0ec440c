//! Reads a rule set's stats.

use super::DefinitionReader;
use crate::{
    script::{Definition, Property},
    world::World,
};

/// The stats of a world's rule set.
pub struct RuleReader<'a>(Option<DefinitionReader<'a>>);

impl<'a> RuleReader<'a> {
    pub fn of(world: &'a World) -> Self {
        let rules: Option<&Definition> = world.entity_lists().level.rules.as_deref();
        Self(rules.map(|rules| DefinitionReader::of(world.assets(), rules)))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.0.as_ref()?.number(key)
    }

    pub fn number_or(&self, key: &str, original: f64) -> f64 {
        self.number(key).unwrap_or(original)
    }

    pub fn list(&self, key: &'a str) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(move |rules| rules.definition.stat_list(key))
    }

    pub fn stats(&self) -> &[Property] {
        self.0.as_ref().map_or(&[], |rules| &rules.definition.stats)
    }
}
