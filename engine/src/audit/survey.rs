//! The one pass over the text. Brushes can be millions, so their statements are not kept.

use std::{
    borrow::Cow,
    hash::{BuildHasher, Hash, Hasher},
};

use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::{Finding, Tally, rules, subject::Written};
use crate::{
    document::{LineId, Statement, Value, parse_line},
    world::{BrushKeys, World},
};

#[derive(Default)]
pub struct Survey<'a> {
    pub tally: Tally,
    /// Every statement that is not a brush, and the brushes that take a key.
    pub entities: Vec<Written<'a>>,
    /// Statements that say the same have the same print.
    pub prints: Vec<(u64, LineId)>,
    /// Of the rules that look at one line.
    pub findings: Vec<Finding>,
}

impl<'a> Survey<'a> {
    /// Fixed, so that sums do not depend on the number of threads.
    const LINES_PER_TASK: usize = 1024;

    pub fn of(world: &'a World, texts: &'a [Cow<str>]) -> Self {
        let lines = world.document().lines().par_iter().map(|line| line.id()).zip(texts);
        let parts =
            lines.fold_chunks(Self::LINES_PER_TASK, Self::default, |part, (id, text)| part.read(world, id, text));
        parts.collect::<Vec<_>>().into_iter().fold(Self::default(), Self::join)
    }

    fn read(mut self, world: &'a World, line: LineId, text: &'a str) -> Self {
        let parsed = parse_line(text);
        self.tally.count(&parsed);
        let Some(statement) = parsed.statement else { return self };
        self.prints.push((print(&statement), line));
        let written = Written { world, line, statement };
        rules::FOR_EACH_LINE.iter().for_each(|rule| rule(&written, &mut self.findings));
        if written.statement.kind().is_brush() {
            let keys = BrushKeys::of(&written.statement);
            self.tally.count_brush(&keys);
            rules::FOR_EACH_BRUSH.iter().for_each(|rule| rule(&written, &keys, &mut self.findings));
        }
        if !written.statement.kind().is_brush() || written.statement.has("key") {
            self.entities.push(written);
        }
        self
    }

    fn join(mut self, later: Self) -> Self {
        self.tally += later.tally;
        self.entities.extend(later.entities);
        self.prints.extend(later.prints);
        self.findings.extend(later.findings);
        self
    }
}

/// Spacing, comments, the order of keys and the spelling of numbers do not count.
fn print(statement: &Statement) -> u64 {
    // Adding zero turns -0 into 0.
    let bits = |number: f64| (number + 0.0).to_bits();
    let of_fields = statement.fields.iter().filter(|field| field.face.is_some() || field.value != field.arg.default);
    let of_fields = of_fields.map(|field| {
        let mut hasher = FixedState::default().build_hasher();
        field.arg.name.hash(&mut hasher);
        match field.value {
            Value::Number(number) => bits(number).hash(&mut hasher),
            Value::Vector(vector) => vector.to_array().map(bits).hash(&mut hasher),
            Value::Text(text) => text.hash(&mut hasher),
        }
        hasher.finish()
    });
    let mut hasher = FixedState::default().build_hasher();
    (statement.kind(), statement.op, of_fields.fold(0, u64::wrapping_add)).hash(&mut hasher);
    statement.coordinates.iter().for_each(|(number, _)| bits(*number).hash(&mut hasher));
    hasher.finish()
}
