//! A light inside a solid.

use super::{AuditContext, Finding};
use crate::{
    document::Kind,
    problem::Fault,
    world::{Brush, Flags, World},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let findings = context.all(&[Kind::PointLight, Kind::SpotLight]).filter_map(|light| {
        let solid = context.solid_around(light.statement.position())?;
        if is_a_lamp(context.world, solid) || context.is_left_uncut(solid) {
            return None;
        }
        let hint = format!("move it out of the brush on line {}", context.line_number(solid.line()));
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
