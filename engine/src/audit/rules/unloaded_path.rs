//! A missing file that loading the world does not ask for, and so does not report.

use rustc_hash::FxHashSet;

use super::{AuditContext, Finding};
use crate::{
    assets::missing,
    document::{ArgId, Kind},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut seen = FxHashSet::default();
    let mut check_paths = |kinds: &'static [Kind], argument: ArgId| {
        for parsed in context.all(kinds) {
            let path = parsed.statement.text(argument);
            if !path.is_empty() && seen.insert(path) && context.world.assets().find(path).is_none() {
                findings.push(parsed.finding(missing(path, parsed.statement.span_of(argument))));
            }
        }
    };
    check_paths(&[Kind::Door, Kind::AudioEmitter], ArgId::Path);
    check_paths(&[Kind::StaticMesh, Kind::SkeletalMesh], ArgId::Animfile);
    findings
}
