//! All that the game draws of a world as it begins, with each batch and image charged to the first line that needs it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    assets::{Assets, Image, Model},
    audit::context::AuditContext,
    document::LineId,
    geometry::Placement,
    render::BatchKey,
    sim::{ItemType, ModelRef, PawnType},
    stamp::Stamp,
    world::{Brush, Emitter, Entity, GeometryCache, Material, Prop, World, grid},
};

/// Of a square of terrain, a particle, a flare, a glow or an NPC's sprite.
const QUAD_TRIANGLES: usize = 2;
/// The game shows a portal as two sheets and four ripples of four streaks.
const PORTAL_QUADS: usize = 2 + 4 * 4;

#[derive(Clone, Copy)]
pub struct LineTriangles {
    pub line: LineId,
    pub triangles: usize,
}

pub struct LineImage {
    pub line: LineId,
    pub image: Arc<Image>,
}

#[derive(Default)]
pub struct DrawTotals {
    pub batches: FxHashMap<BatchKey, LineTriangles>,
    pub images: FxHashMap<Stamp, LineImage>,
    /// Each line that draws anything.
    pub lines: Vec<LineTriangles>,
}

impl DrawTotals {
    pub fn of(context: &AuditContext) -> Self {
        let world = context.world;
        let mut totals = Self::default();
        for line in world.document().lines().iter().map(|line| line.id()) {
            let triangles = match (world.brush(line), world.entity(line)) {
                (Some(brush), _) if brush.is_drawn() => brush.cells().map(|cell| totals.add_brush(world, cell)).sum(),
                (_, Some(entity)) => totals.add_entity(context, line, entity),
                _ => 0,
            };
            if triangles > 0 {
                totals.lines.push(LineTriangles { line, triangles });
            }
        }
        totals
    }

    /// This and the other `add_` functions return how many triangles show.
    fn add_brush(&mut self, world: &World, brush: &Brush) -> usize {
        let cache = GeometryCache::new(world);
        let faces = if brush.is_mover() { brush.whole() } else { cache.drawn(brush) }.faces();
        // A fast brush's own faces all look alike, which spares a search for each one's surface.
        let runs = faces.chunk_by(|a, b| brush.is_fast() && a.source == brush.id() && b.source == a.source);
        let mut total = 0;
        for run in runs {
            let triangles = run.iter().map(|face| face.polygon.points.len() - 2).sum();
            let line = world.brush(run[0].source).unwrap_or(brush).line();
            total += self.add_surface(line, world.material(&run[0]), triangles);
        }
        total
    }

    fn add_entity(&mut self, context: &AuditContext, line: LineId, entity: &Entity) -> usize {
        let assets = context.world.assets();
        let definitions = &context.level.definitions;
        match entity {
            Entity::Prop(prop) => self.add_prop(line, prop),
            Entity::Terrain(terrain) => {
                let cells = grid(glam::UVec2::ZERO, terrain.size() - 1).filter(|cell| !terrain.is_hole(*cell));
                self.add_surface(line, terrain.material(), cells.count() * QUAD_TRIANGLES)
            }
            Entity::Door(door) => self.add_model(line, assets.model(&door.model).asset, None),
            Entity::Npc(npc) => definitions.pawn(&npc.kind).map_or(0, |kind| self.add_npc(line, assets, kind)),
            Entity::Pickup(pickup) => {
                definitions.item(&pickup.item).map_or(0, |item| self.add_item(line, assets, item))
            }
            Entity::Emitter(emitter) => self.add_particles(line, emitter),
            // Only the last weather counts, and it is the last of the emitters.
            Entity::Weather(Some(weather)) if context.world.entity_lists().emitters.last() == Some(weather) => {
                self.add_particles(line, weather)
            }
            Entity::Light(light) => (usize::from(light.has_flare) + usize::from(light.has_corona)) * QUAD_TRIANGLES,
            Entity::Portal(_) => PORTAL_QUADS * QUAD_TRIANGLES,
            Entity::Level(level) => {
                let layers = level.sky_layers.iter().flatten();
                level
                    .sky_cap
                    .iter()
                    .chain(&level.sky_side)
                    .chain(layers)
                    .for_each(|image| self.hold_image(line, image));
                0
            }
            Entity::TerrainPatch(_) => 0,
            Entity::Weather(_) | Entity::Zone(_) | Entity::Start(_) | Entity::Wind(_) => 0,
            Entity::Trigger(_) | Entity::PathNode(_) | Entity::Sound(_) => 0,
            Entity::Mover(_) | Entity::Relay(_) | Entity::Objective(_) | Entity::Teleporter(_) => 0,
            Entity::Destination(_) | Entity::Push(_) | Entity::Hurt(_) | Entity::Shooter(_) => 0,
        }
    }

    fn add_npc(&mut self, line: LineId, assets: &Assets, kind: &PawnType) -> usize {
        match image_if_there(assets, kind.sprite.as_deref()) {
            Some(sprite) => self.add_surface(line, &Material::plain(Some(sprite), glam::Vec3::ONE), QUAD_TRIANGLES),
            None => self.add_model_ref(line, assets, &kind.model, &format!("Npc/{}", kind.name)),
        }
    }

    /// With the glow behind it.
    fn add_item(&mut self, line: LineId, assets: &Assets, item: &ItemType) -> usize {
        let folder = if item.weapon().is_some() { "Weapons" } else { "Items" };
        self.add_model_ref(line, assets, &item.model, &format!("{folder}/{}", item.name)) + QUAD_TRIANGLES
    }

    /// As in the game, a missing model gives way to the bundled one at `stock`.
    fn add_model_ref(&mut self, line: LineId, assets: &Assets, look: &ModelRef, stock: &str) -> usize {
        let own = assets.model(&look.path);
        let bundled = own.is_placeholder().then(|| assets.model(&format!("GameData/Models/{stock}.glb")));
        let model = bundled.filter(|model| !model.is_placeholder()).unwrap_or(own).asset;
        self.add_model(line, model, image_if_there(assets, look.texture.as_deref()))
    }

    fn add_model(&mut self, line: LineId, model: Arc<Model>, image: Option<Arc<Image>>) -> usize {
        self.add_prop(line, &Prop::new(model, image, Placement::new(glam::DVec3::ZERO, 0.0, 0.0, 0.0), 1.0))
    }

    fn add_prop(&mut self, line: LineId, prop: &Prop) -> usize {
        let parts = prop.model().parts().iter();
        parts.map(|part| self.add_surface(line, &prop.material(part), part.indices.len() / 3)).sum()
    }

    fn add_particles(&mut self, line: LineId, emitter: &Emitter) -> usize {
        emitter.image.iter().for_each(|image| self.hold_image(line, image));
        emitter.count * QUAD_TRIANGLES
    }

    fn add_surface(&mut self, line: LineId, material: &Material, triangles: usize) -> usize {
        let Some(key) = BatchKey::of(material) else { return 0 };
        self.batches.entry(key).or_insert(LineTriangles { line, triangles: 0 }).triangles += triangles;
        let images = [&material.image, &material.frames, &material.fullbright];
        images.into_iter().flatten().for_each(|image| self.hold_image(line, image));
        triangles
    }

    fn hold_image(&mut self, line: LineId, image: &Arc<Image>) {
        self.images.entry(image.stamp()).or_insert_with(|| LineImage { line, image: image.clone() });
    }
}

fn image_if_there(assets: &Assets, path: Option<&str>) -> Option<Arc<Image>> {
    let loaded = assets.image(path?);
    (!loaded.is_placeholder()).then_some(loaded.asset)
}
