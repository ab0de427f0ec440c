//! A world as a Quake map in Valve 220, and the WAD of its textures.

mod axes;
mod classes;
mod devices;
mod kept;
mod lights;
mod movers;
mod palette;
mod planes;
mod seal;
mod solids;
mod text;
mod textures;
mod wires;

use std::{fmt::Write, path::Path};

use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ExportError, ExportNote, ExportSummary,
    outline::{self, OutlineItem},
};
use crate::{
    document::Op,
    geometry::Aabb,
    limits,
    quake::{self, FIRST_WEAPON, SEAL_TEXTURE, spawnflags::LIGHT_STARTS_OFF},
    world::{Brush, Contents, Entity, Flags, Light, LightShape, ObjectId, Shape, Terrain, World, Zone, ZoneKind},
};
use devices::{DeviceShape, DeviceWriter};
use kept::{KeptEntity, kept_entities, with_kept_keys};
use movers::{ExportedMover, MoverWriter, RIDER_HEIGHT};
use solids::{SolidWriter, add_box};
use text::EntityText;
use textures::MapTextures;
use wires::WireWriter;

const WORLDSPAWN: usize = 0;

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
    wires: WireWriter<'a>,
    /// By a mover's place in the wiring, that of its entity.
    movers: FxHashMap<usize, usize>,
    path_offsets: FxHashMap<ObjectId, DVec3>,
    /// The middle of the player at the start.
    start: DVec3,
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
    let start = lists.start.map_or(DVec3::ZERO, |start| start.feet + DVec3::Z);
    let air = world.atmosphere_at(start);
    let (worldspawns, kept): (Vec<_>, Vec<_>) =
        kept_entities(world).into_iter().partition(|kept| kept.entity.class() == "worldspawn");
    let worldspawn = worldspawns.first().map(|kept| kept.entity.clone());
    let mut worldspawn = worldspawn.unwrap_or_else(|| EntityText::new("worldspawn").with("message", world.name()));
    worldspawn.keys.shift_remove("_wad");
    worldspawn.set("mapversion", 220);
    worldspawn.set("wad", wad.file_name().unwrap_or_default().to_string_lossy());
    lights::set_air(&mut worldspawn, &lists.level.light, &air);

    let budget = world.clipping_budget();
    let mut writer = MapWriter {
        world,
        summary,
        solids: SolidWriter::new(world, budget.meter(), MapTextures::new(quake::palette_near(wad), air)),
        entities: vec![worldspawn],
        is_from_map: !worldspawns.is_empty(),
        groups: IndexMap::new(),
        fences: None,
        wires: WireWriter::new(world.wiring(), !worldspawns.is_empty(), start),
        movers: FxHashMap::default(),
        path_offsets: movers::path_offsets(world),
        start,
        walls: FxHashSet::default(),
        places: Vec::new(),
        bounds: Aabb::EMPTY,
        sun: None,
        bytes: 0,
    };
    let mut items = outline::items(world).peekable();
    for KeptEntity { entity, lines, has_comment_below } in kept {
        while let Some(item) = items.next_if(|item| item.position < lines.start) {
            writer.add(&item, None)?;
        }
        let own = Vec::from_iter(std::iter::from_fn(|| items.next_if(|item| lines.contains(&item.position))));
        if !own.is_empty() {
            writer.add_kept(&entity, &own)?;
        } else if is_point(&entity) && has_comment_below {
            writer.entities.push(entity);
        } else {
            writer.leave_out(format!("{} that is not in play", entity.class()));
        }
    }
    items.try_for_each(|item| writer.add(&item, None))?;
    Ok(writer.finish())
}

fn is_point(kept: &EntityText) -> bool {
    kept.get("origin").is_some() && !kept.class().starts_with("func_")
}

/// An import makes up a group for the lines of one entity, which does not count.
fn own_group<'i>(item: &'i OutlineItem, kept: Option<&EntityText>) -> Option<&'i str> {
    let is_made_up = |name: &str| kept.is_some_and(|kept| name.starts_with(&format!("{} at line ", kept.class())));
    item.group.as_deref().filter(|name| !is_made_up(name))
}

