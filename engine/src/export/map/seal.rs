//! A map compiler needs a level to be closed, and ours need not be. An open one gets a box of sky around it.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{
    geometry::{Aabb, TraceRay, sin_cos_degrees},
    quake::units::UNITS,
    world::{Brush, ObjectId, TraceFilter, World},
};

const MOST_ORIGINS: usize = 64;
const RAYS: u32 = 1024;
/// In Quake's units: the walls' grid and thickness, and the least room inside them.
const GRID: f64 = 64.0;
const ROOM: f64 = 256.0;

/// Whether a ray from any of the places gets past all the `walls`.
pub fn is_open(world: &World, walls: &FxHashSet<ObjectId>, places: &[DVec3]) -> bool {
    let is_open_from = |origin: &DVec3| {
        let is_wall = |brush: &Brush| walls.contains(&brush.id());
        let filter = TraceFilter { brush: &is_wall, terrain: None, hits_solid_props: false, ..TraceFilter::SOLID };
        let escapes =
            |direction| world.trace(TraceRay { origin: *origin, direction, reach: f64::INFINITY }, &filter).is_none();
        (0..RAYS).map(spread_direction).any(escapes)
    };
    places.par_iter().step_by(places.len().div_ceil(MOST_ORIGINS).max(1)).any(is_open_from)
}

/// On a Fibonacci spiral.
fn spread_direction(index: u32) -> DVec3 {
    let z = 1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(RAYS);
    let (sin, cos) = sin_cos_degrees(f64::from(index) * 180.0 * (3.0 - 5.0_f64.sqrt()));
    DVec3::new(cos, sin, 0.0) * (1.0 - z * z).sqrt() + DVec3::Z * z
}

pub fn walls_around(level: Aabb) -> impl Iterator<Item = Aabb> {
    let (level, step) = (level.grown(ROOM / UNITS), GRID / UNITS);
    let inner = Aabb { min: (level.min / step).floor() * step, max: (level.max / step).ceil() * step };
    (0..3).flat_map(move |axis| {
        let (mut low, mut high) = (inner.grown(step), inner.grown(step));
        low.max[axis] = inner.min[axis];
        high.min[axis] = inner.max[axis];
        [low, high]
    })
}
