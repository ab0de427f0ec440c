//! A world as a Quake map in Valve 220, and the WAD of its textures.

mod axes;
mod classes;
mod convex;
mod kept;
mod lights;
mod palette;
mod planes;
mod seal;
mod solids;
mod text;
mod textures;

use std::{fmt::Write, path::Path};

use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{
    ExportError, ExportNote, ExportSummary,
    outline::{self, OutlineItem},
};
use crate::{
    document::Op,
    geometry::Aabb,
    limits,
    quake::{self, SEAL_TEXTURE, units},
    world::{
        Activation, Brush, Contents, Entity, Flags, Light, LightShape, MoverKeys, ObjectId, Shape, World, Zone,
        ZoneKind,
    },
};
use kept::{KeptEntity, kept_entities};
use solids::{SolidWriter, add_box};
use text::EntityText;
use textures::MapTextures;

const WORLDSPAWN: usize = 0;
/// Of the trigger on a lift.
const RIDER_HEIGHT: f64 = 8.0 / units::UNITS;

pub struct ExportedMap {
    pub text: String,
    pub wad: Vec<u8>,
}

struct MapWriter<'a> {
    world: &'a World,
    summary: &'a mut ExportSummary,
    solids: SolidWriter<'a>,
    entities: Vec<EntityText>,
    /// The world was imported, so its author has sorted its brushes and sealed it.
    is_from_map: bool,
    /// By name, the place of each editor group in `entities`, which is also its id.
    groups: IndexMap<String, usize>,
    /// The entity that all fences share.
    fences: Option<usize>,
    /// The names of the movers that wait for a trigger.
    targets: FxHashSet<String>,
    /// The brushes that can seal a level.
    walls: FxHashSet<ObjectId>,
    /// Where the point entities are.
    places: Vec<DVec3>,
    bounds: Aabb,
    sun: Option<&'a Light>,
    bytes: usize,
}

pub fn export(world: &World, wad: &Path, summary: &mut ExportSummary) -> Result<ExportedMap, ExportError> {
    let lists = world.entity_lists();
    let air = world.atmosphere_at(lists.start.map_or(DVec3::ZERO, |start| start.feet + DVec3::Z));
    let (worldspawns, kept): (Vec<_>, Vec<_>) =
        kept_entities(world).into_iter().partition(|kept| kept.entity.class() == "worldspawn");
    let worldspawn = worldspawns.first().map(|kept| kept.entity.clone());
    let mut worldspawn = worldspawn.unwrap_or_else(|| EntityText::new("worldspawn").with("message", world.name()));
    worldspawn.keys.shift_remove("_wad");
    worldspawn.set("mapversion", 220);
    worldspawn.set("wad", wad.file_name().unwrap_or_default().to_string_lossy());
    lights::set_air(&mut worldspawn, &lists.level.light, &air);

    let budget = world.clipping_budget();
    let movers = world.brushes().filter_map(Brush::mover);
    let mut writer = MapWriter {
        world,
        summary,
        solids: SolidWriter::new(world, budget.meter(), MapTextures::new(quake::palette_near(wad), air)),
        entities: vec![worldspawn],
        is_from_map: !worldspawns.is_empty(),
        groups: IndexMap::new(),
        fences: None,
        targets: movers.filter_map(|mover| classes::target_name(mover, 0)).collect(),
        walls: FxHashSet::default(),
        places: Vec::new(),
        bounds: Aabb::EMPTY,
        sun: None,
        bytes: 0,
    };
    let mut items = outline::items(world).peekable();
    for KeptEntity { entity, lines } in kept {
        while let Some(item) = items.next_if(|item| item.position < lines.start) {
            writer.add(&item, None)?;
        }
        let own = Vec::from_iter(std::iter::from_fn(|| items.next_if(|item| lines.contains(&item.position))));
        writer.add_kept(entity, &own)?;
    }
    items.try_for_each(|item| writer.add(&item, None))?;
    Ok(writer.finish())
}

impl<'a> MapWriter<'a> {
    fn add(&mut self, item: &OutlineItem, kept: Option<&EntityText>) -> Result<(), ExportError> {
        if let Some(entity) = self.world.entity(item.line.id()) {
            self.add_entity(item, entity, kept);
        }
        match self.world.brush(item.line.id()).filter(|brush| brush.op() == Op::Add) {
            Some(brush) if matches!(brush.shape(), Shape::Skybox { .. }) => self.leave_out("skybox"),
            Some(brush) if brush.flags().contains(Flags::FAKEBACKDROP) => self.leave_out("backdrop"),
            Some(brush) => {
                let owner = self.owner_of(item, brush);
                self.add_brush(item, brush, owner)?;
            }
            None => {}
        }
        Ok(())
    }

