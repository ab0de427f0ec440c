//! A path node that leads to one that does not exist, or that takes another's name.

use rustc_hash::FxHashMap;

use super::{AuditContext, Finding, MOST_SUGGESTIONS};
use crate::{
    document::{ArgId, Kind},
    problem::Fault,
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let nodes = context.all(&[Kind::PathNode]);
    let mut findings = Vec::new();
    let mut known = FxHashMap::default();
    for node in nodes.clone() {
        let name = node.statement.text(ArgId::Name);
        let first = *known.entry(name).or_insert(node.line);
        if first != node.line {
            let message = format!("another path node is named `{name}`");
            let fault = Fault::warning("node-name-taken", node.statement.span_of(ArgId::Name), message);
            findings.push(
                node.finding(fault.hint(format!("`next` leads to the one on line {}", context.line_number(first)))),
            );
        }
    }
    for node in nodes.clone() {
        let names = node.statement.text(ArgId::Next).split(',').map(str::trim).filter(|name| !name.is_empty());
        for name in names.filter(|name| !known.contains_key(name)) {
            let message = format!("there is no path node `{name}`");
            let mut fault = Fault::warning("missing-node", node.statement.span_of(ArgId::Next), message)
                .hint("add it, or take it out of `next`");
            if findings.len() < MOST_SUGGESTIONS {
                let others = nodes.clone().filter(|other| other.line != node.line);
                fault = fault.suggest(name, others.map(|other| other.statement.text(ArgId::Name)));
            }
            findings.push(node.finding(fault));
        }
    }
    findings
}
