//! A terrain's patches are lines of their own, which go wherever it goes and are never selected.

use ozone_engine::{
    document::{ArgId, LineId, LineWriter, parse_line},
    world::Entity,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Session;
use crate::edit::unused_name;

impl Session {
    pub fn is_terrain_patch(&self, line: LineId) -> bool {
        matches!(self.world.entity(line), Some(Entity::TerrainPatch(_)))
    }

    fn edits_names(&self) -> FxHashSet<String> {
        let lists = self.world.entity_lists();
        let of_patches = lists.terrain_patches.iter().map(|(_, patch)| patch.name.as_str());
        let names = FxHashSet::from_iter(lists.terrains.iter().map(|(_, terrain)| terrain.edits()).chain(of_patches));
        names.into_iter().map(str::to_owned).collect()
    }

    /// For the patches of another terrain.
    pub fn unused_edits_name(&self) -> String {
        let taken = self.edits_names();
        unused_name("terrain1", |name| taken.contains(name))
    }

    /// The patches of the terrains among these lines.
    pub(super) fn patches_of(&self, lines: &[LineId]) -> Vec<LineId> {
        self.patches_named(&self.edits_of(lines))
    }

    /// The same, but for those that another terrain needs too.
    pub(super) fn patches_only_of(&self, lines: &[LineId]) -> Vec<LineId> {
        let mut names = self.edits_of(lines);
        if !names.is_empty() {
            let others = self.world.entity_lists().terrains.iter().filter(|(line, _)| !lines.contains(line));
            others.for_each(|(_, terrain)| _ = names.remove(terrain.edits()));
        }
        self.patches_named(&names)
    }

    fn edits_of(&self, lines: &[LineId]) -> FxHashSet<&str> {
        lines.iter().filter_map(|line| self.world.terrain(*line)).map(|terrain| terrain.edits()).collect()
    }

    fn patches_named(&self, names: &FxHashSet<&str>) -> Vec<LineId> {
        let patches = self.world.entity_lists().terrain_patches.iter();
        patches.filter(|(_, patch)| names.contains(patch.name.as_str())).map(|(line, _)| *line).collect()
    }

    /// Renames the `edits` of pasted terrains and patches where the world has that name, so a copy is sculpted apart.
    pub(super) fn rename_pasted_edits(&self, texts: &mut [String]) {
        let (mut taken, mut given) = (self.edits_names(), FxHashMap::<String, String>::default());
        if taken.is_empty() {
            return;
        }
        for text in texts {
            let statement =
                parse_line(text).statement.filter(|statement| statement.field_of(None, ArgId::Edits).is_some());
            let Some(old) = statement.and_then(|statement| statement.given_text(ArgId::Edits)) else { continue };
            let new = given.entry(old.to_owned()).or_insert_with(|| unused_name(old, |name| taken.contains(name)));
            taken.insert(new.clone());
            if let Ok(mut line) = LineWriter::edit(text)
                && line.set_text(ArgId::Edits, new).is_ok()
            {
                line.text().clone_into(text);
            }
        }
    }

    /// A patch changes its terrain's bounds, though not its line.
    pub(super) fn refresh_terrain_markers(&mut self) {
        for (line, terrain) in &self.world.entity_lists().terrains {
            if self.markers.get(*line).is_some_and(|marker| marker.bounds != terrain.bounds()) {
                self.markers.refresh(&self.world, *line);
            }
        }
    }
}
