//! Where the player can stand or swim, column by column.

use glam::{DVec3, IVec2};
use ozone_engine::{
    geometry::{Aabb, SpatialIndex},
    reach::{ColumnLattice, ColumnRect, SpanField},
    sim::{Body, Simulation},
    world::{Entity, World, ZoneKind},
};
use smallvec::SmallVec;

use super::scenery::{Scenery, Slab, Stop, is_same_stop};

/// Quake's levels are built on a grid of 8 of its units, so the middle of the narrowest passage is a column's.
pub const LATTICE: ColumnLattice = ColumnLattice { pitch: 0.4, half_width: Body::PLAYER_SIZE.x / 2.0 + 0.01 };
pub const HEIGHT: f64 = Body::PLAYER_SIZE.z;
const HAIR: f64 = 0.01;
/// In units of distance, for each column.
const COST_OF_HARM: f64 = 8.0;
const COST_OF_A_MOVER: f64 = 0.6;
const COST_OF_SWIMMING: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Footing {
    Floor,
    /// As high in it as there is room for.
    Water,
    Deck(Stop),
    /// A slope too steep to stand on, or nothing at all. A fall to it may pass something on its way.
    None,
}

/// A place to be, in a span of the heightfield.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub column: IVec2,
    pub span: usize,
    pub footing: Footing,
    pub height: f64,
    /// Of being here, besides the distance.
    pub cost: f64,
    /// A mover is here at times.
    pub is_contested: bool,
}

impl Stance {
    pub fn feet(&self) -> DVec3 {
        LATTICE.point(self.column).extend(self.height)
    }

    /// A body whose feet are anywhere between two heights, with a margin for a path that cuts corners.
    pub fn body(&self, low: f64, high: f64) -> Aabb {
        LATTICE.bounds(ColumnRect { min: self.column, max: self.column }, low, high + HEIGHT).grown(-0.1)
    }
}

/// What the fixed volumes do to a span.
#[derive(Clone, Copy, Default)]
struct SpanHazards {
    water_top: Option<f64>,
    /// Feet lower than this are hurt.
    harm_top: Option<f64>,
}

pub struct Ground<'a> {
    pub world: &'a World,
    pub field: SpanField<'a>,
    pub scenery: Scenery<'a>,
    /// Each box, whether it can be swum in, and whether it hurts.
    volumes: Vec<(Aabb, bool, bool)>,
    volume_index: SpatialIndex,
    hazards: Vec<Option<SpanHazards>>,
    /// Each teleporter that works by itself, and where it leads.
    pub teleporters: Vec<(Aabb, DVec3)>,
}

impl<'a> Ground<'a> {
    pub fn new(world: &'a World) -> Self {
        let (lists, wiring) = (world.entity_lists(), world.wiring());
        // The water that has a script is slime or lava.
        let waters = lists.zones.iter().filter(|zone| zone.kind == ZoneKind::Water);
        let waters = waters.map(|zone| (zone.bounds, true, world.assets().scripts().get(&zone.name).is_some()));
        let hurts = lists.hurts.iter().filter(|hurt| hurt.who.includes_player()).map(|hurt| (hurt.bounds, false, true));
        let volumes = Vec::from_iter(waters.chain(hurts));
        let teleporters = lists.teleporters.iter().filter_map(|teleporter| {
            let object = wiring.object(teleporter.id)?;
            let Entity::Destination(end) = world.entity(wiring.named(&teleporter.destination).next()?.id)? else {
                return None;
            };
            let works = object.starts_on && !object.waits && object.difficulties.contains(super::DIFFICULTY);
            (works && teleporter.who.includes_player()).then_some((teleporter.bounds, end.feet))
        });
        Self {
            world,
            field: SpanField::new(world, LATTICE, HEIGHT + HAIR, vec![Vec::new(); wiring.movers().len()]),
            scenery: Scenery::new(world),
            volume_index: SpatialIndex::new(volumes.iter().map(|(bounds, ..)| *bounds).enumerate()),
            volumes,
            hazards: Vec::new(),
            teleporters: teleporters.collect(),
        }
    }

    pub fn survey(&mut self, game: &Simulation) {
        self.scenery.survey(game, &mut self.field);
    }

    fn hazards(&mut self, column: IVec2, id: usize) -> SpanHazards {
        if self.hazards.len() <= id {
            self.hazards.resize(2 * id + 1, None);
        }
        *self.hazards[id].get_or_insert_with(|| {
            let span = self.field.span(id);
            let bounds =
                LATTICE.bounds(ColumnRect { min: column, max: column }, span.floor + HAIR, span.ceiling + HEIGHT);
            let mut found = Vec::from_iter(self.volume_index.touching(bounds.grown(-0.02)).map(|at| self.volumes[at]));
            found.sort_by(|a, b| a.0.min.z.total_cmp(&b.0.min.z));
            let mut hazards = SpanHazards::default();
            for (bounds, is_water, hurts) in found {
                // What hangs in the air above the floor, or above the water, is out of reach.
                if bounds.min.z - HEIGHT <= hazards.water_top.unwrap_or(span.floor) {
                    let higher = |top: Option<f64>| Some(top.map_or(bounds.max.z, |top| top.max(bounds.max.z)));
                    hazards.water_top = if is_water { higher(hazards.water_top) } else { hazards.water_top };
                    hazards.harm_top = if hurts { higher(hazards.harm_top) } else { hazards.harm_top };
                }
            }
            hazards
        })
    }

