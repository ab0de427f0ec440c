//! A process has one logger, so this file has one test.

use ozone_engine::logging;

#[test]
fn an_unwritable_log_file_only_warns() {
    let folder = tempfile::tempdir().unwrap();
    logging::start(Some(folder.path()));
    log::info!("still heard");
    let recent = logging::take_recent();
    assert!(recent[0].1.starts_with(&format!("cannot write the log file {}", folder.path().display())));
    assert_eq!(recent[1].1, "still heard");
}
