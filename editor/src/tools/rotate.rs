//! Turning the selection by a ring.

use anyhow::Result;
use glam::{DVec2, DVec3};
use ozone_engine::geometry::{Aabb, Plane};

use super::{
    Drag, Tool, ToolContext, ToolResponse, ToolView,
    handles::{Handle, HandleKind, circle},
};
use crate::{
    edit::{
        tidy,
        transform::{TURN_AXES, Transform, turning_pivot},
    },
    input::Pointer,
    view::Viewport,
};

/// In points.
const RING_RADIUS: f64 = 64.0;
/// The sine of the angle below which a ring is seen from its side.
const EDGE_ON: f64 = 0.25;

#[derive(Default)]
pub struct RotateTool {
    /// Of the ring that is dragged.
    pivot: DVec3,
    axis: usize,
}

impl Tool for RotateTool {
    fn press(&mut self, context: &mut ToolContext, _: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        let Some(&Handle { kind: HandleKind::Ring(axis), at, .. }) = handle else { return Ok(ToolResponse::Ignored) };
        *self = Self { pivot: at, axis };
        context.session.begin("Rotate");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let Self { pivot, axis } = *self;
        let degrees = self.degrees_between(&context.viewport, drag.start.at, drag.now.at);
        let turn = degrees.map(|degrees| Transform::Turn { pivot, axis, degrees: context.options.angle(degrees) });
        drag.set_transform(context, turn)
    }

    fn handles(&self, view: &ToolView, selection: Aabb) -> Vec<Handle> {
        let viewport = &view.viewport;
        let ring = |axis: usize| {
            let pivot = turning_pivot(selection, axis, view.options.grid);
            let spokes = TURN_AXES[axis].map(|spoke| DVec3::AXES[spoke] * RING_RADIUS * viewport.scale_at(pivot));
            Handle::line(viewport, HandleKind::Ring(axis), pivot, circle(pivot, spokes))
        };
        (0..3).filter(|axis| viewport.flat_axis().is_none_or(|flat| flat == *axis)).filter_map(ring).collect()
    }
}

impl RotateTool {
    /// The turn that takes one place in the pane to another.
    fn degrees_between(&self, viewport: &Viewport, from: DVec2, to: DVec2) -> Option<f64> {
        let [a, b] = TURN_AXES[self.axis];
        let normal = DVec3::AXES[self.axis];
        if viewport.ray(viewport.project(self.pivot)?).direction.dot(normal).abs() < EDGE_ON {
            // A ring seen from its side is rolled like a wheel, a degree for each point.
            let near = -viewport.camera.forward();
            let tangent = viewport.camera.axes.transpose() * (DVec3::AXES[b] * near[a] - DVec3::AXES[a] * near[b]);
            return Some((to - from).dot(DVec2::new(tangent.x, -tangent.y).normalize_or_zero()));
        }
        let spoke = |at: DVec2| {
            let offset = viewport.ray(at).meets(Plane::through(self.pivot, normal))? - self.pivot;
            Some(DVec2::new(offset[a], offset[b]))
        };
        let degrees = tidy(spoke(from)?.angle_to(spoke(to)?).to_degrees());
        degrees.is_finite().then_some(degrees)
    }
}
