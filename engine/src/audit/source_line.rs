use std::ops::Range;

use super::Finding;
use crate::{
    document::{ArgId, LineId, Statement},
    problem::Fault,
    world::World,
};

/// A statement and its line. Rules need the text, where the world has only values, to underline and to rewrite it.
pub struct SourceLine<'a> {
    pub world: &'a World,
    pub line: LineId,
    pub statement: Statement<'a>,
}

impl SourceLine<'_> {
    pub fn finding(&self, fault: Fault) -> Finding {
        Finding::on_line(self.world, self.line, fault)
    }

    /// From `x` to `z`.
    pub fn position_span(&self) -> Range<usize> {
        self.statement.span_of(ArgId::X).start..self.statement.span_of(ArgId::Z).end
    }
}
