//! How far the CPU may run ahead of the GPU.

use std::collections::VecDeque;

use glow::HasContext;

use super::{DRIVER, Gpu};
use crate::{diagnostics::GPU_WAIT, profile_scope};

/// A fence after each picture that the GPU may still be drawing.
#[derive(Default)]
pub(super) struct Fences {
    pending: VecDeque<glow::Fence>,
    /// How many pictures are known to be done.
    done: u64,
}

impl Gpu {
    /// The number of the picture that is being drawn.
    pub(super) fn current_picture(&self) -> u64 {
        let fences = self.0.fences.borrow();
        fences.done + fences.pending.len() as u64
    }

    pub(super) fn finished_pictures(&self) -> u64 {
        self.0.fences.borrow().done
    }

    /// Marks the end of a picture.
    pub(super) fn fence(&self) {
        /// Enough for several panes of several frames.
        const MOST_PICTURES: usize = 12;
        self.pace(MOST_PICTURES);
        profile_scope!(DRIVER);
        let fence = unsafe { self.glow().fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) };
        self.0.fences.borrow_mut().pending.extend(fence);
    }

    /// Waits until no more than this many pictures are unfinished, which bounds the lag of input.
    pub fn pace(&self, most_unfinished: usize) {
        const A_SECOND: i32 = 1_000_000_000;
        let (gl, mut fences) = (self.glow(), self.0.fences.borrow_mut());
        while let Some(oldest) = fences.pending.front().copied() {
            if fences.pending.len() > most_unfinished {
                profile_scope!(GPU_WAIT);
                while unsafe { gl.client_wait_sync(oldest, glow::SYNC_FLUSH_COMMANDS_BIT, A_SECOND) }
                    == glow::TIMEOUT_EXPIRED
                {}
            } else if unsafe { gl.get_sync_status(oldest) } != glow::SIGNALED {
                break;
            }
            unsafe { gl.delete_sync(oldest) };
            fences.pending.pop_front();
            fences.done += 1;
            // A driver's threads name themselves as they start, so only now are they sure to be found.
            #[cfg(target_os = "linux")]
            if fences.done == 1
                && self.is_software()
                && let Err(error) = super::raster_threads::pin()
            {
                log::debug!("the rasteriser's threads are not pinned: {error}");
            }
        }
    }
}
