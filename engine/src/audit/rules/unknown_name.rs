//! A portal, NPC, pickup, door or moving brush that names something that the game does not have.

use super::{Finding, Subject};
use crate::{audit::catalogue::Catalogue, document::Kind, script::ReferenceKind};

const NAMERS: [(&[Kind], &str, ReferenceKind); 4] = [
    (&[Kind::Portal], "world", ReferenceKind::World),
    (&[Kind::Npc], "type", ReferenceKind::Pawn),
    (&[Kind::Pickup], "type", ReferenceKind::Item),
    (
        &[Kind::Door, Kind::Box, Kind::Cylinder, Kind::Sphere, Kind::Pyramid, Kind::Plane, Kind::Hull],
        "key",
        ReferenceKind::Item,
    ),
];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (kinds, argument, named) in NAMERS {
        let Some(catalogue) = Catalogue::of(named, subject.world.assets()) else { continue };
        findings.extend(subject.all(kinds).filter(|written| written.statement.has(argument)).filter_map(|written| {
            let fault = catalogue.fault(written.statement.text(argument), written.statement.span_of(argument))?;
            Some(written.finding(fault).fixed_by_respelling())
        }));
    }
    findings
}
