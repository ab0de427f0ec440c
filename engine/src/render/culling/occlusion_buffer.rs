//! Which pixels opaque faces have covered, a bit for each, sampled where GL samples. At any coarser size the seams
//! between brushes would either leak or hide what shows through a slit.

use std::ops::Range;

use glam::{DVec2, DVec3, UVec2};

use super::{
    edge_scan::EdgeScanner,
    projector::{PIXEL_MARGIN, ProjectedBox, Projector, ScreenBox, front_sides, side_of_box},
};
use crate::{camera::Camera, geometry::Aabb};

#[derive(Default)]
pub struct OcclusionBuffer {
    projector: Projector,
    scanner: EdgeScanner,
    /// Of the last face.
    outline: Vec<DVec2>,
    /// A word holds 64 pixels of a row, and the next word those above them.
    bits: Vec<u64>,
    /// For each word, a depth that all of its covering faces are nearer than.
    depths: Vec<f32>,
    /// What a box is grown by before it is tested, in pixels.
    margin: f32,
}

/// The words that hold these columns, each with its bits for them.
fn masks(columns: Range<u32>) -> impl Iterator<Item = (usize, u64)> + Clone {
    let columns = columns.start as usize..columns.end as usize;
    let (first, last) = (columns.start / 64, (columns.end - 1) / 64);
    let (from, to) = (u64::MAX << (columns.start % 64), u64::MAX >> (63 - (columns.end - 1) % 64));
    (first..last + 1)
        .map(move |word| (word, if word == first { from } else { !0 } & if word == last { to } else { !0 }))
}

/// With anti-aliasing a box also shows between the pixels' centres, so the centres all around it must be covered.
const MULTISAMPLE_MARGIN: f32 = 1.0 + PIXEL_MARGIN;

impl OcclusionBuffer {
    /// For a perspective camera.
    pub fn clear(&mut self, camera: &Camera, size: UVec2, is_multisampled: bool) {
        self.projector = Projector::new(camera, size);
        self.scanner.resize(size.x, 0..size.y);
        self.margin = if is_multisampled { MULTISAMPLE_MARGIN } else { PIXEL_MARGIN };
        self.bits.clear();
        self.bits.resize((size.x.div_ceil(64) * size.y) as usize, 0);
        self.depths.resize(self.bits.len(), 0.0);
    }

    /// Whether every pixel that the box could touch is covered. It must lie behind all that has covered any.
    pub fn hides(&self, bounds: &Aabb) -> bool {
        self.covers(&self.projector.project_box(bounds))
    }

    /// A bit for each side of a box that is turned toward the eye, and hidden in that sense. `None` if all of those are.
    pub fn hidden_sides(&self, bounds: &Aabb) -> Option<u8> {
        let (corners, is_front) = (self.projector.project_box(bounds), front_sides(bounds, self.projector.eye));
        let (mut front, mut hidden) = (0, 0);
        for side in (0..6).filter(|side| is_front[*side]) {
            front |= 1 << side;
            hidden |= u8::from(self.covers(&corners.side(side))) << side;
        }
        (front == 0 || hidden != front).then_some(hidden)
    }

    #[inline]
    fn covers(&self, corners: &ProjectedBox) -> bool {
        self.all_words(corners, |word, mask, _| self.bits[word] & mask == mask)
    }

    /// The same as [`Self::hides`] for a box at any depth. It finds less hidden, since a word has only one depth.
    pub fn hides_at_its_depth(&self, bounds: &Aabb) -> bool {
        let corners = self.projector.project_box(bounds);
        self.all_words(&corners, |word, mask, nearest| self.bits[word] & mask == mask && self.depths[word] <= nearest)
    }

    /// `test` gets each word under the box, the box's bits in it, and its nearest depth.
    #[inline]
    fn all_words(&self, corners: &ProjectedBox, test: impl Fn(usize, u64, f32) -> bool) -> bool {
        let Some(ScreenBox { columns, rows, nearest }) = self.projector.screen_box(corners, self.margin) else {
            return false;
        };
        // The top is what most often shows over other things.
        columns.is_empty()
            || masks(columns).all(|(word, mask)| {
                rows.clone().rev().all(|row| test(word * self.projector.size.y as usize + row as usize, mask, nearest))
            })
    }

    /// Covers a solid box that ends before `depth`.
    pub fn cover_box(&mut self, bounds: &Aabb, depth: f32) {
        // Its silhouette is filled once, which is cheaper than three sides.
        if self.projector.scan_silhouette(bounds, &mut self.scanner) {
            return self.fill(depth);
        }
        let is_front = front_sides(bounds, self.projector.eye);
        for side in (0..6).filter(|side| is_front[*side]) {
            self.cover(side_of_box(bounds, side).into_iter(), depth);
        }
    }

    /// Covers a convex face that is turned toward the eye, and ends before `depth`.
    pub fn cover(&mut self, points: impl DoubleEndedIterator<Item = DVec3> + Clone, depth: f32) {
        self.outline.clear();
        self.projector.polygon(points, &mut self.outline);
        self.scanner.scan(&self.outline);
        self.fill(depth);
    }

    fn fill(&mut self, depth: f32) {
        for (row, columns) in self.scanner.runs() {
            for (word, mask) in masks(columns) {
                let word = word * self.projector.size.y as usize + row;
                let is_new = self.bits[word] & mask != mask;
                self.depths[word] = std::hint::select_unpredictable(is_new, depth, self.depths[word]);
                self.bits[word] |= mask;
            }
        }
    }
}
