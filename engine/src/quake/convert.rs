//! Goes through a map's entities, and writes what each becomes.

use std::path::Path;

use glam::DVec3;
use rayon::prelude::*;

use super::{
    ImportedMap, appearance,
    brushes::{Appearances, BrushOutcome, bounds_of, is_trigger},
    classes::{self, ClassRow},
    devices::MapDevices,
    groups::{MapGroups, Membership},
    level_light,
    lights::{self, MapLights},
    map::MapEntity,
    movers::MapMovers,
    names::{MapNames, skills},
    physics::MapPhysics,
    sections::{Heading, SectionWriter, Sections},
    solid::MapSolid,
    summary::{ImportSummary, Remark},
    surface_lights::LitSurfaces,
    textures::TextureLibrary,
    units::UNITS,
    zones,
};
use crate::{
    document::ArgId,
    geometry::{Aabb, SpatialIndex},
    world::Difficulty,
};

/// How far Quake lets an item fall at the start.
const LONGEST_DROP: f64 = 256.0 / UNITS;
const START: &str = "info_player_start";
/// For a map without a start of its own.
const OTHER_STARTS: [&str; 2] = ["info_player_coop", "info_player_deathmatch"];
/// Keys that the statement of a start, an item or a monster says in full.
const PLACING_KEYS: [&str; 3] = ["classname", "origin", "angle"];

/// Its brushes have no action of their own in Quake either.
fn is_static(entity: &MapEntity) -> bool {
    let class = entity.class();
    ["worldspawn", "func_group", "func_wall", "func_illusionary"].contains(&class) || class.starts_with("func_detail")
}

/// A map compiler merges these into the world, so no spawnflag removes them.
fn is_compiled_in(entity: &MapEntity) -> bool {
    is_static(entity) && !["func_wall", "func_illusionary"].contains(&entity.class())
}

fn is_in_skill(entity: &MapEntity, skill: Difficulty) -> bool {
    is_compiled_in(entity) || lights::is_light(entity) || skills(entity).contains(skill)
}

fn is_in_single_player(entity: &MapEntity) -> bool {
    Difficulty::ALL.into_iter().any(|skill| is_in_skill(entity, skill))
}

