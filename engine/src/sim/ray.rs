//! Lines against the true solids: what shots hit and what blocks sight.

use glam::DVec3;

use crate::{
    geometry::{Aabb, Polygon},
    world::World,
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
    /// A long line's own box would hold most of a heightmap.
    const TERRAIN_PIECE: f64 = 2.0;
    let (run, mut first) = (to - from, None::<Strike>);
    let mut test = |polygon: &Polygon, is_fixed| {
        let is_first = |fraction: &f64| *fraction <= 1.0 && first.is_none_or(|first| *fraction < first.fraction);
        if let Some(fraction) = polygon.ray_hit(from, run).filter(is_first) {
            let normal = polygon.plane.normal * -polygon.plane.normal.dot(run).signum();
            first = Some(Strike { fraction, normal, is_fixed });
        }
    };
    let is_crossed = |bounds: &Aabb| bounds.grown(1e-6).touches_segment(from, to);
    for brush in world.brushes_matching(is_crossed).filter(|brush| brush.is_solid() && brush.is_fixed()) {
        brush.carved().matching(is_crossed).for_each(|(_, face)| test(&face.polygon, true));
    }
    for (_, terrain) in world.scenery().terrains.iter().filter(|(_, terrain)| is_crossed(&terrain.bounds())) {
        let pieces = (run.length() / TERRAIN_PIECE).ceil().max(1.0);
        let boxes = (0..pieces as u32).map(|at| Aabb::of([at, at + 1].map(|at| from + run * f64::from(at) / pieces)));
        let triangles = boxes.flat_map(|bounds| terrain.triangles_near(bounds));
        triangles.filter_map(Polygon::new).for_each(|triangle| test(&triangle, true));
    }
    movers.iter().for_each(|face| test(face, false));
    first
}
