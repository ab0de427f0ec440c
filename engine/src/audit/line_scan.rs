//! The one pass over the text. Brushes can be millions, so their statements are not kept.

use std::{
    borrow::Cow,
    hash::{BuildHasher, Hash, Hasher},
};

use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::{Finding, OriginalStats, context::StatementHash, rules, source_line::SourceLine};
use crate::{
    document::{ArgId, Field, Kind, LineId, Statement, Value, parse_line},
    world::{BrushKeys, World},
};

/// Fixed, so that sums do not depend on the number of threads.
const LINES_PER_TASK: usize = 1024;

#[derive(Default)]
pub struct LineScan<'a> {
    pub original_stats: OriginalStats,
    /// Every statement that is not a brush, and the brushes that take a key.
    pub entities: Vec<SourceLine<'a>>,
    pub hashes: Vec<StatementHash>,
    /// Of the rules that look at one line.
    pub findings: Vec<Finding>,
}

impl<'a> LineScan<'a> {
    pub fn of(world: &'a World, texts: &'a [Cow<str>]) -> Self {
        let lines = world.document().lines().par_iter().map(|line| line.id()).zip(texts);
        let parts = lines.fold_chunks(LINES_PER_TASK, Self::default, |part, (id, text)| part.read(world, id, text));
        parts.collect::<Vec<_>>().into_iter().fold(Self::default(), Self::join)
    }

    fn read(mut self, world: &'a World, line: LineId, text: &'a str) -> Self {
        let result = parse_line(text);
        if world.prefabs().is_in_block(line) || matches!(result.kind, Some(Kind::Prefab | Kind::End | Kind::Instance)) {
            return self;
        }
        self.original_stats.count(&result);
        let Some(statement) = result.statement else { return self };
        self.hashes.push(StatementHash { hash: hash_statement(&statement), line });
        let parsed = SourceLine { world, line, statement };
        for rule in rules::FOR_EACH_LINE {
            rule(&parsed, &mut self.findings);
        }
        let is_brush = parsed.statement.kind().is_brush();
        if is_brush {
            let keys = BrushKeys::of(&parsed.statement);
            self.original_stats.count_brush(&keys);
            for rule in rules::FOR_EACH_BRUSH {
                rule(&parsed, &keys, &mut self.findings);
            }
        }
        if !is_brush || parsed.statement.has(ArgId::Key) {
            self.entities.push(parsed);
        }
        self
    }

    fn join(mut self, later: Self) -> Self {
        self.original_stats += later.original_stats;
        self.entities.extend(later.entities);
        self.hashes.extend(later.hashes);
        self.findings.extend(later.findings);
        self
    }
}

/// Spacing, comments, the order of keys and the spelling of numbers do not count.
fn hash_statement(statement: &Statement) -> u64 {
    let fields = statement.fields.iter().filter(|field| field.face.is_some() || field.value != field.arg.default);
    let fields_in_any_order = fields.map(hash_field).fold(0, u64::wrapping_add);
    let mut hasher = FixedState::default().build_hasher();
    (statement.kind(), statement.op, fields_in_any_order).hash(&mut hasher);
    for (number, _) in &statement.coordinates {
        bits(*number).hash(&mut hasher);
    }
    hasher.finish()
}

fn hash_field(field: &Field) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    field.arg.id.hash(&mut hasher);
    match field.value {
        Value::Number(number) => bits(number).hash(&mut hasher),
        Value::Vector(vector) => vector.to_array().map(bits).hash(&mut hasher),
        Value::Text(text) => text.hash(&mut hasher),
    }
    hasher.finish()
}

fn bits(number: f64) -> u64 {
    // Adding zero turns -0 into 0.
    (number + 0.0).to_bits()
}
