//! Keeps the expanded lines in step with the text, and places again only what an edit has changed.

use std::{collections::BTreeSet, hash::BuildHasher, sync::Arc};

use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::{
    LineOrigin, Prefabs, RootInstance,
    blocks::prefab_kind,
    cost::{NestingError, NestingSurvey, names_below, with_holders},
    definition::Prefab,
    instance::PrefabInstance,
    library::{PREFAB_EXTENSION, PREFAB_FOLDER, prefab_files},
};
use crate::{
    assets::Assets,
    document::{ArgId, Document, Expansion, Kind, LineId, parse_line},
    limits,
    problem::Fault,
};

/// A suggestion looks through every prefab, so only the first missing ones of an edit get one.
const MOST_SUGGESTIONS: usize = 50;

/// An expanded line that may have no id yet.
struct PlacedLine {
    /// The place in the list of its instance, unless that is the root.
    parent: Option<usize>,
    prefab: Arc<Prefab>,
    /// Among the prefab's parts.
    index: usize,
    digest: u64,
    text: String,
}

/// Expands one instance of the file. It only reads, so that many can run at once.
struct Expander<'a> {
    prefabs: &'a Prefabs,
    document: &'a Document,
    assets: &'a Assets,
    lines: Vec<PlacedLine>,
    /// Each by the place in `lines` of its instance, unless that is the root.
    faults: Vec<(Option<usize>, Fault)>,
    suggests: bool,
}

impl Prefabs {
    /// Adds to the lines that an edit has touched the others that the world must read again.
    pub(crate) fn update(&mut self, document: &mut Document, assets: &Assets, touched: &mut Vec<LineId>) {
        let kind_of = |line: LineId| Some((line, prefab_kind(document.line(line)?)?));
        let (instances, delimiters): (Vec<_>, Vec<_>) =
            touched.par_iter().filter_map(|line| kind_of(*line)).partition(|(_, kind)| *kind == Kind::Instance);
        let changes = self.blocks.update(document, touched, delimiters.into_iter().map(|(line, _)| line).collect());

        let mut dirty = std::mem::take(&mut self.refused);
        let moved_in_or_out = changes.lines.iter().filter_map(|line| kind_of(*line));
        dirty.extend(instances.into_iter().chain(moved_in_or_out).map(|(line, _)| line));
        if !self.roots.is_empty() {
            dirty.extend(touched.iter().filter(|line| self.roots.contains_key(line)));
        }
        if !changes.names.is_empty() {
            let names = self.instances().map(|(_, name)| name);
            let holders = with_holders(changes.names, names_below(names, &|name| self.find(name, assets)));
            // A fault may suggest another prefab's name.
            let is_stale =
                |root: &RootInstance| holders.contains(&root.prefab.to_lowercase()) || !root.faults.is_empty();
            dirty.extend(self.roots.iter().filter(|(_, root)| is_stale(root)).map(|(line, _)| *line));
        }
        if dirty.is_empty() && changes.lines.is_empty() {
            return;
        }
        let expansions = self.expand(dirty, document, assets);
        touched.extend(changes.lines.into_iter().chain(document.expand(expansions)));
        touched.sort_unstable();
        touched.dedup();
    }

    fn expand(&mut self, dirty: BTreeSet<LineId>, document: &mut Document, assets: &Assets) -> Vec<Expansion> {
        let mut dirty = Vec::from_iter(dirty);
        dirty.sort_by_key(|line| document.position(*line));
        let old = Vec::from_iter(dirty.iter().map(|line| self.roots.remove(line).unwrap_or_default()));
        self.total = old.iter().fold(self.total, |total, root| total.minus(root.cost));
        let roots = self.admit(&dirty, document, assets);

        let expand = |(place, (line, root)): (usize, (&LineId, &Option<RootInstance>))| {
            let suggests = place < MOST_SUGGESTIONS;
            let mut expander =
                Expander { prefabs: self, document, assets, lines: Vec::new(), faults: Vec::new(), suggests };
            let is_admitted = root.as_ref().is_some_and(|root| root.faults.is_empty());
            if is_admitted && let Some(written) = document.line(*line) {
                expander.expand(&written.text(), None, Some(*line));
            }
            (expander.lines, expander.faults)
        };
        let results: Vec<_> = dirty.par_iter().zip(&roots).enumerate().map(expand).collect();

        for line in old.iter().flat_map(|root| &root.lines) {
            self.origins.remove(line);
        }
        let mut expansions = Vec::new();
        for (((instance, old), root), (lines, faults)) in dirty.into_iter().zip(old).zip(roots).zip(results) {
            let new = self.identify(instance, lines, document);
            if let Some(mut root) = root {
                root.lines = new.iter().map(|(id, _)| *id).collect();
                root.faults.extend(faults.into_iter().map(|(at, fault)| (at.map_or(instance, |at| new[at].0), fault)));
                self.roots.insert(instance, root);
            }
            expansions.push(Expansion { instance, old: old.lines, new });
        }
        expansions
    }

