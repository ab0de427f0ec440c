//! A path that is absolute or in the wrong letter case.

use super::{Finding, SourceLine};
use crate::{audit::source_file::spelling_fault, document::Value};

pub fn check(parsed: &SourceLine, findings: &mut Vec<Finding>) {
    for field in parsed.statement.fields.iter().filter(|field| field.arg.kind.is_path()) {
        let Value::Text(path) = field.value else { continue };
        let found = parsed.world.assets().find(path);
        let Some(fault) = spelling_fault(path, found.as_ref(), field.span.clone()) else { continue };
        let finding = parsed.finding(fault);
        findings.push(match found.map(|found| found.location.to_string()) {
            Some(right) => finding.fixed_by_writing(format!("Write `{right}`"), |line| {
                line.set(field.face, field.arg.id, Value::Text(&right))
            }),
            None => finding,
        });
    }
}
