//! Editing in place: turns an edit of one instance's lines into the edit of its prefab.

use anyhow::{Context, Result, ensure};

use super::{Prefabs, definition::can_be_part, instance::PrefabInstance};
use crate::{
    assets::Assets,
    document::{Document, Edit, Kind, Line, LineChange, LineId, Tag, parse_line},
};

impl Prefabs {
    /// What the edit adds goes into the prefab too, unless a prefab cannot hold it.
    pub fn edit_through(&self, open: LineId, edit: &Edit, document: &Document, assets: &Assets) -> Result<Edit> {
        let text = document.line(open).map(Line::text).unwrap_or_default();
        let statement = parse_line(&text).statement.filter(|statement| statement.kind() == Kind::Instance);
        let instance = PrefabInstance::of(&statement.context("the open instance is gone")?);
        let prefab = self.blocks.get(&instance.prefab).context("this prefab is not in the world's text")?;
        let [header, end] = prefab.block().context("this prefab is in a file")?;

        let part_of = |line: LineId| self.origin(line).filter(|origin| origin.instance == open).map(|it| it.part);
        let written = |line: LineId| part_of(line).unwrap_or(line);
        let is_inside = |line: &LineId| {
            document.position(header) < document.position(*line) && document.position(*line) <= document.position(end)
        };
        let inside = |anchor: Option<LineId>| anchor.map(written).filter(is_inside).or(Some(end));
        let unplace = |text: &str, old: Option<&str>| {
            let line = instance.unplace(text, old, assets)?;
            let is_itself = line.statement().kind() == Kind::Instance
                && self.holds(&PrefabInstance::of(&line.statement()).prefab, &prefab.name, assets);
            ensure!(!is_itself, "the prefab `{}` cannot hold itself", prefab.name);
            Ok(line)
        };

        let mut through = Edit::default();
        for change in edit.changes() {
            match change {
                LineChange::Replace(line, text) => match part_of(line).and_then(|part| document.line(part)) {
                    Some(part) => {
                        // An expanded line has neither the indent nor the comment of the prefab's.
                        let mut whole = part.text().into_owned();
                        let span = parse_line(&whole).statement.map_or(0..whole.len(), |statement| statement.span);
                        let new = unplace(&text, Some(&whole))?;
                        whole.replace_range(span, new.text());
                        through.replace(part.id(), &whole)
                    }
                    None => through.replace(line, &text),
                },
                LineChange::Remove(line) => through.remove(written(line)),
                LineChange::Relocate { line, anchor } if is_inside(&written(line)) => {
                    through.relocate(written(line), inside(anchor))
                }
                LineChange::Relocate { line, anchor } => through.relocate(line, anchor),
                LineChange::Insert { anchor, text } => match parse_line(&text).statement {
                    Some(new) if can_be_part(new.kind()) => {
                        through.insert(inside(anchor), unplace(&text, None)?.text())
                    }
                    None if text.parse::<Tag>().is_ok() => through.insert(inside(anchor), &text),
                    _ => through.insert(anchor, &text),
                },
            };
        }
        Ok(through)
    }

    /// Whether `outer` is `inner`, or holds it at any depth.
    pub fn holds(&self, outer: &str, inner: &str, assets: &Assets) -> bool {
        let below = super::cost::names_below([outer].into_iter(), &|name| self.find(name, assets));
        below.contains_key(&inner.to_lowercase())
    }
}
