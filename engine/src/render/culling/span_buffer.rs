//! A span buffer: each row of the picture is a list of runs of pixels, each with the face that is nearest there.

use std::ops::Range;

use glam::{UVec2, Vec3A};

/// Room for this many in a row is made at once, so that looking about allocates nothing.
const USUAL_SPANS: usize = 100;
const BACKGROUND: u32 = 0;

/// It starts where the one before it ends.
#[derive(Clone, Copy)]
struct Span {
    end: u32,
    face: u32,
}

#[derive(Default)]
pub struct SpanBuffer {
    rows: Vec<Vec<Span>>,
    /// By face: one over its depth at a pixel, as factors for the column, the row and 1.
    nearness: Vec<Vec3A>,
    /// By face. Until [`Self::finish`], it has only those that are level with another.
    may_show: Vec<bool>,
    /// A difference in nearness that the depth buffer may not see.
    tolerance: f32,
}

impl SpanBuffer {
    pub fn clear(&mut self, size: UVec2, tolerance: f32) {
        self.rows.resize_with(size.y as usize, || Vec::with_capacity(USUAL_SPANS));
        for row in &mut self.rows {
            row.clear();
            row.push(Span { end: size.x, face: BACKGROUND });
        }
        self.tolerance = tolerance;
        self.nearness.clear();
        self.may_show.clear();
        self.add_face(Vec3A::ZERO);
    }

    /// Returns its number.
    pub fn add_face(&mut self, nearness: Vec3A) -> u32 {
        self.nearness.push(nearness);
        self.may_show.push(false);
        self.nearness.len() as u32 - 1
    }

    /// Gives a face those of these pixels in which it is the nearest so far. `hint` speeds up its next row.
    #[inline(always)]
    pub fn insert(&mut self, face: u32, row: usize, columns: Range<u32>, hint: &mut usize) {
        /// Faces that only meet at an edge are level for fewer pixels than this.
        const LEVEL_PIXELS: u32 = 4;
        let spans = &mut self.rows[row];
        let own = self.nearness[face as usize];
        let mut at = (*hint).min(spans.len() - 1);
        while spans[at].end <= columns.start {
            at += 1;
        }
        while at > 0 && spans[at - 1].end > columns.start {
            at -= 1;
        }
        *hint = at;

        let mut start = columns.start;
        while start < columns.end {
            let other = spans[at];
            let end = other.end.min(columns.end);
            let lead = own - self.nearness[other.face as usize];
            let at_zero = lead.y * row as i32 as f32 + lead.z;
            let lead_at = |column: u32| at_zero + lead.x * column as i32 as f32;
            let (first, last) = (lead_at(start), lead_at(end - 1));
            if first.abs() < self.tolerance && last.abs() < self.tolerance && end - start >= LEVEL_PIXELS {
                self.may_show[face as usize] = true;
                self.may_show[other.face as usize] = true;
            }
            let crossing = || ((-at_zero / lead.x) as u32).saturating_add(1).clamp(start + 1, end - 1);
            at = match (first > 0.0, last > 0.0) {
                (false, false) => at + 1,
                (true, true) => overwrite(spans, at, start..end, face),
                (true, false) => overwrite(spans, at, start..crossing(), face),
                (false, true) => overwrite(spans, at, crossing()..end, face),
            };
            start = end;
        }
    }

    /// Whether a face that is nearer than this has each of these pixels.
    pub fn hides(&self, row: usize, columns: Range<u32>, nearness: f32) -> bool {
        let spans = &self.rows[row];
        let mut start = columns.start;
        for span in &spans[spans.partition_point(|span| span.end <= start)..] {
            let (other, end) = (self.nearness[span.face as usize], span.end.min(columns.end));
            let lead_at = |column: u32| other.dot(Vec3A::new(column as f32, row as f32, 1.0)) - nearness;
            if lead_at(start) <= self.tolerance || lead_at(end - 1) <= self.tolerance {
                return false;
            }
            if end == columns.end {
                break;
            }
            start = end;
        }
        true
    }

    /// It comes after the last face, and before [`Self::may_show`].
    pub fn finish(&mut self) {
        self.rows.iter().flatten().for_each(|span| self.may_show[span.face as usize] = true);
    }

    pub fn may_show(&self, face: u32) -> bool {
        self.may_show[face as usize]
    }
}

/// Gives a face some pixels of one span. Returns the place of the span that followed that one.
#[inline]
fn overwrite(spans: &mut Vec<Span>, mut at: usize, columns: Range<u32>, face: u32) -> usize {
    let old = spans[at];
    let before = at.checked_sub(1).map_or(Span { end: 0, face: BACKGROUND }, |before| spans[before]);
    if before.end < columns.start {
        spans.insert(at, Span { end: columns.start, ..old });
        at += 1;
    } else if before.face == face {
        spans[at - 1].end = columns.end;
        if columns.end == old.end {
            spans.remove(at);
            return at;
        }
        return at + 1;
    }
    if columns.end < old.end {
        spans.insert(at, Span { end: columns.end, face });
        return at + 2;
    }
    spans[at].face = face;
    at + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_goes_to_the_face_that_a_depth_buffer_would_keep() {
        const WIDTH: u32 = 60;
        let mut random = fastrand::Rng::with_seed(1);
        let mut buffer = SpanBuffer::default();
        for _ in 0..300 {
            buffer.clear(UVec2::new(WIDTH, 1), 0.0);
            let mut pixels = [(0.0, BACKGROUND); WIDTH as usize];
            for _ in 0..random.usize(1..20) {
                let nearness = Vec3A::new((random.f32() - 0.5) / 50.0, 0.0, 1.0 + random.f32());
                let (face, start) = (buffer.add_face(nearness), random.u32(0..WIDTH));
                let columns = start..random.u32(start + 1..=WIDTH);
                buffer.insert(face, 0, columns.clone(), &mut random.usize(0..30));
                for column in columns {
                    let own = nearness.x * column as f32 + nearness.z;
                    if own > pixels[column as usize].0 {
                        pixels[column as usize] = (own, face);
                    }
                }
            }
            let face_at = |column: u32| buffer.rows[0].iter().find(|span| span.end > column).unwrap().face;
            assert_eq!(Vec::from_iter((0..WIDTH).map(face_at)), pixels.map(|(_, face)| face));
        }
    }
}
