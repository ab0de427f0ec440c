//! Changes to a document. Applying one returns the edit that undoes it, so undo and redo are the same code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Document, Line, LineId};

/// A set of changes that happen at once: every id in it names a line of the document as it was before.
/// Changes to a line that the document does not have are ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    replaced: Vec<(LineId, Box<[u8]>)>,
    removed: Vec<LineId>,
    /// Each goes before its anchor, or at the end.
    inserted: Vec<(Option<LineId>, Insertion)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Insertion {
    New(Box<[u8]>),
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

/// A line cannot be made to hold several.
fn one_line(text: &str) -> Box<[u8]> {
    text.replace(['\n', '\r', '\0'], " ").into_bytes().into()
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
        self.inserted.push((anchor, Insertion::New(one_line(text))));
        self
    }

    /// Moves a line, with its id, before `anchor`, or to the end.
    pub fn relocate(&mut self, line: LineId, anchor: Option<LineId>) -> &mut Self {
        self.inserted.push((anchor, Insertion::Moved(line)));
        self.remove(line)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Document {
    pub fn apply(&mut self, edit: Edit) -> Applied {
        let mut applied = Applied { undo: Edit::default(), touched: Vec::new(), inserted: Vec::new() };
        let removed: FxHashSet<LineId> = edit.removed.into_iter().collect();
        // Removed lines are remembered before any replacement, so that undo brings back their old text.
        self.remember_removed(&removed, &mut applied);
        for (id, bytes) in edit.replaced {
            if let Some(position) = self.position(id).filter(|position| self.lines[*position].bytes != bytes) {
                let old = std::mem::replace(&mut self.lines[position].bytes, bytes);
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
        for run in positions.chunk_by(|above, below| above + 1 == *below) {
            let survivor = self.lines.get(run[run.len() - 1] + 1).map(Line::id);
            for line in run.iter().map(|position| &self.lines[*position]) {
                applied.undo.inserted.push((survivor, Insertion::Restored(line.clone())));
                applied.touched.push(line.id);
            }
        }
    }

    fn rearrange(&mut self, removed: &FxHashSet<LineId>, new: Vec<(Option<LineId>, Insertion)>, applied: &mut Applied) {
        let mut arrivals: FxHashMap<Option<LineId>, Vec<Line>> = FxHashMap::default();
        let mut arrived = FxHashSet::default();
        for (anchor, insertion) in new {
            let line = match insertion {
                Insertion::New(bytes) => {
                    self.positions.push(None);
                    Some(Line { id: LineId(self.positions.len() as u32 - 1), bytes, ending: self.newline })
                }
                Insertion::Moved(id) => self.line(id).cloned(),
                Insertion::Restored(line) => {
                    (self.line(line.id).is_none() || removed.contains(&line.id)).then_some(line)
                }
            };
            let anchor = anchor.filter(|anchor| self.line(*anchor).is_some());
            arrivals.entry(anchor).or_default().extend(line.filter(|line| arrived.insert(line.id)));
        }

        let old = std::mem::take(&mut self.lines);
        self.lines.reserve(old.len() + arrived.len());
        for line in old.into_iter().map(Some).chain([None]) {
            for arrival in arrivals.remove(&line.as_ref().map(Line::id)).unwrap_or_default() {
                applied.inserted.push(arrival.id);
                self.lines.push(arrival);
            }
            self.lines.extend(line.filter(|line| !removed.contains(&line.id)));
        }
        applied.undo.removed.extend(&applied.inserted);
        applied.touched.extend(&applied.inserted);

        let ids = applied.inserted.iter().map(|id| id.0 as usize + 1).fold(self.positions.len(), usize::max);
        self.positions.clear();
        self.positions.resize(ids, None);
        for (position, line) in self.lines.iter().enumerate() {
            self.positions[line.id.0 as usize] = Some(position as u32);
        }
    }
}
