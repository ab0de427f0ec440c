//! An OZONE file as its lines. Every line keeps its bytes, so what nobody edited is saved as it came.

mod arg_id;
mod edit;
mod expansion;
mod flags;
mod lexer;
mod parser;
mod schema;
mod statement;
mod tag;
mod uv_axes;
mod value;
mod writer;

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use bytes::Bytes;

pub use arg_id::ArgId;
pub(crate) use edit::LineChange;
pub use edit::{Applied, Edit};
pub(crate) use expansion::Expansion;
pub use flags::Flags;
pub use parser::{ParsedLine, parse_line};
pub use schema::{Arg, Kind, Schema};
pub use statement::{FaceRef, Field, Op, Side, Statement};
pub use tag::Tag;
pub use uv_axes::{WORLD_UV_SIZE, upright_axes};
pub use value::{Type, Value, list_items};
pub use writer::{LineWriter, WriteError};

use crate::{
    limits,
    text::{self, BYTE_ORDER_MARK, NotText},
};

/// The position of a line that the document no longer has.
const REMOVED: u32 = u32::MAX;

/// Names a line for as long as the document is open, through edits, moves and undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineId(u32);

impl LineId {
    /// Of no line in any document.
    pub(crate) const NONE: Self = Self(u32::MAX);

    /// Ids are dense and start at 0, so that they can index a list.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    id: LineId,
    /// A part of the file's own, until it is edited.
    bytes: Bytes,
    ending: LineEnding,
    is_expanded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum LineEnding {
    CrLf,
    Lf,
    Cr,
    /// On a last line that has none.
    None,
}

impl LineEnding {
    fn bytes(self) -> &'static [u8] {
        match self {
            Self::CrLf => b"\r\n",
            Self::Lf => b"\n",
            Self::Cr => b"\r",
            Self::None => b"",
        }
    }
}

impl Line {
    pub fn id(&self) -> LineId {
        self.id
    }

    pub fn text(&self) -> Cow<'_, str> {
        text::letters(&self.bytes)
    }

    /// Whether an instance has placed it, so that it is not in the file.
    pub fn is_expanded(&self) -> bool {
        self.is_expanded
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DocumentError {
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("it has more than the limit of {} statements", limits::STATEMENTS)]
    TooManyStatements,
    #[error("it has more than the limit of {} lines", limits::LINES)]
    TooManyLines,
}

#[derive(Clone, Debug)]
pub struct Document {
    has_byte_order_mark: bool,
    /// Copies of the document share them until one is edited.
    lines: Arc<Vec<Line>>,
    /// Where each line is, by id, or [`REMOVED`].
    positions: Vec<u32>,
    /// The ending that new lines get.
    newline: LineEnding,
    /// By id, if the text was made from a file of another format: the lines of that file.
    source_lines: Arc<[u32]>,
    /// Whether it has ever had an expanded line.
    has_expanded: bool,
    /// Of the lines that are not expanded. It is listed when a line number is first asked for.
    written_positions: OnceLock<Arc<[u32]>>,
}

impl Document {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DocumentError> {
        Self::sharing(Bytes::copy_from_slice(bytes))
    }

    pub(crate) fn sharing(bytes: Bytes) -> Result<Self, DocumentError> {
        text::check(&bytes)?;
        let body = bytes.strip_prefix(BYTE_ORDER_MARK);
        let mut rest = body.unwrap_or(&bytes);
        let mut statements = 0;
        let mut lines = Vec::with_capacity((memchr::memchr_iter(b'\n', rest).count() + 1).min(limits::LINES));
        while !rest.is_empty() {
            let (text, after) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
            let ending = [LineEnding::CrLf, LineEnding::Lf, LineEnding::Cr]
                .into_iter()
                .find(|end| after.starts_with(end.bytes()))
                .unwrap_or(LineEnding::None);
            statements += usize::from(text.trim_ascii_start().first().is_some_and(|first| *first != b'#'));
            if statements > limits::STATEMENTS {
                return Err(DocumentError::TooManyStatements);
            }
            if lines.len() == limits::LINES {
                return Err(DocumentError::TooManyLines);
            }
            lines.push(Line {
                id: LineId(lines.len() as u32),
                bytes: bytes.slice_ref(text),
                ending,
                is_expanded: false,
            });
            rest = &after[ending.bytes().len()..];
        }
        Ok(Self {
            has_byte_order_mark: body.is_some(),
            positions: (0..lines.len() as u32).collect(),
            newline: lines
                .first()
                .map(|line| line.ending)
                .filter(|ending| *ending != LineEnding::None)
                .unwrap_or(LineEnding::Lf),
            lines: Arc::new(lines),
            source_lines: Arc::default(),
            has_expanded: false,
            written_positions: OnceLock::new(),
        })
    }

    /// For a text that was made from another file, whose lines are the ones to tell the user.
    pub fn with_source_lines(self, source_lines: Vec<u32>) -> Self {
        Self { source_lines: source_lines.into(), ..self }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = if self.has_byte_order_mark { BYTE_ORDER_MARK.to_vec() } else { Vec::new() };
        let last = self.written_lines().next_back().map(Line::id);
        for line in self.written_lines() {
            let needs_ending = line.ending == LineEnding::None && (Some(line.id) != last || line.bytes.is_empty());
            let ending = if needs_ending { self.newline } else { line.ending };
            bytes.extend_from_slice(&line.bytes);
            // A blank line that an edit puts after a lone CR must not join it as one CRLF.
            bytes.extend_from_slice(
                if ending == LineEnding::Lf && bytes.ends_with(b"\r") { LineEnding::CrLf } else { ending }.bytes(),
            );
        }
        bytes
    }

    /// With the expanded lines, each after its instance.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// A copy that answers [`Self::position`] and nothing else.
    pub(crate) fn without_lines(&self) -> Self {
        Self { lines: Arc::default(), ..self.clone() }
    }

    /// Where the line is among [`Self::lines`].
    pub fn position(&self, id: LineId) -> Option<usize> {
        self.positions.get(id.index()).filter(|position| **position != REMOVED).map(|position| *position as usize)
    }

    /// As a message gives it, counted from 1.
    pub fn line_number(&self, id: LineId) -> usize {
        let in_source = self.source_lines.get(id.index()).map(|line| *line as usize);
        in_source.or(self.position(id).map(|position| self.number_at(position))).unwrap_or(1)
    }

    pub fn is_imported(&self) -> bool {
        !self.source_lines.is_empty()
    }

    pub fn line(&self, id: LineId) -> Option<&Line> {
        self.position(id).map(|position| &self.lines[position])
    }
}
