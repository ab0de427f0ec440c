//! The models that the game gives to enemies, pickups and doors.

use glam::{DVec3, Vec3};
use ozone_engine::{
    assets::Assets,
    document::Kind,
    geometry::{Aabb, Placement},
    sim::{DefinitionRegistry, ModelRef},
    world::{Entity, Flags, Material, Prop},
};

use super::catalogue::EntityPreset;

pub fn of(entity: &Entity, assets: &Assets, definitions: &DefinitionRegistry) -> Option<Prop> {
    let placed = |kind, name: &str, position, yaw| {
        named(kind, name, Placement::new(position, yaw, 0.0, 0.0), assets, definitions)
    };
    match entity {
        // A model faces along +Y, and someone with a yaw of zero along -Y.
        Entity::Npc(npc) => placed(Kind::Npc, &npc.kind, npc.feet, 180.0 - npc.yaw),
        Entity::Pickup(pickup) => placed(Kind::Pickup, &pickup.item, pickup.position, 0.0),
        Entity::Door(door) => placed(Kind::Door, &door.model, door.position, door.yaw),
        _ => None,
    }
}

/// Pale, see-through and unlit, for what is not there until it is signalled.
pub fn ghost(prop: Prop) -> Prop {
    const TINT: Vec3 = Vec3::new(0.55, 0.8, 1.0);
    const ALPHA: f32 = 0.4;
    let plain = Material::plain(None, TINT);
    let material = Material { flags: Flags::TRANSLUCENT | Flags::UNLIT, alpha: ALPHA, is_shadowless: true, ..plain };
    let materials = prop.parts().map(|_| material.clone()).collect();
    prop.with_materials(materials)
}

/// At the origin, for a browser.
pub fn of_preset(preset: &EntityPreset, assets: &Assets, definitions: &DefinitionRegistry) -> Option<Prop> {
    named(preset.kind, preset.name.as_ref()?, Placement::new(DVec3::ZERO, 0.0, 0.0, 0.0), assets, definitions)
}

fn named(
    kind: Kind,
    name: &str,
    placement: Placement,
    assets: &Assets,
    definitions: &DefinitionRegistry,
) -> Option<Prop> {
    let ModelRef { path, texture, scale } = match kind {
        Kind::Npc => definitions.pawn(name)?.model.clone(),
        Kind::Pickup => definitions.item(name)?.model.clone(),
        _ => ModelRef { path: name.to_owned(), texture: None, scale: 1.0 },
    };
    Some(Prop::new(assets.model(&path).asset, texture.map(|file| assets.image(&file).asset), placement, scale))
}

/// A prop's own bounds hold every pose of every clip, which is far more than it takes up standing still.
pub fn resting_bounds(prop: &Prop) -> Aabb {
    let vertices = prop.model().parts().iter().flat_map(|part| &part.vertices);
    Aabb::of(vertices.map(|vertex| prop.to_world(vertex.position.as_dvec3())))
}
