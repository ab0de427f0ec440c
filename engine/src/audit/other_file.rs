//! A script, an NPC's file or another world, in which findings are placed by line number.

use std::{ops::Range, path::Path, sync::Arc};

use super::{Finding, rules::path_fault};
use crate::{
    assets::{DataRoot, Location, missing},
    document::Document,
    problem::Fault,
};

pub struct OtherFile<'a> {
    root: &'a DataRoot,
    location: &'a Location,
    pub path: Arc<Path>,
    pub lines: Vec<String>,
}

impl<'a> OtherFile<'a> {
    pub fn read(root: &'a DataRoot, location: &'a Location) -> Result<Self, Box<Finding>> {
        let path = Arc::from(root.display_path(location));
        let unreadable =
            |cause: String| Box::new(Fault::error("unreadable-asset", 0..0, cause).at(&path, 1, "").into());
        let bytes = root.read(location).map_err(|error| unreadable(error.to_string()))?;
        let document = Document::from_bytes(&bytes).map_err(|error| unreadable(error.to_string()))?;
        let lines = document.lines().iter().map(|line| line.text().into_owned()).collect();
        Ok(Self { root, location, path, lines })
    }

    /// The line, key and value of each `key=value` in an NPC's file.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        (1..).zip(&self.lines).filter_map(|(line, text)| {
            let (key, value) = text.split(';').next()?.split_once('=')?;
            Some((line, key.trim(), value.trim()))
        })
    }

    /// `judge` is handed the place of `word` on the line, which is counted from 1.
    pub fn finding(
        &self,
        line: usize,
        word: &str,
        judge: impl FnOnce(Range<usize>) -> Option<Fault>,
    ) -> Option<Finding> {
        let source = self.lines.get(line - 1).map_or("", String::as_str);
        let span = source.rfind(word).map_or(0..source.len(), |start| start..start + word.len());
        Some(judge(span)?.at(&self.path, line, source).into())
    }

    /// What is wrong with a path that the line names.
    pub fn check_path(&self, line: usize, path: &str) -> impl Iterator<Item = Finding> + use<> {
        let found = self.root.find(path, self.location.folder());
        let absent = self.finding(line, path, |span| found.is_none().then(|| missing(path, span)));
        absent.into_iter().chain(self.finding(line, path, |span| path_fault(path, found.as_ref(), span)))
    }
}
