//! How each entity shows in a pane, indexed so that drawing and picking visit only those nearby.

use std::collections::BTreeSet;

use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Kind, LineId, Statement, parse_line},
    geometry::{Aabb, SpatialIndex},
    sim::DefinitionRegistry,
    world::{Entity, Prop, World},
};
use rustc_hash::FxHashMap;

use crate::edit::{catalogue, entity_models};

/// The name of the zone that carries the whole level's fog and ambient light. It has no marker.
pub const LEVEL_ZONE: &str = "level_atmosphere";

/// On each channel, so that the icon of a dim light can be seen.
const DARKEST_LIGHT_ICON: f64 = 90.0;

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
    /// It waits unseen, or starts off, until it is signalled.
    pub is_dormant: bool,
    /// The model that the game will give it.
    pub model: Option<Prop>,
}

impl Marker {
    fn new(line: LineId, statement: &Statement, entity: &Entity, model: Option<Prop>) -> Option<Self> {
        let kind = statement.kind();
        let bounds = entity.bounds()?;
        let label = catalogue::label(statement);
        if kind == Kind::Zone && label == LEVEL_ZONE {
            return None;
        }
        let colour = match entity {
            Entity::Light(_) => statement
                .triple([ArgId::R, ArgId::G, ArgId::B])
                .to_array()
                .map(|channel| channel.max(DARKEST_LIGHT_ICON) as u8),
            _ => catalogue::about(kind).colour,
        };
        let switch = |id| statement.field_of(None, id).map(|_| statement.is_on(id));
        let is_dormant = switch(ArgId::Waits) == Some(true) || switch(ArgId::On) == Some(false);
        let model =
            model.map(|model| if is_dormant && kind != Kind::Door { entity_models::ghost(model) } else { model });
        let stands = kind.is_body();
        let anchor = bounds.centre() + if stands { DVec3::Z * catalogue::BODY.z / 2.0 } else { DVec3::ZERO };
        let body = match &model {
            Some(model) => entity_models::resting_bounds(model).union(&Aabb::of([anchor])),
            None if stands => Aabb::around(anchor, catalogue::BODY / 2.0),
            None => bounds,
        };
        Some(Self { line, kind, label, anchor, bounds, body, colour, is_dormant, model })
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
    definitions: DefinitionRegistry,
    slots: Vec<Option<Marker>>,
    slot_of: FxHashMap<LineId, usize>,
    index: SpatialIndex,
    undrawn_brushes: BTreeSet<LineId>,
}

impl Markers {
    pub(super) fn of(world: &World) -> Self {
        let definitions = DefinitionRegistry::of(world.assets());
        let slots: Vec<_> =
            world.entities().into_iter().filter_map(|(line, _)| read(world, line, &definitions)).collect();
        Self {
            definitions,
            slot_of: slots.iter().enumerate().map(|(slot, marker)| (marker.line, slot)).collect(),
            index: SpatialIndex::new(slots.iter().map(|marker| marker.body).enumerate()),
            undrawn_brushes: world.brushes().filter(|brush| !brush.is_drawn()).map(|brush| brush.line()).collect(),
            slots: slots.into_iter().map(Some).collect(),
        }
    }

    pub(super) fn refresh(&mut self, world: &World, line: LineId) {
        self.undrawn_brushes.remove(&line);
        self.undrawn_brushes.extend(world.brush(line).filter(|brush| !brush.is_drawn()).map(|_| line));
        let marker = read(world, line, &self.definitions);
        if marker.is_some() || self.slot_of.contains_key(&line) {
            let slot = *self.slot_of.entry(line).or_insert(self.slots.len());
            self.slots.resize(self.slots.len().max(slot + 1), None);
            self.index.set(slot, marker.as_ref().map(|marker| marker.body));
            self.slots[slot] = marker;
        }
    }

    pub fn definitions(&self) -> &DefinitionRegistry {
        &self.definitions
    }

    pub fn get(&self, line: LineId) -> Option<&Marker> {
        self.slots[*self.slot_of.get(&line)?].as_ref()
    }

    /// The brushes that the game does not draw: cutters and collision proxies.
    pub fn undrawn_brushes(&self) -> impl Iterator<Item = LineId> {
        self.undrawn_brushes.iter().copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &Marker> {
        self.slots.iter().flatten()
    }

    /// Those whose bodies pass `test`, which every box around a passing one must pass too.
    pub fn matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &Marker> {
        self.index.matching(test).filter_map(|slot| self.slots[slot].as_ref())
    }
}

fn read(world: &World, line: LineId, definitions: &DefinitionRegistry) -> Option<Marker> {
    let entity = world.entity(line)?;
    let text = world.document().line(line)?.text();
    let statement = parse_line(&text).statement?;
    Marker::new(line, &statement, entity, entity_models::of(entity, world.assets(), definitions))
}
