//! Changes to a document. Applying one returns the edit that undoes it, so undo and redo are the same code.

use std::{borrow::Cow, sync::Arc};

use bytes::Bytes;
use rustc_hash::FxHashSet;

use super::{Document, Line, LineId, REMOVED};
use crate::text::letters;

/// A set of changes that happen at once: every id in it names a line of the document as it was before.
/// Changes to a line that the document does not have, or to an expanded one, are ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    replaced: Vec<(LineId, Bytes)>,
    removed: Vec<LineId>,
    inserted: Vec<Insertion>,
}

#[derive(Clone, Debug, PartialEq)]
struct Insertion {
    /// The line that it goes before. `None` is the end.
    anchor: Option<LineId>,
    line: InsertedLine,
}

#[derive(Clone, Debug, PartialEq)]
enum InsertedLine {
    New(Bytes),
    Moved(LineId),
    Restored(Line),
}

#[derive(Debug)]
pub struct Applied {
    pub undo: Edit,
    /// The lines that were replaced, removed, moved or inserted.
    pub touched: Vec<LineId>,
    /// The lines that came in or moved, in file order.
    pub inserted: Vec<LineId>,
}

/// One change of an edit, for those who turn it into another.
pub enum LineChange<'a> {
    Replace(LineId, Cow<'a, str>),
    Remove(LineId),
    Insert { anchor: Option<LineId>, text: Cow<'a, str> },
    Relocate { line: LineId, anchor: Option<LineId> },
}

/// A line cannot be made to hold several.
fn one_line(text: &str) -> Bytes {
    text.replace(['\n', '\r', '\0'], " ").into()
}

impl Edit {
    pub fn replace(&mut self, line: LineId, text: &str) -> &mut Self {
        self.replaced.push((line, one_line(text)));
        self
    }

    pub fn remove(&mut self, line: LineId) -> &mut Self {
        self.removed.push(line);
        self
    }

    /// Adds a line before `anchor`, or at the end.
    pub fn insert(&mut self, anchor: Option<LineId>, text: &str) -> &mut Self {
        self.inserted.push(Insertion { anchor, line: InsertedLine::New(one_line(text)) });
        self
    }

    /// Moves a line, with its id, before `anchor`, or to the end.
    pub fn relocate(&mut self, line: LineId, anchor: Option<LineId>) -> &mut Self {
        self.inserted.push(Insertion { anchor, line: InsertedLine::Moved(line) });
        self.remove(line)
    }

    /// A line that an undo restores counts as a new one.
    pub(crate) fn changes(&self) -> impl Iterator<Item = LineChange<'_>> {
        let replaced = self.replaced.iter().map(|(line, bytes)| LineChange::Replace(*line, letters(bytes)));
        let inserted = self.inserted.iter().map(|Insertion { anchor, line }| match line {
            InsertedLine::Moved(line) => LineChange::Relocate { line: *line, anchor: *anchor },
            InsertedLine::New(bytes) | InsertedLine::Restored(Line { bytes, .. }) => {
                LineChange::Insert { anchor: *anchor, text: letters(bytes) }
            }
        });
        replaced.chain(self.removed.iter().copied().map(LineChange::Remove)).chain(inserted)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Document {
    pub fn apply(&mut self, edit: Edit) -> Applied {
        let mut applied = Applied { undo: Edit::default(), touched: Vec::new(), inserted: Vec::new() };
        let removed: FxHashSet<LineId> = edit.removed.into_iter().filter(|id| !self.is_expanded(*id)).collect();
        // Removed lines are remembered before any replacement, so that undo brings back their old text.
        self.remember_removed(&removed, &mut applied);
        for (id, bytes) in edit.replaced {
            let changes = |line: &Line| line.bytes != bytes && !line.is_expanded;
            if let Some(position) = self.position(id).filter(|position| changes(&self.lines[*position])) {
                let old = std::mem::replace(&mut Arc::make_mut(&mut self.lines)[position].bytes, bytes);
                applied.undo.replaced.push((id, old));
                applied.touched.push(id);
            }
        }
        applied.undo.replaced.reverse();
        if !removed.is_empty() || !edit.inserted.is_empty() {
            self.rearrange(&removed, edit.inserted, &mut applied);
        }
        applied.touched.sort_unstable();
        applied.touched.dedup();
        applied
    }

    fn remember_removed(&self, removed: &FxHashSet<LineId>, applied: &mut Applied) {
        let mut positions: Vec<usize> = removed.iter().filter_map(|id| self.position(*id)).collect();
        positions.sort_unstable();
        for run in positions.chunk_by(|above, below| self.written_from(above + 1) == Some(self.lines[*below].id)) {
            let survivor = self.written_from(run[run.len() - 1] + 1);
            for line in run.iter().map(|position| &self.lines[*position]) {
                applied.undo.inserted.push(Insertion { anchor: survivor, line: InsertedLine::Restored(line.clone()) });
                applied.touched.push(line.id);
            }
        }
    }

    fn rearrange(&mut self, removed: &FxHashSet<LineId>, new: Vec<Insertion>, applied: &mut Applied) {
        let mut arrivals = Vec::new();
        let mut arrived = FxHashSet::default();
        for Insertion { anchor, line } in new {
            let line = match line {
                InsertedLine::New(bytes) => {
                    Some(Line { id: self.reserve_id(), bytes, ending: self.newline, is_expanded: false })
                }
                InsertedLine::Moved(id) => self.line(id).filter(|line| !line.is_expanded).cloned(),
                InsertedLine::Restored(line) => {
                    (self.line(line.id).is_none() || removed.contains(&line.id)).then_some(line)
                }
            };
            // Nothing comes between an instance and its lines.
            let anchor = anchor.and_then(|anchor| self.written_from(self.position(anchor)?));
            let before = anchor.and_then(|anchor| self.position(anchor)).unwrap_or(self.lines.len());
            arrivals.extend(line.filter(|line| arrived.insert(line.id)).map(|line| (before, line)));
        }
        arrivals.sort_by_key(|(before, _)| *before);
        applied.inserted.extend(arrivals.iter().map(|(_, line)| line.id));
        applied.undo.removed.extend(&applied.inserted);
        applied.touched.extend(&applied.inserted);
        self.splice(removed, arrivals);
    }

    /// `arrivals` are in order, each with the position of the line that it goes before.
    pub(super) fn splice(&mut self, removed: &FxHashSet<LineId>, arrivals: Vec<(usize, Line)>) {
        self.written_positions.take();
        let ids = arrivals.iter().map(|(_, line)| line.id.index() + 1).fold(self.positions.len(), usize::max);
        self.positions.resize(ids, REMOVED);

        // Only the lines between the first change and the last are rebuilt. The rest shift as a block.
        let places = removed.iter().filter_map(|id| self.position(*id)).chain(arrivals.iter().map(|(at, _)| *at));
        let (first, last) = places.fold((self.lines.len(), 0), |(first, last), at| (first.min(at), last.max(at)));
        let end = (last + 1).clamp(first, self.lines.len());
        let lines = Arc::make_mut(&mut self.lines);
        let mut arrivals = arrivals.into_iter().peekable();
        let mut changed = Vec::new();
        for (position, line) in (first..).zip(&mut lines[first..end]) {
            while let Some((_, arrival)) = arrivals.next_if(|(at, _)| *at == position) {
                changed.push(arrival);
            }
            self.positions[line.id.index()] = REMOVED;
            if !removed.contains(&line.id) {
                changed.push(Line { bytes: std::mem::take(&mut line.bytes), ..*line });
            }
        }
        changed.extend(arrivals.map(|(_, line)| line));
        lines.splice(first..end, changed);

        for (position, line) in (first as u32..).zip(&lines[first..]) {
            self.positions[line.id.index()] = position;
        }
    }
}