pub fn convert(entities: &[MapEntity], file: &Path) -> ImportedMap {
    let no_worldspawn = MapEntity { line: 1, ..MapEntity::default() };
    let worldspawn = entities.iter().find(|entity| entity.class() == "worldspawn").unwrap_or(&no_worldspawn);
    let file_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut summary = ImportSummary { file_name, ..ImportSummary::default() };
    let mut library = TextureLibrary::new(file, worldspawn, &mut summary);
    let physics = MapPhysics::new(worldspawn, file);
    let appearances = Appearances::new(entities, worldspawn, physics, &mut library, &mut summary);
    let outcomes: Vec<Vec<BrushOutcome>> = entities.par_iter().map(|entity| appearances.convert(entity)).collect();
    let groups = MapGroups::new(entities, worldspawn);
    let is_in_play = |entity: &MapEntity| is_in_single_player(entity) && !groups.membership(entity).is_omitted;
    let is_usual = |entity: &MapEntity| is_in_skill(entity, Difficulty::Normal) && is_in_play(entity);
    let floors = Floors::new(entities.iter().zip(&outcomes).filter(|(e, _)| is_usual(e)).flat_map(|(_, own)| own));
    let names = MapNames::new(entities, is_in_play);
    let numbered = entities.iter().zip(&outcomes).enumerate().filter(|(_, (entity, _))| is_in_play(entity));
    let brush_entities = numbered.filter_map(|(number, (entity, own))| Some((number, entity, bounds_of(own)?)));
    let movers = MapMovers::new(&names, brush_entities);
    let devices = MapDevices { names: &names, physics, file };
    let first = |class: &str| entities.iter().position(|entity| entity.class() == class && is_usual(entity));
    let start = first(START).or_else(|| OTHER_STARTS.into_iter().find_map(first));

    let mut sections = Sections::new(groups.layer_names());
    let mut level = sections.writer(Heading::Level, &Membership::default());
    level.keys(worldspawn);
    level.statement(zones::air_zone(worldspawn, floors.bounds, physics), worldspawn.line);
    let lights = MapLights::new(entities, worldspawn);
    let sky = appearance::sky_arguments(entities, &mut library);
    for statement in level_light::statements(worldspawn, &lights, entities.iter().any(lights::is_light), sky) {
        level.statement(statement, worldspawn.line);
    }
    let has_surface_lights = entities.iter().any(|entity| entity.text("_surface").is_some());
    let in_play = entities.iter().zip(&outcomes).filter(|(entity, _)| has_surface_lights && is_in_play(entity));
    let mut surfaces = LitSurfaces::new(in_play.flat_map(|(entity, outcomes)| entity.brushes.iter().zip(outcomes)));

    for (index, (entity, outcomes)) in entities.iter().zip(&outcomes).enumerate() {
        let mut membership = groups.membership(entity);
        membership.is_omitted |= !is_in_single_player(entity);
        let bounds = bounds_of(outcomes);
        let mover =
            bounds.filter(|_| !membership.is_omitted).and_then(|bounds| movers.statement(index, entity, bounds));
        if mover.is_some() || entity.brushes.len() > 1 && !is_compiled_in(entity) && !is_trigger(entity) {
            let class: String = entity.class().chars().take(64).collect();
            membership.group.get_or_insert(format!("{class} at line {}", entity.line));
        }
        let heading = match () {
            () if is_static(entity) && mover.is_none() => Heading::Brushes,
            () if !entity.brushes.is_empty() => Heading::BrushEntities,
            () if lights::is_light(entity) => Heading::Lights,
            () => Heading::Entities,
        };
        let mut writer = EntityWriter {
            entity,
            devices: &devices,
            is_omitted: membership.is_omitted,
            lines: sections.writer(heading, &membership),
            summary: &mut summary,
        };
        match heading {
            Heading::Brushes | Heading::BrushEntities => writer.brushes(outcomes, bounds, mover),
            Heading::Lights => {
                let lamps = surfaces.statements(entity, &lights, writer.summary);
                writer.point_entity(false, &floors, lamps);
            }
            _ => writer.point_entity(Some(index) == start, &floors, Vec::new()),
        }
        writer.unread_blocks();
        writer.lines.finish(entity.line);
        if Some(index) == start {
            sections.writer(heading, &membership).statement(classes::first_weapon(entity), entity.line);
        }
    }
    let (text, source_lines) = sections.finish(&summary.to_string());
    ImportedMap { text, source_lines, images: library.into_images(), summary }
}

struct EntityWriter<'a> {
    entity: &'a MapEntity<'a>,
    devices: &'a MapDevices<'a>,
    is_omitted: bool,
    lines: SectionWriter<'a>,
    summary: &'a mut ImportSummary,
}

