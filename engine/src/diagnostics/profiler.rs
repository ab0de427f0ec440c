//! This thread's profiler. Each thread has its own, so work handed to another thread is timed where it is awaited.

use std::{
    cell::{Cell, RefCell},
    marker::PhantomData,
    time::{Duration, Instant},
};

use super::{CallSite, Profiler};

thread_local! {
    static ENABLED: Cell<bool> = const { Cell::new(true) };
    static PROFILER: RefCell<Profiler> = RefCell::default();
}

/// Times the rest of the enclosing block, under a name of the form `area.thing`.
#[macro_export]
macro_rules! profile_scope {
    ($name:expr) => {
        let _scope = {
            static SITE: $crate::diagnostics::CallSite = $crate::diagnostics::CallSite::new($name);
            $crate::diagnostics::profiler::Scope::enter(&SITE)
        };
    };
}

/// Adds one, or a `usize`, to a counter that starts every frame at zero.
#[macro_export]
macro_rules! profile_count {
    ($name:expr) => {
        $crate::profile_count!($name, 1)
    };
    ($name:expr, $amount:expr) => {{
        static SITE: $crate::diagnostics::CallSite = $crate::diagnostics::CallSite::new($name);
        $crate::diagnostics::profiler::count(&SITE, $amount)
    }};
}

/// The guard behind [`profile_scope!`].
#[doc(hidden)]
pub struct Scope {
    entered: bool,
    /// It must close on the thread where it opened.
    not_send: PhantomData<*const ()>,
}

impl Scope {
    #[inline]
    pub fn enter(site: &CallSite) -> Self {
        let entered = is_enabled() && try_record(|profiler| profiler.enter(site, Instant::now()));
        Self { entered, not_send: PhantomData }
    }
}

impl Drop for Scope {
    #[inline]
    fn drop(&mut self) {
        if self.entered {
            try_record(|profiler| profiler.leave(Instant::now()));
        }
    }
}

#[doc(hidden)]
#[inline]
pub fn count(site: &CallSite, amount: usize) {
    if is_enabled() {
        try_record(|profiler| profiler.count(site, amount as u64));
    }
}

/// Does some work that is no part of a frame as players get it, and says how long that took.
pub fn untimed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    let time = start.elapsed();
    try_record(|profiler| profiler.leave_out(time));
    time
}

/// Code that runs inside [`with`], such as drawing the overlay, goes unrecorded instead of panicking.
fn try_record(record: impl FnOnce(&mut Profiler)) -> bool {
    PROFILER.with(|profiler| profiler.try_borrow_mut().map(|mut profiler| record(&mut profiler)).is_ok())
}

#[inline]
pub fn is_enabled() -> bool {
    ENABLED.get()
}

/// Starts or stops collecting. The history stays; a frame that was only partly watched is dropped.
pub fn set_enabled(enabled: bool) {
    if ENABLED.replace(enabled) != enabled {
        PROFILER.with_borrow_mut(Profiler::abandon_frame);
    }
}

pub fn begin_frame() {
    if is_enabled() {
        PROFILER.with_borrow_mut(|profiler| profiler.begin_frame(Instant::now()));
    }
}

pub fn end_frame() {
    let now = Instant::now();
    let report = PROFILER.with_borrow_mut(|profiler| profiler.end_frame(now).map(ToString::to_string));
    if let Some(report) = report {
        log::warn!("{report}");
    }
}

/// Forgets every finished frame.
pub fn reset() {
    PROFILER.with_borrow_mut(Profiler::reset);
}

/// Lets the history grow past [`HISTORY`](super::HISTORY) frames, as a benchmark needs.
pub fn keep_all_frames(keep: bool) {
    PROFILER.with_borrow_mut(|profiler| profiler.keep_all_frames(keep));
}

pub fn with<T>(read: impl FnOnce(&Profiler) -> T) -> T {
    PROFILER.with_borrow(read)
}
