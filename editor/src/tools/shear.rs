//! Leaning the selection by sliding a side of its box.

use anyhow::Result;
use glam::DVec3;
use ozone_engine::geometry::Aabb;

use super::{
    Drag, Tool, ToolContext, ToolResponse, ToolView,
    handles::{Handle, HandleKind},
};
use crate::{edit::transform::Transform, input::Pointer};

#[derive(Default)]
pub struct ShearTool {
    /// The selection's box when the drag began, and the outward direction of the side that was taken.
    grabbed: Option<(Aabb, DVec3)>,
}

impl Tool for ShearTool {
    fn press(&mut self, context: &mut ToolContext, _: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        let Some(&Handle { kind: HandleKind::Side(side), .. }) = handle else { return Ok(ToolResponse::Ignored) };
        self.grabbed = context.session.selection_bounds().map(|bounds| (bounds, side));
        context.session.begin("Shear");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let shear = self.grabbed.and_then(|(bounds, side)| shear(&context.view(), drag, bounds, side));
        drag.set_transform(context, shear)
    }

    fn handles(&self, view: &ToolView, selection: Aabb) -> Vec<Handle> {
        let size = selection.size();
        let axes = (0..3).filter(|axis| Some(*axis) != view.viewport.flat_axis() && size[*axis] > 0.0);
        let sides = axes.flat_map(|axis| [DVec3::AXES[axis], -DVec3::AXES[axis]]);
        let dot = |side| Handle::dot(&view.viewport, HandleKind::Side(side), selection.centre() + size / 2.0 * side);
        sides.filter_map(dot).collect()
    }
}

/// The opposite side stays. This one slides along the axis that, on the screen, runs most nearly the way of the drag.
fn shear(view: &ToolView, drag: &Drag, bounds: Aabb, side: DVec3) -> Option<Transform> {
    let viewport = &view.viewport;
    let reach = bounds.size() / 2.0 * side;
    let handle = bounds.centre() + reach;
    let likeness = |way: &DVec3| {
        let on_screen =
            viewport.project_segment(handle, handle + *way).map(|[from, to]| (to - from).normalize_or_zero());
        on_screen.unwrap_or_default().dot(drag.now.at - drag.start.at).abs()
    };
    let is_free = |axis: &usize| side[*axis] == 0.0 && Some(*axis) != viewport.flat_axis();
    let way =
        (0..3).filter(is_free).map(|axis| DVec3::AXES[axis]).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    let distance = view.options.step(drag.distance_along(viewport, handle, way)?);
    let axis = side.abs().max_position();
    Some(Transform::Shear { pivot: bounds.centre() - reach, axis, slope: way * distance / (2.0 * reach[axis]) })
}
