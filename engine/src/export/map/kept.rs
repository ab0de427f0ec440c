//! The entities that an import has kept as comments. Each comment describes the statements directly below it.

use std::ops::Range;

use super::text::EntityText;
use crate::{
    document::Tag,
    quake::{kept_keys, spawnflags::*},
    world::World,
};

/// The keys that follow from the statement of a mover or a device, and so are not taken from a comment.
const DERIVED_KEYS: [&str; 19] = [
    "targetname",
    "target",
    "killtarget",
    "delay",
    "message",
    "spawnflags",
    "origin",
    "angle",
    "angles",
    "lip",
    "speed",
    "wait",
    "health",
    "dmg",
    "height",
    "count",
    "t_width",
    "t_length",
    "map",
];
/// The flags of each class that no statement holds.
const KEPT_FLAGS: [(&str, u32); 3] =
    [("func_door", DOOR_UNLINKED), ("func_plat", PLAT_LOW_TRIGGER), ("trigger_changelevel", EXIT_NO_INTERMISSION)];

pub struct KeptEntity {
    pub entity: EntityText,
    /// The places, among the document's lines, of those that it describes.
    pub lines: Range<usize>,
    /// An import writes one for an entity that makes no statement. So an entity with neither has been deleted.
    pub has_comment_below: bool,
}

/// In the order of the file.
pub fn kept_entities(world: &World) -> Vec<KeptEntity> {
    let lines = world.document().lines();
    let kept = |position: usize| {
        let mut entity = EntityText::default();
        entity.keys = kept_keys(&lines[position].text())?;
        let below = lines[position + 1..].iter();
        let own = below.take_while(|line| world.object_on(line.id()).is_some() || line.text().parse::<Tag>().is_ok());
        let end = position + 1 + own.count();
        let has_comment_below = lines.get(end).is_some_and(|line| line.text().starts_with('#'));
        Some(KeptEntity { entity, lines: position + 1..end, has_comment_below })
    };
    (0..lines.len()).filter_map(kept).collect()
}

/// Gives an entity the keys that only its comment has, if it is still of that class.
pub fn with_kept_keys(world: &World, mut entity: EntityText, kept: Option<&EntityText>) -> EntityText {
    let Some(kept) = kept.filter(|kept| kept.class() == entity.class()) else { return entity };
    for (key, value) in &kept.keys {
        // An import leaves out a wire to what is only there in deathmatch.
        let is_left_out = ["target", "killtarget"].contains(&key.as_str())
            && entity.get(key).is_none()
            && world.wiring().places_named(value).is_empty();
        if is_left_out || !DERIVED_KEYS.contains(&key.as_str()) {
            entity.set(key, value);
        }
    }
    let own_flags = KEPT_FLAGS.iter().find(|(class, _)| *class == kept.class()).map_or(0, |(_, flags)| *flags);
    entity.set_flag(kept.spawnflags() & (own_flags | NOT_IN_DEATHMATCH), true);
    entity
}
