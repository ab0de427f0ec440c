//! Pasting, linking path nodes, and the statements that have no place.

use anyhow::{Result, ensure};
use glam::DVec2;
use ozone_engine::document::{ArgId, Kind, parse_line};

use crate::{
    edit::{names, transform::Transform},
    options::{EditorOptions, Flag},
    session::Session,
    tools::ToolContext,
};

/// At a place in the pane, or else where it was copied from.
pub fn paste(context: &mut ToolContext, text: &str, at: Option<DVec2>) -> Result<()> {
    ensure!(text.lines().any(|line| parse_line(line).statement.is_some()), "the clipboard holds no OZONE statement");
    let surface = at.map(|at| context.view().surface_under(at));
    let is_flat = context.viewport.flat_axis().is_some();
    let options = context.options;
    context.session.step("Paste", |session| {
        session.paste("Paste", text);
        let Some((surface, bounds)) = surface.zip(session.selection_bounds()) else { return Ok(()) };
        let axis = surface.axis();
        let resting_side = bounds.centre() - surface.normal * bounds.size() / 2.0;
        let mut offset = options.snapped(surface.point - bounds.centre());
        offset[axis] = if is_flat { 0.0 } else { surface.point[axis] - resting_side[axis] };
        session.change(
            "Paste",
            &session.selected(),
            options.transformer(session.world().assets(), Transform::Move(offset)),
        )
    })
}

/// A level has one line of rules and one of weather. This adds the line if it is missing, and opens the Level tab.
pub fn show_level_line(session: &mut Session, options: &mut EditorOptions, kind: Kind) -> Result<()> {
    let lines = session.level_lines();
    let line = if kind == Kind::Weather { lines.weather } else { lines.info };
    if line.is_none() {
        session.add_level_line(kind)?;
    }
    options.set(Flag::Inspector, true);
    options.set(Flag::Level, true);
    Ok(())
}

/// Each selected path node leads to the next in the file.
pub fn link_nodes(session: &mut Session) -> Result<()> {
    let markers = session.selected().into_iter().filter_map(|line| session.markers().get(line).cloned());
    let nodes: Vec<_> = markers.filter(|marker| marker.kind == Kind::PathNode).collect();
    ensure!(nodes.len() >= 2, "select two or more path nodes");
    session.step("Link path nodes", |session| {
        for (node, next) in nodes.iter().zip(&nodes[1..]) {
            session.change("Link", &[node.line], |_, line| names::add(line, ArgId::Next, &next.label))?;
        }
        Ok(())
    })
}
