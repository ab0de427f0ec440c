//! Shift+drag moves a face of the selection along its normal, with every selected face in the same plane.

use anyhow::Result;
use glam::{DVec2, DVec3};
use ozone_engine::geometry::{Plane, Polygon};

use super::{Drag, Tool, ToolContext, ToolPreview, ToolResponse, ToolView, handles::Handle};
use crate::{
    edit::solid,
    input::Pointer,
    view::{cast, distance_to_segment},
};

/// How far beside the selection's outline a drag still pulls, in points.
const OUTLINE_REACH: f64 = 24.0;
/// The sine of the angle below which a face is seen as a line.
const EDGE_ON: f64 = 0.01;

#[derive(Default)]
pub struct PullFaceTool {
    plane: Option<Plane>,
    grabbed_at: DVec3,
}

pub(super) struct GrabbedFace<'a> {
    pub polygon: &'a Polygon,
    pub at: DVec3,
}

impl Tool for PullFaceTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        if start.keys.shift
            && let Some(face) = face_to_pull(&context.view(), start.at)
        {
            *self = Self { plane: Some(face.polygon.plane), grabbed_at: face.at };
            context.session.begin("Pull face");
            return Ok(ToolResponse::Taken);
        }
        Ok(ToolResponse::Ignored)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let Some(plane) = self.plane else { return Ok(()) };
        let Some(distance) = drag.distance_along(&context.viewport, self.grabbed_at, plane.normal) else {
            return Ok(());
        };
        let distance = context.options.step(distance);
        let assets = context.session.world().assets().clone();
        let textures = context.options.texture_keeper(&assets);
        context.session.change_originals(&drag.lines, |_, line| {
            textures.reshape(line, |line| solid::pull(line, plane, distance))
        })?;
        drag.readout = format!("{distance:+}   {}", context.session.selection_size_text());
        Ok(())
    }

    /// With no face to pull, it shows the one that Shift+click would select.
    fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        if !at.keys.shift {
            return None;
        }
        let pulled = face_to_pull(view, at.at).map(|face| ToolPreview::Face(face.polygon.clone()));
        pulled.or_else(|| view.face_preview(at.at))
    }
}

/// The selection's face under the pointer. Beside the selection, and anywhere in 2D, it is the face behind the
/// nearest edge of the outline.
pub(super) fn face_to_pull<'a>(view: &ToolView<'a>, at: DVec2) -> Option<GrabbedFace<'a>> {
    let ToolView { session, viewport, .. } = *view;
    let ray = viewport.ray(at);
    let is_flat = viewport.flat_axis().is_some();
    let hits = session.selected_brushes().filter_map(|brush| cast::whole_hit(brush, ray));
    let hit = hits.min_by(|a, b| a.distance.total_cmp(&b.distance));
    if let Some(hit) = hit.filter(|_| !is_flat) {
        return Some(GrabbedFace { polygon: session.polygon(hit.face?)?, at: hit.point });
    }
    let is_turned_away = |plane: Plane| {
        if is_flat { plane.normal.dot(ray.direction).abs() < EDGE_ON } else { plane.distance(ray.origin) < 0.0 }
    };
    let mut nearest = None;
    let mut reach = if hit.is_some() { f64::INFINITY } else { OUTLINE_REACH };
    let polygons = session.selected_brushes().flat_map(|brush| brush.whole().faces()).map(|face| &face.polygon);
    for polygon in polygons.filter(|polygon| is_turned_away(polygon.plane)) {
        for (a, b) in polygon.edges() {
            let distance = viewport.project_segment(a, b).map_or(f64::INFINITY, |edge| distance_to_segment(at, edge));
            if distance < reach {
                reach = distance;
                nearest = Some(GrabbedFace { polygon, at: a.midpoint(b) });
            }
        }
    }
    nearest
}
