//! A zone without `name=`. Its automatic name changes when another is added above it, and with it its script.

use rustc_hash::FxHashMap;

use super::{AuditContext, Finding, SourceLine};
use crate::{
    document::{ArgId, Kind, LineId, LineWriter},
    problem::Fault,
    world::ZoneKind,
};

struct UnnamedZone<'a> {
    parsed: &'a SourceLine<'a>,
    automatic_name: &'a str,
}

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let mut by_kind = FxHashMap::<ZoneKind, Vec<UnnamedZone>>::default();
    for (parsed, zone) in context.all(&[Kind::Zone]).zip(&context.world.entity_lists().zones) {
        if parsed.statement.text(ArgId::Name).is_empty() {
            by_kind.entry(zone.kind).or_default().push(UnnamedZone { parsed, automatic_name: &zone.name });
        }
    }
    by_kind.values().flat_map(|zones| findings(zones)).collect()
}

/// Naming one zone renumbers the later ones of its kind, so the first one's fix names them all.
fn findings(zones: &[UnnamedZone]) -> Vec<Finding> {
    let finding = |UnnamedZone { parsed, automatic_name }: &UnnamedZone| {
        let fault = Fault::warning("unnamed-zone", parsed.statement.keyword_span.clone(), "this zone has no `name=`");
        parsed.finding(fault.hint(format!("scripts know it as `{automatic_name}`, by its place in the file")))
    };
    let mut findings: Vec<Finding> = zones.iter().map(finding).collect();
    if let Some(named_lines) = zones.iter().map(named_line).collect::<Option<Vec<_>>>() {
        let label = match zones {
            [only] => format!("Name it {}", only.automatic_name),
            _ => format!("Name all {} zones of its kind", zones.len()),
        };
        findings[0] = findings[0].clone().fixed_by(label, |edit| {
            for (line, text) in &named_lines {
                edit.replace(*line, text);
            }
        });
    }
    findings
}

/// `None` for a line with a fault, whose own fix may change the zone's kind or give it a name.
fn named_line(zone: &UnnamedZone) -> Option<(LineId, String)> {
    let SourceLine { world, line, .. } = zone.parsed;
    if !world.faults(*line).is_empty() {
        return None;
    }
    let mut writer = LineWriter::edit(&world.document().line(*line)?.text()).ok()?;
    writer.set_text(ArgId::Name, zone.automatic_name).ok()?;
    Some((*line, writer.text().to_owned()))
}
