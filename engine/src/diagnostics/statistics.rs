//! The definitions that the profiler and the tools must agree on.

use std::fmt;

pub(super) const STUTTER_FLOOR_MS: f64 = 33.0;

pub fn is_stutter(ms: f64, median_ms: f64) -> bool {
    ms > STUTTER_FLOOR_MS.max(2.0 * median_ms)
}

/// Zero for no samples.
pub fn mean(samples: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = samples.len();
    if count == 0 { 0.0 } else { samples.sum::<f64>() / count as f64 }
}

/// Zero for a frame too short to measure.
pub(super) fn frames_per_second(ms: f64) -> f64 {
    if ms > 0.0 { 1000.0 / ms } else { 0.0 }
}

/// The sample of nearest rank, never an interpolation; zero for no samples. Reorders `samples`.
pub fn percentile(samples: &mut [f64], fraction: f64) -> f64 {
    let Some(last) = samples.len().checked_sub(1) else { return 0.0 };
    *samples.select_nth_unstable_by((fraction * last as f64 + 0.5) as usize, f64::total_cmp).1
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Percentiles {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

impl Percentiles {
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut samples: Vec<f64> = samples.into_iter().collect();
        let [p50, p95, p99, max] = [0.5, 0.95, 0.99, 1.0].map(|fraction| percentile(&mut samples, fraction));
        Self { p50, p95, p99, max }
    }

    /// Frames per second at the median.
    pub fn fps(&self) -> f64 {
        frames_per_second(self.p50)
    }
}

impl fmt::Display for Percentiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { p50, p95, p99, max } = self;
        write!(f, "p50 {p50:.2} ms ({:.1} FPS), p95 {p95:.2} ms, p99 {p99:.2} ms, max {max:.2} ms", self.fps())
    }
}
