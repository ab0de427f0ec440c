//! A path node that leads to one that does not exist, or that takes another's name.

use rustc_hash::FxHashMap;

use super::{Finding, MOST_SUGGESTIONS, Subject};
use crate::{document::Kind, problem::Fault};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let nodes = subject.all(&[Kind::PathNode]);
    let (mut findings, mut known) = (Vec::new(), FxHashMap::default());
    for node in nodes.clone() {
        let name = node.statement.text("name");
        let first = *known.entry(name).or_insert(node.line);
        if first != node.line {
            let message = format!("another path node is named `{name}`");
            let fault = Fault::warning("node-name-taken", node.statement.span_of("name"), message);
            findings
                .push(node.finding(fault.hint(format!("`next` leads to the one on line {}", subject.number(first)))));
        }
    }
    for node in nodes.clone() {
        let names = node.statement.text("next").split(',').map(str::trim).filter(|name| !name.is_empty());
        for name in names.filter(|name| !known.contains_key(name)) {
            let message = format!("there is no path node `{name}`");
            let mut fault = Fault::warning("missing-node", node.statement.span_of("next"), message)
                .hint("add it, or take it out of `next`");
            if findings.len() < MOST_SUGGESTIONS {
                let others = nodes.clone().filter(|other| other.line != node.line);
                fault = fault.suggest(name, others.map(|other| other.statement.text("name")));
            }
            findings.push(node.finding(fault));
        }
    }
    findings
}
