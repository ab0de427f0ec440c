//! Adding, copying, removing and reordering whole statements, each with its tag.

use anyhow::{Context, Result};
use ozone_engine::document::{Edit, LineId, LineWriter, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Session;
use crate::edit::unused_name;

/// A cutter cuts what stands before it in the file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CsgMove {
    First,
    Earlier,
    Later,
    Last,
}

impl Session {
    /// Puts lines into the current layer and selects the statements among them.
    pub fn add(&mut self, name: &'static str, texts: &[String]) -> Vec<LineId> {
        self.apply_and_select(name, self.insertion(self.chosen_layer(), texts))
    }

    /// Replaces each selected brush with its parts, which keep its place in the CSG order and its group.
    pub fn split_selected_brushes(
        &mut self,
        name: &'static str,
        parts_of: impl Fn(&LineWriter) -> Result<Vec<LineWriter>>,
    ) -> Result<()> {
        let mut edit = Edit::default();
        for line in self.selected_brush_lines()? {
            let tag = self.tag_line(line);
            for part in parts_of(&self.writer(line).context("the brush cannot be read")?)? {
                if let Some((_, tag)) = &tag {
                    edit.insert(Some(line), &tag.to_string());
                }
                edit.insert(Some(line), part.text());
            }
            self.remove_with_tag(&mut edit, line);
        }
        self.apply_and_select(name, edit);
        Ok(())
    }

    pub(super) fn apply_and_select(&mut self, name: &'static str, edit: Edit) -> Vec<LineId> {
        let work = |session: &mut Self| {
            let lines = session.apply(name, edit);
            session.select(
                lines
                    .iter()
                    .copied()
                    .filter(|line| session.kind(*line).is_some() && !session.is_terrain_patch(*line))
                    .collect::<Vec<_>>(),
            );
            Ok(lines)
        };
        self.step(name, work).unwrap_or_default()
    }

    pub fn remove(&mut self, name: &'static str, lines: &[LineId]) {
        let mut edit = Edit::default();
        for line in lines.iter().flat_map(|line| self.with_tag(*line)).chain(self.patches_only_of(lines)) {
            edit.remove(line);
        }
        self.apply(name, edit);
    }

    /// The selection as OZONE text, with the blocks of its prefabs.
    pub fn copy(&self) -> String {
        let instances = self.selected_instances().into_iter().filter_map(|line| self.instance(line));
        self.text_of_blocks(instances.map(|instance| instance.prefab)) + &self.selected_text()
    }

    fn selected_text(&self) -> String {
        let lines = self.selected().into_iter().flat_map(|line| self.with_tag(line));
        lines.chain(self.patches_of(&self.selected())).map(|line| self.text(line).into_owned() + "\n").collect()
    }

    /// Adds OZONE text to the current layer. Its groups and things are renamed where the world has those names already,
    /// and the wires among them follow. Of two prefabs with one name, the world's own stays.
    pub fn paste(&mut self, name: &'static str, text: &str) -> Vec<LineId> {
        let work = |session: &mut Self| {
            let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).filter(|line| !line.trim().is_empty());
            let lines = session.paste_blocks(lines);
            Ok(session.add(name, &session.renamed(&lines, 0)))
        };
        self.step(name, work).unwrap_or_default()
    }

    /// The copy stays in the layer of the selection, and in the group of which that is a part.
    pub fn duplicate(&mut self) {
        let texts = self.renamed(&Vec::from_iter(self.selected_text().lines()), self.entered_group().len());
        let layer = self.selected().first().map(|line| self.layer_of(*line));
        self.keep_current_layer(layer.as_deref());
        self.apply_and_select("Duplicate", self.insertion(layer.as_deref(), &texts));
    }

    /// The outer `kept_groups` of each line keep their names.
    fn renamed(&self, lines: &[&str], kept_groups: usize) -> Vec<String> {
        let mut group_names = Renames::avoiding(self.group_names());
        let new_names = self.names_for_copy(lines.iter().copied());
        let renamed = |line: &&str| match line.parse::<Tag>() {
            Ok(tag) => {
                let mut path = tag.path();
                path.iter_mut().skip(kept_groups).for_each(|name| *name = group_names.give(name));
                Tag::default().with_path(&path).to_string()
            }
            Err(()) => self.with_new_names(line, &new_names).unwrap_or_else(|| (*line).to_owned()),
        };
        let mut texts: Vec<String> = lines.iter().map(renamed).collect();
        self.rename_pasted_edits(&mut texts);
        texts
    }

    /// A step earlier or later passes the next brush that the selection touches, since only that changes anything.
    pub fn reorder(&mut self, order: CsgMove) -> bool {
        let selected = self.selected();
        let document = self.world.document();
        let (Some(first), Some(last)) = (selected.first(), selected.last()) else { return false };
        let position = |line: LineId| document.position(line);
        let near = || selected.iter().filter_map(|l| self.bounds(*l)).flat_map(|b| self.world.brushes_touching(b));
        let others = |brushes: Vec<LineId>| {
            self.in_file_order(brushes.into_iter().filter_map(|l| self.owner(l)).filter(|l| !self.is_selected(*l)))
        };
        let others = match order {
            CsgMove::Earlier | CsgMove::Later => others(near().map(|brush| brush.line()).collect()),
            CsgMove::First | CsgMove::Last => others(self.world.brushes().map(|brush| brush.line()).collect()),
        };
        let before = |line: &LineId| position(*line) < position(*last);
        let after = |line: &LineId| position(*line) > position(*first);
        let ahead_of = |line| self.with_tag(line).next();
        let behind = |line| document.written_after(self.written(line)?);
        let anchor = match order {
            CsgMove::First => others.into_iter().find(before).map(ahead_of),
            CsgMove::Earlier => others.into_iter().rfind(before).map(ahead_of),
            CsgMove::Later => others.into_iter().find(after).map(behind),
            CsgMove::Last => others.into_iter().rfind(after).map(behind),
        };
        let Some(anchor) = anchor else { return false };
        let mut edit = Edit::default();
        for line in selected.iter().flat_map(|line| self.with_tag(*line)) {
            edit.relocate(line, anchor);
        }
        self.apply("Reorder", edit);
        true
    }

    pub(super) fn remove_with_tag(&self, edit: &mut Edit, line: LineId) {
        for old in self.with_tag(line) {
            edit.remove(old);
        }
    }

    pub(super) fn with_tag(&self, line: LineId) -> impl Iterator<Item = LineId> + use<> {
        self.tag_line(line).map(|(comment, _)| comment).into_iter().chain([line])
    }
}

struct Renames {
    taken: FxHashSet<String>,
    given: FxHashMap<String, String>,
}

impl Renames {
    fn avoiding(taken: FxHashSet<String>) -> Self {
        Self { taken, given: FxHashMap::default() }
    }

    fn give(&mut self, old: &str) -> String {
        let new = self.given.entry(old.to_owned()).or_insert_with(|| unused_name(old, |n| self.taken.contains(n)));
        self.taken.insert(new.clone());
        new.clone()
    }
}
