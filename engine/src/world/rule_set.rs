//! The definition that `levelinfo` names for a world's rules.

use std::sync::Arc;

use crate::{
    assets::Scripts,
    document::{ArgId, Statement},
    problem::Fault,
    script::Definition,
};

/// The rule set of the campaign, of the editor's new worlds and of imported levels.
pub const OWN_RULES: &str = "ozone";

/// With the stats of all that it `extends` before its own. `None` is the original engine's rules.
pub(super) fn read(statement: &Statement, scripts: &Scripts, faults: &mut Vec<Fault>) -> Option<Arc<Definition>> {
    if !statement.has(ArgId::Rules) {
        return None;
    }
    let mut chain: Vec<&Definition> = Vec::new();
    let mut next = Some(statement.text(ArgId::Rules));
    while let Some(name) = next {
        let warning = |message| Fault::warning("unknown-rules", statement.span_of(ArgId::Rules), message);
        let Some(found) = scripts.rule_sets().find(|found| found.name.eq_ignore_ascii_case(name)) else {
            let fault = warning(format!("there is no rule set `{name}`, so the original's numbers stand in"));
            faults.push(fault.suggest(name, scripts.rule_sets().map(|found| found.name.as_str())));
            break;
        };
        if chain.iter().any(|earlier| earlier.name == found.name) {
            faults.push(warning(format!("the rule set `{name}` extends itself")));
            break;
        }
        chain.push(found);
        next = found.stat("extends").and_then(|value| value.text());
    }
    let named = *chain.first()?;
    let stats = chain.iter().rev().flat_map(|rules| rules.stats.iter().cloned()).collect();
    Some(Arc::new(Definition { stats, ..named.clone() }))
}
