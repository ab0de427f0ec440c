//! The files and names that a definition relies on.

use super::{Definition, DefinitionKind, Property, PropertyValue, ScriptAction, ScriptStatement};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    Mesh,
    Texture,
    Sound,
    Pawn,
    /// A weapon, pickup or other thing to carry.
    Item,
    World,
    Objective,
    Mission,
    Sector,
    /// An animation in the entity's own mesh.
    Clip,
}

impl ReferenceKind {
    /// A path starts at the data root if it begins with `GameData/`, and otherwise at the script's folder.
    pub fn is_path(self) -> bool {
        matches!(self, Self::Mesh | Self::Texture | Self::Sound)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    pub kind: ReferenceKind,
    /// The path or name, as written.
    pub target: &'a str,
    pub line: usize,
}

impl Definition {
    /// In the order of their lines.
    pub fn references(&self) -> Vec<Reference<'_>> {
        let mut found = Vec::new();
        let variant_keys = self.variants.iter().flat_map(|variant| &variant.keys);
        for Property { key, value, line } in self.keys.iter().chain(&self.stats).chain(variant_keys) {
            let Some((kind, whole)) = self.kind_named_by(key).zip(value.text()) else { continue };
            let is_list = matches!(key.as_str(), "objectives" | "missions" | "sectors" | "start_items");
            let targets = if is_list { value.list().collect() } else { vec![whole] };
            found.extend(targets.into_iter().map(|target| Reference { kind, target, line: *line }));
        }
        for hook in &self.hooks {
            ScriptStatement::walk(&hook.body, &mut |statement| found.extend(reference_in(statement)));
        }
        found.retain(|reference| !matches!(reference.target, "" | "*"));
        found.sort_by_key(|reference| reference.line);
        found
    }

    fn kind_named_by(&self, key: &str) -> Option<ReferenceKind> {
        use DefinitionKind as Owner;
        use ReferenceKind as Kind;
        // The last word covers `fire_sound`, `viewmodel_mesh` and their like.
        let last_word = key.trim_end_matches("_override").rsplit('_').next()?;
        Some(match (self.kind, key, last_word) {
            (Owner::Rules, ..) if key == "start_items" || key.starts_with("replace_") => Kind::Item,
            (_, _, "mesh") => Kind::Mesh,
            (_, _, "texture" | "icon" | "skybox") => Kind::Texture,
            (_, _, "sound" | "music") => Kind::Sound,
            (_, "anim_idle" | "anim_patrol" | "anim_chase" | "anim_return" | "anim_death", _) => Kind::Clip,
            (Owner::Mission, "world", _) => Kind::World,
            (Owner::Mission, "objectives", _) => Kind::Objective,
            (Owner::Mission, "next", _) | (Owner::Sector, "missions", _) => Kind::Mission,
            (Owner::Mission, "sector", _) | (Owner::Campaign, "sectors", _) | (Owner::Game, "start_sector", _) => {
                Kind::Sector
            }
            (Owner::Objective, "target", _) => match self.stat("type").and_then(PropertyValue::text) {
                Some("collect") => Kind::Item,
                _ => Kind::Pawn,
            },
            _ => return None,
        })
    }
}

fn reference_in(statement: &ScriptStatement) -> Option<Reference<'_>> {
    let (kind, target) = match &statement.action {
        ScriptAction::SetSkybox(path) | ScriptAction::SetSkySide(path) => (ReferenceKind::Texture, path),
        ScriptAction::PlaySound(path) => (ReferenceKind::Sound, path),
        ScriptAction::SpawnPawn { name, .. } => (ReferenceKind::Pawn, name),
        ScriptAction::SpawnPickup { name, .. } | ScriptAction::GrantItem { name, .. } => (ReferenceKind::Item, name),
        ScriptAction::ChangeWorld(name) => (ReferenceKind::World, name),
        ScriptAction::Objective { id, .. } => (ReferenceKind::Objective, id),
        ScriptAction::PlayClip(name) => (ReferenceKind::Clip, name),
        _ => return None,
    };
    Some(Reference { kind, target, line: statement.line })
}
