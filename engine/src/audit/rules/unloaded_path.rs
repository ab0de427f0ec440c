//! A missing file that loading the world does not ask for, and so does not report.

use rustc_hash::FxHashSet;

use super::{Finding, Subject};
use crate::{assets::missing, document::Kind};

const PATHS: [(&[Kind], &str); 2] =
    [(&[Kind::Door, Kind::AudioEmitter], "path"), (&[Kind::StaticMesh, Kind::SkeletalMesh], "animfile")];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (mut findings, mut named) = (Vec::new(), FxHashSet::default());
    for (kinds, argument) in PATHS {
        for written in subject.all(kinds) {
            let path = written.statement.text(argument);
            if !path.is_empty() && named.insert(path) && subject.world.assets().find(path).is_none() {
                findings.push(written.finding(missing(path, written.statement.span_of(argument))));
            }
        }
    }
    findings
}
