//! Changes values in a line and leaves the rest of it, spacing and comment included, as it is.

use std::ops::Range;

use glam::DVec3;

use super::{Arg, ArgId, FaceRef, Kind, Op, Statement, Type, Value, parse_line};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum WriteError {
    #[error("`{0}` has no argument `{1}`")]
    UnknownArgument(&'static str, String),
    #[error("a world file cannot hold a quote or a control character in a name or a path")]
    UnwritableText,
    #[error("{0}")]
    Unreadable(String),
}

/// A line that always reads as a statement: a change that would break it is refused.
#[derive(Clone, Debug, PartialEq)]
pub struct LineWriter(String);

impl LineWriter {
    pub fn edit(line: &str) -> Result<Self, WriteError> {
        let parsed = parse_line(line);
        let cause = || parsed.faults.last().map_or("this line is no statement".into(), |fault| fault.message.clone());
        parsed.statement.as_ref().map(|_| Self(line.to_owned())).ok_or_else(|| WriteError::Unreadable(cause()))
    }

    /// A statement with only the arguments that it must have, at their defaults.
    pub fn new(kind: Kind) -> Self {
        let schema = kind.schema();
        let mut line = format!("{}{}", if kind.is_brush() { "add " } else { "" }, schema.keyword);
        for arg in schema.args().filter(|arg| arg.required) {
            let value = if let Type::Choice(choices) = arg.kind { Value::Text(choices[0]) } else { arg.default };
            line += &format!(" {value}");
        }
        if kind == Kind::Hull {
            line += " 0 0 0 2 0 0 0 2 0 0 0 2";
        }
        Self(line)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn statement(&self) -> Statement<'_> {
        parse_line(&self.0).statement.expect("every change is checked to leave a statement")
    }

    pub fn set_number(&mut self, id: ArgId, number: f64) -> Result<&mut Self, WriteError> {
        self.set(None, id, Value::Number(number))
    }

    pub fn set_text(&mut self, id: ArgId, text: &str) -> Result<&mut Self, WriteError> {
        self.set(None, id, Value::Text(text))
    }

    pub fn set_triple(&mut self, ids: [ArgId; 3], vector: DVec3) -> Result<&mut Self, WriteError> {
        ids.into_iter().zip(vector.to_array()).try_fold(self, |line, (id, number)| line.set_number(id, number))
    }

    /// Gives an argument a value. The token stays as it is spelt if it means that already.
    pub fn set(&mut self, face: Option<FaceRef>, id: ArgId, value: Value) -> Result<&mut Self, WriteError> {
        let statement = self.statement();
        let arg = statement.schema.arg(id).filter(|arg| face.is_none() || arg.per_face);
        let arg = arg.ok_or_else(|| WriteError::UnknownArgument(statement.schema.keyword, id.to_string()))?;
        if matches!(value, Value::Text(text) if text.contains(|c: char| c == '"' || c.is_control())) {
            return Err(WriteError::UnwritableText);
        }
        let token = arg.token(value);
        let (span, text) = match statement.field_of(face, id) {
            Some(field) if field.value == value => return Ok(self),
            Some(field) if field.by_position => (field.span.clone(), token),
            Some(field) => (field.span.clone(), format!("{}={token}", self.key_at(&field.span))),
            None => addition(&statement, arg, face, value, token),
        };
        self.splice(span, &text)
    }

    /// Changes every vector that the line gives for these keys, on any face. It reads the line once for all of them.
    pub fn map_vectors(&mut self, ids: &[ArgId], change: impl Fn(DVec3) -> DVec3) -> Result<&mut Self, WriteError> {
        let mut line = self.0.clone();
        for field in self.statement().fields.iter().rev().filter(|field| ids.contains(&field.arg.id)) {
            let Value::Vector(old) = field.value else { continue };
            let new = change(old);
            if new != old {
                let token = field.arg.token(Value::Vector(new));
                line.replace_range(field.span.clone(), &format!("{}={token}", self.key_at(&field.span)));
            }
        }
        if line != self.0 {
            *self = Self::edit(&line)?;
        }
        Ok(self)
    }

    /// Removes every keyed token of an argument, so that its position or its default holds again.
    pub fn unset(&mut self, face: Option<FaceRef>, id: ArgId) -> &mut Self {
        let statement = self.statement();
        let keyed = statement.fields.iter().filter(|f| f.arg.id == id && f.face == face && !f.by_position);
        // Only a line that is malformed already can break, when an unclosed bracket comes to reach further.
        if let Ok(shorter) = Self::edit(&self.without(keyed.map(|field| &field.span))) {
            *self = shorter;
        }
        self
    }

    pub fn set_op(&mut self, op: Op) -> &mut Self {
        let Statement { op: old, op_span, keyword_span, .. } = self.statement();
        match op_span {
            _ if old == op => {}
            Some(span) => self.0.replace_range(span, op.keyword()),
            None => self.0.insert_str(keyword_span.start, &format!("{} ", op.keyword())),
        }
        self
    }

    /// Replaces a hull's points.
    pub fn set_points(&mut self, points: &[DVec3]) -> Result<&mut Self, WriteError> {
        let Statement { schema, coordinates, keyword_span, .. } = self.statement();
        if schema.kind != Kind::Hull {
            return Err(WriteError::UnknownArgument(schema.keyword, "points".into()));
        }
        let mut line = self.without(coordinates.iter().map(|(_, span)| span));
        let numbers = points.iter().flat_map(|point| point.to_array()).map(|n| format!(" {}", Value::Number(n)));
        line.insert_str(keyword_span.end, &numbers.collect::<String>());
        *self = Self::edit(&line)?;
        Ok(self)
    }

    /// The text less some tokens, given in their order, and the space before each.
    fn without<'a>(&self, spans: impl DoubleEndedIterator<Item = &'a Range<usize>>) -> String {
        let mut line = self.0.clone();
        for span in spans.rev() {
            line.replace_range(line[..span.start].trim_end().len()..span.end, "");
        }
        line
    }

    fn key_at(&self, span: &Range<usize>) -> &str {
        let token = &self.0[span.clone()];
        token.split_once('=').map_or(token, |(key, _)| key)
    }

    fn splice(&mut self, span: Range<usize>, text: &str) -> Result<&mut Self, WriteError> {
        let mut line = self.0.clone();
        line.replace_range(span.clone(), text);
        let written = span.start..span.start + text.len();
        let misread = parse_line(&line).faults.into_iter().find(|fault| written.contains(&fault.span.start));
        if let Some(fault) = misread {
            return Err(WriteError::Unreadable(fault.message));
        }
        *self = Self::edit(&line)?;
        Ok(self)
    }
}

