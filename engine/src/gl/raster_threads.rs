//! Keeps llvmpipe's threads on cores of their own.
//!
//! They are all woken while the thread that draws still holds its core, so Linux at times queues two of them on one.
//! That frame is then filled at half the speed, with a core idle.

use std::{fs, io};

use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_setaffinity};

/// It does nothing unless there is one thread for each core, since the system can then choose better.
pub fn pin() -> io::Result<()> {
    let allowed = sched_getaffinity(None)?;
    let cores = Vec::from_iter((0..CpuSet::MAX_CPU).filter(|core| allowed.is_set(*core)));
    let threads = numbered_threads()?;
    if threads.iter().map(|(number, _)| number + 1).max() != Some(cores.len()) {
        return Ok(());
    }
    for (number, thread) in threads {
        let mut own = CpuSet::new();
        own.set(cores[number]);
        sched_setaffinity(Some(thread), &own)?;
    }
    Ok(())
}

fn numbered_threads() -> io::Result<Vec<(usize, Pid)>> {
    let numbered = |task: fs::DirEntry| {
        let name = fs::read_to_string(task.path().join("comm")).ok()?;
        let number = name.trim_end().strip_prefix("llvmpipe-")?.parse().ok()?;
        Some((number, Pid::from_raw(task.file_name().to_str()?.parse().ok()?)?))
    };
    Ok(fs::read_dir("/proc/self/task")?.flatten().filter_map(numbered).collect())
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec3};

    use super::*;
    use crate::gl::{Headless, Precision, RenderTarget};

    #[test]
    fn no_two_threads_share_a_core_and_the_caller_keeps_all() {
        let before = sched_getaffinity(None).unwrap();
        let context = Headless::new().unwrap();
        let target = RenderTarget::with_precision(context.gpu(), UVec2::splat(8), Precision::Bytes, true).unwrap();
        context.gpu().clear(target.canvas(), Vec3::ZERO);
        context.gpu().end();
        context.gpu().pace(0);
        assert_eq!(sched_getaffinity(None).unwrap(), before);
        let threads = numbered_threads().unwrap();
        if threads.len() != before.count() as usize {
            return println!("skipped: this driver has not one thread for each core");
        }
        let sets = Vec::from_iter(threads.iter().map(|(_, thread)| sched_getaffinity(Some(*thread)).unwrap()));
        assert!(sets.iter().enumerate().all(|(at, set)| set.count() == 1 && !sets[..at].contains(set)));
    }
}
