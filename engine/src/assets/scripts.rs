//! The `.ozls` definitions and the NPCs' `.cfg` files that a world can name.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{DataRoot, Location, unreadable};
use crate::{
    problem::Problem,
    script::{self, Definition, DefinitionKind},
};

#[derive(Debug, Default)]
pub struct Scripts {
    definitions: BTreeMap<String, (Location, Definition)>,
    /// By name in lower case.
    pawn_files: BTreeMap<String, (Location, Definition)>,
    /// By name in lower case. Their names are apart from the others, so a game may be called as its rules are.
    rule_sets: BTreeMap<String, Definition>,
    problems: Vec<Problem>,
    folders: BTreeSet<PathBuf>,
}

impl Scripts {
    /// Of two definitions with one name, the world's own beats the root's, which beats a bundled one.
    pub(super) fn load(root: &DataRoot) -> Self {
        let own_folder = format!("{}/", root.world_folder());
        let is_of_another_world = |folder: &Location| {
            folder.folder().eq_ignore_ascii_case("Worlds") && !own_folder.starts_with(&format!("{}/", folder.path))
        };
        let mut files = root.all_files(|folder| !is_of_another_world(folder));
        files.retain(|file| Self::is_script(Path::new(&file.path)));
        files.sort_by_key(|file| (!file.is_bundled, file.path.starts_with(&own_folder), file.path.clone()));

        let folders = files.iter().filter(|file| !file.is_bundled).map(Location::folder).chain([root.world_folder()]);
        let folders = folders.filter_map(|folder| Some(root.disk()?.join(folder))).collect();
        let mut scripts = Self { folders, ..Self::default() };
        for file in files {
            let path = Arc::from(root.display_path(&file));
            let (definition, problems) = match root.read_text(&file) {
                Ok(text) if file.has_extension("cfg") => {
                    let (pawn, problems) = script::parse_pawn(&path, &text);
                    scripts.pawn_files.insert(pawn.name.to_lowercase(), (file.clone(), pawn));
                    (None, problems)
                }
                Ok(text) => script::parse(&path, &text),
                Err(error) => (None, vec![unreadable(&path, &error)]),
            };
            scripts.problems.extend(problems);
            let Some(definition) = definition else { continue };
            if definition.kind == DefinitionKind::Rules {
                scripts.rule_sets.insert(definition.name.to_lowercase(), definition);
            } else {
                scripts.definitions.insert(definition.name.clone(), (file, definition));
            }
        }
        scripts
    }

    /// Whether a file of this name is read as a definition.
    pub fn is_script(file: &Path) -> bool {
        let has_extension = |wanted: &str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        let is_pawn_folder = |folder: &Path| folder.to_string_lossy().to_lowercase().ends_with("pawndefs");
        has_extension("ozls") || has_extension("cfg") && file.parent().is_some_and(is_pawn_folder)
    }

    /// Where to watch for changes on disk: the world's own folder, and each that holds a script.
    pub fn folders(&self) -> &BTreeSet<PathBuf> {
        &self.folders
    }

    pub fn get(&self, name: &str) -> Option<&Definition> {
        self.definitions.get(name).map(|(_, definition)| definition)
    }

    /// The file that defines a name. Its relative paths start from that file's folder.
    pub fn file_of(&self, name: &str) -> Option<&Location> {
        self.definitions.get(name).map(|(file, _)| file)
    }

    /// Sorted by name, and without the rule sets.
    pub fn all(&self) -> impl Iterator<Item = &Definition> {
        self.definitions.values().map(|(_, definition)| definition)
    }

    /// The missions that are set in a world. The game plays the first.
    pub fn missions_in(&self, world: &str) -> Vec<&Definition> {
        let is_there = |mission: &Definition| Some(mission.stat("world")?.text()?.eq_ignore_ascii_case(world));
        self.all().filter(|found| found.kind == DefinitionKind::Mission && is_there(found) == Some(true)).collect()
    }

    /// Sorted by name.
    pub fn rule_sets(&self) -> impl Iterator<Item = &Definition> {
        self.rule_sets.values()
    }

    /// The stats of each NPC, sorted by name.
    pub fn pawn_files(&self) -> impl Iterator<Item = (&Location, &Definition)> {
        self.pawn_files.values().map(|(file, pawn)| (file, pawn))
    }

    /// In any letter case.
    pub fn pawn_file(&self, name: &str) -> Option<&Definition> {
        self.pawn_files.get(&name.to_lowercase()).map(|(_, pawn)| pawn)
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}
