//! Sends `log` records to stderr, to a log file, and to an in-game console.

use std::{
    collections::VecDeque,
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use log::Level;

use crate::cli::printable;

/// How many lines wait for [`take_recent`] before the oldest are dropped.
const RECENT_LINES: usize = 512;

/// winit remarks on every X display that it finds odd.
const DEFAULT_FILTER: &str = "info,winit=error";

static RECENT: Mutex<VecDeque<(Level, String)>> = Mutex::new(VecDeque::new());

/// Starts `log_file` afresh. `OZONE_LOG=debug` shows more. Call it once: later calls are ignored.
pub fn start(log_file: Option<&Path>) {
    static STARTED: std::sync::Once = std::sync::Once::new();
    STARTED.call_once(|| {
        let opened = log_file.map(|path| create(path).map_err(|error| format!("{}: {error}", path.display())));
        let (file, failure) = match opened.transpose() {
            Ok(file) => (file, None),
            Err(failure) => (None, Some(failure)),
        };
        let installed = env_logger::Builder::from_env(env_logger::Env::new().filter_or("OZONE_LOG", DEFAULT_FILTER))
            .format(move |stderr, record| {
                // A message may quote a stranger's file.
                let message = Vec::from_iter(record.args().to_string().split('\n').map(printable)).join("\n");
                remember(record.level(), &message);
                let line = format!("{}{message}\n", prefix(record.level()));
                if let Some(mut file) = file.as_ref() {
                    // A full disk must not keep the line from stderr.
                    file.write_all(line.as_bytes()).ok();
                }
                stderr.write_all(line.as_bytes())
            })
            .try_init();
        if let Err(error) = installed {
            log::warn!("cannot start logging: {error}");
        }
        if let Some(failure) = failure {
            log::warn!("cannot write the log file {failure}");
        }
    });
}

/// The lines logged since the last call, oldest first, without their `warning:` or `error:`.
pub fn take_recent() -> Vec<(Level, String)> {
    recent().drain(..).collect()
}

fn create(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create(path)
}

fn prefix(level: Level) -> &'static str {
    match level {
        Level::Error => "error: ",
        Level::Warn => "warning: ",
        Level::Info => "",
        Level::Debug | Level::Trace => "debug: ",
    }
}

fn remember(level: Level, message: &str) {
    let mut recent = recent();
    recent.extend(message.lines().map(|line| (level, line.to_owned())));
    let excess = recent.len().saturating_sub(RECENT_LINES);
    recent.drain(..excess);
}

fn recent() -> MutexGuard<'static, VecDeque<(Level, String)>> {
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_nobody_takes_are_dropped_oldest_first() {
        (0..=RECENT_LINES).for_each(|number| remember(Level::Info, &number.to_string()));
        let recent = take_recent();
        assert_eq!((recent.len(), recent[0].1.as_str()), (RECENT_LINES, "1"));
    }
}
