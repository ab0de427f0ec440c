//! Reads a line by its statement's schema. An error skips the line; a warning skips only the token.

use std::ops::Range;

use super::{
    Arg, FaceRef, Field, Kind, Op, Schema, Side, Statement, Type, Value,
    lexer::{LineToken, tokens},
    value::{self, ValueError},
};
use crate::{limits, problem::Fault};

const FEWEST_HULL_POINTS: usize = 4;

#[derive(Debug, Default)]
pub struct ParsedLine<'a> {
    /// What the line is meant to be, even if it cannot be read.
    pub kind: Option<Kind>,
    /// `None` for a blank line, a comment, a header or a line with an error.
    pub statement: Option<Statement<'a>>,
    pub faults: Vec<Fault>,
}

pub fn parse_line(line: &str) -> ParsedLine<'_> {
    let mut parsed = ParsedLine::default();
    if let Err(error) = read(line, &mut parsed) {
        parsed.faults.push(error);
    }
    parsed
}

fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

fn read<'a>(line: &'a str, parsed: &mut ParsedLine<'a>) -> Result<(), Fault> {
    if ["OZONE", "brushes"].iter().any(|header| strip_prefix_ignoring_case(line.trim_start(), header).is_some()) {
        return Ok(());
    }
    let tokens = tokens(line)?;
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return Ok(()) };
    let is = |token: &LineToken, word: &str| token.key.is_none() && token.value.eq_ignore_ascii_case(word);
    let op = Op::WORDS.iter().find(|(word, _)| is(first, word)).map(|(_, op)| *op);
    let rest = &tokens[usize::from(op.is_some())..];
    let starts_line = |schema: &&Schema| {
        schema.keyword.split(' ').enumerate().all(|(at, word)| rest.get(at).is_some_and(|token| is(token, word)))
    };
    let schema = Schema::ALL.iter().find(starts_line).ok_or_else(|| unknown_statement(line, rest, first))?;
    let words = schema.keyword.split(' ').count();
    parsed.kind = Some(schema.kind);

    let statement = Statement {
        schema,
        op: op.filter(|_| schema.kind.is_brush()).unwrap_or_default(),
        op_span: op.map(|_| first.span.clone()),
        keyword_span: rest[0].span.start..rest[words - 1].span.end,
        span: first.span.start..last.span.end,
        fields: Vec::with_capacity(rest.len()),
        coordinates: Vec::new(),
    };
    let mut reader = ArgumentReader { statement, warnings: &mut parsed.faults };
    reader.read_arguments(&rest[words..])?;
    parsed.statement = Some(reader.statement);
    Ok(())
}

fn unknown_statement(line: &str, rest: &[LineToken], first: &LineToken) -> Fault {
    let is_light = rest.first().is_some_and(|token| token.value.eq_ignore_ascii_case("light"));
    let span = match rest {
        [light, kind, ..] if is_light => light.span.start..kind.span.end,
        [word, ..] => word.span.clone(),
        [] => return Fault::error("unknown-statement", first.span.clone(), "a brush must follow this prefix"),
    };
    let word = &line[span.clone()];
    let known = Schema::ALL.iter().map(|schema| schema.keyword).chain(Op::WORDS.map(|(word, _)| word));
    let fault = Fault::error("unknown-statement", span, format!("`{word}` is not a statement"));
    if word.starts_with("//") || word.starts_with(';') {
        return fault.hint("a comment starts with #");
    }
    if is_light { fault.hint("a light is `point`, `spot` or `directional`") } else { fault }
        .suggest(word, known.chain(["light"]))
}

struct ArgumentReader<'a, 'w> {
    statement: Statement<'a>,
    warnings: &'w mut Vec<Fault>,
}

