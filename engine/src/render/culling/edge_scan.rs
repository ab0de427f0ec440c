//! Scan conversion: which pixels of each row a convex outline covers, sampled where GL samples.

use std::ops::Range;

use glam::DVec2;

/// Those of these pixels whose centres lie from `start` up to `end`.
#[inline]
pub fn centres(start: f64, end: f64, within: &Range<u32>) -> Range<u32> {
    // Truncating is far cheaper than `ceil` on a processor that is not known to have an instruction for it.
    let count = (within.end - within.start) as i32;
    let first_after = |at: f64| within.end - ((f64::from(within.end) + 0.5 - at) as i32).max(0).min(count) as u32;
    first_after(start)..first_after(end)
}

/// It holds one outline at a time.
#[derive(Default)]
pub struct EdgeScanner {
    width: u32,
    /// Those of the picture that it scans.
    rows: Range<u32>,
    /// Those that the outline's edges have crossed so far.
    first_row: u32,
    end_row: u32,
    /// By row of the picture, the outline's left and right end.
    ends: Vec<[u32; 2]>,
}

impl EdgeScanner {
    pub fn resize(&mut self, width: u32, rows: Range<u32>) {
        self.ends.resize(rows.end as usize, [0; 2]);
        self.width = width;
        self.rows = rows;
    }

    /// Starts another outline.
    #[inline]
    pub fn begin(&mut self) {
        self.first_row = self.rows.end;
        self.end_row = 0;
    }

    /// Scans the whole outline of a face that is turned toward the eye.
    #[inline]
    pub fn scan(&mut self, outline: &[DVec2]) {
        self.begin();
        let Some(mut from) = outline.last() else { return };
        for to in outline {
            self.add_edge(*std::mem::replace(&mut from, to), *to);
        }
    }

    #[inline]
    pub fn add_edge(&mut self, from: DVec2, to: DVec2) {
        // From the front an outline runs clockwise, so it rises on the left.
        let (low, high, side) = if from.y < to.y { (from, to, 0) } else { (to, from, 1) };
        let crossed = centres(low.y, high.y, &self.rows);
        if crossed.is_empty() {
            return;
        }
        self.first_row = self.first_row.min(crossed.start);
        self.end_row = self.end_row.max(crossed.end);
        let slope = (high.x - low.x) / (high.y - low.y);
        let first_x = low.x + (f64::from(crossed.start) + 0.5 - low.y) * slope;
        // In fixed point, a shift finds the first centre that is not before it.
        const SHIFT: u32 = 24;
        let fixed = |number: f64| (number * f64::from(1 << SHIFT)) as i64;
        let (mut x, step, width) = (fixed(first_x + 0.5), fixed(slope), i64::from(self.width));
        for ends in &mut self.ends[crossed.start as usize..crossed.end as usize] {
            ends[side] = (x >> SHIFT).max(0).min(width) as u32;
            x = x.wrapping_add(step);
        }
    }

    /// Each row in which the outline has pixels, and their columns.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = (usize, Range<u32>)> {
        let rows = self.first_row as usize..self.end_row as usize;
        rows.map(|row| (row, self.ends[row][0]..self.ends[row][1])).filter(|(_, columns)| !columns.is_empty())
    }
}
