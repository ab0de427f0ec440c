//! What an export wrote, and all that it changed or left out.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use crate::cli::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExportNote {
    NoEquivalent,
    Simplified,
    Added,
    MissingArt,
}

impl ExportNote {
    fn title(self) -> &'static str {
        match self {
            Self::NoEquivalent => "No equivalent, left out",
            Self::Simplified => "Simplified",
            Self::Added => "Added",
            Self::MissingArt => "Missing, so written as placeholders",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportSummary {
    pub files: Vec<PathBuf>,
    /// How many the files hold of each kind of thing.
    pub totals: Vec<(&'static str, usize)>,
    /// How often each subject has earned each note.
    pub notes: BTreeMap<ExportNote, BTreeMap<String, usize>>,
}

impl ExportSummary {
    pub(super) fn note(&mut self, note: ExportNote, subject: impl Into<String>) {
        *self.notes.entry(note).or_default().entry(subject.into()).or_default() += 1;
    }
}

impl fmt::Display for ExportSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files = Vec::from_iter(self.files.iter().map(|file| printable(&file.to_string_lossy())));
        let totals = Vec::from_iter(self.totals.iter().map(|(what, count)| format!("{what}: {count}")));
        write!(f, "Wrote {}\n  {}", files.join(" and "), totals.join(", "))?;
        for (note, subjects) in &self.notes {
            write!(f, "\n  {}: {}", note.title(), crate::cli::counted_list(subjects))?;
        }
        Ok(())
    }
}