impl<'a> ArgumentReader<'a, '_> {
    fn read_arguments(&mut self, tokens: &[LineToken<'a>]) -> Result<(), Fault> {
        let schema = self.statement.schema;
        let mut places = schema.args().filter(|arg| arg.positional).peekable();
        let last_number = tokens.iter().rposition(|token| token.key.is_none() && starts_like_a_number(token.value));
        for (index, token) in tokens.iter().enumerate() {
            let place = places.peek().copied();
            let is_number = starts_like_a_number(token.value);
            let bare = || schema.args().find(|arg| arg.bare && arg.name.eq_ignore_ascii_case(token.value));
            if let Some(key) = token.key {
                self.read_key(key, token)?;
            } else if let Some(arg) = place.filter(|arg| is_number || Value::read(arg.kind, token.value).is_ok()) {
                self.read_place(arg, token)?;
                places.next();
            } else if let Some(arg) = bare() {
                self.push(arg, None, Value::Number(1.0), false, token);
            } else if schema.kind == Kind::Hull && last_number >= Some(index) {
                let value = Value::read(Type::Length, token.value).map_err(|error| refusal("a point", token, error))?;
                if let Value::Number(coordinate) = value {
                    self.statement.coordinates.push((coordinate, token.span.clone()));
                }
            } else if let Some(arg) = place.filter(|arg| arg.required || last_number > Some(index)) {
                // Skipping this word would put the numbers after it in the wrong places.
                self.read_place(arg, token)?;
                places.next();
            } else {
                let known = schema.args().filter(|arg| arg.bare).map(|arg| arg.name);
                let message = format!("`{}` has no use for `{}`", schema.keyword, token.value);
                let warning = Fault::warning("extra-value", token.span.clone(), message);
                let hint = match tokens[..index].last().filter(|before| before.key.is_some()) {
                    Some(before) if before.value.ends_with(',') => "put no space after a comma",
                    Some(_) if self.statement.fields.last().is_some_and(|field| field.arg.kind == Type::Text) => {
                        "put quotes around text that has spaces"
                    }
                    _ => "a comment starts with #",
                };
                self.warnings.push(warning.hint(hint).suggest(token.value, known));
            }
        }
        match places.find(|arg| arg.required) {
            Some(arg) => Err(self.too_short(arg)),
            None if schema.kind == Kind::Hull => self.check_point_count(),
            None => Ok(()),
        }
    }

    fn read_place(&mut self, arg: &'static Arg, token: &LineToken<'a>) -> Result<(), Fault> {
        let value = Value::read(arg.kind, token.value).map_err(|e| refusal(&format!("`{}`", arg.name), token, e))?;
        self.push(arg, None, value, true, token);
        Ok(())
    }

    fn read_key(&mut self, key: &str, token: &LineToken<'a>) -> Result<(), Fault> {
        let schema = self.statement.schema;
        let key_span = token.span.start..token.span.start + key.len().max(1);
        let face_and_name = strip_prefix_ignoring_case(key, "face").and_then(|rest| rest.split_once('_'));
        let (face, name) = match face_and_name.filter(|_| schema.kind.is_brush()) {
            None => (None, key),
            Some((face, name)) => {
                let Some(face) = FaceRef::read(face) else {
                    let hint = format!("the faces are {}", Side::ALL.map(Side::name).join(", "));
                    self.warnings
                        .push(Fault::warning("unknown-key", key_span, format!("`{face}` is no face")).hint(hint));
                    return Ok(());
                };
                (Some(face), name)
            }
        };
        let mut candidates = schema.args().filter(|arg| face.is_none() || arg.per_face);
        let Some(arg) = candidates.find(|arg| arg.keys().any(|key| key.eq_ignore_ascii_case(name))) else {
            self.warnings.push(unknown_key(schema, name, face.is_some(), key_span));
            return Ok(());
        };
        match Value::read(arg.kind, token.value) {
            Ok(value) => self.push(arg, face, value, false, token),
            Err(error @ ValueError::PastLimit(_)) => return Err(refusal(&format!("`{key}`"), token, error)),
            Err(error) => {
                let Fault { rule, span, message, hint, .. } = refusal(&format!("`{key}`"), token, error);
                self.warnings.push(Fault { hint, ..Fault::warning(rule, span, message + ", so the key is ignored") });
            }
        }
        Ok(())
    }

    fn push(
        &mut self,
        arg: &'static Arg,
        face: Option<FaceRef>,
        value: Value<'a>,
        by_position: bool,
        token: &LineToken,
    ) {
        if let (Type::Choice(choices), Value::Text(word)) = (arg.kind, value)
            && !choices.iter().any(|choice| choice.eq_ignore_ascii_case(word))
        {
            let message = format!("`{word}` is not a known `{}`, so it counts as `{}`", arg.name, choices[0]);
            let warning = Fault::warning("unknown-choice", token.span.clone(), message);
            self.warnings
                .push(warning.hint(format!("use {}", choices.join(", "))).suggest(word, choices.iter().copied()));
        }
        if let (Type::Choices(choices), Value::Text(words)) = (arg.kind, value) {
            let is_unknown = |word: &&str| !choices.iter().any(|choice| choice.eq_ignore_ascii_case(word));
            if let Some(word) = value::list_items(words).find(is_unknown) {
                let message = format!("`{word}` is not a known `{}`, so it is ignored", arg.name);
                let warning = Fault::warning("unknown-choice", token.span.clone(), message);
                self.warnings
                    .push(warning.hint(format!("use {}", choices.join(", "))).suggest(word, choices.iter().copied()));
            }
        }
        self.statement.fields.push(Field { arg, face, value, by_position, span: token.span.clone() });
    }

    fn too_short(&self, missing: &Arg) -> Fault {
        let schema = self.statement.schema;
        let usage: Vec<&str> = schema.args().filter(|arg| arg.required).map(|arg| arg.name).collect();
        Fault::error(
            "missing-value",
            self.statement.span.clone(),
            format!("`{}` lacks its `{}`", schema.keyword, missing.name),
        )
        .hint(format!("write {} {}", schema.keyword, usage.join(" ")))
    }

    fn check_point_count(&self) -> Result<(), Fault> {
        let count = self.statement.coordinates.len();
        let span = self.statement.keyword_span.clone();
        if count > 3 * limits::HULL_POINTS {
            Err(Fault::error("limit", span, format!("the limit for a hull is {} points", limits::HULL_POINTS)))
        } else if count < 3 * FEWEST_HULL_POINTS || !count.is_multiple_of(3) {
            let message =
                format!("a hull takes four or more points of three numbers each, and this has {count} numbers");
            Err(Fault::error("missing-value", span, message))
        } else {
            Ok(())
        }
    }
}

