//! What a world costs to draw, in the original engine's terms and in our renderer's.

mod budgets;
mod cost;
mod hotspot;
mod tally;

use std::fmt;

pub use budgets::{Budgets, BudgetsError};
pub use cost::{Cost, CostlyLine};
pub use hotspot::Hotspot;
pub use tally::Tally;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Perf {
    pub tally: Tally,
    pub cost: Cost,
    pub budgets: Budgets,
}

impl fmt::Display for Perf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "--- perf budget ---")?;
        self.tally.write(f, &self.budgets)?;
        writeln!(f, "\n--- cost on this renderer ---")?;
        self.cost.write(f, &self.budgets)
    }
}
