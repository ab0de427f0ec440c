//! Something wrong with an input file, and where it is.

use std::{fmt, ops::Range, path::Path, sync::Arc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Info,
    /// Probably a mistake.
    Warning,
    /// The file cannot be used as written.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A fault within one line. It knows no line number, so it stays true while lines come and go above it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub severity: Severity,
    /// A stable kebab-case name that scripts can match.
    pub rule: &'static str,
    /// Byte offsets into the line's text.
    pub span: Range<usize>,
    pub message: String,
    pub hint: Option<String>,
}

impl Fault {
    pub fn new(severity: Severity, rule: &'static str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { severity, rule, span, message: message.into(), hint: None }
    }

    pub fn error(rule: &'static str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, rule, span, message)
    }

    pub fn warning(rule: &'static str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, rule, span, message)
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Hints at the known word that `word` most resembles, if one is close enough to be a slip of the finger.
    pub fn suggest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(word, known) {
            Some(meant) => self.hint(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// The word that the hint offers in place of a misspelt one.
    pub fn suggestion(&self) -> Option<&str> {
        self.hint.as_ref()?.strip_prefix("did you mean `")?.strip_suffix("`?")
    }

    /// Places the fault on a line, counted from 1, whose text is `source`.
    pub fn at(self, file: &Arc<Path>, line: usize, source: &str) -> Problem {
        Problem { file: file.clone(), line, source: source.to_owned(), fault: self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub file: Arc<Path>,
    /// Counted from 1.
    pub line: usize,
    pub source: String,
    pub fault: Fault,
}

impl Problem {
    /// In characters, counted from 1.
    pub fn column(&self) -> usize {
        1 + self.source.char_indices().take_while(|(offset, _)| *offset < self.fault.span.start).count()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { severity, message, hint, .. } = &self.fault;
        write!(f, "{}:{}:{}: {severity}: {message}", self.file.display(), self.line, self.column())?;
        hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}

/// The known word closest to `word`, ignoring case, unless it is too far to be a misspelling.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = 1 + word.len() / 4;
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
