//! The findings for people, as a compiler prints them.

use std::{collections::HashMap, hash::Hash};

use annotate_snippets::{AnnotationKind, Group, Level, Message, Origin, Renderer, Snippet};
use ozone_engine::{
    audit::{AuditReport, StartInfo},
    cli::printable,
    problem::{Problem, Severity},
};

use crate::batch::{self, WorldReport};

/// After this many findings of one rule in one file, the others get a line each.
const IN_FULL: usize = 3;
/// At most this many findings of one rule in one file are listed, and as many lines that repeat one finding.
const LISTED: usize = 60;

/// Problems that differ only in where they are.
type Repeats<'a> = Vec<&'a Problem>;

pub fn render(checked: &[WorldReport]) -> String {
    let mut sections: Vec<String> = checked.iter().flat_map(world).collect();
    if checked.len() > 1 {
        sections.push(format!("=== {} worlds: {} ===", checked.len(), totals(|kind| batch::count(checked, kind))));
    }
    sections.join("\n\n")
}

fn totals(count: impl Fn(Severity) -> usize) -> String {
    format!("{} error(s), {} warning(s)", count(Severity::Error), count(Severity::Warning))
}

fn world(WorldReport { file, report }: &WorldReport) -> Vec<String> {
    let name = printable(&file.to_string_lossy());
    let starts: String = report.starts.iter().take(IN_FULL).map(start).collect();
    let mut sections = vec![format!("=== worldcheck: {name} ===\n  parsed {} primitives{starts}", report.statements)];
    sections.extend(report.perf.iter().map(|perf| perf.to_string().trim_end().to_owned()));
    sections.extend(findings(report));
    sections.push(format!("=== {} ===", totals(|severity| report.count(severity))));
    sections
}

fn start(StartInfo { line, at: [x, y, z], ceiling }: &StartInfo) -> String {
    let open = || format!("no ceiling within {}", StartInfo::CEILING_REACH);
    let over = ceiling.map_or_else(open, |height| format!("a ceiling {height} above it"));
    format!("\n  playerstart at {x} {y} {z} (line {line}), with {over}")
}

/// Errors come last, where a terminal leaves them in view.
fn findings(report: &AuditReport) -> Vec<String> {
    let mut problems: Vec<&Problem> = report.findings.iter().map(|finding| &finding.problem).collect();
    problems.sort_by_key(|problem| problem.fault.severity);
    let rules = grouped(problems, |problem| (&problem.file, problem.fault.severity, problem.fault.rule));
    let blocks = rules.into_iter().flat_map(|of_rule| {
        let all = grouped(of_rule, |problem| &problem.fault.message);
        let (in_full, in_brief) = all.split_at(all.len().min(IN_FULL));
        let mut blocks: Vec<Group> = in_full.iter().map(block).collect();
        if !in_brief.is_empty() {
            let last = blocks.pop().map(|last| last.elements(brief_notes(in_brief)));
            blocks.extend(last);
        }
        blocks
    });
    blocks.map(|block| Renderer::styled().render(&[block])).collect()
}

/// The groups come in the order of their first members.
fn grouped<'a, K: Eq + Hash>(problems: Repeats<'a>, key: impl Fn(&'a Problem) -> K) -> Vec<Repeats<'a>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Repeats> = Vec::new();
    for problem in problems {
        let place = *places.entry(key(problem)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(problem);
    }
    groups
}

fn block<'a>(repeats: &Repeats<'a>) -> Group<'a> {
    let Problem { file, line, source, fault } = repeats[0];
    let level = match fault.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    let title = level.primary_title(&fault.message).id(fault.rule);
    let path = file.to_string_lossy();
    let block = if source.is_empty() {
        // A fault of the whole file is given line 1.
        title.element(if *line > 1 { Origin::path(path).line(*line) } else { Origin::path(path) })
    } else {
        let span = source.floor_char_boundary(fault.span.start)..source.floor_char_boundary(fault.span.end);
        title.element(
            Snippet::source(source).line_start(*line).path(path).annotation(AnnotationKind::Primary.span(span)),
        )
    };
    let others =
        (repeats.len() > 1).then(|| format!("{} more like it, on {}", repeats.len() - 1, lines(&repeats[1..])));
    // The renderer takes notes to be styled already, so it would pass a world's escape codes to the terminal.
    block
        .elements(fault.hint.iter().map(|hint| Level::HELP.message(printable(hint))))
        .elements(others.map(|others| Level::NOTE.message(others)))
}

fn brief_notes<'a>(all: &[Repeats]) -> impl Iterator<Item = Message<'a>> {
    let notes = all.iter().take(LISTED).map(|repeats| {
        let fault = &repeats[0].fault;
        let meant = fault.suggestion().map(|meant| format!(" (did you mean `{meant}`?)")).unwrap_or_default();
        format!("{}: {}{meant}", lines(repeats), fault.message)
    });
    let rest = (all.len() > LISTED).then(|| format!("{} more; --format json lists them all", all.len() - LISTED));
    notes.chain(rest).map(|note| Level::NOTE.with_name("also").message(printable(&note)))
}

/// As in `lines 3, 7-9`.
fn lines(problems: &[&Problem]) -> String {
    let runs: Vec<_> = problems.chunk_by(|above, below| below.line - above.line <= 1).collect();
    let listed = runs.iter().take(LISTED).map(|run| match (run[0].line, run[run.len() - 1].line) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    });
    let listed: Vec<String> = listed.chain((runs.len() > LISTED).then(|| "...".into())).collect();
    let noun = if problems.iter().all(|other| other.line == problems[0].line) { "line" } else { "lines" };
    format!("{noun} {}", listed.join(", "))
}
