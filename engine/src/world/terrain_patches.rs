//! Brings heightmaps up to date with the patches that name them.

use std::sync::Arc;

use super::{Entity, ObjectRef, Terrain, World, terrain::PatchesByName};

impl World {
    pub fn terrain(&self, object: impl Into<ObjectRef>) -> Option<&Arc<Terrain>> {
        if let Some(Entity::Terrain(terrain)) = self.entity(object) { Some(terrain) } else { None }
    }

    /// Call it on entity lists that have just been made, and that nothing shares yet.
    pub(super) fn patch_terrains(&mut self) {
        let lists = Arc::get_mut(&mut self.entity_lists).expect("the lists are new");
        let patches = PatchesByName::of(&lists.terrain_patches);
        for (line, terrain) in &mut lists.terrains {
            let Some(patched) = patches.applied_to(terrain) else { continue };
            *terrain = Arc::new(patched);
            if let Some(entry) = self.ids.find(*line).and_then(|id| self.entities.get_mut(&id)) {
                entry.entity = Entity::Terrain(terrain.clone());
            }
        }
    }
}
