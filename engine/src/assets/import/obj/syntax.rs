//! The lines and words that OBJ and MTL files share.

use std::io;

use crate::{
    assets::root::{DataRoot, Location},
    text,
};

pub struct ObjLine<'a> {
    /// Counted from 1.
    pub number: usize,
    pub keyword: &'a str,
    pub rest: &'a str,
}

/// Some exporters end a file with NUL bytes.
pub fn read_text(root: &DataRoot, file: &Location) -> io::Result<String> {
    let bytes = root.read(file)?;
    let length = bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    Ok(text::decode(&bytes[..length]).map_err(io::Error::other)?.into_owned())
}

/// A backslash at the end of a line joins it to the next, except in a comment.
pub fn lines(text: &str) -> impl Iterator<Item = ObjLine<'_>> {
    let mut previous = '\n';
    let mut is_comment = false;
    let ends_line = move |letter| {
        let is_joined = previous == '\\' && !is_comment;
        previous = letter;
        is_comment = letter == '#' || is_comment && letter != '\n';
        letter == '\n' && !is_joined
    };
    let mut next_number = 1;
    text.split(ends_line).map(move |line| {
        let number = next_number;
        next_number += 1 + line.matches('\n').count();
        let (keyword, rest) = first_word(line.trim());
        ObjLine { number, keyword, rest }
    })
}

/// The first word, and what follows the space after it.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// Up to any comment.
pub fn words(rest: &str) -> impl Iterator<Item = &str> {
    rest.split('#').next().unwrap_or_default().split_whitespace().filter(|word| *word != "\\")
}

/// A name may have spaces, and a `#` that does not stand alone.
pub fn name(rest: &str) -> &str {
    rest.split(" # ").next().unwrap_or_default().trim().trim_matches('"')
}

pub fn numbers(rest: &str, most: usize) -> Result<Vec<f32>, String> {
    words(rest).take(most).map(|word| word.parse().map_err(|_| format!("`{word:.40}` is not a number"))).collect()
}