/// Whether a token is meant as a number, so that `1,5` and `4x` are reported instead of being skipped as words.
fn starts_like_a_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "+-.\u{2212}\u{2013}".contains(c))
        || matches!(value::number(text), Err(ValueError::PastLimit(_)))
}

fn refusal(subject: &str, token: &LineToken, error: ValueError) -> Fault {
    let span = token.span.clone();
    let text = token.value;
    match error {
        ValueError::PastLimit(limit) => Fault::error("limit", span, format!("{subject} is {text}, but {limit}")),
        ValueError::Unreadable(expected) => {
            let fault = Fault::error("bad-value", span, format!("{subject} takes {expected}, not `{text}`"));
            let mended = text.trim_end_matches(',').replace(',', ".").replace(['\u{2212}', '\u{2013}'], "-");
            if mended != text && value::number(&mended).is_ok() {
                fault.hint(format!("did you mean `{mended}`?"))
            } else {
                fault
            }
        }
    }
}

fn unknown_key(schema: &Schema, name: &str, on_face: bool, span: Range<usize>) -> Fault {
    let subject = if on_face { "a face".to_owned() } else { format!("`{}`", schema.keyword) };
    let fault = Fault::warning("unknown-key", span, format!("{subject} has no key `{name}`"));
    if !on_face && schema.args().any(|arg| arg.name.eq_ignore_ascii_case(name)) {
        return fault.hint(format!("give `{name}` by its position, without a key"));
    }
    let fault = if on_face && name.eq_ignore_ascii_case("texPath") { fault.hint("did you mean `tex`?") } else { fault };
    fault.suggest(name, schema.args().filter(|arg| !on_face || arg.per_face).flat_map(Arg::keys))
}
