//! Runs a test in a process of its own, which the system ends if it hangs or eats memory.

use std::{env, process::Command, thread};

const INSIDE: &str = "OZONE_CAPPED";

/// `seconds` is processor time, which a busy machine does not use up. Choose several times what the test needs.
#[track_caller]
pub fn capped(seconds: u64, mib: u64, test: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -c 0 && ulimit -t "$1" && ulimit -d "$2" && shift 2 && exec "$@""#, "sh"])
        .args([seconds, mib << 10].map(|limit| limit.to_string()))
        .arg(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
        // Each thread has a stack, and some work is done at once on each.
        .envs([(INSIDE, "1"), ("RAYON_NUM_THREADS", "2"), ("LP_NUM_THREADS", "2")])
        .output()
        .unwrap();
    let [printed, errors] = [&output.stdout, &output.stderr]
        .map(|bytes| String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(6000)..]).into_owned());
    assert!(
        output.status.success() && printed.contains("1 passed"),
        "within {seconds} s and {mib} MiB it ended with {}:\n{printed}\n{errors}",
        output.status
    );
    printed.lines().rev().filter(|line| !line.is_empty()).take(3).for_each(|line| println!("{line}"));
}
