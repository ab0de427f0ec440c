//! Expanded lines: the statements that an `instance` stands for. They follow it in the document like any others, so
//! that all who read lines see an instance as its unlinked copy. They are not saved, numbered or edited.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Document, Line, LineId, REMOVED};

/// What is to follow one line.
pub struct Expansion {
    pub instance: LineId,
    /// The lines that it had, wherever an edit has left them.
    pub old: Vec<LineId>,
    pub new: Vec<(LineId, String)>,
}

impl Document {
    /// The lines of the file.
    pub fn written_lines(&self) -> impl DoubleEndedIterator<Item = &Line> + Clone {
        self.lines.iter().filter(|line| !line.is_expanded)
    }

    pub fn is_expanded(&self, id: LineId) -> bool {
        self.line(id).is_some_and(Line::is_expanded)
    }

    /// The line of the file that has this number, counted from 1.
    pub fn line_numbered(&self, number: usize) -> Option<LineId> {
        let index = number.checked_sub(1)?;
        let position = self.written_positions().map_or(Some(index), |all| Some(*all.get(index)? as usize))?;
        self.lines.get(position).map(Line::id)
    }

    /// The first line of the file after this one.
    pub fn written_after(&self, id: LineId) -> Option<LineId> {
        self.written_from(self.position(id)? + 1)
    }

    pub(super) fn written_from(&self, position: usize) -> Option<LineId> {
        self.lines[position..].iter().find(|line| !line.is_expanded).map(Line::id)
    }

    /// An expanded line has the number of its instance.
    pub(super) fn number_at(&self, position: usize) -> usize {
        self.written_positions().map_or(position + 1, |all| all.partition_point(|at| *at as usize <= position))
    }

    /// `None` where no line has been expanded.
    fn written_positions(&self) -> Option<&[u32]> {
        let list = || self.written_lines().map(|line| self.positions[line.id.index()]).collect();
        self.has_expanded.then(|| &**self.written_positions.get_or_init(list))
    }

    /// For a line that is about to be expanded.
    pub(crate) fn reserve_id(&mut self) -> LineId {
        self.positions.push(REMOVED);
        LineId(self.positions.len() as u32 - 1)
    }

    pub(crate) fn remove_expanded(&mut self) {
        if self.has_expanded {
            let expanded = self.lines.iter().filter(|line| line.is_expanded).map(Line::id).collect();
            self.splice(&expanded, Vec::new());
        }
    }

    /// Returns the lines that came, went, moved or changed.
    pub(crate) fn expand(&mut self, expansions: Vec<Expansion>) -> Vec<LineId> {
        let mut touched = Vec::new();
        let mut removed = FxHashSet::default();
        let mut arrivals = Vec::new();
        for expansion in expansions {
            let staying = self.staying(&expansion);
            removed.extend(expansion.old.iter().filter(|id| !staying.contains(id)));
            let mut before = self.position(expansion.instance).map_or(0, |position| position + 1);
            for (id, text) in expansion.new {
                if !staying.contains(&id) {
                    arrivals.push((before, Line { id, bytes: text.into(), ending: self.newline, is_expanded: true }));
                    touched.push(id);
                    continue;
                }
                let position = self.positions[id.index()] as usize;
                before = position + 1;
                if self.lines[position].bytes != text {
                    Arc::make_mut(&mut self.lines)[position].bytes = text.into();
                    touched.push(id);
                }
            }
        }
        self.has_expanded |= !arrivals.is_empty();
        if !removed.is_empty() || !arrivals.is_empty() {
            arrivals.sort_by_key(|(before, _)| *before);
            self.splice(&removed, arrivals);
        }
        touched.extend(removed);
        touched
    }

    /// The lines that can keep their places. None can if their order has changed, or their instance has moved.
    fn staying(&self, Expansion { instance, old, new }: &Expansion) -> FxHashSet<LineId> {
        let first = old.first().and_then(|id| self.position(*id));
        let follows = first.is_some() && first == self.position(*instance).map(|position| position + 1);
        let present = Vec::from_iter(new.iter().map(|(id, _)| *id).filter(|id| self.position(*id).is_some()));
        let is_in_order = present.is_sorted_by_key(|id| self.position(*id));
        if follows && is_in_order { present.into_iter().collect() } else { FxHashSet::default() }
    }
}
