//! Moving, turning, scaling and duplicating the selection by a key or a menu.

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use ozone_engine::{document::LineId, geometry::Aabb};
use rustc_hash::FxHashMap;

use crate::{
    edit::{
        Y_AXIS, catalogue,
        transform::{Transform, turning_pivot},
    },
    session::Session,
    tools::{Repeatable, ToolContext},
    view::{Ray, ScreenAxis, ScreenDirection, cast},
};

/// The search for a floor starts this far above a thing's centre, so one that is sunk a little comes up.
const DROP_HEADROOM: f64 = 0.5;

fn selection_bounds(context: &ToolContext) -> Result<Aabb> {
    context.session.selection_bounds().context("select something first")
}

fn perform(context: &mut ToolContext, name: &'static str, steps: &[Repeatable]) -> Result<()> {
    context.repeat.perform(context.session, context.options, name, steps)
}

pub fn transform(context: &mut ToolContext, transform: Transform) -> Result<()> {
    perform(context, transform.name(), &[Repeatable::Transform(transform)])
}

pub fn duplicate(context: &mut ToolContext) -> Result<()> {
    perform(context, "Duplicate", &[Repeatable::Duplicate])?;
    context.status.say("Duplicated in place: move the copy, then Repeat makes more");
    Ok(())
}

fn grid_step(context: &ToolContext, direction: ScreenDirection) -> Transform {
    Transform::Move(direction.in_world(&context.viewport) * context.options.grid)
}

pub fn nudge(context: &mut ToolContext, direction: ScreenDirection) -> Result<()> {
    transform(context, grid_step(context, direction))
}

pub fn nudge_copy(context: &mut ToolContext, direction: ScreenDirection) -> Result<()> {
    perform(context, "Duplicate", &[Repeatable::Duplicate, Repeatable::Transform(grid_step(context, direction))])
}

/// As seen in the pane, a positive angle turns it left, rolls it right or tips its top away.
pub fn turn(context: &mut ToolContext, about: ScreenAxis, degrees: f64) -> Result<()> {
    let direction = about.in_world(&context.viewport);
    let axis = direction.abs().max_position();
    // Roll runs the other way about its axis than pitch and yaw do.
    let sign = if axis == Y_AXIS { -direction[axis] } else { direction[axis] };
    let degrees = if about == ScreenAxis::Right { -degrees } else { degrees };
    let pivot = turning_pivot(selection_bounds(context)?, axis, context.options.grid);
    transform(context, Transform::Turn { pivot, axis, degrees: degrees * sign })
}

pub fn mirror(context: &mut ToolContext, along: ScreenAxis) -> Result<()> {
    let factors = 1.0 - 2.0 * along.in_world(&context.viewport).abs();
    transform(context, Transform::Scale { pivot: selection_bounds(context)?.centre(), factors })
}

/// About the middle of its base, so that it stays on the floor.
pub fn scale(context: &mut ToolContext, factor: f64) -> Result<()> {
    ensure!(!context.session.is_lone_instance(), "an instance cannot be scaled. Edit its prefab, or unlink it");
    let bounds = selection_bounds(context)?;
    transform(context, Transform::Scale { pivot: bounds.centre().with_z(bounds.min.z), factors: DVec3::splat(factor) })
}

pub fn snap_to_grid(context: &mut ToolContext) -> Result<()> {
    let grid = context.options.grid;
    move_each(context, "Snap to grid", |session, line| {
        let is_instance = session.world().prefabs().is_instance(line);
        let corner = if is_instance { session.writer(line)?.statement().position() } else { session.bounds(line)?.min };
        Some((corner / grid).round() * grid - corner)
    })
}

/// Each entity falls by itself; brushes fall together.
pub fn drop_to_floor(context: &mut ToolContext) -> Result<()> {
    let brushes = Aabb::enclosing(context.session.selected_brushes().map(|brush| brush.bounds()));
    move_each(context, "Drop to floor", |session, line| {
        let kind = session.kind(line)?;
        let own = session.bounds(line)?;
        let bounds = if kind.is_brush() { brushes } else { own };
        let ray = Ray { origin: bounds.centre() + DVec3::Z * DROP_HEADROOM, direction: DVec3::NEG_Z };
        let floor = cast::surface(session, ray, &|line| !session.is_selected(line) && session.is_ground(line))?;
        let lift = if catalogue::stands(kind) { catalogue::lift(kind) } else { 0.0 };
        Some(DVec3::Z * (floor.point.z + lift - bounds.min.z))
    })
}

fn move_each(
    context: &mut ToolContext,
    name: &'static str,
    offset_of: impl Fn(&Session, LineId) -> Option<DVec3>,
) -> Result<()> {
    let lines = context.session.selected();
    let offsets: FxHashMap<_, _> =
        lines.iter().map(|line| (*line, offset_of(context.session, *line).unwrap_or_default())).collect();
    let options = context.options;
    let assets = context.session.world().assets().clone();
    context
        .session
        .change(name, &lines, |id, line| options.transformer(&assets, Transform::Move(offsets[&id]))(id, line))
}
