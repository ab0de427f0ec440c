use glam::IVec3;

use super::{Brush, CellId, ObjectId};
use crate::{geometry::Aabb, stamp::Stamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ChunkKey {
    /// A cell of a loose grid. Large brushes have coarser grids, so they do not stretch the chunks of small ones.
    Grid { level: u32, cell: [i32; 3] },
    /// Each cell of a divided brush has a chunk to itself.
    Cell(ObjectId, CellId),
}

impl ChunkKey {
    /// The width of the smallest cells, and how much wider those of each next level are.
    const FINEST: f64 = 48.0;
    const GROWTH: f64 = 4.0;

    pub(crate) fn of(bounds: Aabb) -> Self {
        let mut level = 0;
        let mut width = Self::FINEST;
        while width < bounds.size().max_element() {
            level += 1;
            width *= Self::GROWTH;
        }
        // Worlds are built about the origin and the ground, so those lie inside a cell and not between two.
        let cell: IVec3 = (bounds.centre() / width + 0.25).floor().as_ivec3();
        Self::Grid { level, cell: cell.to_array() }
    }

    pub(super) fn of_cell(cell: &Brush) -> Self {
        if cell.is_divided() { Self::Cell(cell.id(), cell.cell_id()) } else { Self::of(cell.bounds()) }
    }
}

/// Drawn brushes that are meshed together.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// In the order of their ids.
    brushes: Vec<ObjectId>,
    cell: CellId,
    bounds: Aabb,
    corners: usize,
    pub(super) stamp: Stamp,
}

impl Chunk {
    pub(super) fn new() -> Self {
        Self { brushes: Vec::new(), cell: CellId::WHOLE, bounds: Aabb::EMPTY, corners: 0, stamp: Stamp::new() }
    }

    pub(super) fn add(&mut self, brush: &Brush) {
        self.brushes.insert(self.brushes.partition_point(|id| *id < brush.id()), brush.id());
        self.bounds = self.bounds.union(&brush.bounds());
        self.cell = brush.cell_id();
        self.corners += corners_of(brush);
    }

    pub(super) fn remove(&mut self, brush: &Brush) {
        if let Ok(at) = self.brushes.binary_search(&brush.id()) {
            self.brushes.remove(at);
            self.corners -= corners_of(brush);
        }
    }

    pub fn brushes(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.brushes.iter().copied()
    }

    /// Which cell of its brushes it holds.
    pub(super) fn cell_id(&self) -> CellId {
        self.cell
    }

    /// Around all the brushes that it has ever held.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// About how many vertices its mesh has, which is also what that costs to make.
    pub fn corners(&self) -> usize {
        self.corners
    }

    /// Changes whenever the chunk's mesh would.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }
}

fn corners_of(cell: &Brush) -> usize {
    if cell.is_divided() {
        cell.carved().iter().map(|face| face.polygon.points.len()).sum()
    } else {
        cell.shape().corner_count()
    }
}
