//! What a world costs to draw, in the original engine's terms and in our renderer's.

mod cost;
mod costly_line;
mod draw_totals;
mod hotspot;
mod light_cost;
mod original_stats;

use std::fmt;

pub use cost::RenderCost;
pub use costly_line::CostlyLine;
pub use hotspot::Hotspot;
pub use light_cost::LightCost;
pub use original_stats::OriginalStats;

use super::{Budgets, context::AuditContext};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Perf {
    pub original: OriginalStats,
    pub cost: RenderCost,
    pub budgets: Budgets,
}

impl Perf {
    pub(super) fn of(context: &AuditContext, original: OriginalStats) -> Self {
        Self { original, cost: RenderCost::of(context), budgets: context.options.budgets.clone() }
    }
}

impl fmt::Display for Perf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "--- perf budget ---")?;
        self.original.write(f, &self.budgets)?;
        writeln!(f, "\n--- cost on this renderer ---")?;
        self.cost.write(f, &self.budgets)
    }
}
