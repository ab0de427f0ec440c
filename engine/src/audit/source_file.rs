//! A script, an NPC's file or another world, in which findings are placed by line number.

use std::{ops::Range, path::Path, sync::Arc};

use super::Finding;
use crate::{
    assets::{DataRoot, Found, Location, is_absolute, missing, unreadable},
    limits,
    problem::Fault,
};

pub struct SourceFile<'a> {
    root: &'a DataRoot,
    location: &'a Location,
    pub path: Arc<Path>,
    pub lines: Vec<String>,
}

impl<'a> SourceFile<'a> {
    pub fn read(root: &'a DataRoot, location: &'a Location) -> Result<Self, Box<Finding>> {
        let path = Arc::from(root.display_path(location));
        let text = root.read_text(location).map_err(|error| Box::new(unreadable(&path, &error).into()))?;
        let lines: Vec<String> = text.lines().take(limits::LINES).map(str::to_owned).collect();
        Ok(Self { root, location, path, lines })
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
        absent.into_iter().chain(self.finding(line, path, |span| spelling_fault(path, found.as_ref(), span)))
    }
}

/// A path that is absolute or in the wrong letter case may resolve here, and does not in the original.
pub fn spelling_fault(path: &str, found: Option<&Found>, span: Range<usize>) -> Option<Fault> {
    let fault = if is_absolute(path) {
        Fault::warning("absolute-path", span, format!("`{path}` is an absolute path"))
    } else if found?.is_miscased {
        Fault::warning("path-case", span, format!("`{path}` differs from the file's name in letter case"))
    } else {
        return None;
    };
    Some(fault.hint(found.map_or("start it with GameData/".into(), |found| format!("write {}", found.location))))
}
