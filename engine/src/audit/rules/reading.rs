//! What was wrong when the world, its art and its scripts were read.

use super::{Finding, Subject};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let world = subject.world;
    let findings = world.problems().into_iter().map(|problem| {
        let line = world.document().lines().get(problem.line - 1).filter(|_| problem.file == *world.file());
        Finding { line: line.map(|line| line.id()), problem, fix: None }.fixed_by_respelling()
    });
    findings.collect()
}
