//! Which of Quake's entities stand for our brushes, creatures and items.

use super::text::{EntityText, spaced};
use crate::{
    document::Kind,
    quake::{ClassRow, units},
    world::{Brush, Contents, Entity, Pass},
};

/// `None` for a plain brush of the world. What is seen through must not be one, or a compiler drops what is behind.
pub fn of_brush(brush: &Brush, is_from_map: bool) -> Option<EntityText> {
    let materials = || brush.surfaces().map(|surface| &surface.material);
    let has = |pass: Pass| materials().any(|material| material.pass() == Some(pass));
    let is_shadowless = brush.surface().material.is_shadowless;
    let class = match () {
        () if brush.contents() != Contents::Solid => return None,
        () if !brush.is_solid() => "func_illusionary",
        () if has(Pass::Blended) || brush.is_quantum() => "func_wall",
        () if is_from_map => return None,
        () if has(Pass::Masked) || !brush.is_drawn() || !brush.shape().has_volume() => "func_detail_fence",
        () if is_shadowless && !has(Pass::Portal) => "func_wall",
        () => return None,
    };
    let mut entity = EntityText::new(class);
    entity.set_number("alpha", materials().map(|material| material.alpha).fold(1.0, f32::min).into(), 1.0);
    if class != "func_detail_fence" && !is_shadowless && materials().all(|material| material.casts_shadow()) {
        entity.set("_shadow", 1);
    }
    Some(entity)
}

/// For a start, a creature, an item or a sound, by the table that an import uses. `kept` has the keys that an import
/// kept, whose class stays if the table still gives the same statement for it.
pub fn of_point(entity: &Entity, kept: Option<&EntityText>) -> Option<EntityText> {
    let (kind, name, position, yaw) = match entity {
        Entity::Start(start) => (Kind::PlayerStart, "", start.feet, Some(start.yaw)),
        Entity::Npc(npc) => (Kind::Npc, &*npc.kind, npc.feet, Some(npc.yaw)),
        Entity::Pickup(pickup) => (Kind::Pickup, &*pickup.item, pickup.position, None),
        Entity::Sound(sound) => (Kind::AudioEmitter, sound.path.as_deref()?, sound.position, None),
        _ => return None,
    };
    let row_of = |kept: &EntityText| {
        let class = if kept.class().starts_with("info_player_") { "info_player_start" } else { kept.class() };
        ClassRow::named(class, kept.spawnflags()).filter(|row| row.gives(kind, name))
    };
    let (row, mut written) = match kept.and_then(|kept| Some((row_of(kept)?, kept.clone()))) {
        Some(found) => found,
        None => {
            let row = ClassRow::giving(kind, name)?;
            let mut written = kept.cloned().unwrap_or_default().with("classname", &row.class);
            written.set_number("spawnflags", row.spawnflags.unwrap_or_default().into(), 0.0);
            (row, written)
        }
    };
    written.set("origin", spaced(row.origin_for(position), 3));
    if let Some(yaw) = yaw {
        written.keys.shift_remove("angles");
        written.set_number("angle", units::yaw(yaw), 0.0);
    }
    Some(written)
}
