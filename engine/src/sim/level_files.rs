//! What a step would otherwise ask the file system, found out as the level loads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::DefinitionReader;
use crate::{
    script::{Definition, ScriptAction, ScriptStatement},
    world::{World, WorldSource},
};

#[derive(Clone, Debug, Default)]
pub struct LevelFiles {
    /// By definition, and then by the path as it writes it.
    sounds: FxHashMap<String, FxHashMap<String, String>>,
    /// By definition.
    music: FxHashMap<String, String>,
    /// Of the worlds that the level can lead to, those that exist.
    worlds: FxHashSet<String>,
}

impl LevelFiles {
    /// `exits` are the worlds that portals lead to.
    pub fn resolve<'a>(world: &'a World, exits: impl Iterator<Item = &'a str>) -> Self {
        let mut files = Self::default();
        let mut destinations: FxHashSet<&str> = exits.collect();
        for definition in world.assets().scripts().all() {
            let reader = DefinitionReader::of(world.assets(), definition);
            if let Some(music) = reader.path("music") {
                files.music.insert(definition.name.clone(), music);
            }
            for hook in &definition.hooks {
                ScriptStatement::walk(&hook.body, &mut |statement| match &statement.action {
                    ScriptAction::PlaySound(written) => {
                        let sounds = files.sounds.entry(definition.name.clone()).or_default();
                        sounds.entry(written.clone()).or_insert_with(|| reader.resolve_path(written));
                    }
                    ScriptAction::ChangeWorld(name) => _ = destinations.insert(name),
                    _ => {}
                });
            }
        }
        destinations.retain(|name| WorldSource::in_root(name, world.assets().root()).is_some());
        files.worlds = destinations.into_iter().map(str::to_owned).collect();
        files
    }

    pub fn has_world(&self, name: &str) -> bool {
        self.worlds.contains(name)
    }

    /// The path of a definition's `play_sound`, for `Assets::find`.
    pub fn sound<'a>(&'a self, definition: &Definition, written: &'a str) -> &'a str {
        let resolved = self.sounds.get(&definition.name).and_then(|sounds| sounds.get(written));
        resolved.map_or(written, String::as_str)
    }

    pub fn music(&self, definition: &Definition) -> Option<&str> {
        self.music.get(&definition.name).map(String::as_str)
    }
}
