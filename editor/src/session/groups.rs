//! Groups, which nest. A line's tag has the path of its groups, from the outermost.

use ozone_engine::document::{LineId, Tag};
use rustc_hash::FxHashSet;

use super::Session;
use crate::edit::unused_name;

/// The comment for a line in these groups, unless there are none.
pub(super) fn tag_for(path: &[String]) -> Option<String> {
    (!path.is_empty()).then(|| Tag::default().with_path(path).to_string())
}

fn shared_levels(a: &[String], b: &[String]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

impl Session {
    pub fn group_path(&self, line: LineId) -> Vec<String> {
        self.tag(line).path()
    }

    /// Each line that is in a group, of the open instance or else of the world.
    fn grouped(&self) -> Vec<(LineId, Vec<String>)> {
        let mut lines: Vec<(LineId, Vec<String>)> = match self.open_instance() {
            Some(open) => self.parts_of(open).map(|line| (line, self.group_path(line))).collect(),
            None => {
                let pairs = self.world.document().lines().windows(2);
                pairs.filter_map(|pair| Some((pair[1].id(), pair[0].text().parse::<Tag>().ok()?.path()))).collect()
            }
        };
        lines.retain(|(line, path)| !path.is_empty() && !self.world.prefabs().is_in_block(*line));
        lines
    }

    /// At every level.
    pub fn group_names(&self) -> FxHashSet<String> {
        self.grouped().into_iter().flat_map(|(_, path)| path).collect()
    }

    /// The innermost group that has all the lines.
    pub fn common_group(&self, mut lines: impl Iterator<Item = LineId>) -> Vec<String> {
        let mut common = lines.next().map(|line| self.group_path(line)).unwrap_or_default();
        while let Some(line) = lines.next().filter(|_| !common.is_empty()) {
            common.truncate(shared_levels(&common, &self.group_path(line)));
        }
        common
    }

    /// The innermost group of which the selection is only a part. Clicks and new groups stay within it.
    pub fn entered_group(&self) -> Vec<String> {
        let mut common = self.common_group(self.selection.selected.iter().copied());
        if !common.is_empty() {
            let others = self.grouped().into_iter().filter(|(line, _)| !self.is_selected(*line));
            let others = others.filter(|(line, _)| self.is_selectable(*line));
            common.truncate(others.map(|(_, path)| shared_levels(&common, &path)).max().unwrap_or(0));
        }
        common
    }

    /// What a click on the lines takes: their instances, groups and movers, as far as those can be selected.
    pub fn with_groups(&self, lines: &[LineId]) -> Vec<LineId> {
        self.with_groups_below(lines, 0)
    }

    /// What a double click takes: the next smaller group or mover, or else the thing alone. `None` if a click does so.
    pub fn within_group(&self, line: LineId) -> Option<Vec<LineId>> {
        let clicked = self.with_groups(&[line]).len();
        let inner =
            (1..=self.group_path(self.owner(line)?).len()).map(|levels| self.with_groups_below(&[line], levels));
        inner.chain([Vec::from_iter(self.owner(line))]).find(|lines| lines.len() < clicked)
    }

    fn with_groups_below(&self, lines: &[LineId], levels: usize) -> Vec<LineId> {
        let lines = self.in_file_order(lines.iter().filter_map(|line| self.owner(*line)));
        let movers = self.movers_among(lines.iter().copied());
        let parts = movers.into_iter().flat_map(|mover| self.lines_of_mover(mover));
        let mut others = Vec::from_iter(parts.filter_map(|line| self.owner(line)));
        let paths = FxHashSet::from_iter(lines.iter().map(|line| self.group_path(*line)).filter(|it| !it.is_empty()));
        if !paths.is_empty() {
            let entered = self.entered_group();
            let groups = paths.iter().filter_map(|path| path.get(..=shared_levels(path, &entered) + levels));
            let groups = FxHashSet::from_iter(groups);
            let is_member = |path: &[String]| (0..path.len()).any(|level| groups.contains(&path[..=level]));
            others.extend(self.grouped().into_iter().filter(|(_, path)| is_member(path)).map(|(line, _)| line));
        }
        self.in_file_order(others.into_iter().filter(|line| self.is_selectable(*line)).chain(lines))
    }

    /// The selection's own groups go into the new one.
    pub fn group(&mut self) {
        let taken = self.group_names();
        let name = unused_name("Group 1", |name| taken.contains(name));
        let level = self.entered_group().len();
        self.change_paths("Group", &self.selected(), |path| path.insert(level, name.clone()));
    }

    /// Dissolves the outermost groups of the selection. If it has none, it leaves the group that it is in.
    pub fn ungroup(&mut self) {
        let lines = self.selected();
        let entered = self.entered_group().len();
        let has_groups = lines.iter().any(|line| self.group_path(*line).len() > entered);
        let level = if has_groups { entered } else { entered.saturating_sub(1) };
        self.change_paths("Ungroup", &lines, |path| {
            if level < path.len() {
                path.remove(level);
            }
        });
    }

    /// An empty name dissolves it.
    pub fn rename_group(&mut self, group: &[String], name: &str) {
        let members = self.grouped().into_iter().filter(|(_, path)| path.starts_with(group));
        let lines = Vec::from_iter(members.map(|(line, _)| line));
        let Some(level) = group.len().checked_sub(1) else { return };
        self.change_paths("Rename the group", &lines, |path| name.clone_into(&mut path[level]));
    }

    fn change_paths(&mut self, name: &'static str, lines: &[LineId], change: impl Fn(&mut Vec<String>)) {
        self.retag(name, lines, |tag| {
            let mut path = tag.path();
            change(&mut path);
            *tag = tag.clone().with_path(&path);
        });
    }
}
