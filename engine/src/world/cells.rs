//! Finds the cells of brushes, which are what is trimmed, subdivided and meshed as one.
//!
//! A cell is a [`Brush`] with some of the carved faces of the real one, and their bounds. A brush that is not
//! divided is its own only cell.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Brush, CellId, Chunk, ObjectId, World};
use crate::geometry::Aabb;

pub(super) type CellKey = (ObjectId, CellId);

/// A cell as it was and as it is. It may have been made, or done away with, by splitting or joining others.
pub(super) type CellChange<'a> = [Option<&'a Arc<Brush>>; 2];

impl Brush {
    /// Those that have faces.
    pub fn cells(&self) -> impl Iterator<Item = &Self> {
        self.cells_matching(|_| true)
    }

    /// Leaves out cells whose bounds fail `test`, which every box around a passing one must pass too.
    #[inline]
    pub fn cells_matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &Self> {
        let (mut first, mut rest) = (Some(self), SmallVec::<[_; 8]>::new());
        std::iter::from_fn(move || {
            loop {
                let cell = first.take().or_else(|| rest.pop())?;
                let Some(halves) = cell.halves() else { return Some(cell) };
                let halves = halves.iter().rev().map(Arc::as_ref);
                rest.extend(halves.filter(|half| !half.bounds().is_empty() && test(&half.bounds())));
            }
        })
    }

    pub(super) fn cell_key(&self) -> CellKey {
        (self.id(), self.cell_id())
    }
}

impl World {
    pub fn cells_touching(&self, bounds: Aabb) -> impl Iterator<Item = &Brush> {
        let touches = move |other: &Aabb| other.touches(&bounds);
        self.brushes_touching(bounds).flat_map(move |brush| brush.cells_matching(touches))
    }

    pub fn cells_in<'a>(&'a self, chunk: &'a Chunk) -> impl Iterator<Item = &'a Brush> {
        chunk.brushes().filter_map(|id| self.cell((id, chunk.cell_id())).map(Arc::as_ref))
    }

    pub(super) fn cell(&self, (brush, cell): CellKey) -> Option<&Arc<Brush>> {
        let whole = self.brushes[brush.index()].as_ref()?;
        let cell = cell.halves_taken().try_fold(whole, |cell, half| Some(&cell.halves()?[half]))?;
        cell.halves().is_none().then_some(cell)
    }

    /// All that holds the cell forgets its drawn faces, since those are made of the cell's.
    pub(super) fn cell_mut(&mut self, (brush, cell): CellKey) -> Option<&mut Brush> {
        let whole = Arc::make_mut(self.brushes[brush.index()].as_mut()?);
        cell.halves_taken().try_fold(whole, |cell, half| {
            cell.forget_drawn_faces();
            let (_, halves) = cell.division.as_mut()?.halves.as_mut()?;
            Some(Arc::make_mut(&mut halves[half]))
        })
    }
}

/// The cells that two carvings of one brush do not share.
pub(super) fn changed_cells<'a>(old: &'a Arc<Brush>, new: &'a Arc<Brush>) -> Vec<CellChange<'a>> {
    let mut changes = Vec::new();
    let mut pairs = vec![[Some(old), Some(new)]];
    while let Some(pair) = pairs.pop() {
        match (pair, pair.map(|cell| cell?.halves())) {
            ([Some(old), Some(new)], _) if Arc::ptr_eq(old, new) => {}
            (_, [None, None]) => changes.push(pair),
            ([old, new], [old_halves, new_halves]) => {
                let unsplit = [old.filter(|_| old_halves.is_none()), new.filter(|_| new_halves.is_none())];
                changes.extend(unsplit.iter().any(Option::is_some).then_some(unsplit));
                pairs.extend([0, 1].map(|half| [old_halves, new_halves].map(|halves| Some(&halves?[half]))));
            }
        }
    }
    changes
}
