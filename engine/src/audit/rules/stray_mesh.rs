//! A prop outside the box around all zones, which is usually a slip in a coordinate.

use super::{Finding, Subject};
use crate::{
    document::Kind,
    geometry::Aabb,
    problem::Fault,
    world::{Brush, ZoneKind},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let scenery = subject.world.scenery();
    if scenery.zones.is_empty() {
        return Vec::new();
    }
    let mut extent = Aabb::enclosing(scenery.zones.iter().map(|zone| zone.bounds));
    // Only a sky zone is meant to cover the map. A pool says nothing of where the map ends.
    if scenery.zones.iter().all(|zone| zone.kind != ZoneKind::Sky) {
        let ground = subject.world.brushes().map(Brush::bounds).chain(scenery.terrains.iter().map(|(_, t)| t.bounds()));
        extent = extent.union(&Aabb::enclosing(ground));
    }
    let strays = subject.all(&[Kind::StaticMesh]).filter(|mesh| !extent.grown(1.0).contains(mesh.statement.position()));
    let hint =
        format!("the world spans {:.0} to {:.0}; move the mesh in, or widen the sky zone", extent.min, extent.max);
    let fault = |span| Fault::warning("stray-mesh", span, "this mesh is outside every zone").hint(&hint);
    strays.map(|mesh| mesh.finding(fault(mesh.position_span()))).collect()
}
