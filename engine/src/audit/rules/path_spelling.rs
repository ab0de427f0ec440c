//! A path that is absolute or in the wrong letter case. It may resolve here, and does not in the original.

use std::ops::Range;

use super::{Finding, Written};
use crate::{
    assets::{Found, is_absolute},
    document::Value,
    problem::Fault,
};

pub fn check(written: &Written, findings: &mut Vec<Finding>) {
    for field in written.statement.fields.iter().filter(|field| field.arg.kind.is_path()) {
        let Value::Text(path) = field.value else { continue };
        let found = written.world.assets().find(path);
        let Some(fault) = fault(path, found.as_ref(), field.span.clone()) else { continue };
        let finding = written.finding(fault);
        findings.push(match found.map(|found| found.location.to_string()) {
            Some(right) => finding.fixed_by_writing(format!("Write `{right}`"), |line| {
                line.set(field.face, field.arg.name, Value::Text(&right))
            }),
            None => finding,
        });
    }
}

pub fn fault(path: &str, found: Option<&Found>, span: Range<usize>) -> Option<Fault> {
    let fault = if is_absolute(path) {
        Fault::warning("absolute-path", span, format!("`{path}` is an absolute path"))
    } else if found?.is_miscased {
        Fault::warning("path-case", span, format!("`{path}` differs from the file's name in letter case"))
    } else {
        return None;
    };
    Some(fault.hint(found.map_or("start it with GameData/".into(), |found| format!("write {}", found.location))))
}
