//! Counts the work of clipping, which a short file can make enormous.

use std::sync::atomic::{AtomicIsize, Ordering};

/// What the tasks of one job may do together, in tests of a point against a plane.
#[derive(Debug, Default)]
pub struct WorkBudget {
    left: AtomicIsize,
    total: usize,
}

#[derive(Debug)]
pub struct OverBudget;

/// Counts the work of one task, and charges it to the job's budget.
pub struct WorkMeter<'a> {
    budget: &'a WorkBudget,
    unpaid: usize,
    paid: usize,
}

impl WorkBudget {
    pub fn new(tests: usize) -> Self {
        Self { left: AtomicIsize::new(isize::try_from(tests).unwrap_or(isize::MAX)), total: tests }
    }

    /// Whether a job of this much work would fit, if it had the budget to itself.
    pub fn allows(&self, tests: usize) -> bool {
        tests <= self.total
    }

    pub fn meter(&self) -> WorkMeter<'_> {
        WorkMeter { budget: self, unpaid: 0, paid: 0 }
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
        if self.unpaid < Self::LOT { Ok(()) } else { self.pay() }
    }

    /// Pays for the rest, as each of the many tasks of a large job must. Returns all that this one has spent.
    pub fn finish(mut self) -> Result<usize, OverBudget> {
        self.pay().map(|()| self.paid)
    }

    fn pay(&mut self) -> Result<(), OverBudget> {
        let due = std::mem::take(&mut self.unpaid);
        self.paid += due;
        if self.budget.left.fetch_sub(due as isize, Ordering::Relaxed) < due as isize {
            Err(OverBudget)
        } else {
            Ok(())
        }
    }
}
