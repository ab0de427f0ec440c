//! Lines against the true solids: what shots hit and what blocks sight.

use glam::DVec3;

use crate::{
    geometry::{Polygon, PolygonHit, TraceRay},
    world::{TraceFilter, World},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    /// Of the way along the line.
    pub fraction: f64,
    /// Toward where the line came from.
    pub normal: DVec3,
    pub is_fixed: bool,
}

/// The first fixed solid, heightmap or face of `movers` between two points.
pub fn cast(world: &World, movers: &[Polygon], from: DVec3, to: DVec3) -> Option<Strike> {
    let ray = TraceRay::between(from, to);
    let fixed = world.trace(ray, &TraceFilter::SOLID);
    let fixed = fixed.map(|hit| Strike { fraction: hit.distance, normal: hit.normal, is_fixed: true });
    let moving = PolygonHit::nearest(movers.iter().filter_map(|face| ray.hit(face, true)));
    let moving = moving.filter(|hit| fixed.is_none_or(|fixed| hit.distance < fixed.fraction));
    moving.map(|hit| Strike { fraction: hit.distance, normal: hit.normal, is_fixed: false }).or(fixed)
}
