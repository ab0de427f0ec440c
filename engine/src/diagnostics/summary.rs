//! What a profiler's history adds up to.

use std::cmp::Reverse;

use super::{Frame, Percentiles, Profiler, ScopeCost, Stutter, mean};

/// How many scopes or counters a short list shows.
pub(super) const TOP: usize = 8;
const SUMMARY_SCOPES: usize = 16;

impl Profiler {
    pub fn percentiles(&self) -> Percentiles {
        Percentiles::of(self.frames().map(Frame::ms))
    }

    /// The scopes that ran in the history, costliest first.
    pub fn scope_costs(&self) -> Vec<ScopeCost> {
        self.scope_costs_in(self.frames())
    }

    fn scope_costs_in<'a>(&self, frames: impl ExactSizeIterator<Item = &'a Frame> + Clone) -> Vec<ScopeCost> {
        let cost = |(slot, &name)| ScopeCost {
            name,
            inclusive_ms: mean(frames.clone().map(|frame| frame.inclusive_ms(slot))),
            self_ms: mean(frames.clone().map(|frame| frame.self_ms(slot))),
            peak_ms: frames.clone().map(|frame| frame.inclusive_ms(slot)).fold(0.0, f64::max),
        };
        let mut costs: Vec<_> = self.scope_names().iter().enumerate().map(cost).collect();
        costs.retain(|cost| cost.peak_ms > 0.0);
        costs.sort_by(|a, b| b.inclusive_ms.total_cmp(&a.inclusive_ms));
        costs
    }

    pub(super) fn non_zero_counters(&self, frame: &Frame) -> Vec<(&'static str, u64)> {
        let counters = self.counter_names().iter().enumerate().map(|(slot, name)| (*name, frame.counter(slot)));
        counters.filter(|(_, value)| *value > 0).collect()
    }

    /// Percentiles, the costliest scopes and the counters, as lines of text.
    pub fn summary(&self) -> String {
        let count = self.frames().len();
        if count == 0 {
            return "no frames recorded".to_owned();
        }
        let mut lines = vec![format!("{count} frame{}: {}", if count == 1 { "" } else { "s" }, self.percentiles())];
        let costs = self.scope_costs();
        if !costs.is_empty() {
            lines.push(format!("{:<26} {:>10} {:>10} {:>10}", "scope (ms)", "mean", "self", "peak"));
        }
        for ScopeCost { name, inclusive_ms, self_ms, peak_ms } in costs.iter().take(SUMMARY_SCOPES) {
            lines.push(format!("  {name:<24} {inclusive_ms:>10.3} {self_ms:>10.3} {peak_ms:>10.3}"));
        }
        lines.push(format!("{:<26} {:>10} {:>10}", "counter (if not zero)", "mean", "peak"));
        for (slot, name) in self.counter_names().iter().enumerate() {
            let values = self.frames().map(|frame| frame.counter(slot));
            if let Some(peak @ 1..) = values.clone().max() {
                lines.push(format!("  {name:<24} {:>10.1} {peak:>10}", mean(values.map(|value| value as f64))));
            }
        }
        lines.join("\n")
    }

    pub(super) fn stutter(&self, frame: &Frame, median_ms: f64) -> Stutter {
        let mut scopes = self.scope_costs_in(std::iter::once(frame));
        scopes.truncate(TOP);
        let mut counters = self.non_zero_counters(frame);
        counters.sort_by_key(|(_, value)| Reverse(*value));
        counters.truncate(TOP);
        Stutter { ms: frame.ms(), median_ms, scopes, counters }
    }
}
