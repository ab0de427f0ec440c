//! A prop outside the box around all zones, which is usually a slip in a coordinate.

use super::{AuditContext, Finding};
use crate::{
    document::Kind,
    geometry::Aabb,
    problem::Fault,
    world::{Brush, ZoneKind},
};

/// A mesh may stand this far outside.
const MARGIN: f64 = 1.0;

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let lists = context.world.entity_lists();
    if lists.zones.is_empty() {
        return Vec::new();
    }
    let mut extent = Aabb::enclosing(lists.zones.iter().map(|zone| zone.bounds));
    // Only a sky zone is meant to cover the map. A pool says nothing of where the map ends.
    if lists.zones.iter().all(|zone| zone.kind != ZoneKind::Sky) {
        let ground = context.world.brushes().map(Brush::bounds).chain(lists.terrains.iter().map(|(_, t)| t.bounds()));
        extent = extent.union(&Aabb::enclosing(ground));
    }
    let strays =
        context.all(&[Kind::StaticMesh]).filter(|mesh| !extent.grown(MARGIN).contains(mesh.statement.position()));
    let hint =
        format!("the world spans {:.0} to {:.0}; move the mesh in, or widen the sky zone", extent.min, extent.max);
    let fault = |span| Fault::warning("stray-mesh", span, "this mesh is outside every zone").hint(&hint);
    strays.map(|mesh| mesh.finding(fault(mesh.position_span()))).collect()
}
