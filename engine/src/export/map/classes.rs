//! Which of Quake's entities stand for our brushes, movers, volumes and creatures.

use glam::DVec3;

use super::text::{EntityText, spaced};
use crate::{
    document::Kind,
    geometry::Aabb,
    quake::{
        ClassRow,
        units::{self, UNITS},
    },
    world::{Activation, Brush, Contents, Entity, MoverKeys, Pass, Trigger},
};

const NEEDS_SILVER_KEY: u32 = 16;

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

/// The name by which triggers start it, if it waits for one. In Quake a door with a name opens for nothing else.
pub fn target_name(mover: &MoverKeys, line: usize) -> Option<String> {
    let waits = Activation::RIDE.contains(mover.activation) || mover.is_locked;
    let name = || if mover.name.is_empty() { format!("mover{line}") } else { mover.name.clone() };
    (waits && mover.key.is_none()).then(name)
}

/// A lift is one too, since a `func_plat` would have to be built where it ends up.
pub fn door(mover: &MoverKeys, bounds: Aabb, target_name: Option<&str>) -> EntityText {
    let mut door = EntityText::new("func_door");
    let travel = units::to_quake(mover.travel());
    let direction = travel.normalize_or(DVec3::Z);
    let yaw = libm::atan2(direction.y, direction.x).to_degrees().rem_euclid(360.0);
    match direction.z {
        1.0 => door.set("angle", -1),
        -1.0 => door.set("angle", -2),
        0.0 => door.set("angle", units::rounded(yaw, 3)),
        // Quake's pitch rises downward.
        rise => door.set("angles", spaced(DVec3::new(-libm::asin(rise).to_degrees(), yaw, 0.0), 3)),
    }
    let lip = units::rounded(direction.dot(bounds.size() * UNITS).abs() - travel.length(), 3);
    // Zero would mean the default of 8.
    door.set("lip", if lip == 0.0 { 0.001 } else { lip });
    door.set_number("speed", mover.speed * UNITS, 100.0);
    door.set_number("wait", mover.wait.unwrap_or(-1.0), 3.0);
    if let Some(name) = target_name {
        door.set("targetname", name);
    }
    if mover.key.is_some() {
        door.set("spawnflags", NEEDS_SILVER_KEY);
    }
    door
}

pub fn trigger(trigger: &Trigger, starts_a_mover: bool) -> EntityText {
    let entity = EntityText::new(match () {
        () if trigger.is_secret => "trigger_secret",
        () if trigger.is_once => "trigger_once",
        () => "trigger_multiple",
    });
    if starts_a_mover { entity.with("target", &trigger.def) } else { entity }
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
        let spawnflags = kept.get("spawnflags").and_then(|flags| flags.parse().ok()).unwrap_or_default();
        let class = if kept.class().starts_with("info_player_") { "info_player_start" } else { kept.class() };
        ClassRow::named(class, spawnflags).filter(|row| row.gives(kind, name))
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
