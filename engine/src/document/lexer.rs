//! Splits a line into tokens.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{limits, problem::Fault};

#[derive(Clone, Debug)]
pub struct LineToken<'a> {
    /// What stands before the first `=` outside quotes.
    pub key: Option<&'a str>,
    /// Without its quotes.
    pub value: &'a str,
    pub span: Range<usize>,
}

pub type LineTokens<'a> = SmallVec<[LineToken<'a>; 16]>;

/// The tokens before the comment, which a `#` opens where a token would start.
pub fn tokens(line: &str) -> Result<LineTokens<'_>, Fault> {
    let mut tokens = LineTokens::new();
    let mut end = 0;
    loop {
        let start = line.len() - line[end..].trim_start().len();
        let rest = &line[start..];
        if rest.is_empty() || rest.starts_with('#') {
            return Ok(tokens);
        }
        if line.len() > limits::LINE_BYTES || tokens.len() == limits::LINE_TOKENS {
            let size = limits::LINE_BYTES >> 10;
            let count = limits::LINE_TOKENS;
            let message = format!("the limits for a statement's line are {size} KiB and {count} tokens");
            return Err(Fault::error("limit", start..end_of_word(line, start), message));
        }
        end = end_of_word(line, start);
        let word = &line[start..end];
        let key = word.bytes().position(|byte| byte == b'=').filter(|_| !word.starts_with('"')).map(|at| &word[..at]);
        let value_start = start + key.map_or(0, |key| key.len() + 1);
        let tail = &line[value_start..];
        let mut value = &line[value_start..end];
        if let Some(quoted) = tail.strip_prefix('"') {
            let unclosed = || Fault::error("unclosed-quote", value_start..line.len(), "this quote is never closed");
            value = &quoted[..quoted.find('"').ok_or_else(unclosed)?];
            end = value_start + value.len() + 2;
            let joined = end..end_of_word(line, end);
            if !joined.is_empty() {
                return Err(Fault::error("bad-value", joined, "a space must follow a closing quote"));
            }
        } else if key.is_some() && tail.starts_with('(') && !value.contains(')') {
            // A vector typed with spaces, as in `glow=(1, 0.5, 0)`.
            if let Some(close) = tail.find([')', '=', '#', '"']).filter(|at| tail[*at..].starts_with(')')) {
                end = end_of_word(line, value_start + close);
                value = &line[value_start..end];
            }
        }
        tokens.push(LineToken { key, value, span: start..end });
    }
}

fn end_of_word(line: &str, start: usize) -> usize {
    // Nearly every word is ASCII, which needs no decoding.
    let start = start + line.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_graphic()).count();
    line[start..].find(char::is_whitespace).map_or(line.len(), |length| start + length)
}
