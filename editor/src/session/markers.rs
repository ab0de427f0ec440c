//! How each entity shows in a pane, indexed so that drawing and picking visit only those nearby.

use std::collections::BTreeSet;

use glam::DVec3;
use ozone_engine::{
    document::{Kind, LineId, Statement, parse_line},
    geometry::{Aabb, SpatialIndex},
    sim::Stock,
    world::{Entity, Prop, World},
};
use rustc_hash::FxHashMap;

use crate::edit::{catalogue, figures};

/// The name of the zone that carries the whole level's fog and ambient light. It has no marker.
pub const LEVEL_ZONE: &str = "level_atmosphere";

#[derive(Clone, Debug)]
pub struct Marker {
    pub line: LineId,
    pub kind: Kind,
    pub label: String,
    /// Where its icon is.
    pub anchor: DVec3,
    pub bounds: Aabb,
    /// The room that it takes in the game.
    pub body: Aabb,
    pub colour: [u8; 3],
    /// The names of the path nodes that it leads to.
    pub links: Vec<String>,
    /// The model that the game will give it.
    pub figure: Option<Prop>,
}

impl Marker {
    fn new(line: LineId, statement: &Statement, entity: &Entity, figure: Option<Prop>) -> Option<Self> {
        let (kind, bounds) = (statement.kind(), entity.bounds()?);
        let label = catalogue::label(statement);
        if kind == Kind::Zone && label == LEVEL_ZONE {
            return None;
        }
        let colour = match entity {
            Entity::Light(_) => statement.triple(["r", "g", "b"]).to_array().map(|channel| channel.max(90.0) as u8),
            _ => catalogue::about(kind).colour,
        };
        let next = if kind == Kind::PathNode { statement.text("next") } else { "" };
        let links = next.split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let stands = matches!(kind, Kind::PlayerStart | Kind::Npc);
        let anchor = bounds.centre() + if stands { DVec3::Z * catalogue::BODY.z / 2.0 } else { DVec3::ZERO };
        let body = match &figure {
            Some(figure) => figures::resting_bounds(figure).union(&Aabb::of([anchor])),
            None if stands => Aabb::around(anchor, catalogue::BODY / 2.0),
            None => bounds,
        };
        Some(Self { line, kind, label, anchor, bounds, body, colour, links, figure })
    }

    /// Whether it is a box that its line gives by two corners.
    pub fn is_volume(&self) -> bool {
        catalogue::is_volume(self.kind)
    }

    /// Whether it lies within the level, unlike a zone or the sun.
    pub fn is_scenery(&self) -> bool {
        !self.is_volume() && self.kind != Kind::DirectionalLight
    }

    /// Whether it has a surface of its own to click on.
    pub fn is_drawn(&self) -> bool {
        matches!(self.kind, Kind::StaticMesh | Kind::SkeletalMesh | Kind::Heightmap)
    }
}

pub struct Markers {
    stock: Stock,
    slots: Vec<Option<Marker>>,
    slot_of: FxHashMap<LineId, usize>,
    index: SpatialIndex,
    ghosts: BTreeSet<LineId>,
}

impl Markers {
    pub(super) fn of(world: &World) -> Self {
        let stock = Stock::of(world.assets());
        let slots: Vec<_> = world.entities().into_iter().filter_map(|(line, _)| read(world, line, &stock)).collect();
        Self {
            stock,
            slot_of: slots.iter().enumerate().map(|(slot, marker)| (marker.line, slot)).collect(),
            index: SpatialIndex::new(slots.iter().map(|marker| marker.body).enumerate()),
            ghosts: world.brushes().filter(|brush| !brush.is_drawn()).map(|brush| brush.line()).collect(),
            slots: slots.into_iter().map(Some).collect(),
        }
    }

    pub(super) fn refresh(&mut self, world: &World, line: LineId) {
        self.ghosts.remove(&line);
        self.ghosts.extend(world.brush(line).filter(|brush| !brush.is_drawn()).map(|_| line));
        let marker = read(world, line, &self.stock);
        if marker.is_some() || self.slot_of.contains_key(&line) {
            let slot = *self.slot_of.entry(line).or_insert(self.slots.len());
            self.slots.resize(self.slots.len().max(slot + 1), None);
            self.index.set(slot, marker.as_ref().map(|marker| marker.body));
            self.slots[slot] = marker;
        }
    }

    pub fn stock(&self) -> &Stock {
        &self.stock
    }

    pub fn get(&self, line: LineId) -> Option<&Marker> {
        self.slots[*self.slot_of.get(&line)?].as_ref()
    }

    /// The brushes that the game does not draw: cutters and collision proxies.
    pub fn ghosts(&self) -> impl Iterator<Item = LineId> {
        self.ghosts.iter().copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &Marker> {
        self.slots.iter().flatten()
    }

    /// Those whose bodies pass `test`, which every box around a passing one must pass too.
    pub fn matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &Marker> {
        self.index.matching(test).filter_map(|slot| self.slots[slot].as_ref())
    }
}

fn read(world: &World, line: LineId, stock: &Stock) -> Option<Marker> {
    let (entity, text) = (world.entity(line)?, world.document().line(line)?.text());
    let statement = parse_line(&text).statement?;
    Marker::new(line, &statement, entity, figures::of(&statement, world.assets(), stock))
}
