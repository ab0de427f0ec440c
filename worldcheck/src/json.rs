//! The findings for scripts, ungrouped. `docs/worldcheck.md` has the form.

use ozone_engine::{
    audit::{Finding, Perf},
    problem::Severity,
};
use serde_json::{Value, json};

use crate::batch::{self, WorldReport};

pub fn render(checked: &[WorldReport]) -> serde_json::Result<String> {
    serde_json::to_string_pretty(&json!({
        "errors": batch::count(checked, Severity::Error),
        "warnings": batch::count(checked, Severity::Warning),
        "worlds": Value::from_iter(checked.iter().map(world)),
    }))
}

fn world(WorldReport { file, report }: &WorldReport) -> Value {
    json!({
        "file": file.to_string_lossy(),
        "statements": report.statements,
        "starts": report.starts,
        "errors": report.count(Severity::Error),
        "warnings": report.count(Severity::Warning),
        "findings": Value::from_iter(report.findings.iter().map(finding)),
        "perf": report.perf.as_ref().map(perf),
    })
}

fn finding(Finding { problem, fix, .. }: &Finding) -> Value {
    let has_line = !problem.source.is_empty();
    json!({
        "rule": problem.fault.rule,
        "severity": problem.fault.severity.to_string(),
        "file": problem.file.to_string_lossy(),
        "line": has_line.then_some(problem.line),
        "column": has_line.then(|| problem.column()),
        "text": problem.source.get(problem.fault.span.clone()),
        "message": problem.fault.message,
        "hint": problem.fault.hint,
        "fix": fix.as_ref().map(|fix| &fix.label),
    })
}

fn perf(Perf { original: stats, cost, budgets }: &Perf) -> Value {
    let mut original = json!(stats);
    original["brushes"] = stats.brushes().into();
    original["draw_calls"] = stats.draw_calls().into();
    original["warnings"] = stats.warnings(budgets).into();
    json!({ "original": original, "cost": cost, "budgets": budgets })
}
