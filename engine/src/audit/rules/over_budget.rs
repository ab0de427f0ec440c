//! A world that asks more of our renderer than its budgets allow.

use super::{Finding, Subject};
use crate::{audit::Perf, problem::Fault};

pub fn check(subject: &Subject, Perf { cost, budgets, .. }: &Perf) -> Vec<Finding> {
    let (mib, lights) = (cost.texture_mib().ceil() as usize, cost.hotspot.lights);
    let figures = [
        ("batch-budget", cost.batches, "batches", budgets.batches, &cost.lines_by_batches),
        ("triangle-budget", cost.triangles, "triangles", budgets.triangles, &cost.lines_by_triangles),
        ("texture-budget", mib, "MiB of textures", budgets.texture_mib, &cost.lines_by_texture),
        ("light-budget", lights, "lights on one spot", budgets.overlapping_lights, &cost.lines_by_light),
    ];
    let over = figures.into_iter().filter(|(_, figure, _, budget, _)| figure > budget);
    over.map(|(rule, figure, what, budget, lines)| {
        let message = format!("the world has {figure} {what}, over the budget of {budget}");
        let fault = |span| Fault::warning(rule, span, message);
        match lines.first() {
            Some(worst) => {
                subject.finding(worst.id, |span| fault(span).hint(format!("{}: {}", worst.cost, worst.advice)))
            }
            None => Finding::on_world(subject.world, fault(0..0).hint("split the world, or raise the budget")),
        }
    })
    .collect()
}
