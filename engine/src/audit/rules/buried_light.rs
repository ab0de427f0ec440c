//! A light inside a solid.

use super::{Finding, Subject};
use crate::{
    document::Kind,
    problem::Fault,
    world::{Brush, Flags, World},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let findings = subject.all(&[Kind::PointLight, Kind::SpotLight]).filter_map(|light| {
        let solid =
            subject.solid_around(light.statement.position()).filter(|solid| !is_a_lamp(subject.world, solid))?;
        let hint = format!("move it out of the brush on line {}", subject.number(solid.line()));
        let fault = Fault::warning("buried-light", light.position_span(), "this light is inside a solid");
        Some(light.finding(fault.hint(hint)))
    });
    findings.collect()
}

/// A brush that shines or lets light through is put around a light on purpose, and a proxy is not seen at all.
fn is_a_lamp(world: &World, brush: &Brush) -> bool {
    let mut materials = brush.carved().faces().iter().map(|face| world.material(face));
    !brush.is_drawn() || materials.any(|m| !m.is_opaque() || m.flags.intersects(Flags::GLOW | Flags::UNLIT))
}
