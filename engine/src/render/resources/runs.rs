//! Runs of triangles that one call can draw.

use std::ops::Range;

use super::materials::Materials;

/// Indices, or a list's commands, that share a batch.
#[derive(Clone, Debug, PartialEq)]
pub struct BatchRun {
    pub batch: usize,
    pub is_flashed: bool,
    /// It is known that the main sun reaches none of it.
    pub is_sunless: bool,
    /// It is known that all of it lies before the fog starts.
    pub is_fogless: bool,
    pub range: Range<usize>,
}

impl BatchRun {
    /// With no flash, and perhaps in the sun and in fog.
    pub fn new(batch: usize, range: Range<usize>) -> Self {
        Self { batch, is_flashed: false, is_sunless: false, is_fogless: false, range }
    }
}

/// Sorts indices or commands into runs, by their batch and by the lights that they need. Its vectors keep their room
/// from frame to frame.
pub struct RunBuilder<T> {
    /// Eight for each batch.
    buckets: Vec<Vec<T>>,
    pub items: Vec<T>,
    /// How many of the items, from the start, are of plain opaque faces.
    pub plain_items: usize,
    /// In the order of drawing.
    pub runs: Vec<BatchRun>,
}

impl<T> Default for RunBuilder<T> {
    fn default() -> Self {
        Self { buckets: Vec::new(), items: Vec::new(), plain_items: 0, runs: Vec::new() }
    }
}

impl<T> RunBuilder<T> {
    pub fn bucket(&mut self, batch: usize, is_flashed: bool) -> &mut Vec<T> {
        self.bucket_by_light(batch, [is_flashed, false, false])
    }

    pub fn bucket_by_light(&mut self, batch: usize, [is_flashed, is_sunless, is_fogless]: [bool; 3]) -> &mut Vec<T> {
        if self.buckets.len() < 8 * batch + 8 {
            self.buckets.resize_with(8 * batch + 8, Vec::new);
        }
        // No shader with flashes leaves out the fog.
        let light =
            usize::from(is_flashed) | usize::from(is_sunless) << 1 | usize::from(is_fogless && !is_flashed) << 2;
        &mut self.buckets[8 * batch + light]
    }

    /// Empties the buckets into `items` and `runs`.
    pub fn finish(&mut self, materials: &Materials) {
        self.items.clear();
        self.runs.clear();
        self.drain_buckets(|batch| materials.key(batch).features.is_empty());
        self.plain_items = self.items.len();
        self.drain_buckets(|_| true);
        // What is flashed or clear of the fog is mostly near the eye, and so hides the most. Else the dearest pixels come last.
        self.runs.sort_unstable_by_key(|run| {
            (materials.key(run.batch).pass, !run.is_flashed, !run.is_fogless, !run.is_sunless, run.batch)
        });
    }

    fn drain_buckets(&mut self, takes_batch: impl Fn(usize) -> bool) {
        for (at, bucket) in self.buckets.iter_mut().enumerate() {
            let batch = at / 8;
            if !bucket.is_empty() && takes_batch(batch) {
                let start = self.items.len();
                self.items.append(bucket);
                let range = start..self.items.len();
                let [is_flashed, is_sunless, is_fogless] = [1, 2, 4].map(|bit| at & bit != 0);
                self.runs.push(BatchRun { batch, is_flashed, is_sunless, is_fogless, range });
            }
        }
    }
}

/// Where a range of items lies once all of them are stored from place `by` on.
pub fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
