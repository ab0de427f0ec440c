//! Moving the corners and edges of the selected brushes.

use anyhow::Result;
use glam::DVec3;
use ozone_engine::geometry::Aabb;

use super::{
    Drag, Tool, ToolContext, ToolResponse, ToolView,
    handles::{Handle, HandleKind, MOST_OBJECTS},
    plane_drag::PlaneDrag,
};
use crate::{
    edit::{format_vector, solid},
    input::Pointer,
};

/// Corners that are seen nearer together than this move as one.
const SAME_PLACE: f64 = 1e-3;

#[derive(Default)]
pub struct VertexTool {
    grabbed: Vec<DVec3>,
    plane: Option<PlaneDrag>,
}

impl Tool for VertexTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        let (name, points) = match handle {
            Some(&Handle { kind: HandleKind::Vertex, at, .. }) => ("Move vertex", vec![at]),
            Some(&Handle { kind: HandleKind::Edge(ends), .. }) => ("Move edge", ends.to_vec()),
            _ => return Ok(ToolResponse::Ignored),
        };
        self.grabbed = corners_seen_at(&context.view(), &points);
        self.plane = Some(PlaneDrag::new(points[0], start));
        context.session.begin(name);
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let Some(plane) = &mut self.plane else { return Ok(()) };
        let offset = plane.follow_to_grid(&context.viewport, drag.now, context.options);
        let assets = context.session.world().assets().clone();
        let textures = context.options.texture_keeper(&assets);
        context.session.change_originals(&drag.lines, |_, line| textures.move_corners(line, &self.grabbed, offset))?;
        drag.readout = format_vector(plane.from + offset, ", ");
        Ok(())
    }

    fn handles(&self, view: &ToolView, _: Aabb) -> Vec<Handle> {
        let mut handles = Vec::new();
        for brush in view.session.selected_brushes().filter(|brush| brush.shape().has_volume()).take(MOST_OBJECTS) {
            let polygons = || brush.whole().faces().iter().map(|face| &face.polygon);
            for (a, b) in polygons().flat_map(|polygon| polygon.edges()) {
                // Each edge belongs to two polygons, which run along it opposite ways.
                if a.to_array() < b.to_array() {
                    handles.extend(Handle::dot(&view.viewport, HandleKind::Edge([a, b]), a.midpoint(b)));
                }
            }
            for corner in solid::corners(polygons()) {
                handles.extend(Handle::dot(&view.viewport, HandleKind::Vertex, corner));
            }
        }
        handles
    }
}

/// The selection's corners at these points and, in 2D, those behind them.
fn corners_seen_at(view: &ToolView, points: &[DVec3]) -> Vec<DVec3> {
    let seen_axes = DVec3::ONE - view.viewport.flat_axis().map_or(DVec3::ZERO, |axis| DVec3::AXES[axis]);
    let faces = view.session.selected_brushes().flat_map(|brush| brush.whole().faces());
    let mut corners = solid::corners(faces.map(|face| &face.polygon));
    corners.retain(|corner| points.iter().any(|point| ((corner - point) * seen_axes).length() < SAME_PLACE));
    corners
}
