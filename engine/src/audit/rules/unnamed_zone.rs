//! A zone without `name=`. Its automatic name changes when another is added above it, and with it its script.

use super::{Finding, Subject};
use crate::{document::Kind, problem::Fault};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let zones = subject.all(&[Kind::Zone]).zip(&subject.world.scenery().zones);
    let unnamed = zones.filter(|(written, _)| written.statement.text("name").is_empty());
    let findings = unnamed.map(|(written, zone)| {
        let fault = Fault::warning("unnamed-zone", written.statement.keyword_span.clone(), "this zone has no `name=`");
        let finding =
            written.finding(fault.hint(format!("scripts know it as `{}`, by its place in the file", zone.name)));
        finding.fixed_by_writing(format!("Name it {}", zone.name), |line| line.set_text("name", &zone.name))
    });
    findings.collect()
}
