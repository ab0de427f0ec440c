//! Reads operands, arithmetic and conditions.

use super::{
    Arithmetic, Comparison, Condition, Expression, Operand, Update,
    cursor::{BAD_VALUE, Cursor, ParseResult, is_name_character},
};

const ARITHMETIC: [(&str, Arithmetic); 4] =
    [("+", Arithmetic::Add), ("-", Arithmetic::Subtract), ("*", Arithmetic::Multiply), ("/", Arithmetic::Divide)];
const UPDATES: [(&str, Update); 5] = [
    ("=", Update::Set),
    ("+=", Update::By(Arithmetic::Add)),
    ("-=", Update::By(Arithmetic::Subtract)),
    ("*=", Update::By(Arithmetic::Multiply)),
    ("/=", Update::By(Arithmetic::Divide)),
];
/// `<=` comes before `<`, which is its prefix.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::LessOrEqual),
    (">=", Comparison::GreaterOrEqual),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

pub(super) fn update(cursor: &mut Cursor) -> ParseResult<Update> {
    cursor.one_of(&UPDATES).ok_or_else(|| cursor.expected("one of `=`, `+=`, `-=`, `*=`, `/=`"))
}

/// `+=` and `-=` are the only arithmetic that an objective takes.
pub(super) fn additive_update(cursor: &mut Cursor) -> ParseResult<Update> {
    cursor.one_of(&UPDATES[..3]).ok_or_else(|| cursor.expected("one of `=`, `+=`, `-=`"))
}

pub(super) fn operand(cursor: &mut Cursor) -> ParseResult<Operand> {
    if cursor.symbol("$").is_some() {
        return Ok(Operand::Variable(cursor.name("a variable's name")?.text.to_owned()));
    }
    let mut sign_may_follow = true;
    let token = cursor.take_while(|character| {
        let is_sign = sign_may_follow && matches!(character, '+' | '-');
        sign_may_follow = matches!(character, 'e' | 'E');
        // With its comma, `1,5` is reported whole.
        is_sign || is_name_character(character) || character == ','
    });
    let token = token.ok_or_else(|| cursor.expected("a number or a `$variable`"))?;
    if token.text.starts_with(char::is_alphabetic) {
        let fault = token.error(BAD_VALUE, format!("expected a number or a `$variable`, found `{}`", token.text));
        return Err(fault.hint(format!("did you mean `${}`?", token.text)));
    }
    let number = token.number("the value")?;
    if token.text.contains(['.', 'e', 'E']) {
        return Ok(Operand::Float(number));
    }
    let too_large = |_| token.error(BAD_VALUE, format!("`{}` does not fit a 32-bit integer", token.text));
    token.text.parse().map(Operand::Integer).map_err(too_large)
}

pub(super) fn expression(cursor: &mut Cursor) -> ParseResult<Expression> {
    let left = operand(cursor)?;
    Ok(match cursor.one_of(&ARITHMETIC) {
        Some(arithmetic) => Expression::Binary(left, arithmetic, operand(cursor)?),
        None => Expression::Operand(left),
    })
}

/// What follows `if`.
pub(super) fn condition(cursor: &mut Cursor) -> ParseResult<Condition> {
    if !cursor.rest().starts_with('(') {
        return Err(cursor.expected("a condition in parentheses"));
    }
    alternatives(cursor, 0)
}

fn alternatives(cursor: &mut Cursor, depth: usize) -> ParseResult<Condition> {
    joined(cursor, "||", Condition::Any, |cursor| joined(cursor, "&&", Condition::All, |cursor| term(cursor, depth)))
}

fn joined(
    cursor: &mut Cursor,
    joiner: &str,
    combine: fn(Vec<Condition>) -> Condition,
    part: impl Fn(&mut Cursor) -> ParseResult<Condition>,
) -> ParseResult<Condition> {
    let mut parts = vec![part(cursor)?];
    while cursor.symbol(joiner).is_some() {
        parts.push(part(cursor)?);
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { combine(parts) })
}

fn term(cursor: &mut Cursor, depth: usize) -> ParseResult<Condition> {
    if cursor.symbol("(").is_some() {
        cursor.check_nesting(depth + 1, "parentheses");
        let inner = alternatives(cursor, depth + 1)?;
        cursor.expect(")")?;
        return Ok(inner);
    }
    let start = cursor.here();
    let left = operand(cursor)?;
    let bare = cursor.since(&start);
    if let Some(comparison) = cursor.one_of(&COMPARISONS) {
        return Ok(Condition::Compare(left, comparison, operand(cursor)?));
    }
    if !cursor.rest().starts_with([')', '&', '|']) {
        return Err(cursor.expected("one of `==`, `!=`, `<`, `>`, `<=`, `>=`"));
    }
    let fault = bare.warning("script-bare-condition", "a value that is compared with nothing is always false");
    cursor.report(bare.line, fault.hint(format!("did you mean `{} != 0`?", bare.text)));
    Ok(Condition::Never)
}
