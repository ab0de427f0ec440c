use std::collections::BTreeSet;

use glam::IVec3;

use crate::{document::LineId, geometry::Aabb, stamp::Stamp};

/// A cell of a loose grid. Large brushes have coarser grids, so they do not stretch the chunks of small ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkKey {
    level: u32,
    cell: [i32; 3],
}

impl ChunkKey {
    const FINEST: f64 = 48.0;

    pub(super) fn of(bounds: Aabb) -> Self {
        let level = (bounds.size().max_element() / Self::FINEST).max(1.0).log(4.0).ceil() as u32;
        // Worlds are built about the origin and the ground, so those lie inside a cell and not between two.
        let cell: IVec3 = (bounds.centre() / (Self::FINEST * 4.0_f64.powi(level as i32)) + 0.25).floor().as_ivec3();
        Self { level, cell: cell.to_array() }
    }
}

/// Drawn brushes that are meshed together.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub(super) brushes: BTreeSet<LineId>,
    pub(super) stamp: Stamp,
}

impl Chunk {
    pub fn brushes(&self) -> impl Iterator<Item = LineId> {
        self.brushes.iter().copied()
    }

    pub fn holds(&self, brush: LineId) -> bool {
        self.brushes.contains(&brush)
    }

    /// Changes whenever the chunk's mesh would.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }
}
