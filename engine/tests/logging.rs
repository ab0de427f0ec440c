//! A process has one logger, so this file has one test.

use std::fs;

use log::Level;
use ozone_engine::{logging, settings::Settings};

#[test]
fn records_reach_the_file_and_the_console() {
    let folder = tempfile::tempdir().unwrap();
    let log_file = folder.path().join("logs/ozone.log");
    logging::start(Some(&log_file));

    log::info!("plain");
    log::warn!("two\nlines");
    log::error!("bad");
    log::debug!("hidden");
    assert_eq!(fs::read_to_string(&log_file).unwrap(), "plain\nwarning: two\nlines\nerror: bad\n");
    let expected = [(Level::Info, "plain"), (Level::Warn, "two"), (Level::Warn, "lines"), (Level::Error, "bad")];
    assert_eq!(logging::take_recent(), expected.map(|(level, text)| (level, text.to_owned())));

    let ini = folder.path().join("ozone.ini");
    fs::write(&ini, "[Input]\nspeed = 1,5").unwrap();
    Settings::load(&ini).0.number("Input", "speed", 1.0, 0.0..=5.0);
    let warnings = logging::take_recent();
    assert!(warnings.len() == 1 && warnings[0].1.contains("ozone.ini: [Input] speed is `1,5`"), "{warnings:?}");
}
