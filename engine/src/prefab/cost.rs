//! What an instance would expand to, worked out without expanding it. So cycles and blow-ups are refused at once.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::Prefab;
use crate::limits;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PrefabCost {
    statements: usize,
    weight: usize,
}

impl PrefabCost {
    pub fn plus(self, other: Self) -> Self {
        Self {
            statements: self.statements.saturating_add(other.statements),
            weight: self.weight.saturating_add(other.weight),
        }
    }

    pub fn minus(self, other: Self) -> Self {
        Self { statements: self.statements - other.statements, weight: self.weight - other.weight }
    }

    pub fn passed_limit(self) -> Option<String> {
        if self.statements > limits::EXPANDED_STATEMENTS {
            return Some(format!("the limit for what instances place is {} statements", limits::EXPANDED_STATEMENTS));
        }
        let megabytes = limits::EXPANDED_BYTES >> 20;
        (self.weight > limits::EXPANDED_BYTES)
            .then(|| format!("the limit for what instances place is {megabytes} MiB of text and faces"))
    }
}

#[derive(Clone, Debug)]
pub(super) enum NestingError {
    /// The prefabs on the way round, with the first again at the end.
    Cycle(Vec<String>),
    TooDeep,
}

#[derive(Clone, Copy, Default)]
struct NestedCost {
    cost: PrefabCost,
    /// How many prefabs lie within each other, itself included.
    depth: usize,
}

/// Answers for a prefab and all that it nests, and looks at each prefab once.
pub(super) struct NestingSurvey<'a> {
    find: &'a dyn Fn(&str) -> Option<Arc<Prefab>>,
    costs: FxHashMap<String, NestedCost>,
    errors: FxHashMap<String, NestingError>,
    path: Vec<String>,
}

impl<'a> NestingSurvey<'a> {
    pub fn new(find: &'a dyn Fn(&str) -> Option<Arc<Prefab>>) -> Self {
        Self { find, costs: FxHashMap::default(), errors: FxHashMap::default(), path: Vec::new() }
    }

    pub fn cost(&mut self, name: &str) -> Result<PrefabCost, NestingError> {
        let name = name.to_lowercase();
        if let Some(error) = self.errors.get(&name) {
            return Err(error.clone());
        }
        self.path.clear();
        let nested = self.visit(name.clone());
        nested.map(|nested| nested.cost).inspect_err(|error| _ = self.errors.insert(name, error.clone()))
    }

    fn visit(&mut self, name: String) -> Result<NestedCost, NestingError> {
        if let Some(start) = self.path.iter().position(|outer| *outer == name) {
            return Err(NestingError::Cycle([&self.path[start..], &[name]].concat()));
        }
        let known = self.costs.get(&name).copied();
        if self.path.len() + known.map_or(1, |known| known.depth) > limits::PREFAB_DEPTH {
            return Err(NestingError::TooDeep);
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let mut total = NestedCost { depth: 1, ..NestedCost::default() };
        let Some(prefab) = (self.find)(&name) else { return Ok(total) };
        self.path.push(name.clone());
        for part in &prefab.parts {
            total.cost = total.cost.plus(PrefabCost { statements: 1, weight: part.weight });
            if let Some(nested) = &part.nested {
                let inner = self.visit(nested.to_lowercase())?;
                total = NestedCost { cost: total.cost.plus(inner.cost), depth: total.depth.max(inner.depth + 1) };
            }
        }
        self.path.pop();
        self.costs.insert(name, total);
        Ok(total)
    }
}

/// The names, in lower case, of `roots` and of all that they hold at any depth, each with those that hold it.
pub(super) fn names_below<'a>(
    roots: impl Iterator<Item = &'a str>,
    find: &dyn Fn(&str) -> Option<Arc<Prefab>>,
) -> FxHashMap<String, Vec<String>> {
    let mut held_by = FxHashMap::from_iter(roots.map(|name| (name.to_lowercase(), Vec::new())));
    let mut pending = Vec::from_iter(held_by.keys().cloned());
    while let Some(name) = pending.pop() {
        for nested in find(&name).iter().flat_map(|prefab| prefab.nested()).map(str::to_lowercase) {
            pending.extend((!held_by.contains_key(&nested)).then(|| nested.clone()));
            held_by.entry(nested).or_default().push(name.clone());
        }
    }
    held_by
}

/// The `changed` prefabs, and those that hold one at any depth.
pub(super) fn with_holders(
    changed: FxHashSet<String>,
    mut held_by: FxHashMap<String, Vec<String>>,
) -> FxHashSet<String> {
    let mut pending = Vec::from_iter(changed.iter().cloned());
    let mut holders = changed;
    while let Some(name) = pending.pop() {
        pending.extend(held_by.remove(&name).into_iter().flatten().filter(|holder| holders.insert(holder.clone())));
    }
    holders
}