impl<'a> MapWriter<'a> {
    fn add(&mut self, item: &OutlineItem, kept: Option<&EntityText>) -> Result<(), ExportError> {
        if let Some(mover) = self.world.wiring().mover_of(item.id) {
            return self.add_mover_part(item, mover, kept);
        }
        match self.world.entity(item.id) {
            Some(Entity::Terrain(terrain)) => self.add_terrain(item, terrain)?,
            Some(entity) => self.add_entity(item, entity, kept),
            None => {}
        }
        match self.world.brush(item.id).filter(|brush| brush.op() == Op::Add) {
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
    fn add_kept(&mut self, kept: &EntityText, items: &[OutlineItem]) -> Result<(), ExportError> {
        let mut owner = None;
        for item in items {
            match (self.world.brush(item.id), self.world.entity(item.id)) {
                (Some(brush), _) if brush.op() == Op::Add && !brush.is_mover() => {
                    let owner = *owner.get_or_insert_with(|| self.push(kept.clone(), own_group(item, Some(kept))));
                    self.add_brush(item, brush, owner)?;
                }
                // A torch has its flame by its class.
                (_, Some(Entity::Emitter(_))) if kept.class().starts_with("light") => {}
                _ => self.add(item, Some(kept))?,
            }
        }
        Ok(())
    }

    /// The place in `entities` of the one that gets a brush.
    fn owner_of(&mut self, item: &OutlineItem, brush: &Brush) -> usize {
        let group = item.group.as_deref();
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

    /// Adds a mover's own line, or one of its brushes or meshes.
    fn add_mover_part(
        &mut self,
        item: &OutlineItem,
        place: usize,
        kept: Option<&EntityText>,
    ) -> Result<(), ExportError> {
        let (world, id) = (self.world, item.id);
        let mover = &world.wiring().movers()[place];
        let owner = match self.movers.get(&place) {
            Some(owner) => *owner,
            None => self.add_mover(item, place, kept),
        };
        match (world.brush(id), world.entity(id)) {
            _ if movers::is_explosive_box(&mover.keys) => {}
            (Some(brush), _) if brush.op() == Op::Add => self.add_brush(item, brush, owner)?,
            (_, Some(Entity::Door(_) | Entity::Prop(_))) if mover.has_solid_props => {
                for prop in &mover.props {
                    let (_, material) = prop.parts().next().expect("a model has triangles");
                    let texture = self.solids.textures.of(&material, false, self.summary);
                    add_box(prop.bounds(), &texture, &mut self.entities[owner]);
                }
                self.summary.note(ExportNote::Simplified, format!("{} (a box)", item.keyword()));
            }
            (_, Some(Entity::Prop(_))) => self.leave_out(item.keyword()),
            _ => {}
        }
        Ok(())
    }

    /// The place of its entity, which has no brushes yet.
    fn add_mover(&mut self, item: &OutlineItem, place: usize, kept: Option<&EntityText>) -> usize {
        let world = self.world;
        let mover = &world.wiring().movers()[place];
        let object = world.wiring().object(mover.id).expect("every mover is wired");
        let mut writer = MoverWriter { world, wires: &mut self.wires, summary: self.summary };
        let ExportedMover { entity, trigger } = writer.write(mover, object, kept.map_or("", EntityText::class));
        let group = own_group(item, kept);
        if let Some((trigger, bounds)) = trigger {
            self.add_volume(group, trigger, bounds);
        }
        let owner = self.push(with_kept_keys(world, entity, kept), group);
        self.movers.insert(place, owner);
        owner
    }

    /// Whether it is a trigger, a relay or the like, and has an equivalent.
    fn add_device(&mut self, item: &OutlineItem, entity: &Entity, kept: Option<&EntityText>) -> bool {
        let Some(object) = self.world.wiring().object(item.id) else { return false };
        let kept_map = kept.and_then(|kept| kept.get("map"));
        let path_offset = self.path_offsets.get(&object.id).copied().unwrap_or_default();
        let mut writer = DeviceWriter {
            wires: &mut self.wires,
            summary: self.summary,
            object,
            start: self.start,
            path_offset,
            kept_map,
        };
        let Some((written, shape)) = writer.write(entity) else { return false };
        let written = with_kept_keys(self.world, written, kept);
        match shape {
            DeviceShape::Point(point) => self.add_point(item, written.at(point), point + DVec3::Z * RIDER_HEIGHT),
            DeviceShape::Volume(bounds) => self.add_volume(item.group.as_deref(), written, bounds),
        }
        true
    }

    fn add_brush(&mut self, item: &OutlineItem, brush: &Brush, owner: usize) -> Result<(), ExportError> {
        let entity = &mut self.entities[owner];
        let before = entity.bytes();
        let too_intricate = |_| ExportError::TooIntricate(self.world.document().line_number(item.line.id()));
        self.solids.add_brush(brush, entity, self.summary).map_err(too_intricate)?;
        let bytes = entity.bytes() - before;
        self.count_solids(brush.bounds(), bytes)
    }

    fn add_terrain(&mut self, item: &OutlineItem, terrain: &Terrain) -> Result<(), ExportError> {
        let owner = self.push(EntityText::new("func_detail"), item.group.as_deref());
        self.solids.add_terrain(terrain, &mut self.entities[owner], self.summary);
        self.count_solids(terrain.bounds(), self.entities[owner].bytes())
    }

    fn count_solids(&mut self, bounds: Aabb, bytes: usize) -> Result<(), ExportError> {
        self.bounds = self.bounds.union(&bounds);
        self.bytes += bytes;
        if self.bytes > limits::EXPORT_BYTES { Err(ExportError::TooLarge) } else { Ok(()) }
    }

    fn add_entity(&mut self, item: &OutlineItem, entity: &'a Entity, kept: Option<&EntityText>) {
        let settings = &self.world.entity_lists().level.light;
        if self.add_device(item, entity, kept) {
            return;
        }
        let switched = self.world.wiring().object(item.id).filter(|object| self.wires.is_mentioned(object));
        let is_at_start = |place| self.world.entity_lists().start.is_some_and(|start| start.feet.distance(place) < 1.0);
        match entity {
            Entity::Level(_) => {}
            // Quake's player has a weapon from the start.
            Entity::Pickup(pickup)
                if self.is_from_map && pickup.item == FIRST_WEAPON && is_at_start(pickup.position) => {}
            Entity::Light(sun) if sun.shape == LightShape::Directional && self.sun.is_none() => self.sun = Some(sun),
            Entity::Light(light) if !light.is_on && kept.is_none() && switched.is_none() => {
                self.leave_out("light that is off")
            }
            Entity::Light(light) => {
                let keys = kept.filter(|kept| kept.class().starts_with("light")).cloned();
                let mut lamp = lights::lamp(light, settings, keys.unwrap_or_else(|| EntityText::new("light")));
                if let Some(object) = switched {
                    self.wires.set_name(&mut lamp, object);
                    lamp.set_flag(LIGHT_STARTS_OFF, !light.is_on);
                }
                // A sun's own place may lie outside the level.
                let start = self.world.entity_lists().start.filter(|_| light.shape == LightShape::Directional);
                let place = start.map_or(light.position, |start| start.feet + DVec3::Z);
                self.add_point(item, lamp.at(place), place);
            }
            Entity::TerrainPatch(_) => {}
            Entity::Zone(zone) => self.add_zone(zone),
            _ => match (classes::of_point(entity, kept.filter(|kept| is_point(kept))), entity.bounds()) {
                (Some(mut point), Some(bounds)) => {
                    self.wires.wire_point(&mut point, item, entity, self.summary);
                    self.add_point(item, point, bounds.centre() + DVec3::Z * RIDER_HEIGHT);
                }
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

    fn add_volume(&mut self, group: Option<&str>, mut entity: EntityText, bounds: Aabb) {
        add_box(bounds, &self.solids.textures.tool("trigger"), &mut entity);
        self.push(entity, group);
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
        self.entities.append(&mut self.wires.relays);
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
