mod edits;
mod faults;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod reading;
mod reference;
mod round_trips;
mod writing;

use ozone_engine::document::{Statement, parse_line};

/// A line that must read without a fault.
#[track_caller]
fn read(line: &str) -> Statement<'_> {
    let parsed = parse_line(line);
    assert_eq!(parsed.faults, [], "{line}");
    parsed.statement.expect(line)
}
