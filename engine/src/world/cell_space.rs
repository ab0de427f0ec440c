//! The boxes into which a much-cut brush is divided.

use glam::DVec3;

use crate::geometry::{Aabb, Plane, Polygon};

/// Cells end on the lines of a grid with this pitch.
const PITCH: f64 = 8.0;
/// Worlds are built about the origin and on round numbers, so the lines avoid both.
const OFFSET: f64 = 16.3125;
/// A line this near the end of a cell is not worth a split.
const MARGIN: f64 = 1.0;

/// The way from a whole brush to one of its cells: a 1, and then a bit for each half that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId(u64);

impl CellId {
    pub(super) const WHOLE: Self = Self(1);

    /// 0 for each lower half, and 1 for each upper one.
    pub(super) fn halves_taken(self) -> impl Iterator<Item = usize> {
        (0..self.0.ilog2()).rev().map(move |bit| (self.0 >> bit & 1) as usize)
    }
}

/// A plane square to an axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CellSplit {
    axis: usize,
    offset: f64,
}

#[derive(Clone)]
pub(super) struct CellSpace {
    pub id: CellId,
    pub bounds: Aabb,
    /// From the first on, each with whether the cell is above it.
    splits: Vec<(CellSplit, bool)>,
}

impl CellSpace {
    pub fn whole(bounds: Aabb) -> Self {
        Self { id: CellId::WHOLE, bounds, splits: Vec::new() }
    }

    /// The roundest grid line across an axis. It depends on no cutter, so an edit moves no border between cells.
    pub fn split_across(&self, axis: usize) -> Option<CellSplit> {
        let first = ((self.bounds.min[axis] + MARGIN + OFFSET) / PITCH).ceil() as i64;
        let last = ((self.bounds.max[axis] - MARGIN + OFFSET) / PITCH).floor() as i64;
        (first <= last).then(|| CellSplit { axis, offset: roundest(first - 1, last) as f64 * PITCH - OFFSET })
    }

    pub fn half(&self, split: CellSplit, is_upper: bool) -> Self {
        let mut half = self.clone();
        half.id = CellId(self.id.0 << 1 | u64::from(is_upper));
        half.splits.push((split, is_upper));
        let corner = if is_upper { &mut half.bounds.min } else { &mut half.bounds.max };
        corner[split.axis] = split.offset;
        half
    }

    /// Of all the cells of a brush, just one holds any point.
    pub fn holds(&self, point: DVec3) -> bool {
        self.splits.iter().all(|(split, is_upper)| (point[split.axis] > split.offset) == *is_upper)
    }

    /// Every cell makes the splits in the same order, so their parts of a polygon neither overlap nor leave a gap.
    pub fn clip(&self, polygon: Polygon) -> Option<Polygon> {
        self.splits.iter().try_fold(polygon, |polygon, (split, is_upper)| {
            let (upper, lower) = polygon.split(&Plane { normal: DVec3::AXES[split.axis], offset: split.offset });
            if *is_upper { upper } else { lower }
        })
    }
}

/// The number above `outside` and up to `last` that ends in the most binary zeros.
pub(super) fn roundest(outside: i64, last: i64) -> i64 {
    match outside ^ last {
        ..=0 => 0,
        differing => last >> differing.ilog2() << differing.ilog2(),
    }
}
