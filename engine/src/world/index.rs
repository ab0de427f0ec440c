//! Finds brushes by place. A hierarchy over all of them would take longer to build than the file takes to read, so
//! there is one over the cells of the chunk grid, and a crowded cell gets its own when it is first searched.

use std::sync::{Arc, OnceLock};

use either::Either;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{ChunkKey, ObjectId};
use crate::geometry::{Aabb, SpatialIndex};

/// Looking at each of this many is as quick as a hierarchy.
const FEW_MEMBERS: usize = 96;

#[derive(Clone, Default)]
pub struct BrushIndex {
    cells: IndexMap<ChunkKey, Arc<GridCell>, FxBuildHasher>,
    /// By place in `cells`.
    tree: SpatialIndex,
}

#[derive(Clone)]
struct GridCell {
    /// Around all that it has ever held.
    bounds: Aabb,
    members: Vec<(Aabb, ObjectId)>,
    /// By place in `members`.
    tree: OnceLock<SpatialIndex>,
}

impl BrushIndex {
    pub fn new(brushes: impl Iterator<Item = (ObjectId, Aabb)> + Clone) -> Self {
        // Counting first leaves no cell with spare room.
        let mut counts = IndexMap::<_, usize, FxBuildHasher>::default();
        brushes.clone().for_each(|(_, bounds)| *counts.entry(ChunkKey::of(bounds)).or_default() += 1);
        let empty = |(key, count)| (key, GridCell { members: Vec::with_capacity(count), ..GridCell::default() });
        let mut cells: IndexMap<_, GridCell, FxBuildHasher> = counts.into_iter().map(empty).collect();
        brushes.for_each(|(id, bounds)| cells[&ChunkKey::of(bounds)].add(id, bounds));
        Self {
            tree: SpatialIndex::new(cells.values().map(|cell| cell.bounds).enumerate()),
            cells: cells.into_iter().map(|(key, cell)| (key, Arc::new(cell))).collect(),
        }
    }

    pub fn insert(&mut self, id: ObjectId, bounds: Aabb) {
        let entry = self.cells.entry(ChunkKey::of(bounds));
        let at = entry.index();
        let cell = Arc::make_mut(entry.or_default());
        cell.add(id, bounds);
        self.tree.set(at, Some(cell.bounds));
    }

    pub fn remove(&mut self, id: ObjectId, bounds: Aabb) {
        let Some(cell) = self.cells.get_mut(&ChunkKey::of(bounds)).map(Arc::make_mut) else { return };
        let Some(at) = cell.members.iter().position(|(_, member)| *member == id) else { return };
        cell.members.swap_remove(at);
        if let Some(tree) = cell.tree.get_mut() {
            tree.set(cell.members.len(), None);
            tree.set(at, cell.members.get(at).map(|(moved, _)| *moved));
        }
    }

    /// The brushes whose bounds pass `test`, which every box around a passing one must pass too.
    pub fn matching(&self, test: impl Fn(&Aabb) -> bool + Copy) -> impl Iterator<Item = ObjectId> {
        self.tree.matching(test).flat_map(move |at| {
            let GridCell { members, tree, .. } = &*self.cells[at];
            if members.len() <= FEW_MEMBERS {
                return Either::Left(members.iter().filter(move |(bounds, _)| test(bounds)).map(|(_, id)| *id));
            }
            let tree = tree.get_or_init(|| SpatialIndex::new(members.iter().map(|(bounds, _)| *bounds).enumerate()));
            Either::Right(tree.matching(test).map(|at| members[at].1))
        })
    }
}

impl Default for GridCell {
    fn default() -> Self {
        Self { bounds: Aabb::EMPTY, members: Vec::new(), tree: OnceLock::new() }
    }
}

impl GridCell {
    fn add(&mut self, id: ObjectId, bounds: Aabb) {
        if let Some(tree) = self.tree.get_mut() {
            tree.set(self.members.len(), Some(bounds));
        }
        self.members.push((bounds, id));
        self.bounds = self.bounds.union(&bounds);
    }
}
