//! TrenchBroom's layers and groups.

use rustc_hash::{FxHashMap, FxHashSet};

use super::map::MapEntity;
use crate::document::Tag;

/// Parents can be written in a circle.
const DEEPEST: usize = 64;

/// The layer and the group that an entity is in.
#[derive(Clone, Default)]
pub struct Membership<'a> {
    /// `None` for the default layer.
    pub layer: Option<&'a str>,
    /// With those that it is in, as a tag has them.
    pub group: Option<String>,
    pub is_locked: bool,
    /// It is out of play, by its layer or by its spawnflags.
    pub is_omitted: bool,
    pub is_in_omitted_layer: bool,
}

pub struct MapGroups<'a> {
    worldspawn: &'a MapEntity<'a>,
    /// Layers and groups by id, each with a name that no other has.
    by_id: FxHashMap<&'a str, (&'a MapEntity<'a>, String)>,
}

fn is_layer(entity: &MapEntity) -> bool {
    entity.text("_tb_type") == Some("_tb_layer")
}

impl<'a> MapGroups<'a> {
    pub fn new(entities: &'a [MapEntity<'a>], worldspawn: &'a MapEntity<'a>) -> Self {
        const LONGEST_NAME: usize = 100;
        let mut by_id = FxHashMap::default();
        let mut taken = FxHashSet::default();
        for entity in entities.iter().filter(|entity| entity.text("_tb_type").is_some()) {
            let Some(id) = entity.text("_tb_id") else { continue };
            let mut name: String = entity.text("_tb_name").unwrap_or("Unnamed").chars().take(LONGEST_NAME).collect();
            if !taken.insert((is_layer(entity), name.clone())) {
                name = format!("{name} ({})", String::from_iter(id.chars().take(LONGEST_NAME)));
            }
            by_id.insert(id, (entity, name));
        }
        Self { worldspawn, by_id }
    }

    /// In TrenchBroom's order.
    pub fn layer_names(&self) -> Vec<&str> {
        let mut layers: Vec<_> = self.by_id.values().filter(|(entity, _)| is_layer(entity)).collect();
        layers.sort_by_key(|(layer, _)| (layer.number("_tb_layer_sort_index").map(|index| index as i64), layer.line));
        layers.into_iter().map(|(_, name)| name.as_str()).collect()
    }

    pub fn membership(&self, entity: &MapEntity) -> Membership<'_> {
        let parent = |entity: &MapEntity| self.by_id.get(entity.text("_tb_group").or(entity.text("_tb_layer"))?);
        let own = entity.text("_tb_type").and(entity.text("_tb_id")).and_then(|id| self.by_id.get(id));
        let containers = std::iter::successors(own.or_else(|| parent(entity)), |(container, _)| parent(container));
        let mut membership = Membership::default();
        let mut path = Vec::new();
        // The default layer's keys are the worldspawn's.
        let mut layer = self.worldspawn;
        for (container, name) in containers.take(DEEPEST) {
            if is_layer(container) {
                layer = container;
                membership.layer = Some(name);
            } else if !path.contains(name) {
                path.insert(0, name.clone());
            }
        }
        membership.group = Tag::default().with_path(&path).group;
        membership.is_locked = layer.is_on("_tb_layer_locked");
        membership.is_in_omitted_layer = layer.is_on("_tb_layer_omit_from_export");
        membership.is_omitted = membership.is_in_omitted_layer;
        membership
    }
}
