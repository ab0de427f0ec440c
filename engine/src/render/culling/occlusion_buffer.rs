//! Which pixels opaque faces have covered, a bit for each, sampled where GL samples. At any coarser size the seams
//! between brushes would either leak or hide what shows through a slit.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, IVec2, UVec2, Vec4};

use crate::{camera::Camera, geometry::Aabb, gl::Rect};

#[derive(Default)]
pub struct OcclusionBuffer {
    size: UVec2,
    /// A word holds 64 pixels of a row, and the next word those above them.
    bits: Vec<u64>,
    /// For each word, a depth that all of its covering faces are nearer than.
    depths: Vec<f32>,
    /// The left and right end of each row of the face being drawn.
    ends: Vec<[u32; 2]>,
    eye: DVec3,
    /// To pixels times depth, and depth.
    projection: DMat3,
    near: f64,
    /// What a box is grown by before it is tested, in pixels.
    margin: f32,
}

/// The words that hold these columns, each with its bits for them.
fn masks(columns: Range<usize>) -> impl Iterator<Item = (usize, u64)> + Clone {
    let (first, last) = (columns.start / 64, (columns.end - 1) / 64);
    let (from, to) = (u64::MAX << (columns.start % 64), u64::MAX >> (63 - (columns.end - 1) % 64));
    (first..last + 1)
        .map(move |word| (word, if word == first { from } else { !0 } & if word == last { to } else { !0 }))
}

/// The rows that the edges of a face have crossed so far.
#[derive(Clone, Copy)]
struct RowSpan {
    first: usize,
    end: usize,
}

const NO_ROWS: RowSpan = RowSpan { first: usize::MAX, end: 0 };
/// In pixels, for the driver's rounding.
const ROUNDING_MARGIN: f32 = 0.1;
/// With anti-aliasing a box also shows between the pixels' centres, so the centres all around it must be covered.
const MULTISAMPLE_MARGIN: f32 = 1.0 + ROUNDING_MARGIN;

/// The first of `count` pixels whose centre is not before `at`.
fn first_after(at: f64, count: u32) -> usize {
    // Truncating is far cheaper than `ceil` on a processor that is not known to have an instruction for it.
    count as usize - ((f64::from(count) + 0.5 - at) as i32).clamp(0, count as i32) as usize
}

/// The pixels whose centres lie from `start` up to `end`.
fn centres(start: f64, end: f64, count: u32) -> Range<usize> {
    first_after(start, count)..first_after(end, count)
}

impl OcclusionBuffer {
    /// For a perspective camera.
    pub fn clear(&mut self, camera: &Camera, size: UVec2, is_multisampled: bool) {
        let (half, forward) = (size.as_dvec2() / 2.0, camera.forward());
        let focal = half.y / camera.axes.y_axis.dot(camera.unproject(1.0, DVec2::Y, 1.0) - camera.eye);
        let rows =
            [camera.axes.x_axis * focal + forward * half.x, camera.axes.y_axis * focal + forward * half.y, forward];
        self.projection = DMat3::from_cols(rows[0], rows[1], rows[2]).transpose();
        self.size = size;
        self.eye = camera.eye;
        self.near = camera.near;
        self.margin = if is_multisampled { MULTISAMPLE_MARGIN } else { ROUNDING_MARGIN };
        self.bits.clear();
        self.bits.resize((size.x.div_ceil(64) * size.y) as usize, 0);
        self.depths.resize(self.bits.len(), 0.0);
        self.ends.resize(size.y as usize, [0; 2]);
    }

    /// Whether every pixel that the box could touch is covered. It must lie behind all that has covered any.
    pub fn hides(&self, bounds: &Aabb) -> bool {
        self.all_words(bounds, |word, mask, _| self.bits[word] & mask == mask)
    }

    /// The same for a box at any depth. It finds less hidden, since a word has only one depth.
    pub fn hides_at_its_depth(&self, bounds: &Aabb) -> bool {
        self.all_words(bounds, |word, mask, nearest| self.bits[word] & mask == mask && self.depths[word] <= nearest)
    }

    /// A rectangle around the pixels that are not covered, with one to spare for the driver's rounding.
    pub fn uncovered(&self) -> Option<Rect> {
        let columns = masks(0..self.size.x as usize).zip(self.bits.chunks(self.size.y as usize));
        let rects = columns.filter_map(|((word, mask), rows)| {
            let has_gap = |bits: &u64| bits & mask != mask;
            let (first, last) = (rows.iter().position(has_gap)? as i32, rows.iter().rposition(has_gap)? as i32);
            let left = 64 * word as i32;
            Some(Rect { min: IVec2::new(left, first) - 1, max: IVec2::new(left + 64, last + 1) + 1 })
        });
        rects.reduce(Rect::union)
    }

