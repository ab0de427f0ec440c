use std::sync::atomic::{AtomicU64, Ordering};

/// A value that no other call has made. A cache keeps the stamp of what it was built from, so it cannot be left
/// stale by a change that nobody told it of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp(u64);

impl Stamp {
    #[expect(clippy::new_without_default, reason = "there is no default stamp: each is different")]
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
