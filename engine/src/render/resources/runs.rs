//! Runs of triangles that one call can draw.

use std::ops::Range;

use super::{features::Features, materials::Materials, shader_constants::FLASHES};

/// The cheapest way to fog something that gives it the same pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum FogMode {
    Off,
    PerVertex,
    #[default]
    PerPixel,
}

/// What a run's shader must compute. By default it has no flash, and may be in the sun and in fog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunLighting {
    /// How many of the flashes in view it shows: none, or a power of two.
    pub flashes: usize,
    /// It is known that the main sun reaches none of it.
    pub is_sunless: bool,
    pub fog: FogMode,
}

impl RunLighting {
    const FLASH_COUNTS: [usize; 5] = [0, 1, 2, 4, FLASHES];
    const FOG_MODES: [FogMode; 3] = [FogMode::Off, FogMode::PerVertex, FogMode::PerPixel];
    const COUNT: usize = Self::FLASH_COUNTS.len() * Self::FOG_MODES.len() * 2;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(|at| Self {
            flashes: Self::FLASH_COUNTS[at / 6],
            fog: Self::FOG_MODES[at / 2 % 3],
            is_sunless: at % 2 == 1,
        })
    }

    /// In [`Self::all`].
    fn place(self) -> usize {
        let flashes = self.flashes.checked_ilog2().map_or(0, |doublings| 1 + doublings as usize);
        6 * flashes + 2 * self.fog as usize + usize::from(self.is_sunless)
    }

    /// The cheapest that has a shader, for a material or a model with these features. Each shader takes time and
    /// memory to compile, so only what fills most pixels has one for each kind of fog.
    pub fn with_a_shader(self, features: Features) -> Self {
        let is_plain = (features - Features::INSTANCED - Features::SKINNED).is_empty();
        let has_shader = match self.fog {
            FogMode::Off => (is_plain || features.contains(Features::MIXED)) && self.flashes <= 1,
            FogMode::PerVertex => features.is_empty() && self.flashes == 0,
            FogMode::PerPixel => true,
        };
        if has_shader { self } else { Self { fog: FogMode::PerPixel, ..self } }
    }

    /// What tends to be near the eye comes first, since it hides the most. Then the dearest pixels come last.
    fn drawing_order(self) -> impl Ord {
        (self.flashes == 0, self.flashes, self.fog, !self.is_sunless)
    }
}

/// Indices, or a list's commands, that share a batch.
#[derive(Clone, Debug, PartialEq)]
pub struct BatchRun {
    pub batch: usize,
    pub lighting: RunLighting,
    pub range: Range<usize>,
}

impl BatchRun {
    pub fn new(batch: usize, range: Range<usize>) -> Self {
        Self { batch, lighting: RunLighting::default(), range }
    }
}

/// Sorts indices or commands into runs, by their batch and by the lights that they need. Its vectors keep their room
/// from frame to frame.
pub struct RunBuilder<T> {
    /// By batch.
    buckets: Vec<[Vec<T>; RunLighting::COUNT]>,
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
    pub fn bucket(&mut self, batch: usize, lighting: RunLighting) -> &mut Vec<T> {
        if self.buckets.len() <= batch {
            self.buckets.resize_with(batch + 1, Default::default);
        }
        &mut self.buckets[batch][lighting.place()]
    }

    /// Empties the buckets into `items` and `runs`.
    pub fn finish(&mut self, materials: &Materials) {
        self.items.clear();
        self.runs.clear();
        self.drain_buckets(|batch| materials.key(batch).features.is_empty());
        self.plain_items = self.items.len();
        self.drain_buckets(|_| true);
        self.runs.sort_unstable_by_key(|run| (materials.key(run.batch).pass, run.lighting.drawing_order(), run.batch));
    }

    fn drain_buckets(&mut self, takes_batch: impl Fn(usize) -> bool) {
        for (batch, buckets) in self.buckets.iter_mut().enumerate() {
            let all = buckets.iter_mut().zip(RunLighting::all());
            for (bucket, lighting) in all.filter(|(bucket, _)| !bucket.is_empty() && takes_batch(batch)) {
                let start = self.items.len();
                self.items.append(bucket);
                self.runs.push(BatchRun { batch, lighting, range: start..self.items.len() });
            }
        }
    }
}

/// Where a range of items lies once all of them are stored from place `by` on.
pub fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
