//! A wire that leads to nothing, or to nothing that it can work on.

use std::ops::Range;

use super::{AuditContext, Finding, MOST_SUGGESTIONS};
use crate::{
    document::{ArgId, Kind, Line, Op, Value, parse_line},
    problem::Fault,
    world::{Wire, WireKind, WiredObject},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let wiring = context.world.wiring();
    let mut findings = Vec::new();
    for object in wiring.objects() {
        for wire in &object.wires {
            let mut ends = wiring.ends(wire).peekable();
            let has_script = || context.world.assets().scripts().get(&wire.to).is_some();
            match wire.kind {
                // The first may name only a script, and the second has a rule of its own.
                WireKind::Def | WireKind::Next => {}
                WireKind::Target if has_script() => {}
                _ if ends.peek().is_none() => findings.push(missing(context, object, wire, findings.len())),
                WireKind::Target if !ends.clone().any(listens) => findings.push(deaf(context, object, wire)),
                WireKind::Remove => {
                    findings.extend(ends.filter(|end| end.is_fixed_scenery()).map(|end| fixed(context, object, end)));
                }
                _ => {}
            }
        }
    }
    findings
}

fn listens(object: &WiredObject) -> bool {
    !object.is_fixed_scenery() && !matches!(object.kind, Kind::Destination | Kind::PathNode)
}

/// A finding that underlines the name at the end of a wire.
fn on_wire(
    context: &AuditContext,
    from: &WiredObject,
    wire: &Wire,
    fault: impl FnOnce(Range<usize>) -> Fault,
) -> Finding {
    let text = context.world.document().line(from.line).map(Line::text).unwrap_or_default();
    let field = parse_line(&text).statement.map_or(0..text.len(), |statement| statement.span_of(wire.kind.arg()));
    let is_separator = |letter: char| matches!(letter, '=' | ',' | '"' | ' ');
    let is_whole = |at: &usize| {
        let is_end = |rest: &str| rest.is_empty() || rest.starts_with(is_separator) && !rest.starts_with('=');
        text[..*at].ends_with(is_separator) && is_end(&text[at + wire.to.len()..field.end])
    };
    let mut starts = text[field.clone()].match_indices(&wire.to).map(|(at, _)| field.start + at);
    let span = starts.find(is_whole).map_or(field.clone(), |start| start..start + wire.to.len());
    Finding::on_line(context.world, from.line, fault(span))
}

fn missing(context: &AuditContext, from: &WiredObject, wire: &Wire, found_so_far: usize) -> Finding {
    let wiring = context.world.wiring();
    let (subject, kind) = match wire.kind {
        WireKind::Destination => ("no `destination`", Some(Kind::Destination)),
        WireKind::Follow | WireKind::Patrol => ("no path node", Some(Kind::PathNode)),
        WireKind::PartOf => ("no `mover`", Some(Kind::Mover)),
        _ => ("nothing", None),
    };
    let finding = on_wire(context, from, wire, |span| {
        let fault = Fault::warning("loose-wire", span, format!("{subject} is named `{}`", wire.to));
        let fault = fault.hint("give something that name, or take it out of this line");
        let others = wiring.objects().iter().filter(|it| it.id != from.id && kind.is_none_or(|kind| it.kind == kind));
        let names = others.flat_map(|other| &other.names).map(String::as_str);
        if found_so_far < MOST_SUGGESTIONS { fault.suggest(&wire.to, names) } else { fault }
    });
    // `door2` is one slip from `door1` and may well not mean it, so only the letter case is mended unasked.
    let is_miscased = finding.problem.fault.suggestion().is_some_and(|meant| meant.eq_ignore_ascii_case(&wire.to));
    if is_miscased { finding.fixed_by_respelling() } else { finding }
}

fn deaf(context: &AuditContext, from: &WiredObject, wire: &Wire) -> Finding {
    let line = context.world.wiring().ends(wire).next().map_or(0, |end| context.line_number(end.line));
    on_wire(context, from, wire, |span| {
        Fault::warning("loose-wire", span, format!("nothing named `{}` heeds a signal", wire.to))
            .hint(format!("line {line} has that name; a brush or a mesh must move or have `health` to heed one"))
    })
}

fn fixed(context: &AuditContext, remover: &WiredObject, scenery: &WiredObject) -> Finding {
    let line = context.line_number(remover.line);
    let is_cutter = context.world.brush(scenery.id).is_some_and(|brush| brush.op() != Op::Add);
    let advice = if is_cutter { "a cutter is always there" } else { "add `removable`" };
    let finding = context.finding(scenery.line, |span| {
        Fault::warning("not-removable", span, "this is built into the world, so `remove` cannot take it away")
            .hint(format!("line {line} removes it; {advice}"))
    });
    // Once it is dynamic, the world's cutters leave it alone.
    let is_cut = context.world.brush(scenery.id).is_some_and(|brush| brush.is_cut());
    if is_cutter || is_cut {
        return finding;
    }
    finding.fixed_by_writing("Make it removable", |line| line.set(None, ArgId::Removable, Value::Number(1.0)))
}
