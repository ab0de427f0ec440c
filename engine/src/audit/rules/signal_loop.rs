//! Signals that come back to their sender with no delay. The game stops them there.

use rustc_hash::FxHashMap;

use super::{AuditContext, Finding};
use crate::{
    problem::Fault,
    world::{Entity, Motion, WiredObject},
};

/// A longer loop is named by its beginning.
const MOST_NAMED: usize = 8;

/// A signal to one name makes `by` send one to another.
#[derive(Clone, Copy)]
struct SignalEcho<'a> {
    from: &'a str,
    by: &'a WiredObject,
    to: &'a str,
}

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let mut echoes = FxHashMap::<&str, Vec<SignalEcho>>::default();
    let mut names = Vec::new();
    for by in context.world.wiring().objects().iter().filter(|object| passes_on_at_once(context, object)) {
        for from in &by.names {
            names.push(from.as_str());
            echoes.entry(from).or_default().extend(by.outputs.targets.iter().rev().map(|to| SignalEcho {
                from,
                by,
                to,
            }));
        }
    }
    // Depth first, and each echo is used up as it is followed.
    let mut findings = Vec::new();
    for first in names {
        let mut path: Vec<SignalEcho> = Vec::new();
        let mut depths = FxHashMap::from_iter([(first, 0)]);
        loop {
            let name = path.last().map_or(first, |echo| echo.to);
            let Some(echo) = echoes.get_mut(name).and_then(Vec::pop) else {
                depths.remove(name);
                if path.pop().is_none() {
                    break;
                }
                continue;
            };
            path.push(echo);
            if let Some(depth) = depths.get(echo.to) {
                findings.push(finding(context, &path[*depth..]));
                path.pop();
            } else {
                depths.insert(echo.to, path.len());
            }
        }
    }
    findings
}

/// A counter, or what fires once, ends a loop by itself.
fn passes_on_at_once(context: &AuditContext, object: &WiredObject) -> bool {
    let wiring = context.world.wiring();
    let keys = wiring.mover_of(object.id).map(|index| &wiring.movers()[index].keys);
    object.outputs.delay == 0.0
        && match context.world.entity(object.id) {
            Some(Entity::Relay(relay)) => relay.count == 1 && !relay.is_once,
            Some(Entity::Trigger(trigger)) => object.starts_on && !trigger.is_once && trigger.repeat.is_none(),
            _ => keys.is_some_and(|keys| keys.motion == Motion::Still && keys.health.is_none()),
        }
}

fn finding(context: &AuditContext, echoes: &[SignalEcho]) -> Finding {
    let named = || echoes.iter().take(MOST_NAMED);
    let rest = (echoes.len() > MOST_NAMED).then_some("...");
    let names = Vec::from_iter(named().map(|echo| echo.from).chain(rest).chain([echoes[0].from])).join(" -> ");
    let lines = Vec::from_iter(named().map(|echo| context.line_number(echo.by.line).to_string())).join(", ");
    let noun = if echoes.len() == 1 { "line" } else { "lines" };
    context.finding(echoes[0].by.line, |span| {
        Fault::warning("signal-loop", span, format!("signals go round with no delay: {names}"))
            .hint(format!("it takes in {noun} {lines}; give one a `delay` to make a clock"))
    })
}
