//! Reads the tokens of a `.map` file. The parser says which kind it wants, since a texture's name can look like any.

use std::borrow::Cow;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct MapSyntaxError {
    pub line: u32,
    pub cause: String,
}

pub struct MapScanner<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> MapScanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// That of the token which was last peeked at.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The first byte of the next token. QuArK opens comments with `;`, and DOS ends a file with Ctrl+Z.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            let skipped = match self.rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] | [b';', ..] => self.rest.find('\n').unwrap_or(self.rest.len()),
                [byte @ ..=b' ', ..] => {
                    self.line += u32::from(*byte == b'\n');
                    1
                }
                [byte, ..] => return Some(*byte),
            };
            self.rest = &self.rest[skipped..];
        }
    }

    /// Takes the next token if it is this mark.
    pub fn accept(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }

    pub fn expect(&mut self, mark: u8) -> Result<(), MapSyntaxError> {
        if self.accept(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", char::from(mark)))) }
    }

    /// All up to the next white space.
    pub fn word(&mut self) -> &'a str {
        self.peek();
        let (word, rest) = self.rest.split_at(self.rest.bytes().take_while(|byte| *byte > b' ').count());
        self.rest = rest;
        word
    }

    pub fn number(&mut self) -> Result<f64, MapSyntaxError> {
        self.peek();
        let length = self.rest.bytes().take_while(|byte| *byte > b' ' && !b")]}/".contains(byte)).count();
        let (word, rest) = self.rest.split_at(length);
        let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
        let number = number.ok_or_else(|| self.unexpected("a number"))?;
        self.rest = rest;
        Ok(number)
    }

    pub fn quoted(&mut self) -> Result<Cow<'a, str>, MapSyntaxError> {
        self.expect(b'"')?;
        let bytes = self.rest.as_bytes();
        // TrenchBroom escapes a quote with a backslash, but a path may also end with one.
        let is_escaped = |at: usize| {
            let next = bytes[at + 1..].iter().find(|byte| !matches!(byte, b' ' | b'\t'));
            bytes[..at].ends_with(b"\\") && !matches!(next, None | Some(b'\n' | b'}'))
        };
        let end = memchr::memchr2_iter(b'"', b'\n', bytes).find(|at| bytes[*at] == b'\n' || !is_escaped(*at));
        let Some(end) = end.filter(|at| bytes[*at] == b'"') else {
            return Err(self.error("a quote is not closed on its line"));
        };
        let text = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        Ok(if text.contains('"') { text.replace("\\\"", "\"").into() } else { text.into() })
    }

    pub fn error(&self, cause: impl Into<String>) -> MapSyntaxError {
        MapSyntaxError { line: self.line, cause: cause.into() }
    }

    pub fn unexpected(&self, expected: &str) -> MapSyntaxError {
        const MOST_SHOWN: usize = 40;
        let found: String = self.rest.chars().take_while(|letter| *letter > ' ').take(MOST_SHOWN).collect();
        if found.is_empty() {
            return self.error(format!("the file ends where {expected} should be; it may be cut off"));
        }
        self.error(format!("expected {expected}, not `{}`", crate::cli::printable(&found)))
    }
}
