//! Prefabs: statements that are written once and placed many times. Each `instance` is expanded into lines of the
//! document, ahead of the world, so nothing downstream knows of them. `docs/prefabs.md` has the syntax.

mod blocks;
mod cost;
mod definition;
mod expand;
mod in_place;
mod instance;
mod library;
mod messages;

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;

pub use definition::{OUT, SELF};
pub use definition::{Prefab, can_be_part};
pub use instance::PrefabInstance;
pub use library::{PREFAB_EXTENSION, PREFAB_FOLDER, is_prefab_file, prefab_files, prefab_folders};

use crate::{assets::Assets, document::LineId, problem::Fault};

/// A world's prefabs, and what has been made of its instances.
#[derive(Clone, Default)]
pub struct Prefabs {
    blocks: blocks::PrefabBlocks,
    library: library::PrefabLibrary,
    /// The `instance` lines of the file that are in no prefab.
    roots: FxHashMap<LineId, RootInstance>,
    origins: FxHashMap<LineId, LineOrigin>,
    /// By instance and part. An entry is never dropped, so that undo brings back the same ids.
    ids: FxHashMap<(LineId, LineId), LineId>,
    total: cost::PrefabCost,
    /// Left out for what the others cost, and so tried again after every edit.
    refused: BTreeSet<LineId>,
}

#[derive(Clone, Default)]
struct RootInstance {
    prefab: String,
    /// Those of nested instances too, in the document's order.
    lines: Vec<LineId>,
    cost: cost::PrefabCost,
    /// By its own line, or by an expanded one.
    faults: Vec<(LineId, Fault)>,
}

/// Where an expanded line comes from.
#[derive(Clone)]
pub struct LineOrigin {
    /// The instance that places it, which may be an expanded line itself.
    pub instance: LineId,
    /// The instance in the file that it is under.
    pub root: LineId,
    pub prefab: Arc<Prefab>,
    /// Its line in the prefab's text.
    pub part: LineId,
    /// A hash of all that its text depends on.
    digest: u64,
    /// Its place among the prefab's parts.
    index: usize,
}

impl LineOrigin {
    /// The prefab that the line places, if it is an instance.
    fn nested(&self) -> Option<&str> {
        self.prefab.parts[self.index].nested.as_deref()
    }
}

impl Prefabs {
    pub fn origin(&self, line: LineId) -> Option<&LineOrigin> {
        self.origins.get(&line)
    }

    /// The line that an instance makes of one of its prefab's.
    pub fn placed(&self, instance: LineId, part: LineId) -> Option<LineId> {
        self.ids.get(&(instance, part)).copied().filter(|line| self.origins.contains_key(line))
    }

    /// The `instance` lines of the file that are in no prefab, each with the name that it gives, in no order.
    pub fn instances(&self) -> impl Iterator<Item = (LineId, &str)> {
        self.roots.iter().map(|(line, root)| (*line, root.prefab.as_str()))
    }

    /// Whether it is an `instance` line that is expanded, in the file or within another instance.
    pub fn is_instance(&self, line: LineId) -> bool {
        self.roots.contains_key(&line) || self.origin(line).is_some_and(|origin| origin.nested().is_some())
    }

    /// As [`Self::instances`], with those within them.
    pub fn all_instances(&self) -> impl Iterator<Item = (LineId, &str)> {
        self.instances().chain(self.origins.iter().filter_map(|(line, origin)| Some((*line, origin.nested()?))))
    }

    /// All that an instance places, at any depth, in the document's order. Any other line has none.
    pub fn lines_of(&self, instance: LineId) -> &[LineId] {
        let Some(origin) = self.origin(instance) else {
            return self.roots.get(&instance).map_or(&[], |root| &root.lines);
        };
        let all = &self.roots[&origin.root].lines;
        let below = &all[all.iter().position(|line| *line == instance).map_or(all.len(), |at| at + 1)..];
        let is_within = |line: &&LineId| self.instances_above(**line).any(|above| above == instance);
        &below[..below.iter().take_while(is_within).count()]
    }

    /// The instance that places a line, the one that places that, and so on.
    pub fn instances_above(&self, line: LineId) -> impl Iterator<Item = LineId> {
        let above = |line: &LineId| self.origin(*line).map(|origin| origin.instance);
        std::iter::successors(above(&line), above)
    }

    /// Whether a line is a `prefab`, its `end` or between them, and so makes nothing where it is written.
    pub fn is_in_block(&self, line: LineId) -> bool {
        self.blocks.contains(line)
    }

    /// Those that the world's own text has, in no order.
    pub fn defined(&self) -> impl Iterator<Item = &Arc<Prefab>> {
        self.blocks.prefabs()
    }

    /// That of a file, even if a block of the world has the same name.
    pub fn find_file(&self, name: &str, assets: &Assets) -> Option<Arc<Prefab>> {
        self.library.find(name, assets)
    }

    /// An empty one that will give each expanded line of the same text the id that it has here.
    pub(crate) fn with_same_ids(&self) -> Self {
        Self { ids: self.ids.clone(), ..Self::default() }
    }

    /// The world's own, or else that of a file.
    pub fn find(&self, name: &str, assets: &Assets) -> Option<Arc<Prefab>> {
        self.blocks.get(name).cloned().or_else(|| self.find_file(name, assets))
    }
}
