//! Scan conversion: which pixels of each row a convex shape covers, sampled where GL samples.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, UVec2, Vec4};

use crate::{camera::Camera, geometry::Aabb};

/// The pixels that a box could touch, and its least depth.
pub struct ScreenBox {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    pub nearest: f32,
}

/// The rows that the edges of a shape have crossed so far.
#[derive(Clone, Copy)]
struct RowSpan {
    first: usize,
    end: usize,
}

const NO_ROWS: RowSpan = RowSpan { first: usize::MAX, end: 0 };

/// The first of `count` pixels whose centre is not before `at`.
fn first_after(at: f64, count: u32) -> usize {
    // Truncating is far cheaper than `ceil` on a processor that is not known to have an instruction for it.
    count as usize - ((f64::from(count) + 0.5 - at) as i32).clamp(0, count as i32) as usize
}

/// The pixels whose centres lie from `start` up to `end`.
fn centres(start: f64, end: f64, count: u32) -> Range<usize> {
    first_after(start, count)..first_after(end, count)
}

#[derive(Default)]
pub struct ScanConverter {
    pub size: UVec2,
    pub eye: DVec3,
    /// From an offset from the eye to pixels times depth, and depth.
    pub projection: DMat3,
    pub near: f64,
    /// The left and right end of each row of the last shape.
    ends: Vec<[u32; 2]>,
}

impl ScanConverter {
    /// For a perspective camera.
    pub fn aim(&mut self, camera: &Camera, size: UVec2) {
        let (half, forward) = (size.as_dvec2() / 2.0, camera.forward());
        let focal = half.y / camera.axes.y_axis.dot(camera.unproject(1.0, DVec2::Y, 1.0) - camera.eye);
        let rows =
            [camera.axes.x_axis * focal + forward * half.x, camera.axes.y_axis * focal + forward * half.y, forward];
        self.projection = DMat3::from_cols(rows[0], rows[1], rows[2]).transpose();
        self.size = size;
        self.eye = camera.eye;
        self.near = camera.near;
        self.ends.resize(size.y as usize, [0; 2]);
    }

    /// It is grown by `margin` pixels. `None` if the near plane may cut it.
    #[inline]
    pub fn screen_box(&self, bounds: &Aabb, margin: f32) -> Option<ScreenBox> {
        let corner = (self.projection * (bounds.min - self.eye)).as_vec3();
        let [x, y, z] = [0, 1, 2].map(|axis| (self.projection.col(axis) * bounds.size()[axis]).as_vec3());
        let [across, up, depths] = [0, 1, 2].map(|part| {
            let bottom = corner[part] + Vec4::new(0.0, x[part], y[part], x[part] + y[part]);
            [bottom, bottom + z[part]]
        });
        let nearest = depths[0].min(depths[1]).min_element();
        if nearest < self.near as f32 {
            return None;
        }
        let span = |[bottom, top]: [Vec4; 2], count| {
            let (bottom, top) = (bottom / depths[0], top / depths[1]);
            let start = bottom.min(top).min_element() - margin;
            let end = bottom.max(top).max_element() + margin;
            centres(start.into(), end.into(), count)
        };
        Some(ScreenBox { columns: span(across, self.size.x), rows: span(up, self.size.y), nearest })
    }

    /// Of the last shape, in one of its rows. It may be empty.
    #[inline]
    pub fn columns(&self, row: usize) -> Range<u32> {
        let [left, right] = self.ends[row];
        left..right
    }

    /// The rows of a box's silhouette, or `None` if the near plane may cut it.
    pub fn silhouette(&mut self, bounds: &Aabb) -> Option<Range<usize>> {
        let projected = bounds.corners().map(|corner| self.projection * (corner - self.eye));
        if projected.iter().any(|corner| corner.z < self.near) {
            return None;
        }
        let pixels = projected.map(|corner| corner.truncate() / corner.z);
        let is_front = front_sides(bounds, self.eye);
        let mut rows = NO_ROWS;
        for (side, _) in SIDES.iter().zip(is_front).filter(|(_, is_front)| *is_front) {
            for (at, (corner, _)) in side.iter().enumerate().filter(|(_, (_, beyond))| !is_front[*beyond]) {
                self.trace(pixels[*corner], pixels[side[(at + 1) % 4].0], &mut rows);
            }
        }
        Some(rows.first..rows.end)
    }

    /// The rows of a face that is turned toward the eye.
    pub fn polygon(&mut self, points: impl DoubleEndedIterator<Item = DVec3> + Clone) -> Range<usize> {
        let Self { projection, eye, near, .. } = *self;
        let points = points.map(move |point| projection * (point - eye));
        let Some(mut from) = points.clone().next_back() else { return 0..0 };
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
        rows.first..rows.end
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
        let first_x = low.x + (crossed.start as f64 + 0.5 - low.y) * slope;
        // In fixed point, a shift finds the first centre that is not before it.
        const SHIFT: u32 = 24;
        let fixed = |number: f64| (number * f64::from(1 << SHIFT)) as i64;
        let (mut x, step, width) = (fixed(first_x + 0.5), fixed(slope), i64::from(self.size.x));
        for ends in &mut self.ends[crossed] {
            ends[side] = (x >> SHIFT).max(0).min(width) as u32;
            x = x.wrapping_add(step);
        }
    }
}

/// The corners of each side of a box, -X first, and the side beyond the edge that starts at each.
const SIDES: [[(usize, usize); 4]; 6] = [
    [(0, 2), (4, 5), (6, 3), (2, 4)],
    [(1, 4), (3, 3), (7, 5), (5, 2)],
    [(0, 4), (1, 1), (5, 5), (4, 0)],
    [(2, 0), (6, 5), (7, 1), (3, 4)],
    [(0, 0), (2, 3), (3, 1), (1, 2)],
    [(4, 2), (5, 1), (7, 3), (6, 0)],
];

/// Whether each side of a box is turned toward the eye.
pub fn front_sides(bounds: &Aabb, eye: DVec3) -> [bool; 6] {
    let (below, above) = (eye.cmplt(bounds.min), eye.cmpgt(bounds.max));
    [below.x, above.x, below.y, above.y, below.z, above.z]
}

pub fn side_of_box(bounds: &Aabb, side: usize) -> [DVec3; 4] {
    let corners = bounds.corners();
    SIDES[side].map(|(corner, _)| corners[corner])
}
