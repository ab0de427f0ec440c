//! Decides what each brush becomes, and gives its faces their keys.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    alignment::TextureAxes,
    appearance::TextureAppearance,
    brush_line::{FaceKeys, brush_line},
    contents::BrushContents,
    lights,
    map::{MapBrush, MapEntity, MapFace},
    physics::MapPhysics,
    solid::MapSolid,
    summary::ImportSummary,
    textures::TextureLibrary,
    zones,
};
use crate::{
    document::{ArgId, Flags},
    geometry::{Aabb, Polygon},
};

pub enum BrushOutcome {
    Kept {
        solid: MapSolid,
        is_floor: bool,
        /// The brush, and then the zone of a liquid.
        statements: Vec<String>,
        /// How many of its faces had texture axes that cannot be projected.
        reset_faces: usize,
    },
    Trigger(Aabb),
    Hint,
    Broken(&'static str),
}

/// How the faces of each texture look.
pub struct Appearances<'a> {
    by_name: FxHashMap<&'a str, TextureAppearance>,
    light_gain: f64,
    physics: MapPhysics,
}

pub fn is_trigger(entity: &MapEntity) -> bool {
    entity.class().starts_with("trigger_") || entity.class() == "info_notnull"
}

fn is_illusion(entity: &MapEntity) -> bool {
    ["func_illusionary", "func_detail_illusionary"].contains(&entity.class())
}

impl<'a> Appearances<'a> {
    /// Reads each texture that a drawn face wears.
    pub fn new(
        entities: &'a [MapEntity],
        worldspawn: &MapEntity,
        physics: MapPhysics,
        library: &mut TextureLibrary,
        summary: &mut ImportSummary,
    ) -> Self {
        let brushes = entities.iter().filter(|entity| !is_trigger(entity)).flat_map(|entity| &entity.brushes);
        let is_seen =
            |brush: &&MapBrush| !matches!(BrushContents::of(brush), BrushContents::Clip | BrushContents::CompilerHint);
        let mut by_name = FxHashMap::default();
        for face in brushes.filter(is_seen).flat_map(|brush| &brush.faces).filter(|face| face.is_drawn()) {
            let name = &*face.texture;
            by_name.entry(name).or_insert_with(|| TextureAppearance::new(name, worldspawn, library, summary));
        }
        Self { by_name, light_gain: lights::gain(worldspawn), physics }
    }

    pub fn convert(&self, entity: &MapEntity) -> Vec<BrushOutcome> {
        entity.brushes.par_iter().map(|brush| self.convert_brush(entity, brush)).collect()
    }

    fn convert_brush(&self, entity: &MapEntity, brush: &MapBrush) -> BrushOutcome {
        let contents = BrushContents::of(brush);
        let solid = match MapSolid::of(brush) {
            _ if contents == BrushContents::CompilerHint => return BrushOutcome::Hint,
            Err(cause) => return BrushOutcome::Broken(cause),
            Ok(solid) if is_trigger(entity) => return BrushOutcome::Trigger(solid.bounds),
            Ok(solid) => solid,
        };
        let mut whole = Vec::new();
        let mut flags = Flags::empty();
        let mut zone = None;
        match contents {
            BrushContents::Liquid(liquid) => {
                whole.push((ArgId::Contents, "liquid".to_owned()));
                flags = Flags::TWO_SIDED;
                zone = zones::liquid_zone(liquid, solid.bounds, self.physics).filter(|_| !is_illusion(entity));
            }
            _ if is_illusion(entity) || contents == BrushContents::Mist => {
                flags = Flags::NO_BSP_CUTS;
                flags.set(Flags::TWO_SIDED, entity.is_on("_mirrorinside"));
            }
            BrushContents::Clip => whole.push((ArgId::Contents, "clip".to_owned())),
            _ => {}
        }
        let is_floor = whole.is_empty() && flags.is_empty();
        let mut reset_faces = 0;
        let keys_of = |(index, polygon): &(usize, Polygon)| {
            let face = &brush.faces[*index];
            let is_drawn = contents != BrushContents::Clip && face.is_drawn();
            is_drawn.then(|| self.face_keys(entity, face, polygon, flags, &mut reset_faces))
        };
        let faces: Vec<Option<FaceKeys>> = solid.sides.iter().map(keys_of).collect();
        if faces.iter().any(Option::is_some) {
            whole.extend(lights::brush_keys(entity, matches!(contents, BrushContents::Liquid(_))));
        } else if is_floor {
            flags = Flags::COLLISION_PROXY;
        } else if !flags.is_empty() {
            flags |= Flags::INVISIBLE;
        }
        let statements = [brush_line(&solid, &faces, flags, &whole)].into_iter().chain(zone).collect();
        BrushOutcome::Kept { solid, is_floor, statements, reset_faces }
    }

    fn face_keys(
        &self,
        entity: &MapEntity,
        face: &MapFace,
        polygon: &Polygon,
        brush_flags: Flags,
        reset_faces: &mut usize,
    ) -> FaceKeys {
        let mut appearance = self.by_name[&*face.texture].clone();
        if face.is_sky() {
            appearance.flags |= Flags::PORTAL;
        } else if let Some(alpha) = entity.number("alpha").or(face.alpha()) {
            appearance.set_alpha(alpha);
        }
        let TextureAppearance { size, flags, mut keys } = appearance;
        if !(flags | brush_flags).is_empty() {
            keys.push((ArgId::Flags, (flags | brush_flags).bits().to_string()));
        }
        keys.extend(lights::min_light(entity, self.light_gain));
        let axes = TextureAxes::of(face.alignment, polygon, size).unwrap_or_else(|| {
            *reset_faces += 1;
            TextureAxes::fallback(polygon)
        });
        keys.extend(axes.keys(polygon, size));
        keys
    }
}

/// Around all that an entity's brushes have become.
pub fn bounds_of(outcomes: &[BrushOutcome]) -> Option<Aabb> {
    let bounds = |outcome: &BrushOutcome| match outcome {
        BrushOutcome::Kept { solid, .. } => Some(solid.bounds),
        BrushOutcome::Trigger(bounds) => Some(*bounds),
        BrushOutcome::Hint | BrushOutcome::Broken(_) => None,
    };
    outcomes.iter().filter_map(bounds).reduce(|all, own| all.union(&own))
}
