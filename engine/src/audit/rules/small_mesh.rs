//! A model that is placed so small that it was probably made in other units.

use super::{AuditContext, Finding};
use crate::{
    document::{ArgId, Kind},
    problem::Fault,
    sim::Body,
    world::Entity,
};

/// Lanterns, bottles and bones are larger than this.
const SMALLEST_SIZE: f64 = 0.5;

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let world = context.world;
    let findings = context.all(&[Kind::StaticMesh, Kind::SkeletalMesh]).filter_map(|mesh| {
        let Some(Entity::Prop(prop)) = world.entity(mesh.line) else { return None };
        let size = prop.model().bounds().size().max_element() * prop.scale();
        if size >= SMALLEST_SIZE || world.assets().model(mesh.statement.text(ArgId::Path)).is_placeholder() {
            return None;
        }
        let message = format!("this mesh is less than {SMALLEST_SIZE} across");
        let player = Body::PLAYER_SIZE.z;
        let hint = format!("it measures {size:.2} and the player is {player} tall; raise `scale` if that is not meant");
        Some(mesh.finding(Fault::warning("small-mesh", mesh.statement.span_of(ArgId::Path), message).hint(hint)))
    });
    findings.collect()
}
