//! An expanded line is in no file, so a message about one goes to the prefab's line or to the instance's.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use super::{
    LineOrigin, Prefabs,
    cost::names_below,
    definition::{Prefab, PrefabSource},
};
use crate::{
    assets::Assets,
    document::{Document, Line, LineId, parse_line},
    problem::{Fault, Problem},
};

/// Places a fault on a line of a prefab's text. `file` and `document` are the world's.
fn in_text_of(prefab: &Prefab, line: LineId, fault: Fault, file: &Arc<Path>, document: &Document) -> Problem {
    let (file, document) = match &prefab.source {
        PrefabSource::File { path, document } => (path, document),
        PrefabSource::Block { .. } => (file, document),
    };
    fault.at(file, document.line_number(line), &document.line(line).map(Line::text).unwrap_or_default())
}

impl LineOrigin {
    /// For a fault of the statement itself, which is the same in every instance. `problem` is on the expanded line.
    pub(crate) fn blame_prefab(&self, problem: Problem, document: &Document) -> Problem {
        let Problem { file, source: expanded, fault, .. } = problem;
        let token = expanded.get(fault.span.clone()).unwrap_or_default();
        let mut problem = in_text_of(&self.prefab, self.part, fault, &file, document);
        let Problem { source, fault, .. } = &mut problem;
        match source.find(token).filter(|_| !token.is_empty()) {
            Some(start) => fault.span = start..start + token.len(),
            None => {
                fault.span = parse_line(source).statement.map_or(0..source.len(), |statement| statement.span);
                // A suggestion stands for what is underlined.
                if fault.suggestion().is_some() {
                    fault.hint = None;
                }
            }
        }
        problem
    }

    /// For a fault that comes of where the instance stands, or of how it is wired.
    pub(crate) fn blame_instance(&self, problem: Problem, document: &Document) -> Problem {
        let Problem { file, mut fault, .. } = problem;
        let part = in_text_of(&self.prefab, self.part, fault.clone(), &file, document);
        let place = match self.prefab.file() {
            Some(path) => format!("{}:{}", path.display(), part.line),
            None => format!("line {}", part.line),
        };
        fault.message += &format!(" (in the prefab `{}`, {place})", self.prefab.name);
        let text = document.line(self.root).map(Line::text).unwrap_or_default();
        fault.span = parse_line(&text).statement.map_or(0..text.len(), |statement| statement.span);
        fault.at(&file, document.line_number(self.root), &text)
    }
}

impl Prefabs {
    /// What is wrong with the world's blocks and instances, by line of its document, in no order.
    pub(crate) fn faults(&self) -> impl Iterator<Item = &(LineId, Fault)> {
        self.blocks.faults.iter().chain(self.roots.values().flat_map(|root| &root.faults))
    }

    /// What is wrong with the text of the prefab files that the world places.
    pub(crate) fn problems_of_files(&self, assets: &Assets, document: &Document) -> Vec<Problem> {
        let placed = names_below(self.instances().map(|(_, name)| name), &|name| self.find(name, assets));
        let placed = Vec::from_iter(placed.keys().filter_map(|name| self.find(name, assets)));
        let by_file = BTreeMap::from_iter(placed.iter().filter_map(|prefab| Some((prefab.file()?, prefab))));
        let mut problems = Vec::new();
        for (file, prefab) in by_file {
            let faults = prefab.faults.iter();
            problems.extend(faults.map(|(line, fault)| in_text_of(prefab, *line, fault.clone(), file, document)));
        }
        problems
    }
}
