//! Light entities, and the worldspawn's keys for light.

use glam::DVec3;

use super::{
    map::MapEntity,
    units::{self, UNITS, rounded, spaced},
};
use crate::document::ArgId;

pub fn is_light(entity: &MapEntity) -> bool {
    entity.class().starts_with("light")
}

pub fn light(entity: &MapEntity) -> Vec<String> {
    let colour = entity.vector("_color").unwrap_or(DVec3::ONE);
    let colour = if colour.max_element() > 1.0 { colour } else { colour * 255.0 };
    let radius = rounded(entity.number("light").unwrap_or(300.0).abs() / UNITS, 2);
    vec![format!("light point {}  {} 1 {radius}", spaced(units::point(entity.origin())), spaced(colour.round()))]
}

/// The keys that say whether an entity's brushes cast shadows.
pub fn brush_keys(entity: &MapEntity) -> Vec<(ArgId, String)> {
    let is_shadowless = ["func_wall", "func_illusionary"].contains(&entity.class()) && !entity.is_on("_shadow");
    Vec::from_iter(is_shadowless.then(|| (ArgId::Shadow, "0".to_owned())))
}
