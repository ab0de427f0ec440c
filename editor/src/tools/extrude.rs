//! Ctrl+Shift+drag draws a face of the selection out into a new brush, with every selected face in the same plane.

use anyhow::Result;
use glam::DVec3;
use ozone_engine::world::Brush;

use super::{Drag, Tool, ToolContext, ToolResponse, handles::Handle, pull_face::face_to_pull};
use crate::{input::Pointer, session::SelectedFace};

#[derive(Default)]
pub struct ExtrudeTool {
    faces: Vec<SelectedFace>,
    grabbed_at: DVec3,
    normal: DVec3,
    distance: f64,
}

impl Tool for ExtrudeTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        let grabbed = (start.keys.shift && start.keys.ctrl).then(|| face_to_pull(&context.view(), start.at));
        let Some(grabbed) = grabbed.flatten() else { return Ok(ToolResponse::Ignored) };
        let normal = grabbed.polygon.plane.normal;
        let in_plane = |brush: &Brush| {
            let mut polygons = brush.whole().faces().iter().map(|face| &face.polygon);
            polygons.find(|polygon| polygon.shares_plane(grabbed.polygon))?;
            Some(SelectedFace { line: brush.line(), facet: brush.placement().direction_to_local(normal) })
        };
        let faces = context.session.selected_brushes().filter_map(in_plane).collect();
        *self = Self { faces, grabbed_at: grabbed.at, normal, distance: 0.0 };
        context.session.begin("Extrude");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let Some(distance) = drag.distance_along(&context.viewport, self.grabbed_at, self.normal) else {
            return Ok(());
        };
        let distance = context.options.step(distance).max(0.0);
        drag.readout = format!("{distance:+}");
        if std::mem::replace(&mut self.distance, distance) == distance {
            return Ok(());
        }
        context.session.cancel();
        context.session.begin("Extrude");
        if distance > 0.0 { context.session.extrude(&self.faces, distance) } else { Ok(()) }
    }
}