    /// Whether a mover is in the way at all of its stops, and whether one is at any.
    fn crowding(&self, slabs: &[Slab], height: f64, own: Option<Stop>) -> (bool, bool) {
        let is_in_the_way = |slab: &&Slab| slab.high > height + HAIR && slab.low < height + HEIGHT;
        let mut is_contested = false;
        for slab in slabs.iter().filter(is_in_the_way) {
            if own.is_some_and(|own| own.mover == slab.stop.mover) {
                if own == Some(slab.stop) {
                    return (true, true);
                }
                continue;
            }
            is_contested = true;
            let table = &self.scenery.timetables[usize::from(slab.stop.mover)];
            let blocks_at = |index: usize| {
                slabs.iter().filter(is_in_the_way).any(|it| it.stop == Stop { index: index as u16, ..slab.stop })
            };
            // To start a lift does not get it out of the way.
            if (0..if table.gives_way { table.poses.len() } else { table.unprompted }).all(blocks_at) {
                return (true, true);
            }
        }
        (false, is_contested)
    }

    /// All that a span offers, the fixed floor or the water first.
    pub fn stances(&mut self, column: IVec2, id: usize) -> SmallVec<[Stance; 2]> {
        let hazards = self.hazards(column, id);
        let (span, slabs) = (self.field.span(id), self.scenery.slabs(column));
        let fixed = match hazards.water_top {
            Some(top) if top > span.floor + 1.0 || !span.is_ground => (Footing::Water, (top - 0.05).min(span.ceiling)),
            _ if span.is_ground => (Footing::Floor, span.floor),
            _ => (Footing::None, span.floor.max(-1000.0)),
        };
        let is_deck = |slab: &&Slab| {
            slab.high > span.floor - HAIR
                && slab.high <= span.ceiling
                && !self.scenery.timetables[usize::from(slab.stop.mover)].gives_way
        };
        let decks = slabs.iter().filter(is_deck).map(|slab| (Footing::Deck(slab.stop), slab.high));
        // To stand on a floor that a lift lies flush with is to stand on the lift.
        let is_flush_lift = |slab: &Slab| {
            (slab.high - fixed.1).abs() < 0.1
                && self.scenery.timetables[usize::from(slab.stop.mover)].is_ridden
                && self.can_board(Footing::Floor, Footing::Deck(slab.stop))
        };
        let fixed = Some(fixed).filter(|_| !slabs.iter().any(is_flush_lift));
        let stances = fixed.into_iter().chain(decks).filter_map(|(footing, height)| {
            let own = if let Footing::Deck(stop) = footing { Some(stop) } else { None };
            let (is_blocked, is_contested) = self.crowding(slabs, height, own);
            let costs = [
                (hazards.harm_top.is_some_and(|top| height < top), COST_OF_HARM),
                (is_contested, COST_OF_A_MOVER),
                (footing == Footing::Water, COST_OF_SWIMMING),
            ];
            let cost = costs.into_iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum();
            (!is_blocked).then_some(Stance { column, span: id, footing, height, cost, is_contested })
        });
        stances.collect()
    }

    /// Whether a player on one footing can count on finding another where it is planned to be.
    pub fn can_board(&self, from: Footing, to: Footing) -> bool {
        let Footing::Deck(stop) = to else { return true };
        from == to || usize::from(stop.index) < self.scenery.timetables[usize::from(stop.mover)].unprompted
    }

    /// Whether a mover stays for good in the way of a body that passes at this height, or falls to it from another.
    pub fn is_barred(&self, column: IVec2, low: f64, high: f64) -> bool {
        let slabs = self.scenery.slabs(column);
        !slabs.is_empty() && [low, (low + high) / 2.0, high].into_iter().any(|at| self.crowding(slabs, at, None).0)
    }

    /// What a player who is put here comes to stand on, and failing that the nearest stance around.
    pub fn stance_under(&mut self, feet: DVec3, game: Option<&Simulation>) -> Option<Stance> {
        let middle = LATTICE.nearest(feet);
        let mut found = Vec::new();
        for column in (ColumnRect { min: middle - 2, max: middle + 2 }).columns() {
            for span in self.field.spans_between(column, feet.z - 0.5, feet.z + 1.0) {
                found.extend(self.stances(column, span));
            }
        }
        let is_there = |stance: &Stance| match (stance.footing, game) {
            (Footing::Deck(stop), Some(game)) => {
                game.mover(stop.mover.into()).is_some_and(|mover| is_same_stop(&mover.pose, &self.scenery.pose(stop)))
            }
            (Footing::None, _) => false,
            (footing, _) => footing == Footing::Water || stance.height <= feet.z + 1.0,
        };
        let distance = |stance: &Stance| {
            let depth =
                if stance.footing == Footing::Water { feet.z - stance.height } else { (feet.z - stance.height).abs() };
            LATTICE.point(stance.column).distance(feet.truncate())
                + depth.max(0.0) * if game.is_some() { 1.0 } else { 0.02 }
        };
        found.into_iter().filter(is_there).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