/// Where a token that the line lacks goes, and the text to put there.
fn addition(
    statement: &Statement,
    arg: &Arg,
    face: Option<FaceRef>,
    value: Value,
    token: String,
) -> (Range<usize>, String) {
    let placed = || statement.fields.iter().filter(|field| field.by_position);
    let end_of_places = placed().map(|field| field.span.end).fold(statement.keyword_span.end, usize::max);
    // The original reads a box's `rot` only from its place, so keys are for what would need filler.
    if arg.positional && !arg.bare && (!arg.keyed || arg.id == ArgId::Rot) {
        let places = statement.schema.args().filter(|place| place.positional).skip(placed().count());
        let filler: String = places.take_while(|place| place.id != arg.id).map(|p| format!(" {}", p.default)).collect();
        return (end_of_places..end_of_places, format!("{filler} {token}"));
    }
    let end = statement.span.end;
    match (face, statement.fields.iter().find(|field| field.face.is_some())) {
        (Some(face), _) => (end..end, format!(" face{face}_{}={token}", arg.name)),
        // A face inherits only the brush-wide keys that stand before it.
        (None, Some(first_face)) => (first_face.span.start..first_face.span.start, format!("{}={token} ", arg.name)),
        (None, None) if arg.bare && value == Value::Number(1.0) => (end..end, format!(" {}", arg.name)),
        (None, None) => (end..end, format!(" {}={token}", arg.name)),
    }
}
