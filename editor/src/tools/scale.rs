//! Resizing the selection by a side or a corner of its box.

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{document::LineId, geometry::Aabb};

use super::{
    Drag, Tool, ToolContext, ToolResponse, ToolView,
    handles::{Handle, HandleKind},
};
use crate::{
    edit::{around_a_box, transform::Transform},
    input::Pointer,
};

/// In points. On a thinner wall, the dots would cover all that there is to drag.
const THINNEST_WITH_SIDES: f64 = 20.0;

#[derive(Default)]
pub struct ScaleTool {
    /// Whether it shares the selection with the move gizmo.
    is_sides_only: bool,
    grabbed: Option<GrabbedSide>,
}

#[derive(Clone, Copy)]
struct GrabbedSide {
    /// Of the selection when the drag began.
    bounds: Aabb,
    side: DVec3,
}

impl ScaleTool {
    /// It has no corners, and sides only on zones, and on brushes in 2D.
    pub fn sides_only() -> Self {
        Self { is_sides_only: true, grabbed: None }
    }
}

impl Tool for ScaleTool {
    fn press(&mut self, context: &mut ToolContext, _: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        let Some(&Handle { kind: HandleKind::Side(side), .. }) = handle else { return Ok(ToolResponse::Ignored) };
        self.grabbed = context.session.selection_bounds().map(|bounds| GrabbedSide { bounds, side });
        context.session.begin("Scale");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let scale = self.grabbed.and_then(|grabbed| grabbed.stretch(&context.view(), drag));
        if self.is_sides_only {
            // A wall that is made longer should show more bricks, not longer ones.
            drag.set_transform_with_lock(context, scale, false)
        } else {
            drag.set_transform(context, scale)
        }
    }

    fn handles(&self, view: &ToolView, selection: Aabb) -> Vec<Handle> {
        if self.is_sides_only && !has_sides_while_selecting(view) || view.session.is_lone_instance() {
            return Vec::new();
        }
        let size = selection.size();
        let is_free = |axis: usize| Some(axis) != view.viewport.flat_axis() && size[axis] > 0.0;
        let free_axes = DVec3::from_array([0, 1, 2].map(|axis| f64::from(is_free(axis))));
        let thinnest = THINNEST_WITH_SIDES * view.viewport.scale_at(view.gizmo_centre(selection));
        let mut handles = Vec::new();
        for side in around_a_box().filter(|side| *side * free_axes == *side) {
            let is_side = side.length_squared() == 1.0;
            let is_corner = side.abs() == free_axes;
            let is_shown =
                if self.is_sides_only { is_side && (size * side).length() > thinnest } else { is_side || is_corner };
            if is_shown {
                handles.extend(Handle::dot(
                    &view.viewport,
                    HandleKind::Side(side),
                    selection.centre() + size / 2.0 * side,
                ));
            }
        }
        handles
    }
}

fn has_sides_while_selecting(view: &ToolView) -> bool {
    let session = view.session;
    let is_volume = |line: &LineId| session.markers().get(*line).is_some_and(|marker| marker.is_volume());
    let is_brush_in_2d = view.viewport.flat_axis().is_some() && session.has_selected_brush();
    is_brush_in_2d || session.selection().selected.iter().all(is_volume)
}

impl GrabbedSide {
    /// The opposite side stays. Shift keeps the proportions, and so does a corner in 3D.
    fn stretch(self, view: &ToolView, drag: &Drag) -> Option<Transform> {
        let Self { bounds, side } = self;
        let reach = bounds.size() / 2.0 * side;
        let handle = bounds.centre() + reach;
        let along = |direction: DVec3| Some(direction * drag.distance_along(&view.viewport, handle, direction)?);
        let is_diagonal = side.abs() == DVec3::ONE;
        let travel = if is_diagonal {
            along(reach.normalize())?
        } else {
            DVec3::AXES.into_iter().filter(|axis| axis.dot(side) != 0.0).map(along).sum::<Option<DVec3>>()?
        };
        let smallest = bounds.size().min(DVec3::splat(view.options.grid));
        let size = (bounds.size() + view.options.snapped(travel) * side).max(smallest);
        let mut factors = DVec3::select(side.cmpne(DVec3::ZERO), size / bounds.size(), DVec3::ONE);
        if is_diagonal || drag.now.keys.shift {
            factors = DVec3::splat(factors[reach.abs().max_position()]);
        }
        Some(Transform::Scale { pivot: bounds.centre() - reach, factors })
    }
}
