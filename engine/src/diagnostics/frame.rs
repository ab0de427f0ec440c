//! What is known of a measured frame.

use std::{fmt, time::Duration};

#[derive(Clone, Copy, Default)]
pub(super) struct ScopeTime {
    pub inclusive: Duration,
    pub own: Duration,
}

/// One frame's measurements. A slot is a position in the profiler's scope names or counter names.
#[derive(Default)]
pub struct Frame {
    pub(super) length: Duration,
    pub(super) scopes: Vec<ScopeTime>,
    pub(super) counters: Vec<u64>,
}

impl Frame {
    pub fn ms(&self) -> f64 {
        milliseconds(self.length)
    }

    pub fn inclusive_ms(&self, slot: usize) -> f64 {
        self.scopes.get(slot).map_or(0.0, |time| milliseconds(time.inclusive))
    }

    /// The scope's time less that of the scopes inside it.
    pub fn self_ms(&self, slot: usize) -> f64 {
        self.scopes.get(slot).map_or(0.0, |time| milliseconds(time.own))
    }

    pub fn counter(&self, slot: usize) -> u64 {
        self.counters.get(slot).copied().unwrap_or(0)
    }
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

/// A scope's milliseconds per frame: two means, and the inclusive time of its worst frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScopeCost {
    pub name: &'static str,
    pub inclusive_ms: f64,
    pub self_ms: f64,
    pub peak_ms: f64,
}

/// A frame far slower than its neighbours, with what it spent its time on.
#[derive(Clone, Debug, PartialEq)]
pub struct Stutter {
    pub ms: f64,
    pub median_ms: f64,
    pub scopes: Vec<ScopeCost>,
    pub counters: Vec<(&'static str, u64)>,
}

impl fmt::Display for Stutter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "STUTTER {:.1}ms (median {:.1}ms, {:.1}x)", self.ms, self.median_ms, self.ms / self.median_ms)?;
        for ScopeCost { name, inclusive_ms, self_ms, .. } in &self.scopes {
            write!(f, "\n  {name} {inclusive_ms:.2}ms (self {self_ms:.2}ms)")?;
        }
        self.counters.iter().try_for_each(|(name, value)| write!(f, "\n  {name} {value}"))
    }
}
