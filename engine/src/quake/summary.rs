//! What an import did with every brush, and all that it could not convert.

use std::{collections::BTreeMap, fmt};

use crate::cli::{counted_list, printable};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BrushCounts {
    /// Those that are a `box` or a `hull` in the world.
    pub kept: usize,
    pub triggers: usize,
    /// Hints and origins, which only guide a map compiler.
    pub hints: usize,
    /// Out of play, and so written as comments.
    pub omitted: usize,
    pub broken: usize,
}

impl BrushCounts {
    pub fn total(&self) -> usize {
        self.kept + self.triggers + self.hints + self.omitted + self.broken
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    Motionless,
    NoEquivalent,
    Omitted,
    UnreadBlock,
    BrokenBrush,
    BadAxes,
    MissingWad,
    MissingTexture,
    Unreadable,
}

impl Remark {
    fn title(self) -> &'static str {
        match self {
            Self::Motionless => "Standing where built, without their action",
            Self::NoEquivalent => "No equivalent, kept as comments",
            Self::Omitted => "Only for deathmatch or in an omitted layer, kept as comments",
            Self::UnreadBlock => "Patches and other blocks, left out",
            Self::BrokenBrush => "Broken brushes, left out",
            Self::BadAxes => "Faces whose texture axes were reset",
            Self::MissingWad => "WADs not found",
            Self::MissingTexture => "Textures not found",
            Self::Unreadable => "Cannot be read",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportSummary {
    pub file_name: String,
    pub brushes: BrushCounts,
    /// How often each class or name has earned each remark.
    pub remarks: BTreeMap<Remark, BTreeMap<String, usize>>,
}

impl ImportSummary {
    pub(super) fn remark(&mut self, remark: Remark, subject: impl Into<String>) {
        *self.remarks.entry(remark).or_default().entry(subject.into()).or_default() += 1;
    }
}

impl fmt::Display for ImportSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BrushCounts { kept, triggers, hints, omitted, broken } = self.brushes;
        write!(f, "Imported {}. Brushes: {} read, {kept} kept", printable(&self.file_name), self.brushes.total())?;
        let rest = [(triggers, "as triggers"), (hints, "for the compiler"), (omitted, "omitted"), (broken, "broken")];
        rest.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, what)| write!(f, ", {count} {what}"))?;
        for (remark, subjects) in &self.remarks {
            write!(f, "\n  {}: {}", remark.title(), counted_list(subjects))?;
        }
        Ok(())
    }
}
