//! Columns at an even pitch, and the heights at which a face passes through each.

use glam::{DVec2, DVec3, IVec2};
use smallvec::SmallVec;

use crate::geometry::Aabb;

/// A rectangle of columns, with both corners in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColumnRect {
    pub min: IVec2,
    pub max: IVec2,
}

impl ColumnRect {
    pub fn columns(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn contains(self, column: IVec2) -> bool {
        self.min.cmple(column).all() && column.cmple(self.max).all()
    }
}

/// Each column is a square around a point of the lattice. They are wider than the pitch, so neighbours overlap.
#[derive(Clone, Copy, Debug)]
pub struct ColumnLattice {
    pub pitch: f64,
    pub half_width: f64,
}

impl ColumnLattice {
    pub const NEIGHBOURS: [IVec2; 8] = [
        IVec2::X,
        IVec2::Y,
        IVec2::NEG_X,
        IVec2::NEG_Y,
        IVec2::ONE,
        IVec2::NEG_ONE,
        IVec2::new(1, -1),
        IVec2::new(-1, 1),
    ];

    pub fn point(self, column: IVec2) -> DVec2 {
        column.as_dvec2() * self.pitch
    }

    pub fn nearest(self, point: DVec3) -> IVec2 {
        (point.truncate() / self.pitch).round().as_ivec2()
    }

    /// The columns that touch a box.
    pub fn touching(self, bounds: Aabb) -> ColumnRect {
        ColumnRect {
            min: ((bounds.min.truncate() - self.half_width) / self.pitch).ceil().as_ivec2(),
            max: ((bounds.max.truncate() + self.half_width) / self.pitch).floor().as_ivec2(),
        }
    }

    /// The box of some columns between two heights.
    pub fn bounds(self, rect: ColumnRect, low: f64, high: f64) -> Aabb {
        Aabb {
            min: (self.point(rect.min) - self.half_width).extend(low),
            max: (self.point(rect.max) + self.half_width).extend(high),
        }
    }

    /// Hands `visit` each column in `within` that a convex face passes through, with its lowest and highest point
    /// there. Returns how many those were.
    pub fn rasterise(self, face: &[DVec3], within: ColumnRect, mut visit: impl FnMut(IVec2, f64, f64)) -> usize {
        let mut count = 0;
        let rows = self.touching(Aabb::of(face.iter().copied()));
        for y in rows.min.y.max(within.min.y)..=rows.max.y.min(within.max.y) {
            let strip = self.outline_in(face, 1, y);
            if strip.is_empty() {
                continue;
            }
            let bounds = Aabb::of(strip.iter().copied());
            let row = self.touching(bounds);
            // Most faces are level, or have the same foot and top all along.
            let is_even = self.has_even_height(&strip, bounds);
            for x in row.min.x.max(within.min.x)..=row.max.x.min(within.max.x) {
                let part = if is_even { bounds } else { Aabb::of(self.outline_in(&strip, 0, x)) };
                if part.min.z <= part.max.z {
                    visit(IVec2::new(x, y), part.min.z, part.max.z);
                    count += 1;
                }
            }
        }
        count
    }

    /// Whether each end of a strip in X has both its lowest and its highest point.
    fn has_even_height(self, strip: &[DVec3], bounds: Aabb) -> bool {
        let has = |x: f64, z: f64| strip.iter().any(|point| point.x == x && point.z == z);
        [bounds.min.x, bounds.max.x].into_iter().all(|x| has(x, bounds.min.z) && has(x, bounds.max.z))
    }

    /// The part of a convex outline within the `index`th row of columns along an axis.
    fn outline_in(self, outline: &[DVec3], axis: usize, index: i32) -> SmallVec<[DVec3; 12]> {
        let middle = f64::from(index) * self.pitch;
        let (low, high) = (middle - self.half_width, middle + self.half_width);
        let mut part = SmallVec::new();
        let Some(mut from) = outline.last().copied() else { return part };
        for &to in outline {
            let (start, end) = (from[axis], to[axis]);
            if start.max(end) >= low && start.min(end) <= high {
                let cut = |at: f64| from + (to - from) * ((at.clamp(low, high) - start) / (end - start));
                if start < low || start > high {
                    part.push(cut(start));
                }
                part.push(if end < low || end > high { cut(end) } else { to });
            }
            from = to;
        }
        part
    }
}
