//! From the bytes that an editor saved to text. Every reader of a text file starts here.

use std::{borrow::Cow, str::Utf8Chunk};

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
pub const COMMENT_MARKS: [char; 2] = [';', '#'];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NotText {
    #[error("it is UTF-16 text; save it as UTF-8")]
    Utf16,
    #[error("line {line} has a NUL byte, so it is a binary package or is damaged; only plain text can be read")]
    Binary { line: usize },
}

pub fn check(bytes: &[u8]) -> Result<(), NotText> {
    match (bytes, memchr::memchr(0, bytes)) {
        ([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..], _) => {
            Err(NotText::Utf16)
        }
        (_, Some(at)) => Err(NotText::Binary { line: 1 + memchr::memchr_iter(b'\n', &bytes[..at]).count() }),
        (_, None) => Ok(()),
    }
}

/// Bytes that are not UTF-8 are taken as Latin-1, so that no letter is lost.
pub fn letters(bytes: &[u8]) -> Cow<'_, str> {
    let of_chunk = |chunk: Utf8Chunk| {
        chunk.valid().to_owned() + &String::from_iter(chunk.invalid().iter().copied().map(char::from))
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().map(of_chunk).collect(), Cow::Borrowed)
}

/// Without a byte order mark, and with every line ending in LF.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    check(bytes)?;
    let text = letters(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes));
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}

/// What follows the `=` in a line of an INI file.
pub struct Assigned<'a> {
    /// Without its quotes.
    pub value: &'a str,
    pub is_quoted: bool,
    pub comment: &'a str,
}

impl<'a> Assigned<'a> {
    pub fn read(written: &'a str) -> Self {
        if let Some((value, after)) = written.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
            let comment = after.trim_start();
            if comment.is_empty() || comment.starts_with(COMMENT_MARKS) {
                return Self { value, is_quoted: true, comment };
            }
        }
        // A `#` needs a space after it too, or `Maps #2` and `#ff8000` would be lost.
        let comment = written.match_indices(COMMENT_MARKS).find(|(at, mark)| {
            let starts_word = written[..*at].chars().next_back().is_none_or(char::is_whitespace);
            starts_word && (*mark == ";" || written[at + 1..].starts_with(char::is_whitespace))
        });
        let (value, comment) = written.split_at(comment.map_or(written.len(), |(at, _)| at));
        Self { value: value.trim(), is_quoted: false, comment }
    }
}
