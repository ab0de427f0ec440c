//! Which pixels opaque faces have covered, a bit for each, sampled where GL samples. At any coarser size the seams
//! between brushes would either leak or hide what shows through a slit.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, UVec2};
use smallvec::SmallVec;

use crate::{
    camera::Camera,
    geometry::{Aabb, Polygon},
};

#[derive(Default)]
pub struct Coverage {
    size: UVec2,
    words_a_row: usize,
    bits: Vec<u64>,
    /// The left and right end of each row of the face being drawn.
    ends: Vec<[f64; 2]>,
    eye: DVec3,
    /// To pixels times depth, and depth.
    projection: DMat3,
    near: f64,
}

/// The words that hold these columns, each with its bits for them.
fn masks(columns: Range<usize>) -> impl Iterator<Item = (usize, u64)> + Clone {
    let (first, last) = (columns.start / 64, (columns.end - 1) / 64);
    let (from, to) = (u64::MAX << (columns.start % 64), u64::MAX >> (63 - (columns.end - 1) % 64));
    (first..last + 1)
        .map(move |word| (word, if word == first { from } else { !0 } & if word == last { to } else { !0 }))
}

/// The pixels whose centres lie from `start` up to `end`.
fn centres(start: f64, end: f64, count: u32) -> Range<usize> {
    // Truncating is far cheaper than `ceil` on a processor that is not known to have an instruction for it.
    let first_after = |at: f64| count as usize - ((f64::from(count) + 0.5 - at) as i32).clamp(0, count as i32) as usize;
    first_after(start)..first_after(end)
}

impl Coverage {
    /// For a perspective camera.
    pub fn clear(&mut self, camera: &Camera, size: UVec2) {
        let (half, forward) = (size.as_dvec2() / 2.0, camera.forward());
        let focal = half.y / camera.axes.y_axis.dot(camera.unproject(1.0, DVec2::Y, 1.0) - camera.eye);
        let rows =
            [camera.axes.x_axis * focal + forward * half.x, camera.axes.y_axis * focal + forward * half.y, forward];
        self.projection = DMat3::from_cols(rows[0], rows[1], rows[2]).transpose();
        (self.size, self.eye, self.near, self.words_a_row) =
            (size, camera.eye, camera.near, size.x.div_ceil(64) as usize);
        self.bits.clear();
        self.bits.resize(self.words_a_row * size.y as usize, 0);
        self.ends.resize(size.y as usize, [0.0; 2]);
    }

    /// Whether every pixel that the box could touch is covered.
    pub fn hides(&self, bounds: &Aabb) -> bool {
        let (corner, size) = (self.projection * (bounds.min - self.eye), bounds.size());
        let [x, y, z] = [0, 1, 2].map(|axis| self.projection.col(axis) * size[axis]);
        let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for point in [corner, corner + z].into_iter().flat_map(|low| [low, low + x, low + y, low + x + y]) {
            if point.z < self.near {
                return false;
            }
            let pixel = point.truncate() / point.z;
            (min, max) = (min.min(pixel), max.max(pixel));
        }
        // The margin is for the driver's rounding.
        let (columns, rows) =
            (centres(min.x - 0.1, max.x + 0.1, self.size.x), centres(min.y - 0.1, max.y + 0.1, self.size.y));
        // The top is what most often shows over other things.
        columns.is_empty() || {
            let masks = masks(columns);
            rows.rev()
                .all(|row| masks.clone().all(|(word, mask)| self.bits[row * self.words_a_row + word] & mask == mask))
        }
    }

    pub fn cover(&mut self, polygon: &Polygon) {
        if polygon.plane.distance(self.eye) <= 0.0 {
            return;
        }
        let mut outline: SmallVec<[DVec2; 16]> = SmallVec::new();
        let mut from = self.projection * (polygon.points[polygon.points.len() - 1] - self.eye);
        for to in polygon.points.iter().map(|point| self.projection * (point - self.eye)) {
            if (from.z < self.near) != (to.z < self.near) {
                outline.push(from.lerp(to, (self.near - from.z) / (to.z - from.z)).truncate() / self.near);
            }
            if to.z >= self.near {
                outline.push(to.truncate() / to.z);
            }
            from = to;
        }

        let (Some(mut from), mut lowest, mut highest) = (outline.last().copied(), f64::INFINITY, f64::NEG_INFINITY)
        else {
            return;
        };
        for to in outline {
            // From the front its outline runs clockwise, so it rises on the left.
            let (low, high, side) = if from.y < to.y { (from, to, 0) } else { (to, from, 1) };
            let (slope, rows) = ((high.x - low.x) / (high.y - low.y), centres(low.y, high.y, self.size.y));
            let mut x = low.x + (rows.start as f64 + 0.5 - low.y) * slope;
            for ends in &mut self.ends[rows] {
                (ends[side], x) = (x, x + slope);
            }
            (from, lowest, highest) = (to, lowest.min(to.y), highest.max(to.y));
        }
        for row in centres(lowest, highest, self.size.y) {
            let columns = centres(self.ends[row][0], self.ends[row][1], self.size.x);
            if !columns.is_empty() {
                masks(columns).for_each(|(word, mask)| self.bits[row * self.words_a_row + word] |= mask);
            }
        }
    }
}
