//! Counts the work of clipping, which a short file can make enormous.

use std::sync::atomic::{AtomicIsize, Ordering};

/// What the tasks of one job may do together, in tests of a point against a plane.
#[derive(Debug, Default)]
pub struct Allowance(AtomicIsize);

#[derive(Debug)]
pub struct Exhausted;

/// The work of one task.
pub struct Effort<'a> {
    allowance: &'a Allowance,
    unpaid: usize,
}

impl Allowance {
    pub fn new(tests: usize) -> Self {
        Self(AtomicIsize::new(isize::try_from(tests).unwrap_or(isize::MAX)))
    }

    pub fn task(&self) -> Effort<'_> {
        Effort { allowance: self, unpaid: 0 }
    }
}

impl Effort<'_> {
    /// Work is paid for in lots of this size, so a small task succeeds whatever others have used up.
    const LOT: usize = 1 << 17;
    /// About what it takes to make a polygon.
    pub const POLYGON: usize = 200;
    /// One that is kept goes on to be welded, meshed and stored.
    pub const FACE: usize = 2000;

    pub fn spend(&mut self, tests: usize) -> Result<(), Exhausted> {
        self.unpaid += tests;
        if self.unpaid < Self::LOT {
            return Ok(());
        }
        let due = std::mem::take(&mut self.unpaid) as isize;
        if self.allowance.0.fetch_sub(due, Ordering::Relaxed) < due { Err(Exhausted) } else { Ok(()) }
    }
}
