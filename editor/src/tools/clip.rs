//! Cutting the selected brushes along a line that is dragged across them.

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};
use ozone_engine::geometry::{Aabb, Plane};

use super::{
    Drag, PendingOutline, SnappedPoint, Tool, ToolContext, ToolPreview, ToolResponse, ToolView,
    handles::{Handle, HandleKind, MOST_OBJECTS},
};
use crate::{
    edit::solid::{BrushGeometry, clipped},
    input::Pointer,
    options::KeptSide,
};

#[derive(Default)]
pub struct ClipTool {
    line: Option<ClipLine>,
    /// The end that is dragged, and where it was at the start.
    dragged_end: usize,
    dragged_from: DVec3,
}

/// The cut is the plane through both ends that also runs along the normal of the surface that they were drawn on.
#[derive(Clone, Copy)]
struct ClipLine {
    ends: [DVec3; 2],
    surface_normal: DVec3,
}

impl ClipLine {
    /// The planes behind which the kept parts lie.
    fn planes(&self, kept: KeptSide) -> Vec<Plane> {
        let [from, to] = self.ends;
        let Some(normal) = (to - from).cross(self.surface_normal).try_normalize() else { return Vec::new() };
        let plane = Plane::through(from, normal);
        match kept {
            KeptSide::Behind => vec![plane],
            KeptSide::Front => vec![plane.flipped()],
            KeptSide::Both => vec![plane, plane.flipped()],
        }
    }
}

impl Tool for ClipTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        if let Some(&Handle { kind: HandleKind::ClipPoint(end), at, .. }) = handle {
            self.dragged_end = end;
            self.dragged_from = at;
        } else if context.session.has_selection() {
            let SnappedPoint { point, normal } = context.view().surface_under(start.at);
            self.line = Some(ClipLine { ends: [point; 2], surface_normal: normal });
            self.dragged_end = 1;
            self.dragged_from = point;
        } else {
            return Ok(ToolResponse::Ignored);
        }
        context.session.begin("Clip");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let Some(line) = &mut self.line else { return Ok(()) };
        let surface = Plane::through(self.dragged_from, line.surface_normal);
        if let Some(point) = context.viewport.ray(drag.now.at).meets(surface) {
            line.ends[self.dragged_end] = SnappedPoint::snapped(context.options, point, line.surface_normal).point;
        }
        Ok(())
    }

    fn handles(&self, view: &ToolView, _: Aabb) -> Vec<Handle> {
        let ends = self.line.iter().flat_map(|line| line.ends).enumerate();
        ends.filter_map(|(end, at)| Handle::dot(&view.viewport, HandleKind::ClipPoint(end), at)).collect()
    }

    fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        (!at.keys.shift).then(|| ToolPreview::GridPoint(view.surface_under(at.at)))
    }

    fn pending(&self, view: &ToolView) -> Option<PendingOutline> {
        let line = self.line?;
        let planes = line.planes(view.options.kept_side);
        let brushes = view.session.selected_brushes().filter_map(|brush| view.session.writer(brush.line()));
        let mut polygons = Vec::new();
        for brush in brushes.take(MOST_OBJECTS) {
            let parts = planes.iter().filter_map(|plane| clipped(&brush, *plane).ok().flatten());
            polygons.extend(parts.filter_map(|part| BrushGeometry::of(&part)).flat_map(|solid| solid.polygons));
        }
        Some(PendingOutline { polygons, line: line.ends })
    }

    fn has_pending(&self) -> bool {
        self.line.is_some()
    }

    fn confirm(&mut self, context: &mut ToolContext) -> Result<()> {
        let planes = self.line.map(|line| line.planes(context.options.kept_side)).unwrap_or_default();
        ensure!(!planes.is_empty(), "drag a line across the selection with the Clip tool first");
        let assets = context.session.world().assets().clone();
        let textures = context.options.texture_keeper(&assets);
        context.session.split_selected_brushes("Clip", |brush| {
            let mut parts = Vec::new();
            for plane in &planes {
                parts.extend(clipped(brush, *plane)?);
            }
            parts.dedup();
            parts.iter_mut().try_for_each(|part| textures.carry(brush, part, DAffine3::IDENTITY))?;
            Ok(parts)
        })?;
        self.line = None;
        Ok(())
    }

    fn dismiss(&mut self) {
        self.line = None;
    }
}