    /// `test` gets each word under the box, the box's bits in it, and its nearest depth.
    fn all_words(&self, bounds: &Aabb, test: impl Fn(usize, u64, f32) -> bool) -> bool {
        let corner = (self.projection * (bounds.min - self.eye)).as_vec3();
        let [x, y, z] = [0, 1, 2].map(|axis| (self.projection.col(axis) * bounds.size()[axis]).as_vec3());
        let [across, up, depths] = [0, 1, 2].map(|part| {
            let bottom = corner[part] + Vec4::new(0.0, x[part], y[part], x[part] + y[part]);
            [bottom, bottom + z[part]]
        });
        let nearest = depths[0].min(depths[1]).min_element();
        if nearest < self.near as f32 {
            return false;
        }
        let span = |[bottom, top]: [Vec4; 2], count| {
            let (bottom, top) = (bottom / depths[0], top / depths[1]);
            let start = bottom.min(top).min_element() - self.margin;
            let end = bottom.max(top).max_element() + self.margin;
            centres(start.into(), end.into(), count)
        };
        let (columns, rows) = (span(across, self.size.x), span(up, self.size.y));
        // The top is what most often shows over other things.
        columns.is_empty()
            || masks(columns).all(|(word, mask)| {
                rows.clone().rev().all(|row| test(word * self.size.y as usize + row, mask, nearest))
            })
    }

    /// Covers a solid box that ends before `depth`.
    pub fn cover_box(&mut self, bounds: &Aabb, depth: f32) {
        /// The corners of each side, -X first, and the side beyond the edge that starts at each.
        const SIDES: [[(usize, usize); 4]; 6] = [
            [(0, 2), (4, 5), (6, 3), (2, 4)],
            [(1, 4), (3, 3), (7, 5), (5, 2)],
            [(0, 4), (1, 1), (5, 5), (4, 0)],
            [(2, 0), (6, 5), (7, 1), (3, 4)],
            [(0, 0), (2, 3), (3, 1), (1, 2)],
            [(4, 2), (5, 1), (7, 3), (6, 0)],
        ];
        let (below, above) = (self.eye.cmplt(bounds.min), self.eye.cmpgt(bounds.max));
        let is_front = [below.x, above.x, below.y, above.y, below.z, above.z];
        let corners = bounds.corners();
        let fronts = SIDES.iter().zip(is_front).filter_map(|(side, is_front)| is_front.then_some(side));
        let projected = corners.map(|corner| self.projection * (corner - self.eye));
        if projected.iter().any(|corner| corner.z < self.near) {
            return fronts.for_each(|side| self.cover(side.iter().map(|(corner, _)| corners[*corner]), depth));
        }
        // Its silhouette is filled once, which is cheaper than three sides.
        let pixels = projected.map(|corner| corner.truncate() / corner.z);
        let mut rows = NO_ROWS;
        for side in fronts {
            for (at, (corner, _)) in side.iter().enumerate().filter(|(_, (_, beyond))| !is_front[*beyond]) {
                self.trace(pixels[*corner], pixels[side[(at + 1) % 4].0], &mut rows);
            }
        }
        self.fill(rows, depth);
    }

    /// Covers a convex face that is turned toward the eye, and ends before `depth`.
    pub fn cover(&mut self, points: impl DoubleEndedIterator<Item = DVec3> + Clone, depth: f32) {
        let Self { projection, eye, near, .. } = *self;
        let points = points.map(move |point| projection * (point - eye));
        let Some(mut from) = points.clone().next_back() else { return };
        // The first pixel of the clipped outline, and the last so far.
        let mut ends = None;
        let mut rows = NO_ROWS;
        for to in points {
            let crossing = ((from.z < near) != (to.z < near)).then(|| from.lerp(to, (near - from.z) / (to.z - from.z)));
            for pixel in
                crossing.into_iter().chain((to.z >= near).then_some(to)).map(|point| point.truncate() / point.z)
            {
                let [_, last] = ends.get_or_insert([pixel; 2]);
                self.trace(std::mem::replace(last, pixel), pixel, &mut rows);
            }
            from = to;
        }
        if let Some([first, last]) = ends {
            self.trace(last, first, &mut rows);
        }
        self.fill(rows, depth);
    }

    /// Notes where an edge crosses each row, and widens `rows` to hold those.
    fn trace(&mut self, from: DVec2, to: DVec2, rows: &mut RowSpan) {
        // From the front an outline runs clockwise, so it rises on the left.
        let (low, high, side) = if from.y < to.y { (from, to, 0) } else { (to, from, 1) };
        let crossed = centres(low.y, high.y, self.size.y);
        if crossed.is_empty() {
            return;
        }
        rows.first = rows.first.min(crossed.start);
        rows.end = rows.end.max(crossed.end);
        let slope = (high.x - low.x) / (high.y - low.y);
        let mut x = low.x + (crossed.start as f64 + 0.5 - low.y) * slope;
        for ends in &mut self.ends[crossed] {
            ends[side] = first_after(x, self.size.x) as u32;
            x += slope;
        }
    }

    fn fill(&mut self, rows: RowSpan, depth: f32) {
        for row in rows.first..rows.end {
            let [left, right] = self.ends[row].map(|column| column as usize);
            if left < right {
                for (word, mask) in masks(left..right) {
                    let word = word * self.size.y as usize + row;
                    let is_new = self.bits[word] & mask != mask;
                    self.depths[word] = std::hint::select_unpredictable(is_new, depth, self.depths[word]);
                    self.bits[word] |= mask;
                }
            }
        }
    }
}
