//! A model that is placed so small that it was probably made in other units.

use super::{Finding, Subject};
use crate::{
    document::Kind,
    problem::{Fault, Severity},
    world::Entity,
};

/// For a player who is 2.8 tall. Worlds have rocks and bottles between the two on purpose.
const TINY: f64 = 0.5;
const SMALL: f64 = 3.0;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let world = subject.world;
    let findings = subject.all(&[Kind::StaticMesh, Kind::SkeletalMesh]).filter_map(|mesh| {
        let Some(Entity::Prop(prop)) = world.entity(mesh.line) else { return None };
        let size = prop.model().bounds().size().max_element() * prop.scale();
        if size >= SMALL || world.assets().model(mesh.statement.text("path")).is_placeholder() {
            return None;
        }
        let (severity, limit) = if size < TINY { (Severity::Warning, TINY) } else { (Severity::Info, SMALL) };
        let message = format!("this mesh is less than {limit} across");
        let hint = format!("it measures {size:.2} and the player is 2.8 tall; raise `scale` if that is not meant");
        Some(mesh.finding(Fault::new(severity, "small-mesh", mesh.statement.span_of("path"), message).hint(hint)))
    });
    findings.collect()
}
