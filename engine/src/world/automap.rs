//! The floors that a player has seen, and what a map draws of them.

use std::collections::BTreeSet;

use glam::{DVec3, IVec3};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Brush, TraceFilter, World};
use crate::{
    geometry::{Aabb, Plane, Polygon, TraceRay},
    math,
};

const CELL: f64 = 4.0;
/// Cells start a little below whole heights, so that a floor there is in one cell with the walls that stand on it.
const CELL_ORIGIN: DVec3 = DVec3::new(0.01, 0.01, -0.49);
const SIGHT: f64 = 64.0;
const DEEPEST_FLOOR: f64 = 24.0;
/// Room for this many is made at once.
const USUAL_CELLS: usize = 8192;
const RAYS_A_STEP: u64 = 4;
/// How far off a face it is asked whether there is room.
const CLEARANCE: f64 = 0.05;
/// Faces that look upward more than this are floors, and the rest that do not look down are walls.
const FLOOR_COSINE: f64 = 0.5;

/// A cube of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MapCell([i32; 3]);

/// The part of the map that is in one cell.
#[derive(Clone, Debug, Default)]
pub struct MapTile {
    pub floors: Vec<Polygon>,
    /// Seen from above, each is a line.
    pub walls: Vec<[DVec3; 2]>,
}

/// The cells whose floors have been seen, in order. A tree would allocate as they are found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Explored(#[serde(deserialize_with = "sorted_cells")] Vec<MapCell>);

fn sorted_cells<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<MapCell>, D::Error> {
    BTreeSet::deserialize(deserializer).map(Vec::from_iter)
}

impl Explored {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// From the bottom up.
    pub fn cells(&self) -> impl Iterator<Item = MapCell> {
        self.0.iter().copied()
    }

    pub fn has_any_in(&self, bounds: Aabb) -> bool {
        self.cells().any(|cell| cell.bounds().touches(&bounds))
    }

    /// Adds a few of the floors that lie under lines of sight, others in each step. `is_open` says whether no door
    /// is between two points.
    pub fn look_from(&mut self, world: &World, eye: DVec3, step: u64, is_open: impl Fn(DVec3, DVec3) -> bool) {
        self.0.reserve(USUAL_CELLS.saturating_sub(self.0.len()));
        let mut random = fastrand::Rng::with_seed(step);
        for _ in 0..RAYS_A_STEP {
            let direction = math::direction(random.f64() * std::f64::consts::TAU).extend(random.f64() * 0.5 - 0.2);
            let ray = TraceRay { origin: eye, direction: direction.normalize(), reach: SIGHT };
            let clear = world.trace(ray, &TraceFilter::SOLID).map_or(SIGHT, |hit| hit.distance - CLEARANCE);
            // A third go all the way, to find the narrow strips of floor along walls.
            let seen = ray.at(clear * (random.f64() * 1.5).min(1.0));
            let down = TraceRay { origin: seen, direction: DVec3::NEG_Z, reach: DEEPEST_FLOOR };
            let Some(floor) = world.trace(down, &TraceFilter::SOLID) else { continue };
            let cell = MapCell::at(floor.point);
            // A line of sight over a wall does not show what lies behind it.
            let is_in_view =
                || world.trace(TraceRay::between(eye, floor.point + DVec3::Z), &TraceFilter::SOLID).is_none();
            if let Err(place) = self.0.binary_search(&cell)
                && is_open(eye, seen)
                && is_in_view()
            {
                self.0.insert(place, cell);
            }
        }
    }
}

impl MapCell {
    fn at(point: DVec3) -> Self {
        let IVec3 { x, y, z } = ((point - CELL_ORIGIN) / CELL).floor().as_ivec3();
        Self([z, y, x])
    }

    pub fn bounds(self) -> Aabb {
        let [z, y, x] = self.0;
        let min = IVec3::new(x, y, z).as_dvec3() * CELL + CELL_ORIGIN;
        Aabb { min, max: min + CELL }
    }

    pub fn tile(self, world: &World) -> MapTile {
        let bounds = self.bounds();
        let is_solid = TraceFilter::SOLID.brush;
        let has_room = |point: DVec3| {
            let holds = |brush: &Brush| is_solid(brush) && world.is_inside(brush, point);
            !world.brushes_touching(Aabb::of([point])).any(holds)
        };
        let brushes = world.brushes_touching(bounds).filter(|brush| is_solid(brush));
        let faces = brushes.flat_map(|brush| brush.carved().touching(bounds).map(|(_, face)| face.polygon.clone()));
        let ground = world.entity_lists().terrains.iter().flat_map(|(_, terrain)| terrain.triangles_near(bounds));
        let mut tile = MapTile::default();
        for piece in faces.chain(ground.filter_map(Polygon::new)).filter_map(|face| clipped(face, bounds)) {
            let normal = piece.plane.normal;
            if normal.z < -FLOOR_COSINE || !has_room(piece.centre() + normal * CLEARANCE) {
                continue;
            }
            if normal.z > FLOOR_COSINE {
                tile.floors.push(piece);
            } else {
                let along = |point: &&DVec3| normal.cross(DVec3::Z).dot(**point);
                let first = piece.points.iter().min_by(|a, b| along(a).total_cmp(&along(b)));
                let last = piece.points.iter().max_by(|a, b| along(a).total_cmp(&along(b)));
                tile.walls.extend(first.zip(last).map(|(first, last)| [*first, *last]));
            }
        }
        tile.floors.sort_by(|a, b| a.centre().z.total_cmp(&b.centre().z));
        tile
    }
}

fn clipped(polygon: Polygon, bounds: Aabb) -> Option<Polygon> {
    let mut sides = DVec3::AXES.into_iter().flat_map(|axis| [(bounds.min, -axis), (bounds.max, axis)]);
    sides.try_fold(polygon, |rest, (corner, outward)| rest.split(&Plane::through(corner, outward)).1)
}
