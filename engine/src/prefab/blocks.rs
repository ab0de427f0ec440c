//! Finds the `prefab` ... `end` blocks of a world's text.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Prefab, PrefabSource};
use crate::{
    document::{ArgId, Document, Kind, Line, LineId, parse_line},
    problem::Fault,
};

#[derive(Clone, Default)]
pub(super) struct PrefabBlocks {
    /// Every `prefab` and `end` line.
    delimiters: FxHashSet<LineId>,
    /// Each block's first and last line, in the file's order.
    spans: Vec<[LineId; 2]>,
    /// The lines of all blocks.
    members: FxHashSet<LineId>,
    /// By name in lower case.
    prefabs: FxHashMap<String, Arc<Prefab>>,
    pub faults: Vec<(LineId, Fault)>,
}

#[derive(Default)]
pub(super) struct BlockChanges {
    /// In lower case.
    pub names: FxHashSet<String>,
    /// Those that have come into a block, or left one.
    pub lines: Vec<LineId>,
}

/// The kind of a `prefab`, `end` or `instance` line. Most other lines are ruled out without being parsed.
pub(super) fn prefab_kind(line: &Line) -> Option<Kind> {
    const KINDS: [Kind; 3] = [Kind::Prefab, Kind::End, Kind::Instance];
    let text = line.text();
    let is_keyword = |word: &str| KINDS.iter().any(|kind| kind.schema().keyword.eq_ignore_ascii_case(word));
    let may_be = text.split_whitespace().take(2).any(|word| is_keyword(word.trim_matches('"')));
    may_be.then(|| parse_line(&text).kind).flatten().filter(|kind| KINDS.contains(kind))
}

impl PrefabBlocks {
    pub fn contains(&self, line: LineId) -> bool {
        self.members.contains(&line)
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Prefab>> {
        self.prefabs.get(&name.to_lowercase())
    }

    pub fn prefabs(&self) -> impl Iterator<Item = &Arc<Prefab>> {
        self.prefabs.values()
    }

    /// `delimiters` are those of the touched lines that are a `prefab` or an `end` now.
    pub fn update(&mut self, document: &Document, touched: &[LineId], delimiters: Vec<LineId>) -> BlockChanges {
        if self.delimiters.is_empty() && delimiters.is_empty() {
            return BlockChanges::default();
        }
        let is_affected = |line: &LineId| self.delimiters.contains(line) || self.contains(*line);
        let has_changed = !delimiters.is_empty()
            || touched.iter().any(is_affected)
            || touched.iter().any(|line| self.is_within_a_span(document, *line));
        if !has_changed {
            return BlockChanges::default();
        }
        let mut old = std::mem::take(self);
        self.delimiters = std::mem::take(&mut old.delimiters);
        for line in touched {
            self.delimiters.remove(line);
        }
        self.delimiters.extend(delimiters);
        self.read(document);

        let differs = |name: &&String| match (old.prefabs.get(*name), self.prefabs.get(*name)) {
            (Some(old), Some(new)) => old.parts != new.parts || old.block() != new.block() || old.name != new.name,
            _ => true,
        };
        BlockChanges {
            names: old.prefabs.keys().chain(self.prefabs.keys()).filter(differs).cloned().collect(),
            lines: old.members.symmetric_difference(&self.members).copied().collect(),
        }
    }

    fn is_within_a_span(&self, document: &Document, line: LineId) -> bool {
        let position = document.position(line);
        let next = self.spans.partition_point(|[_, end]| document.position(*end) < position);
        self.spans.get(next).is_some_and(|[header, _]| document.position(*header) < position)
    }

    fn read(&mut self, document: &Document) {
        let mut delimiters = Vec::from_iter(self.delimiters.iter().filter_map(|id| document.line(*id)));
        delimiters.sort_unstable_by_key(|line| document.position(line.id()));
        let mut rest = delimiters.into_iter().peekable();
        while let Some(line) = rest.next() {
            if prefab_kind(line) == Some(Kind::End) {
                self.refuse(line, "this `end` has no `prefab` above it".into(), "remove it");
            } else if let Some(end) = rest.next_if(|next| prefab_kind(next) == Some(Kind::End)) {
                self.read_block(document, line, end.id());
            } else {
                let hint = "write `end` below its last statement; to nest a prefab, place it with `instance`";
                self.refuse(line, "this prefab has no `end`".into(), hint);
            }
        }
    }

    fn read_block(&mut self, document: &Document, header: &Line, end: LineId) {
        let [first, last] = [header.id(), end].map(|line| document.position(line).unwrap_or(0));
        let lines = document.lines()[first..=last].iter().filter(|line| !line.is_expanded());
        self.members.extend(lines.clone().map(Line::id));
        self.spans.push([header.id(), end]);
        let text = header.text();
        let name = parse_line(&text).statement.map(|statement| statement.text(ArgId::Prefab));
        let mut prefab = Prefab::read(name.unwrap_or(""), PrefabSource::Block { header: header.id(), end }, lines);
        self.faults.append(&mut prefab.faults);
        let Some(name) = name else { return };
        if self.get(name).is_some() {
            self.refuse(header, format!("there is a prefab `{name}` above this one"), "rename one of them");
        } else {
            self.prefabs.insert(name.to_lowercase(), Arc::new(prefab));
        }
    }

    fn refuse(&mut self, line: &Line, message: String, hint: &str) {
        let text = line.text();
        let span = parse_line(&text).statement.map_or(0..text.len(), |statement| statement.span);
        self.faults.push((line.id(), Fault::error("bad-prefab", span, message).hint(hint)));
    }
}
