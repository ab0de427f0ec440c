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

#[derive(Debug)]
pub(super) enum NestingError {
    /// The prefabs on the way round, with the first again at the end.
    Cycle(Vec<String>),
    TooDeep,
}

/// Of a prefab's first parts, with all that they nest.
#[derive(Clone, Copy, Default)]
struct PartialCost {
    parts: usize,
    cost: PrefabCost,
    /// How many prefabs lie within each other below it.
    depth: usize,
}

/// Answers for a prefab and all that it nests, and adds up each part once, even in a prefab that is refused.
///
/// It knows a prefab by its address and not by its name, since two files' names may differ only in case.
pub(super) struct NestingSurvey<'a> {
    find: &'a dyn Fn(&str) -> Option<Arc<Prefab>>,
    known: FxHashMap<*const Prefab, PartialCost>,
    path: Vec<Arc<Prefab>>,
}

impl<'a> NestingSurvey<'a> {
    pub fn new(find: &'a dyn Fn(&str) -> Option<Arc<Prefab>>) -> Self {
        Self { find, known: FxHashMap::default(), path: Vec::new() }
    }

    pub fn cost(&mut self, name: &str) -> Result<PrefabCost, NestingError> {
        self.path.clear();
        self.visit(name).map(|total| total.cost)
    }

    fn visit(&mut self, name: &str) -> Result<PartialCost, NestingError> {
        if self.path.len() == limits::PREFAB_DEPTH {
            return Err(NestingError::TooDeep);
        }
        let Some(prefab) = (self.find)(name) else { return Ok(PartialCost::default()) };
        if let Some(start) = self.path.iter().position(|outer| Arc::ptr_eq(outer, &prefab)) {
            let cycle = self.path[start..].iter().chain([&prefab]);
            return Err(NestingError::Cycle(cycle.map(|prefab| prefab.name.clone()).collect()));
        }
        let mut total = self.known.get(&Arc::as_ptr(&prefab)).copied().unwrap_or_default();
        if self.path.len() + total.depth >= limits::PREFAB_DEPTH {
            return Err(NestingError::TooDeep);
        }
        self.path.push(prefab.clone());
        let outcome = self.add_remaining_parts(&prefab, &mut total);
        self.path.pop();
        self.known.insert(Arc::as_ptr(&prefab), total);
        outcome.map(|()| total)
    }

    fn add_remaining_parts(&mut self, prefab: &Prefab, total: &mut PartialCost) -> Result<(), NestingError> {
        while let Some(part) = prefab.parts.get(total.parts) {
            if let Some(nested) = &part.nested {
                let inner = self.visit(nested)?;
                total.cost = total.cost.plus(inner.cost);
                total.depth = total.depth.max(inner.depth + 1);
            }
            total.cost = total.cost.plus(PrefabCost { statements: 1, weight: part.weight });
            total.parts += 1;
        }
        Ok(())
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
            if !held_by.contains_key(&nested) {
                pending.push(nested.clone());
            }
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
        for holder in held_by.remove(&name).unwrap_or_default() {
            if holders.insert(holder.clone()) {
                pending.push(holder);
            }
        }
    }
    holders
}
