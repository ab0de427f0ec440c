use std::ops::Range;

use super::{materials::Materials, painter::Run};

/// Sorts indices, or ranges of them, into one run for each batch, without lamps and with. Its vectors keep their
/// room from frame to frame.
pub struct Pools<T> {
    pools: Vec<Vec<T>>,
    pub items: Vec<T>,
    /// How many of them, from the start, are of plain opaque faces.
    pub plain_items: usize,
    /// In the order of drawing.
    pub runs: Vec<Run>,
}

impl<T> Default for Pools<T> {
    fn default() -> Self {
        Self { pools: Vec::new(), items: Vec::new(), plain_items: 0, runs: Vec::new() }
    }
}

impl<T> Pools<T> {
    pub fn of(&mut self, batch: usize, is_lamp_lit: bool) -> &mut Vec<T> {
        if self.pools.len() < 2 * batch + 2 {
            self.pools.resize_with(2 * batch + 2, Vec::new);
        }
        &mut self.pools[2 * batch + usize::from(is_lamp_lit)]
    }

    /// Empties the pools into `items` and `runs`.
    pub fn collect(&mut self, materials: &Materials) {
        self.items.clear();
        self.runs.clear();
        for is_plain in [true, false] {
            self.plain_items = self.items.len();
            for (at, pool) in self.pools.iter_mut().enumerate().filter(|(_, pool)| !pool.is_empty()) {
                if materials.batches()[at / 2].key.features.is_empty() == is_plain {
                    let start = self.items.len();
                    self.items.append(pool);
                    self.runs.push(Run { batch: at / 2, is_lamp_lit: at % 2 == 1, indices: start..self.items.len() });
                }
            }
        }
        // The dearest pixels last, when the most of them are covered already.
        self.runs.sort_unstable_by_key(|run| (materials.batches()[run.batch].key.pass, run.is_lamp_lit, run.batch));
    }
}

/// Where a range of items lies once all of them are stored from place `by` on.
pub fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
