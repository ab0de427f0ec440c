//! The `prefab` blocks of the world's text.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result, ensure};
use ozone_engine::{
    document::{ArgId, Edit, Kind, Line, LineId, LineWriter, Tag, parse_line},
    prefab::{Prefab, prefab_files},
};

use super::{Session, layers::heading};
use crate::edit::unused_name;

const LONGEST_NAME: usize = 64;

/// A prefab may become a file, so its name must do for one on any system.
pub fn check_prefab_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
    ensure!(is_plain && !name.is_empty(), "a prefab's name is made of letters, digits, `_` and `-`");
    ensure!(name.len() <= LONGEST_NAME, "the limit for a prefab's name is {LONGEST_NAME} bytes");
    Ok(())
}

fn header(name: &str) -> String {
    let mut line = LineWriter::new(Kind::Prefab);
    _ = line.set_text(ArgId::Prefab, name);
    line.text().to_owned()
}

impl Session {
    /// The world's own, and then those of files.
    pub fn prefab_names(&self) -> Vec<String> {
        let own = BTreeSet::from_iter(self.world.prefabs().defined().map(|prefab| prefab.name.clone()));
        let mut files = prefab_files(self.world.assets());
        files.retain(|file| !own.iter().any(|name| name.eq_ignore_ascii_case(file)));
        own.into_iter().chain(files).collect()
    }

    pub(super) fn unused_prefab_name(&self, wanted: &str) -> String {
        unused_name(wanted, |name| self.prefab(name).is_some())
    }

    /// The file that a block of this name hides, or that an instance would take.
    pub fn prefab_file(&self, name: &str) -> Option<Arc<Prefab>> {
        self.world.prefabs().find_file(name, self.world.assets())
    }

    pub(super) fn matches_its_file(&self, prefab: &Prefab) -> bool {
        let document = self.world.document();
        self.prefab_file(&prefab.name).is_some_and(|file| file.body(document) == prefab.body(document))
    }

    /// Those of these prefabs, and of all that they hold, that are in the world's text.
    pub fn blocks_for(&self, names: impl IntoIterator<Item = String>) -> Vec<Arc<Prefab>> {
        let mut pending = Vec::from_iter(names);
        let mut seen = BTreeSet::new();
        let mut blocks = Vec::new();
        while let Some(name) = pending.pop() {
            if let Some(prefab) = self.prefab(&name).filter(|_| seen.insert(name.to_lowercase())) {
                pending.extend(prefab.nested().map(str::to_owned));
                blocks.extend(prefab.block().map(|_| prefab));
            }
        }
        blocks
    }

    /// What another world needs in its text to place these prefabs.
    pub fn text_of_blocks(&self, names: impl IntoIterator<Item = String>) -> String {
        let lines = self.blocks_for(names).into_iter().flat_map(|prefab| self.lines_of_block(&prefab));
        lines.map(|line| self.text(line).into_owned() + "\n").collect()
    }

    fn lines_of_block(&self, prefab: &Prefab) -> Vec<LineId> {
        let document = self.world.document();
        let span = prefab.block().and_then(|[header, end]| Some(document.position(header)?..=document.position(end)?));
        span.map(|span| document.lines()[span].iter().map(Line::id).collect()).unwrap_or_default()
    }

    /// The first line below the comments that open the file.
    pub(super) fn below_preface(&self) -> Option<LineId> {
        let is_preface = |text: &str| text.starts_with('#') && heading(text).is_none() && text.parse::<Tag>().is_err();
        self.world.document().written_lines().find(|line| !is_preface(&line.text())).map(Line::id)
    }

    /// It goes to the top of the file, clear of the layers.
    pub(super) fn add_block(&mut self, name: &str, body: &[String]) {
        let anchor = self.below_preface();
        let mut edit = Edit::default();
        for text in [header(name)].iter().chain(body).chain(&["end".to_owned()]) {
            edit.insert(anchor, text);
        }
        self.apply_to_file("Add a prefab", edit);
    }

    pub(super) fn remove_block(&mut self, prefab: &Prefab) {
        let mut edit = Edit::default();
        for line in self.lines_of_block(prefab) {
            edit.remove(line);
        }
        self.apply_to_file("Remove the prefab", edit);
    }

    /// Adds the blocks of a text whose prefabs the world lacks, and returns its other lines.
    pub(super) fn paste_blocks<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut others = Vec::new();
        let mut block: Option<(&str, Vec<String>)> = None;
        for line in lines {
            let statement = parse_line(line).statement;
            match (statement.as_ref().map(|statement| statement.kind()), &mut block) {
                (Some(Kind::Prefab), _) => block = statement.map(|header| (header.text(ArgId::Prefab), Vec::new())),
                (Some(Kind::End), Some((name, body))) => {
                    if self.prefab(name).is_none_or(|own| own.block().is_none()) {
                        self.add_block(name, body);
                    }
                    block = None;
                }
                (_, Some((_, body))) => body.push(line.to_owned()),
                (_, None) => others.push(line),
            }
        }
        others
    }

    /// The lines of the file that place a prefab, in blocks or not.
    fn written_instances_of(&self, name: &str) -> Vec<LineId> {
        let prefabs = self.world.prefabs();
        let in_blocks = prefabs.defined().flat_map(|prefab| self.lines_of_block(prefab));
        let lines = prefabs.instances().map(|(line, _)| line).chain(in_blocks);
        lines.filter(|line| self.instance(*line).is_some_and(|own| own.prefab.eq_ignore_ascii_case(name))).collect()
    }

    pub fn rename_prefab(&mut self, old: &str, new: &str) -> Result<()> {
        let new = new.trim();
        check_prefab_name(new)?;
        let block = self.prefab(old).and_then(|prefab| prefab.block());
        let [header, _] = block.context("this prefab is a file. Make it unique, and rename that")?;
        let is_taken =
            self.prefab(new).is_some_and(|other| other.block().is_some() || !self.instances_of(new).is_empty());
        ensure!(!is_taken || new.eq_ignore_ascii_case(old), "this world has a prefab `{new}` already");
        let lines = [vec![header], self.written_instances_of(old)].concat();
        self.change("Rename the prefab", &lines, |_, line| Ok(line.set_text(ArgId::Prefab, new).map(drop)?))
    }

    /// Takes a block out of the world. Its instances, if it has any, fall back on the file of its name.
    pub fn remove_prefab(&mut self, name: &str) -> Result<()> {
        let prefab = self.prefab(name).filter(|prefab| prefab.block().is_some()).context("this prefab is a file")?;
        let is_placed = !self.written_instances_of(name).is_empty();
        ensure!(!is_placed || self.prefab_file(name).is_some(), "`{name}` has instances. Delete or unlink them first");
        self.step("Remove the prefab", |session| {
            session.close_all();
            session.remove_block(&prefab);
            Ok(())
        })
    }
}
