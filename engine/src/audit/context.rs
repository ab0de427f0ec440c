//! What every rule is handed: the world, its parsed entities, and the queries that several rules share.

use std::{ops::Range, path::Path};

use glam::DVec3;

use super::{AuditOptions, Finding, mover_travel::MoverTravel, script_effects::ScriptEffects, source_line::SourceLine};
use crate::{
    assets::Location,
    document::{Kind, Line, LineId, Side, parse_line},
    geometry::{Aabb, EPSILON, SpatialIndex, TraceRay},
    problem::Fault,
    sim::level::LevelData,
    world::{Brush, TraceFilter, WireKind, World},
};

/// A point that is less deep in a solid than this counts as on its surface.
const SURFACE_DEPTH: f64 = 0.05;

/// Statements that say the same have the same hash.
#[derive(Clone, Copy)]
pub struct StatementHash {
    pub hash: u64,
    pub line: LineId,
}

#[derive(Clone, Copy)]
pub struct LinePair {
    pub first: LineId,
    pub repeat: LineId,
}

pub struct BrushHit<'a> {
    pub distance: f64,
    pub brush: &'a Brush,
}

pub struct AuditContext<'a> {
    pub world: &'a World,
    pub options: &'a AuditOptions,
    /// The level as the game sees it.
    pub level: LevelData,
    pub scripts: ScriptEffects<'a>,
    /// One for each of the level's movers.
    pub travels: Vec<MoverTravel>,
    travel_index: SpatialIndex,
    entities: Vec<SourceLine<'a>>,
    /// Sorted by hash, and then in file order.
    hashes: Vec<StatementHash>,
}

impl<'a> AuditContext<'a> {
    pub fn new(
        world: &'a World,
        options: &'a AuditOptions,
        entities: Vec<SourceLine<'a>>,
        mut hashes: Vec<StatementHash>,
    ) -> Self {
        hashes.sort_by_key(|statement| statement.hash);
        let start = world.entity_lists().start.map_or(DVec3::ZERO, |start| start.feet);
        let level = LevelData::of(world, start);
        let travels = Vec::from_iter(level.movers.iter().map(|mover| MoverTravel::of(world, mover)));
        let solid = travels.iter().enumerate().filter(|(_, travel)| travel.platform.is_some());
        let travel_index = SpatialIndex::new(solid.map(|(index, travel)| (index, travel.swept)));
        let scripts = ScriptEffects::of(world, script_names(world));
        Self { world, options, level, scripts, travels, travel_index, entities, hashes }
    }

    /// Of the solid movers that pass through a box.
    pub fn travels_through(&self, bounds: Aabb) -> impl Iterator<Item = &MoverTravel> {
        self.travel_index.touching(bounds).map(|index| &self.travels[index])
    }

    /// The statements of these kinds, in file order. Of brushes it has only those that take a key.
    pub fn all(&self, kinds: &'static [Kind]) -> impl Iterator<Item = &SourceLine<'a>> + Clone {
        self.entities.iter().filter(move |parsed| kinds.contains(&parsed.statement.kind()))
    }

    /// Each line that has the hash of an earlier one, with the nearest such line.
    pub fn equal_hashes(&self) -> impl Iterator<Item = LinePair> {
        let equal = self.hashes.array_windows().filter(|[first, repeat]| first.hash == repeat.hash);
        equal.map(|[first, repeat]| LinePair { first: first.line, repeat: repeat.line })
    }

    /// The names under which the world looks for scripts.
    pub fn script_names(&self) -> impl Iterator<Item = &str> {
        script_names(self.world)
    }

    /// Whether a script's file lies in the world's own folder.
    pub fn is_in_world_folder(&self, file: &Path) -> bool {
        let root = self.world.assets().root();
        let folder = Location { is_bundled: root.disk().is_none(), path: root.world_folder().to_owned() };
        file.starts_with(root.display_path(&folder))
    }

    /// Whether the limit on CSG has left the brush uncut, so that its shape is not what the file says.
    pub fn is_left_uncut(&self, brush: &Brush) -> bool {
        self.world.faults(brush.line()).iter().any(|fault| fault.rule == "limit")
    }

    /// The first brush that always holds the point. A moving or quantum one does not.
    pub fn solid_at(&self, point: DVec3) -> Option<&'a Brush> {
        let near = self.world.brushes_touching(Aabb::of([point]));
        let holders = near.filter(|brush| brush.is_solid() && brush.is_fixed() && self.world.is_inside(brush, point));
        holders.min_by_key(|brush| self.world.csg_order(brush))
    }

    /// As [`Self::solid_at`], unless the point is on the surface of the solid.
    pub fn solid_around(&self, point: DVec3) -> Option<&'a Brush> {
        let is_solid_toward = |side: &Side| self.solid_at(point + side.normal() * SURFACE_DEPTH).is_some();
        self.solid_at(point).filter(|_| Side::ALL.iter().all(is_solid_toward))
    }

    /// The nearest solid brush that faces the point from a unit `direction`, within `reach`.
    pub fn solid_toward(&self, point: DVec3, direction: DVec3, reach: f64) -> Option<BrushHit<'a>> {
        // From just behind the point, so that a face through it counts.
        let ray = TraceRay { origin: point - direction * EPSILON, direction, reach: reach + EPSILON };
        let brush = &|brush: &Brush| brush.is_solid() && !self.is_left_uncut(brush);
        let filter =
            TraceFilter { brush, hits_back_faces: false, terrain: None, hits_solid_props: false, ..TraceFilter::SOLID };
        let hit = self.world.trace(ray, &filter)?;
        Some(BrushHit { distance: hit.distance - EPSILON, brush: self.world.brush(hit.object)? })
    }

    /// Counted from 1.
    pub fn line_number(&self, line: LineId) -> usize {
        self.world.document().line_number(line)
    }

    /// A finding about all of a line's statement. `fault` is handed the span of that.
    pub fn finding(&self, line: LineId, fault: impl FnOnce(Range<usize>) -> Fault) -> Finding {
        let text = self.world.document().line(line).map(Line::text).unwrap_or_default();
        let span = parse_line(&text).statement.map_or(0..text.len(), |statement| statement.span);
        Finding::on_line(self.world, line, fault(span))
    }
}

fn script_names(world: &World) -> impl Iterator<Item = &str> {
    let lists = world.entity_lists();
    let zones = lists.zones.iter().map(|zone| zone.name.as_str());
    let triggers = lists.triggers.iter().map(|trigger| trigger.def.as_str());
    let items = lists.pickups.iter().map(|pickup| pickup.item.as_str());
    let npcs = lists.npcs.iter().map(|npc| npc.kind.as_str());
    let missions = world.assets().scripts().missions_in(&world.name()).into_iter();
    let missions = missions.flat_map(|mission| mission.stat_list("objectives").chain([mission.name.as_str()]));
    let signalled = world.wiring().wires().filter(|wire| wire.kind == WireKind::Target).map(|wire| wire.to.as_str());
    zones.chain(triggers).chain(signalled).chain(items).chain(npcs).chain(missions)
}
