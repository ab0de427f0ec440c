//! A world that asks more of our renderer than its budgets allow.

use super::{AuditContext, Finding};
use crate::{
    audit::{CostlyLine, Perf},
    problem::Fault,
};

pub fn check(context: &AuditContext, Perf { cost, budgets, .. }: &Perf) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut check_figure = |rule, figure: usize, unit: &str, budget: usize, lines: &[CostlyLine]| {
        if figure <= budget {
            return;
        }
        let message = format!("the world has {figure} {unit}, over the budget of {budget}");
        let fault = |span| Fault::warning(rule, span, message);
        findings.push(match lines.first() {
            Some(worst) => {
                context.finding(worst.id, |span| fault(span).hint(format!("{}: {}", worst.cost, worst.advice)))
            }
            None => Finding::on_world(context.world, fault(0..0).hint("split the world, or raise the budget")),
        });
    };
    let texture_mib = cost.texture_mib().ceil() as usize;
    let lights = cost.hotspot.lights;
    check_figure("batch-budget", cost.batches, "batches", budgets.batches, &cost.lines_by_batches);
    check_figure("triangle-budget", cost.triangles, "triangles", budgets.triangles, &cost.lines_by_triangles);
    check_figure("texture-budget", texture_mib, "MiB of textures", budgets.texture_mib, &cost.lines_by_texture);
    check_figure("light-budget", lights, "lights on one spot", budgets.overlapping_lights, &cost.lines_by_light);
    findings
}