impl EntityWriter<'_> {
    fn remark(&mut self, remark: Option<Remark>) {
        if let Some(remark) = self.is_omitted.then_some(Remark::Omitted).or(remark) {
            self.summary.remark(remark, self.entity.class());
        }
    }

    fn has_keys_besides(&self, known: &[&str]) -> bool {
        self.entity.keys.keys().any(|key| !key.starts_with("_tb_") && !known.contains(&&**key))
    }

    /// `mover` is the id and the statement of the one that they belong to.
    fn brushes(&mut self, outcomes: &[BrushOutcome], bounds: Option<Aabb>, mover: Option<(String, String)>) {
        let entity = self.entity;
        let is_plain_group = entity.class() == "func_group" && !self.has_keys_besides(&["classname"]);
        if entity.class() != "worldspawn" && !is_plain_group {
            self.lines.keys(entity);
        }
        let (id, mover) = mover.unzip();
        let action = if is_trigger(entity) { self.devices.statement(entity, bounds) } else { mover };
        self.remark(match () {
            () if action.is_some() || is_static(entity) => None,
            () if is_trigger(entity) => Some(Remark::NoEquivalent),
            () => Some(Remark::Motionless),
        });
        action.into_iter().for_each(|statement| self.lines.statement(statement, entity.line));
        for (brush, outcome) in entity.brushes.iter().zip(outcomes) {
            let counts = &mut self.summary.brushes;
            *match outcome {
                BrushOutcome::Hint => &mut counts.hints,
                BrushOutcome::Broken(_) => &mut counts.broken,
                _ if self.is_omitted => &mut counts.omitted,
                BrushOutcome::Trigger(_) => &mut counts.triggers,
                BrushOutcome::Kept { .. } => &mut counts.kept,
            } += 1;
            match outcome {
                BrushOutcome::Kept { statements, reset_faces, .. } => {
                    let mut statements = statements.clone();
                    if let Some(id) = &id {
                        statements[0] += &format!(" {}={id}", ArgId::PartOf);
                    }
                    statements.into_iter().for_each(|statement| self.lines.statement(statement, brush.line));
                    (0..*reset_faces)
                        .for_each(|_| self.summary.remark(Remark::BadAxes, format!("line {}", brush.line)));
                }
                BrushOutcome::Broken(cause) => {
                    self.summary.remark(Remark::BrokenBrush, format!("line {} ({cause})", brush.line));
                }
                BrushOutcome::Hint | BrushOutcome::Trigger(_) => {}
            }
        }
    }

    /// `statements` are those of its light.
    fn point_entity(&mut self, is_the_start: bool, floors: &Floors, mut statements: Vec<String>) {
        let entity = self.entity;
        let row = match entity.class() {
            _ if is_the_start => ClassRow::named(START, 0),
            START => None,
            class => ClassRow::named(class, entity.spawnflags()),
        };
        let is_light = lights::is_light(entity);
        statements.extend(match row {
            Some(row) => row.statement(entity, self.devices.names, |point| floors.drop_from(point)),
            None => self.devices.statement(entity, None),
        });
        let is_wired = ["target", "targetname", "killtarget"].iter().any(|key| entity.text(key).is_some());
        // An export must be able to tell the class.
        let is_class_lost = match row {
            Some(row) => is_light || row.class != entity.class() || !row.is_first_of_its_kind(),
            None => entity.class() != "light",
        };
        if statements.is_empty() || is_wired || is_class_lost || !is_light && self.has_keys_besides(&PLACING_KEYS) {
            self.lines.keys(entity);
        }
        if statements.is_empty() {
            self.lines.comment("It has no equivalent.", entity.line);
        }
        self.remark(statements.is_empty().then_some(Remark::NoEquivalent));
        statements.into_iter().for_each(|statement| self.lines.statement(statement, entity.line));
    }

    fn unread_blocks(&mut self) {
        for (keyword, line) in &self.entity.unread_blocks {
            self.lines.comment(&format!("quake: a {keyword} at line {line}"), *line);
            self.summary.remark(Remark::UnreadBlock, *keyword);
        }
    }
}

/// The solids that an item can come to rest on.
struct Floors<'a> {
    solids: Vec<&'a MapSolid>,
    index: SpatialIndex,
    /// Of all of them and the origin.
    bounds: Aabb,
}

impl<'a> Floors<'a> {
    fn new(outcomes: impl Iterator<Item = &'a BrushOutcome>) -> Self {
        let floor = |outcome: &'a BrushOutcome| match outcome {
            BrushOutcome::Kept { solid, is_floor: true, .. } => Some(solid),
            _ => None,
        };
        let solids: Vec<&MapSolid> = outcomes.filter_map(floor).collect();
        let boxes = || solids.iter().map(|solid| solid.bounds);
        let bounds = Aabb::enclosing(boxes().chain([Aabb::of([DVec3::ZERO])]));
        Self { index: SpatialIndex::new(boxes().enumerate()), bounds, solids }
    }

    fn drop_from(&self, point: DVec3) -> Option<f64> {
        let below = self.index.touching(Aabb::of([point, point - DVec3::Z * LONGEST_DROP]));
        below.filter_map(|at| self.solids[at].drop_from(point)).filter(|drop| *drop <= LONGEST_DROP).reduce(f64::min)
    }
}