    /// Gives an imported entity back, with the `items` that it became as they now are.
    fn add_kept(&mut self, kept: EntityText, items: &[OutlineItem]) -> Result<(), ExportError> {
        let mut owner = None;
        let is_point = kept.get("origin").is_some() && !kept.class().starts_with("func_");
        if items.is_empty() && is_point {
            self.entities.push(kept);
            return Ok(());
        } else if items.is_empty() {
            self.leave_out(format!("{} that is not in play", kept.class()));
        }
        for item in items {
            let mut owner = |writer: &mut Self| {
                // An import makes up a group for an entity of several brushes.
                let group =
                    item.group.as_deref().filter(|name| !name.starts_with(&format!("{} at line ", kept.class())));
                *owner.get_or_insert_with(|| writer.push(kept.clone(), group))
            };
            match (self.world.brush(item.line.id()), self.world.entity(item.line.id())) {
                (Some(brush), _) if brush.op() == Op::Add && !brush.is_mover() => {
                    let owner = owner(self);
                    self.add_brush(item, brush, owner)?;
                }
                (_, Some(Entity::Trigger(trigger))) => {
                    let owner = owner(self);
                    add_box(trigger.bounds, &self.solids.textures.tool("trigger"), &mut self.entities[owner]);
                }
                // A torch has its flame by its class.
                (_, Some(Entity::Emitter(_))) if kept.class().starts_with("light") => {}
                _ => self.add(item, Some(&kept).filter(|_| is_point))?,
            }
        }
        Ok(())
    }

    /// The place in `entities` of the one that gets a brush.
    fn owner_of(&mut self, item: &OutlineItem, brush: &Brush) -> usize {
        let group = item.group.as_deref();
        if let Some(mover) = brush.mover() {
            return self.add_door(item, mover, brush.bounds());
        }
        if brush.is_quantum() {
            self.summary.note(ExportNote::Simplified, "quantum brush (always there)");
        }
        match classes::of_brush(brush, self.is_from_map) {
            Some(fences) if fences.class() == "func_detail_fence" && group.is_none() => {
                let place = self.fences.unwrap_or_else(|| self.push(fences, None));
                *self.fences.insert(place)
            }
            Some(entity) => self.push(entity, group),
            None => {
                self.walls.extend((brush.contents() == Contents::Solid).then_some(brush.id()));
                group.map_or(WORLDSPAWN, |name| self.group(name))
            }
        }
    }

    fn add_door(&mut self, item: &OutlineItem, mover: &MoverKeys, bounds: Aabb) -> usize {
        let name = classes::target_name(mover, item.position + 1);
        if let Some(name) = name.as_ref().filter(|_| mover.activation == Activation::RIDE && !mover.is_locked) {
            let above = Aabb { min: bounds.min.with_z(bounds.max.z), max: bounds.max + DVec3::Z * RIDER_HEIGHT };
            self.add_volume(item, EntityText::new("trigger_multiple").with("target", name), above);
        }
        self.push(classes::door(mover, bounds, name.as_deref()), item.group.as_deref())
    }

    fn add_brush(&mut self, item: &OutlineItem, brush: &Brush, owner: usize) -> Result<(), ExportError> {
        let entity = &mut self.entities[owner];
        let before = entity.bytes();
        let too_intricate = |_| ExportError::TooIntricate(self.world.document().line_number(item.line.id()));
        self.solids.add_brush(brush, entity, self.summary).map_err(too_intricate)?;
        self.bounds = self.bounds.union(&brush.bounds());
        self.bytes += entity.bytes() - before;
        if self.bytes > limits::EXPORT_BYTES { Err(ExportError::TooLarge) } else { Ok(()) }
    }

    fn add_entity(&mut self, item: &OutlineItem, entity: &'a Entity, kept: Option<&EntityText>) {
        let settings = &self.world.entity_lists().level.light;
        match entity {
            Entity::Level(_) => {}
            Entity::Light(sun) if sun.shape == LightShape::Directional && self.sun.is_none() => self.sun = Some(sun),
            Entity::Light(light) if !light.is_on && kept.is_none() => self.leave_out("light that is off"),
            Entity::Light(light) => {
                let keys = kept.filter(|kept| kept.class().starts_with("light")).cloned();
                let lamp = lights::lamp(light, settings, keys.unwrap_or_else(|| EntityText::new("light")));
                // A sun's own place may lie outside the level.
                let start = self.world.entity_lists().start.filter(|_| light.shape == LightShape::Directional);
                let place = start.map_or(light.position, |start| start.feet + DVec3::Z);
                self.add_point(item, lamp.at(place), place);
            }
            Entity::Terrain(terrain) => {
                let owner = self.push(EntityText::new("func_detail"), item.group.as_deref());
                self.solids.add_terrain(terrain, &mut self.entities[owner], self.summary);
                self.bounds = self.bounds.union(&terrain.bounds());
            }
            Entity::Door(door) => {
                let prop = door.prop(self.world.assets());
                let wiring = self.world.wiring();
                let keys = wiring.mover_of(door.id).map_or(&door.mover, |place| &wiring.movers()[place].keys);
                let owner = self.add_door(item, keys, prop.bounds());
                let (_, material) = prop.parts().next().expect("a model has triangles");
                add_box(
                    prop.bounds(),
                    &self.solids.textures.of(&material, false, self.summary),
                    &mut self.entities[owner],
                );
                self.summary.note(ExportNote::Simplified, "door (a box)");
            }
            Entity::Trigger(trigger) if trigger.is_secret || self.targets.contains(&trigger.def) => {
                self.add_volume(item, classes::trigger(trigger, self.targets.contains(&trigger.def)), trigger.bounds);
            }
            Entity::Portal(portal) => {
                let exit = EntityText::new("trigger_changelevel").with("map", portal.world.to_lowercase());
                self.add_volume(item, exit, portal.bounds);
            }
            Entity::PathNode(node) => {
                let corner = EntityText::new("path_corner").with("targetname", &node.name);
                let corner = node.next.first().into_iter().fold(corner, |corner, next| corner.with("target", next));
                self.add_point(item, corner.at(node.position), node.position);
            }
            Entity::Zone(zone) => self.add_zone(zone),
            _ => match (classes::of_point(entity, kept), entity.bounds()) {
                (Some(point), Some(bounds)) => self.add_point(item, point, bounds.centre() + DVec3::Z * RIDER_HEIGHT),
                _ if matches!(entity, Entity::Npc(_) | Entity::Pickup(_)) => {
                    self.leave_out(format!("{} {}", item.keyword(), item.name()));
                }
                _ => self.leave_out(item.keyword()),
            },
        }
    }

