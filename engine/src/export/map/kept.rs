//! The entities that an import has kept as comments. Each comment describes the statements directly below it.

use std::ops::Range;

use super::text::EntityText;
use crate::{document::Tag, quake::kept_keys, world::World};

pub struct KeptEntity {
    pub entity: EntityText,
    /// The places, among the document's lines, of those that it describes.
    pub lines: Range<usize>,
}

/// In the order of the file.
pub fn kept_entities(world: &World) -> Vec<KeptEntity> {
    let lines = world.document().lines();
    let kept = |position: usize| {
        let mut entity = EntityText::default();
        entity.keys = kept_keys(&lines[position].text())?;
        let below = lines[position + 1..].iter();
        let own = below.take_while(|line| world.object_on(line.id()).is_some() || line.text().parse::<Tag>().is_ok());
        Some(KeptEntity { entity, lines: position + 1..position + 1 + own.count() })
    };
    (0..lines.len()).filter_map(kept).collect()
}
