//! Counts the work of clipping, which a short file can make enormous.

use std::sync::atomic::{AtomicIsize, Ordering};

/// What the tasks of one job may do together, in tests of a point against a plane.
#[derive(Debug, Default)]
pub struct WorkBudget(AtomicIsize);

#[derive(Debug)]
pub struct OverBudget;

/// Counts the work of one task, and charges it to the job's budget.
pub struct WorkMeter<'a> {
    budget: &'a WorkBudget,
    unpaid: usize,
}

impl WorkBudget {
    pub fn new(tests: usize) -> Self {
        Self(AtomicIsize::new(isize::try_from(tests).unwrap_or(isize::MAX)))
    }

    pub fn meter(&self) -> WorkMeter<'_> {
        WorkMeter { budget: self, unpaid: 0 }
    }
}

impl WorkMeter<'_> {
    /// Work is paid for in lots of this size, so a small task succeeds whatever others have used up.
    const LOT: usize = 1 << 17;
    /// Comparing two boxes.
    pub const BOUNDS: usize = 4;
    /// Finding something in an index.
    pub const LOOKUP: usize = 16;
    /// About what it takes to make a polygon.
    pub const POLYGON: usize = 200;
    /// One that is kept goes on to be welded, meshed and stored.
    pub const FACE: usize = 2000;

    pub fn spend(&mut self, tests: usize) -> Result<(), OverBudget> {
        self.unpaid += tests;
        if self.unpaid < Self::LOT {
            return Ok(());
        }
        let due = std::mem::take(&mut self.unpaid) as isize;
        if self.budget.0.fetch_sub(due, Ordering::Relaxed) < due { Err(OverBudget) } else { Ok(()) }
    }
}
