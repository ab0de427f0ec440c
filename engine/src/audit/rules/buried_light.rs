//! A lamp that is dark because it stands in a brush.

use std::cell::LazyCell;

use super::{AuditContext, Finding};
use crate::{document::Kind, geometry::Aabb, lighting::LightSurvey, problem::Fault, world::Entity};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let world = context.world;
    // Most worlds have no lamp in any brush, and need none.
    let survey = LazyCell::new(|| LightSurvey::new(world));
    let findings = context.all(&[Kind::PointLight, Kind::SpotLight]).filter_map(|source| {
        let Entity::Light(lamp) = world.entity(source.line)? else { return None };
        let near = world.brushes_touching(Aabb::of([lamp.position]));
        let holders =
            near.filter(|brush| brush.is_drawn() && brush.is_fixed() && world.is_inside(brush, lamp.position));
        // Any smaller one may be its fitting.
        let holder = holders.max_by_key(|brush| (brush.bounds().volume().to_bits(), world.csg_order(brush)))?;
        if context.is_left_uncut(holder) || !survey.is_buried(lamp) {
            return None;
        }
        let hint =
            format!("move it out of the brush on line {}, or give it shadow=0", context.line_number(holder.line()));
        let fault =
            Fault::warning("buried-light", source.position_span(), "this light is inside a solid, so it is dark");
        Some(source.finding(fault.hint(hint)))
    });
    findings.collect()
}
