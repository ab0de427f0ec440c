//! A portal, NPC, pickup, door or moving brush that names something that the game does not have.

use super::{AuditContext, Finding};
use crate::{
    audit::KnownNames,
    document::{ArgId, Kind, Statement},
    script::ReferenceKind,
    world::NO_NAME,
};

const LOCKABLE: &[Kind] =
    &[Kind::Door, Kind::Mover, Kind::Box, Kind::Cylinder, Kind::Sphere, Kind::Pyramid, Kind::Plane, Kind::Hull];

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut check_names = |kinds, argument: ArgId, named: ReferenceKind| {
        let Some(known) = KnownNames::of(named, context.world.assets()) else { return };
        let is_none = |name: &str| argument == ArgId::World && name == NO_NAME;
        let is_given = |statement: &Statement| statement.has(argument) && !is_none(statement.text(argument));
        for parsed in context.all(kinds).filter(|parsed| is_given(&parsed.statement)) {
            let fault = known.fault(parsed.statement.text(argument), parsed.statement.span_of(argument));
            findings.extend(fault.map(|fault| parsed.finding(fault).fixed_by_respelling()));
        }
    };
    check_names(LOCKABLE, ArgId::Key, ReferenceKind::Item);
    check_names(&[Kind::Portal], ArgId::World, ReferenceKind::World);
    check_names(&[Kind::Npc], ArgId::Type, ReferenceKind::Pawn);
    check_names(&[Kind::Pickup], ArgId::Type, ReferenceKind::Item);
    findings
}
