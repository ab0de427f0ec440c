//! Full and read-only disks, kills in the middle of a write, and what a process has taken from the system.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use crate::Running;

const IS_AGAIN: &str = "OZONE_TEST_AGAIN";

/// The first by default, and the second under `OZONE_LONG=1`.
pub fn quick_or_long(quick: usize, long: usize) -> usize {
    if env::var("OZONE_LONG").is_ok_and(|value| value == "1") { long } else { quick }
}

/// Whether this is the process that [`this_test_again`] has started.
pub fn is_again() -> bool {
    env::var_os(IS_AGAIN).is_some()
}

/// The test that is running, alone in a process of its own. `wrapper` is a command that takes another.
pub fn this_test_again(wrapper: &[&str]) -> Command {
    let mut command = Command::new("env");
    command.args(wrapper).arg(env::current_exe().unwrap()).env(IS_AGAIN, "1");
    command.args(["--exact", "--nocapture", thread::current().name().expect("a test's thread has its name")]);
    command
}

/// A small file system that only this process and its children see.
pub struct Disk(PathBuf);

impl Disk {
    /// Runs the test again where it may mount things, and says whether this is that run.
    pub fn can_be_mounted() -> bool {
        const UNSHARE: [&str; 2] = ["unshare", "-Urm"];
        if is_again() {
            return true;
        }
        if Command::new(UNSHARE[0]).args([UNSHARE[1], "true"]).status().is_ok_and(|status| status.success()) {
            assert!(this_test_again(&UNSHARE).status().unwrap().success());
        } else {
            println!("skipped: this system gives no user a mount namespace");
        }
        false
    }

    pub fn mount(folder: &Path) -> Self {
        fs::create_dir_all(folder).unwrap();
        let disk = Self(folder.to_owned());
        disk.run_mount(&["-t", "tmpfs", "-o", "size=1m", "tmpfs"]);
        disk
    }

    fn run_mount(&self, words: &[&str]) {
        assert!(Command::new("mount").args(words).arg(&self.0).status().unwrap().success());
    }

    /// Calls `meanwhile` with the disk full and then with it read-only, each time with the system's words for that.
    pub fn fail_in_turn(&self, mut meanwhile: impl FnMut(&str)) {
        let ballast = self.0.join("ballast");
        fs::write(&ballast, vec![1; 2 << 20]).expect_err("the disk is smaller");
        meanwhile("No space left on device");
        fs::remove_file(ballast).unwrap();
        self.run_mount(&["--bind", "-o", "ro", &self.0.to_string_lossy()]);
        meanwhile("Read-only file system");
        self.unmount();
    }

    fn unmount(&self) {
        _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.unmount();
    }
}

impl Running {
    /// Kills it `delay` after it is next seen to have an unfinished file open below the folder.
    pub fn kill_while_writing(&mut self, folder: &Path, delay: Duration) {
        let is_unfinished = |path: PathBuf| {
            // Such a file has no name yet, or else a hidden one.
            path.starts_with(folder)
                && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['#', '.']))
        };
        let (open, began) = (format!("/proc/{}/fd", self.0.id()), Instant::now());
        while !fs::read_dir(&open).unwrap().flatten().flat_map(|file| file.path().read_link()).any(is_unfinished) {
            assert!(began.elapsed() < Duration::from_secs(45), "it writes nothing in {}", folder.display());
            thread::sleep(Duration::from_micros(50));
        }
        thread::sleep(delay);
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }

    pub fn footprint(&self) -> Footprint {
        Footprint::of(self.0.id())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// Of its own memory that is resident.
    pub kib: usize,
    pub threads: usize,
    pub files: usize,
}

impl Footprint {
    pub fn of(process: u32) -> Self {
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let figure = |name| status.split_whitespace().skip_while(|word| *word != name).nth(1).unwrap().parse().unwrap();
        // A save that is being written holds a few files for a moment.
        let count_files = |_| {
            std::thread::sleep(std::time::Duration::from_millis(15));
            fs::read_dir(format!("/proc/{process}/fd")).unwrap().count()
        };
        let files = (0..20).map(count_files).min().unwrap();
        Self { kib: figure("RssAnon:"), threads: figure("Threads:"), files }
    }

    /// Allowing for the allocator's slack, and for threads that are about to end.
    #[track_caller]
    pub fn assert_like(self, earlier: Self) {
        let is_flat = self.kib <= earlier.kib + earlier.kib / 8 && self.threads <= earlier.threads + 4;
        assert!(is_flat && self.files <= earlier.files + 2, "it grew from {earlier:?} to {self:?}");
    }
}