    /// For each line that is an instance now: what it costs, or why it is refused.
    fn admit(&mut self, lines: &[LineId], document: &Document, assets: &Assets) -> Vec<Option<RootInstance>> {
        let find = |name: &str| self.find(name, assets);
        let mut survey = NestingSurvey::new(&find);
        let mut total = self.total;
        let mut refused = BTreeSet::new();
        let admit = |line: &LineId| {
            let text = document.line(*line).filter(|_| !self.is_in_block(*line))?.text();
            let statement = parse_line(&text).statement.filter(|statement| statement.kind() == Kind::Instance)?;
            let prefab = statement.text(ArgId::Prefab).to_owned();
            let error = |rule, message: String| Fault::error(rule, statement.span_of(ArgId::Prefab), message);
            let cost = match survey.cost(&prefab) {
                Ok(cost) => match total.plus(cost).passed_limit() {
                    None => Ok(cost),
                    Some(message) => {
                        // By itself it would fit, so a later edit may make room for it.
                        if cost.passed_limit().is_none() {
                            refused.insert(*line);
                        }
                        Err(error("limit", message))
                    }
                },
                Err(NestingError::TooDeep) => {
                    Err(error("limit", format!("the limit for prefabs within each other is {}", limits::PREFAB_DEPTH)))
                }
                Err(NestingError::Cycle(names)) => {
                    Err(error("prefab-cycle", format!("the prefab `{}` holds itself", names[0]))
                        .hint(format!("remove one instance from {}", names.join(" > "))))
                }
            };
            let mut root = RootInstance { prefab, ..RootInstance::default() };
            match cost {
                Ok(cost) => root.cost = cost,
                Err(fault) => root.faults.push((*line, fault)),
            }
            total = total.plus(root.cost);
            Some(root)
        };
        let roots = lines.iter().map(admit).collect();
        self.total = total;
        self.refused = refused;
        roots
    }

    /// Gives each line its id, and notes where it comes from.
    fn identify(&mut self, root: LineId, lines: Vec<PlacedLine>, document: &mut Document) -> Vec<(LineId, String)> {
        let mut identified: Vec<(LineId, String)> = Vec::with_capacity(lines.len());
        for PlacedLine { parent, prefab, index, digest, text } in lines {
            let part = prefab.parts[index].line;
            let instance = parent.map_or(root, |parent| identified[parent].0);
            let id = *self.ids.entry((instance, part)).or_insert_with(|| document.reserve_id());
            self.origins.insert(id, LineOrigin { instance, root, prefab, part, digest, index });
            identified.push((id, text));
        }
        identified
    }
}

impl Expander<'_> {
    /// `text` is the instance's line, `place` is where that is in the list, and `id` is the one that it has had.
    fn expand(&mut self, text: &str, place: Option<usize>, id: Option<LineId>) {
        let Some(statement) = parse_line(text).statement else { return };
        let instance = PrefabInstance::of(&statement);
        let error = |rule, message: String| Fault::error(rule, statement.span_of(ArgId::Prefab), message);
        let Some(prefab) = self.prefabs.find(&instance.prefab, self.assets) else {
            let fault = self.missing(&instance.prefab, error("unknown-prefab", String::new()));
            return self.faults.push((place, fault));
        };
        if let Err(cause) = instance.check() {
            return self.faults.push((place, error("bad-prefab", cause.to_string())));
        }
        let hasher = FixedState::default();
        let names = prefab.names.iter().map(|name| hasher.hash_one(name)).fold(0, u64::wrapping_add);
        let shared = hasher.hash_one((text, names));
        for (index, part) in prefab.parts.iter().enumerate() {
            let digest = hasher.hash_one((shared, &part.text));
            let known = id.and_then(|id| self.prefabs.ids.get(&(id, part.line))).copied();
            let unchanged = known.filter(|line| self.prefabs.origin(*line).is_some_and(|old| old.digest == digest));
            let placed = match unchanged.and_then(|line| self.document.line(line)) {
                Some(line) => Ok(line.text().into_owned()),
                None => instance.place(&part.text, &prefab, self.assets).map(|line| line.text().to_owned()),
            };
            let text = match placed {
                Ok(text) => text,
                Err(cause) => {
                    let message = format!("a statement of `{}` cannot be placed here: {cause}", prefab.name);
                    self.faults.push((place, error("bad-prefab", message)));
                    continue;
                }
            };
            let nested = part.nested.is_some().then(|| text.clone());
            self.lines.push(PlacedLine { parent: place, prefab: prefab.clone(), index, digest, text });
            if let Some(nested) = nested {
                self.expand(&nested, Some(self.lines.len() - 1), known);
            }
        }
    }

    fn missing(&mut self, name: &str, fault: Fault) -> Fault {
        if let Some(Err(message)) = self.prefabs.library.open(name, self.assets) {
            return Fault { message, ..fault };
        }
        let hint = format!("write a `prefab` block of that name, or {PREFAB_FOLDER}/{name}.{PREFAB_EXTENSION}");
        let fault = Fault { message: format!("there is no prefab `{name}`"), ..fault }.hint(hint);
        if !std::mem::take(&mut self.suggests) {
            return fault;
        }
        let mut known = prefab_files(self.assets);
        known.extend(self.prefabs.defined().map(|prefab| prefab.name.clone()));
        fault.suggest(name, known.iter().map(String::as_str))
    }
}
