//! A position in a script, the tokens that can be read there, and the problems found so far.
//!
//! There is no separate lexer, because where a token ends depends on what is expected: `a,b` is one stat value.

use std::{ops::Range, path::Path, sync::Arc};

use crate::{
    limits,
    problem::{Fault, Problem},
};

pub(super) const SYNTAX: &str = "script-syntax";
pub(super) const BAD_VALUE: &str = "script-bad-value";
pub(super) const REPEATED: &str = "script-repeated";

/// The fault lies on the cursor's line.
pub(super) type ParseResult<T> = Result<T, Fault>;

#[derive(Clone, Debug)]
pub(super) struct ScriptToken<'a> {
    pub text: &'a str,
    pub line: usize,
    pub span: Range<usize>,
}

impl ScriptToken<'_> {
    pub fn error(&self, rule: &'static str, message: impl Into<String>) -> Fault {
        Fault::error(rule, self.span.clone(), message)
    }

    pub fn warning(&self, rule: &'static str, message: impl Into<String>) -> Fault {
        Fault::warning(rule, self.span.clone(), message)
    }

    /// Keywords, keys and commands take any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn lower_case(&self) -> String {
        self.text.to_ascii_lowercase()
    }

    /// `inf` and `nan` are words, not numbers.
    pub fn as_number(&self) -> Option<f32> {
        self.text.parse().ok().filter(|number: &f32| number.is_finite())
    }

    pub fn number(&self, what: &str) -> ParseResult<f32> {
        self.as_number().ok_or_else(|| {
            let fault = self.error(BAD_VALUE, format!("expected a number for {what}, found `{}`", self.text));
            if self.text.contains(',') { fault.hint("write decimals with a point, and no commas") } else { fault }
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Position {
    /// Counted from 1.
    line: usize,
    offset: usize,
}

pub(super) struct Cursor<'a> {
    file: &'a Arc<Path>,
    lines: Vec<&'a str>,
    at: Position,
    problems: Vec<Problem>,
    refused: bool,
    reported_unclosed: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a Arc<Path>, text: &'a str) -> Self {
        let too_long = text.len() > limits::SCRIPT_BYTES;
        let mut lines: Vec<_> = if too_long { "" } else { text.trim_start_matches('\u{feff}') }.lines().collect();
        if lines.is_empty() {
            lines.push("");
        }
        let at = Position { line: 1, offset: 0 };
        let mut cursor = Self { file, lines, at, problems: Vec::new(), refused: false, reported_unclosed: false };
        if too_long {
            cursor.refuse(format!("the script is larger than the limit of {} MiB", limits::SCRIPT_BYTES >> 20));
        }
        cursor
    }

    pub fn line(&self) -> usize {
        self.at.line
    }

    pub fn position(&self) -> Position {
        self.at
    }

    pub fn rewind(&mut self, position: Position) {
        self.at = position;
    }

    /// What is left of the line, after moving past spaces and any comment. A refused script has nothing left.
    pub fn rest(&mut self) -> &'a str {
        let line = self.lines[self.at.line - 1];
        let rest = line[self.at.offset..].trim_start();
        if self.refused || rest.is_empty() || rest.starts_with('#') || rest.starts_with("//") {
            return "";
        }
        self.at.offset = line.len() - rest.len();
        rest
    }

    /// Moves to the next token on this line or a later one. False at the end of the file.
    pub fn seek_token(&mut self) -> bool {
        while self.rest().is_empty() {
            if self.at.line == self.lines.len() {
                return false;
            }
            self.at = Position { line: self.at.line + 1, offset: 0 };
        }
        true
    }

    fn take(&mut self, length: usize) -> ScriptToken<'a> {
        let span = self.at.offset..self.at.offset + length;
        self.at.offset = span.end;
        if length > limits::SCRIPT_WORD_BYTES {
            self.refuse(format!("a name or a string is longer than the limit of {} bytes", limits::SCRIPT_WORD_BYTES));
        }
        ScriptToken { text: &self.lines[self.at.line - 1][span.clone()], line: self.at.line, span }
    }

    pub fn take_while(&mut self, mut belongs: impl FnMut(char) -> bool) -> Option<ScriptToken<'a>> {
        let rest = self.rest();
        let length = rest.find(|character| !belongs(character)).unwrap_or(rest.len());
        (length > 0).then(|| self.take(length))
    }

    /// An empty token at the start of the next one.
    pub fn here(&mut self) -> ScriptToken<'a> {
        self.rest();
        self.take(0)
    }

    /// Everything from the start of `first`, which is on this line, to here.
    pub fn since(&self, first: &ScriptToken) -> ScriptToken<'a> {
        let span = first.span.start..self.at.offset;
        ScriptToken { text: &self.lines[self.at.line - 1][span.clone()], line: self.at.line, span }
    }

    pub fn symbol(&mut self, symbol: &str) -> Option<ScriptToken<'a>> {
        self.rest().starts_with(symbol).then(|| self.take(symbol.len()))
    }

    /// The meaning of the first of `symbols` that comes next.
    pub fn one_of<T: Copy>(&mut self, symbols: &[(&str, T)]) -> Option<T> {
        symbols.iter().find_map(|(symbol, meaning)| self.symbol(symbol).map(|_| *meaning))
    }

    pub fn expect(&mut self, symbol: &str) -> ParseResult<ScriptToken<'a>> {
        self.symbol(symbol).ok_or_else(|| self.expected(&format!("`{symbol}`")))
    }

    /// A `{` here or on a later line. Without one, the cursor stays.
    pub fn opening_brace(&mut self) -> ParseResult<ScriptToken<'a>> {
        let start = self.at;
        self.seek_token();
        self.symbol("{").ok_or_else(|| {
            self.at = start;
            self.expected("`{`")
        })
    }

    pub fn name(&mut self, what: &str) -> ParseResult<ScriptToken<'a>> {
        self.take_while(is_name_character).ok_or_else(|| self.expected(what))
    }

    pub fn keyword(&mut self, keyword: &str) -> Option<ScriptToken<'a>> {
        let (word, after) = self.rest().split_at_checked(keyword.len())?;
        (word.eq_ignore_ascii_case(keyword) && !after.starts_with(is_name_character)).then(|| self.take(keyword.len()))
    }

    /// A string without its quotes, or a bare word up to a space or a brace.
    pub fn text(&mut self, what: &str) -> ParseResult<ScriptToken<'a>> {
        let rest = self.rest();
        let Some(inside) = rest.strip_prefix('"') else { return self.word(what) };
        let Some(length) = inside.find('"') else {
            let span = self.at.offset..self.at.offset + rest.len();
            return Err(Fault::error(SYNTAX, span, "this string has no closing `\"` on its line"));
        };
        Ok(ScriptToken { text: &inside[..length], ..self.take(length + 2) })
    }

    pub fn word(&mut self, what: &str) -> ParseResult<ScriptToken<'a>> {
        self.take_while(is_word_character).ok_or_else(|| self.expected(what))
    }

    /// A statement ends with its line or its block.
    pub fn at_statement_end(&mut self) -> bool {
        let rest = self.rest();
        rest.is_empty() || rest.starts_with('}')
    }

    pub fn expected(&mut self, what: &str) -> Fault {
        let rest = self.rest();
        let found = rest.split_whitespace().next().unwrap_or_default();
        let span = self.at.offset..self.at.offset + found.len();
        if found.is_empty() {
            return Fault::error(SYNTAX, span, format!("expected {what}, found the end of the line"));
        }
        Fault::error(SYNTAX, span, format!("expected {what}, found `{found}`"))
    }

    /// Reads a block's items up to the `}` that matches `open`. A faulty item is reported and skipped.
    pub fn block(&mut self, open: &ScriptToken, mut item: impl FnMut(&mut Self) -> ParseResult<()>) {
        while self.seek_token() {
            if self.symbol("}").is_some() {
                return;
            }
            self.recovering(&mut item);
        }
        // Every block around this one is unclosed too, and saying so again would not help.
        if !std::mem::replace(&mut self.reported_unclosed, true) {
            self.report(open.line, open.error(SYNTAX, "the file ends before this `{` is closed"));
        }
    }

    pub fn recovering(&mut self, item: impl FnOnce(&mut Self) -> ParseResult<()>) {
        if let Err(fault) = item(self) {
            self.report(self.at.line, fault);
            self.skip_item();
        }
    }

    /// Skips the rest of the line and any block that it opens, but not the `}` of the block around it.
    fn skip_item(&mut self) {
        let mut depth = 0_usize;
        loop {
            self.skip_to_brace();
            if self.opening_brace().is_ok() {
                depth += 1;
            } else if depth == 0 || !self.seek_token() {
                return;
            } else if self.symbol("}").is_some() {
                depth -= 1;
            }
        }
    }

    /// Moves to the next brace on this line that is outside a string, or else to the line's end.
    pub fn skip_to_brace(&mut self) {
        while !self.at_statement_end() && !self.rest().starts_with('{') {
            if self.text("").is_err() {
                self.symbol("\"");
            }
        }
    }

    pub fn report(&mut self, line: usize, fault: Fault) {
        if self.problems.len() == limits::SCRIPT_PROBLEMS {
            self.refuse(format!("the script has more problems than the limit of {}", limits::SCRIPT_PROBLEMS));
        }
        if !self.refused {
            self.problems.push(fault.at(self.file, line, self.lines[line - 1]));
        }
    }

    /// Refuses the script if `depth` levels of `what` are too many.
    pub fn check_nesting(&mut self, depth: usize, what: &str) {
        if depth > limits::SCRIPT_NESTING {
            self.refuse(format!("{what} are nested deeper than the limit of {}", limits::SCRIPT_NESTING));
        }
    }

    fn refuse(&mut self, message: String) {
        if !std::mem::replace(&mut self.refused, true) {
            let source = self.lines[self.at.line - 1];
            let span = source.len() - source.trim_start().len()..source.len();
            self.problems.push(Fault::error("script-limit", span, message).at(self.file, self.at.line, source));
        }
    }

    pub fn has_refused(&self) -> bool {
        self.refused
    }

    pub fn into_problems(mut self) -> Vec<Problem> {
        self.problems.sort_by_key(|problem| problem.line);
        self.problems
    }
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

fn is_word_character(character: char) -> bool {
    !character.is_whitespace() && !matches!(character, '{' | '}' | '"')
}