    fn add_zone(&mut self, zone: &Zone) {
        let fills_it = |brush: &Brush| {
            brush.contents() == Contents::Liquid
                && (zone.bounds.contains(brush.bounds().centre()) || brush.bounds().contains(zone.bounds.centre()))
        };
        match zone.kind {
            ZoneKind::Water if self.world.brushes_touching(zone.bounds).any(fills_it) => {}
            ZoneKind::Water => {
                add_box(zone.bounds, &self.solids.textures.tool("*waterskip"), &mut self.entities[WORLDSPAWN]);
                self.bounds = self.bounds.union(&zone.bounds);
            }
            // The worldspawn has the air around the start.
            ZoneKind::Sky if self.world.entity_lists().start.is_none_or(|start| zone.bounds.contains(start.feet)) => {}
            kind => self.leave_out(format!("zone {}", kind.name())),
        }
    }

    fn add_point(&mut self, item: &OutlineItem, entity: EntityText, place: DVec3) {
        self.push(entity, item.group.as_deref());
        self.places.push(place);
    }

    fn add_volume(&mut self, item: &OutlineItem, mut entity: EntityText, bounds: Aabb) {
        add_box(bounds, &self.solids.textures.tool("trigger"), &mut entity);
        self.push(entity, item.group.as_deref());
    }

    fn leave_out(&mut self, what: impl Into<String>) {
        self.summary.note(ExportNote::NoEquivalent, what);
    }

    fn push(&mut self, mut entity: EntityText, group: Option<&str>) -> usize {
        if let Some(name) = group {
            entity.set("_tb_group", self.group(name));
        }
        self.entities.push(entity);
        self.entities.len() - 1
    }

    /// As TrenchBroom writes one.
    fn group(&mut self, name: &str) -> usize {
        *self.groups.entry(name.to_owned()).or_insert_with(|| {
            let group = EntityText::new("func_group").with("_tb_type", "_tb_group").with("_tb_name", name);
            self.entities.push(group.with("_tb_id", self.entities.len()));
            self.entities.len() - 1
        })
    }

    fn finish(mut self) -> ExportedMap {
        lights::set_sun(&mut self.entities[WORLDSPAWN], self.sun, &self.world.entity_lists().level.light);
        let level = self.bounds.union(&Aabb::of(self.places.iter().copied()));
        if !self.is_from_map && seal::is_open(self.world, &self.walls, &self.places) {
            let sky = self.solids.textures.sky(SEAL_TEXTURE);
            seal::walls_around(level).for_each(|wall| add_box(wall, &sky, &mut self.entities[WORLDSPAWN]));
            self.summary.note(ExportNote::Added, "a box of sky, since the level is open");
        }
        let mut text = String::from("// Game: Quake\n// Format: Valve\n");
        // Cutters may have left nothing of an entity's brush.
        let is_empty = |entity: &EntityText| {
            entity.brush_count() == 0
                && !["worldspawn", "func_group"].contains(&entity.class())
                && entity.get("origin").is_none()
        };
        self.entities.retain(|entity| !is_empty(entity));
        for (number, entity) in self.entities.iter().enumerate() {
            _ = write!(text, "// entity {number}\n{entity}");
        }
        self.summary.totals = vec![
            ("Brushes", self.entities.iter().map(EntityText::brush_count).sum()),
            ("entities", self.entities.len()),
            ("textures", self.solids.textures.count()),
        ];
        ExportedMap { text, wad: self.solids.textures.wad() }
    }
}
