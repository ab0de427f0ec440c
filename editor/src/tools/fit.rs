//! Fits a drawn liquid into the pit under it, and a drawn ladder to its wall.

use glam::{DVec3, UVec2};
use ozone_engine::{
    geometry::TraceRay,
    world::{Brush, TraceFilter, TraceHit, World, grid},
};

use crate::edit::{Z_AXIS, rounded, shapes::DrawnBox};

/// How far under the rim a liquid's surface lies.
const SURFACE_DROP: f64 = 0.25;
const DEEPEST_PIT: f64 = 64.0;
const TERRAIN_MARGIN: f64 = 1.0;
/// Along each side, in the search for the bottom.
const DEPTH_SAMPLES: u32 = 7;
/// How far beyond the drawn box a ladder looks for its wall.
const WALL_REACH: f64 = 1.0;

/// The side of a solid that faces the ray.
fn solid_along(world: &World, origin: DVec3, direction: DVec3, reach: f64) -> Option<TraceHit> {
    let filter =
        TraceFilter { brush: &Brush::is_solid, hits_back_faces: false, hits_solid_props: false, ..TraceFilter::SOLID };
    world.trace(TraceRay { origin, direction, reach }, &filter)
}

/// A box that was drawn on the ground, across a pit, fills that pit instead.
pub fn into_pit(world: &World, span: DrawnBox) -> DrawnBox {
    let DrawnBox { mut bounds, normal, .. } = span;
    let rim = bounds.min.z;
    let bottom_at = |at: UVec2| {
        let share = (at.as_dvec2() + 0.5) / f64::from(DEPTH_SAMPLES);
        let above = bounds.min + (bounds.size().truncate() * share).extend(SURFACE_DROP);
        let hit = solid_along(world, above, DVec3::NEG_Z, DEEPEST_PIT).filter(|_| world.solid_at(above).is_none())?;
        // Terrain may be lower between the samples.
        let margin = if hit.face.is_none() { TERRAIN_MARGIN } else { 0.0 };
        (rim - hit.point.z > 1.5 * SURFACE_DROP).then_some(hit.point.z - margin)
    };
    let bottom = grid(UVec2::ZERO, UVec2::splat(DEPTH_SAMPLES)).filter_map(bottom_at).reduce(f64::min);
    if let Some(bottom) = bottom.filter(|_| normal == DVec3::Z) {
        bounds.min.z = rounded::<3>(bottom);
        bounds.max.z = rim - SURFACE_DROP;
    }
    DrawnBox { bounds, ..span }
}

/// Gives the box a level normal, and puts its back on the nearest wall that lies that way. From above, it also
/// reaches from the floor to the wall's top.
pub fn against_wall(world: &World, span: DrawnBox) -> DrawnBox {
    let DrawnBox { mut bounds, .. } = span;
    let (centre, size) = (bounds.centre(), bounds.size());
    let is_from_above = span.axis() == Z_AXIS;
    let axis = if is_from_above { size.truncate().min_position() } else { span.axis() };
    let reach = size[axis] / 2.0 + WALL_REACH;
    let hits = [1.0, -1.0].into_iter().filter_map(|sign| solid_along(world, centre, DVec3::AXES[axis] * sign, reach));
    let Some(wall) = hits.min_by(|a, b| a.distance.total_cmp(&b.distance)) else {
        return DrawnBox { normal: if is_from_above { DVec3::AXES[axis] } else { span.normal }, ..span };
    };
    let normal = DVec3::AXES[axis] * wall.normal[axis].signum();
    bounds.min[axis] = rounded::<3>(wall.point[axis]);
    bounds.max[axis] = bounds.min[axis];
    if let Some(brush) = world.brush(wall.object).filter(|_| is_from_above) {
        bounds.max.z = brush.bounds().max.z;
    }
    DrawnBox { bounds, normal, ..span }
}
