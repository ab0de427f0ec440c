//! What rules look at.

use std::{ops::Range, path::Path};

use glam::DVec3;

use super::{Finding, Options};
use crate::{
    assets::Location,
    document::{Kind, Line, LineId, Side, Statement, parse_line},
    geometry::{Aabb, EPSILON},
    problem::Fault,
    world::{Brush, World},
};

/// What is less deep in a solid than this is on its surface.
const SKIN_DEEP: f64 = 0.05;

/// A statement and the line that it stands on.
pub struct Written<'a> {
    pub world: &'a World,
    pub line: LineId,
    pub statement: Statement<'a>,
}

impl Written<'_> {
    pub fn finding(&self, fault: Fault) -> Finding {
        Finding::on_line(self.world, self.line, fault)
    }

    /// From `x` to `z`.
    pub fn position_span(&self) -> Range<usize> {
        self.statement.span_of("x").start..self.statement.span_of("z").end
    }
}

pub struct Subject<'a> {
    pub world: &'a World,
    pub options: &'a Options,
    entities: Vec<Written<'a>>,
    /// Sorted by print, and then in file order.
    prints: Vec<(u64, LineId)>,
}

impl<'a> Subject<'a> {
    pub fn new(
        world: &'a World,
        options: &'a Options,
        entities: Vec<Written<'a>>,
        mut prints: Vec<(u64, LineId)>,
    ) -> Self {
        prints.sort_by_key(|(print, _)| *print);
        Self { world, options, entities, prints }
    }

    /// The statements of these kinds, in file order. Of brushes it has only those that take a key.
    pub fn all(&self, kinds: &'static [Kind]) -> impl Iterator<Item = &Written<'a>> + Clone {
        self.entities.iter().filter(move |written| kinds.contains(&written.statement.kind()))
    }

    /// Pairs of lines, the earlier first, that are likely to say the same.
    pub fn look_alikes(&self) -> impl Iterator<Item = [LineId; 2]> {
        self.prints.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| [pair[0].1, pair[1].1])
    }

    /// The names under which the world looks for scripts.
    pub fn script_names(&self) -> impl Iterator<Item = &str> {
        let zones = self.world.scenery().zones.iter().map(|zone| zone.name.as_str());
        let named = self.entities.iter().filter_map(|Written { statement, .. }| match statement.kind() {
            Kind::Trigger => Some(statement.text("def")),
            Kind::Pickup | Kind::Npc => Some(statement.text("type")),
            _ => None,
        });
        let missions = self
            .world
            .assets()
            .scripts()
            .missions_in(&self.world.name())
            .into_iter()
            .flat_map(|mission| mission.stat_list("objectives").chain([mission.name.as_str()]));
        zones.chain(named).chain(missions)
    }

    /// Whether a script's file lies in the world's own folder.
    pub fn owns(&self, file: &Path) -> bool {
        let root = self.world.assets().root();
        let folder = Location { is_bundled: root.disk().is_none(), path: root.world_folder().to_owned() };
        file.starts_with(root.display_path(&folder))
    }

    /// The brush that holds the point, unless the point is on the surface of the solid.
    pub fn solid_around(&self, point: DVec3) -> Option<&'a Brush> {
        let is_deep = || Side::ALL.iter().all(|side| self.world.solid_at(point + side.normal() * SKIN_DEEP).is_some());
        let holders = self.world.brushes_touching(Aabb::of([point]));
        let holders = holders.filter(|brush| brush.is_solid() && self.world.is_inside(brush, point));
        holders.min_by_key(|brush| self.number(brush.line())).filter(|_| is_deep())
    }

    /// The nearest solid that faces the point from a unit `direction`, within `reach`, and how far off it is.
    pub fn solid_toward(&self, point: DVec3, direction: DVec3, reach: f64) -> Option<(f64, &'a Brush)> {
        // From just behind the point, so that a face through it counts.
        let origin = point - direction * EPSILON;
        let path = Aabb::of([origin, point + direction * reach]);
        let hits = self.world.brushes_touching(path).filter(|brush| brush.is_solid()).flat_map(|brush| {
            let polygons = brush.carved().touching(path).map(|(_, face)| &face.polygon);
            let facing = polygons.filter(|polygon| polygon.plane.normal.dot(direction) < 0.0);
            facing.filter_map(move |polygon| Some((polygon.ray_hit(origin, direction)? - EPSILON, brush)))
        });
        let hits = hits.filter(|(distance, _)| *distance <= reach);
        hits.min_by(|(a, first), (b, second)| a.total_cmp(b).then(first.line().cmp(&second.line())))
    }

    /// Counted from 1.
    pub fn number(&self, line: LineId) -> usize {
        self.world.document().position(line).map_or(1, |position| position + 1)
    }

    /// A finding about all of a line's statement. `fault` is handed the span of that.
    pub fn finding(&self, line: LineId, fault: impl FnOnce(Range<usize>) -> Fault) -> Finding {
        let text = self.world.document().line(line).map(Line::text).unwrap_or_default();
        let span = parse_line(&text).statement.map_or(0..text.len(), |statement| statement.span);
        Finding::on_line(self.world, line, fault(span))
    }
}
