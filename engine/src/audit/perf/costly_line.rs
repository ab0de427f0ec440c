//! The lines that are named under each figure.

use std::{cmp::Reverse, fmt};

use crate::{document::LineId, world::World};

/// How many lines are named for each figure.
const NAMED_LINES: usize = 3;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct CostlyLine {
    #[serde(skip)]
    pub id: LineId,
    /// Counted from 1.
    pub line: usize,
    pub cost: String,
    pub advice: &'static str,
}

impl fmt::Display for CostlyLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}; {}", self.line, self.cost, self.advice)
    }
}

pub fn write_figure(f: &mut fmt::Formatter<'_>, figure: &str, lines: &[CostlyLine]) -> fmt::Result {
    writeln!(f, "  {figure}")?;
    lines.iter().try_for_each(|line| writeln!(f, "    {line}"))
}

/// The lines of the greatest weight, and of equal ones the first. `describe` gives a line's cost and the advice.
pub fn costliest<W: Ord + Copy>(
    world: &World,
    weights: impl IntoIterator<Item = (LineId, W)>,
    describe: impl Fn(LineId, W) -> (String, &'static str),
) -> Vec<CostlyLine> {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    struct RankedLine<W> {
        weight: Reverse<W>,
        position: usize,
        id: LineId,
    }
    let rank =
        |(id, weight)| Some(RankedLine { weight: Reverse(weight), position: world.document().position(id)?, id });
    let mut ranked: Vec<_> = weights.into_iter().filter_map(rank).collect();
    if ranked.len() > NAMED_LINES {
        ranked.select_nth_unstable(NAMED_LINES);
        ranked.truncate(NAMED_LINES);
    }
    ranked.sort_unstable();
    ranked.dedup();
    let name = |RankedLine { weight: Reverse(weight), id, .. }| {
        let (cost, advice) = describe(id, weight);
        CostlyLine { id, line: world.document().line_number(id), cost, advice }
    };
    ranked.into_iter().map(name).collect()
}
