//! Moving the selection by dragging it or an arrow of its gizmo. With Ctrl, a copy moves.

use anyhow::Result;
use glam::{DVec2, DVec3};
use ozone_engine::geometry::Aabb;

use super::{
    Drag, Repeatable, SnappedPoint, Tool, ToolContext, ToolResponse, ToolView,
    handles::{Handle, HandleKind},
    plane_drag::PlaneDrag,
};
use crate::{
    edit::{FLOOR_NORMAL_Z, catalogue, transform::Transform},
    input::Pointer,
    view::{cast, pick},
};

/// From the gizmo's centre, in points.
const ARROW_TAIL: f64 = 18.0;
const ARROW_TIP: f64 = 72.0;
/// An arrow that shows shorter than this points at the eye, and cannot be dragged.
const SHORTEST_ARROW: f64 = 12.0;

#[derive(Default)]
pub struct TranslateTool {
    has_gizmo: bool,
    constraint: Option<MoveConstraint>,
}

enum MoveConstraint {
    Plane(PlaneDrag),
    Axis {
        direction: DVec3,
        through: DVec3,
    },
    /// `foot` stays on the floor that is under the pointer, once that is shifted by `screen_offset`.
    Floor {
        foot: DVec3,
        screen_offset: DVec2,
    },
}

impl TranslateTool {
    pub fn with_gizmo() -> Self {
        Self { has_gizmo: true, constraint: None }
    }
}

impl Tool for TranslateTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        let constraint = if let Some(&Handle { kind: HandleKind::Arrow(axis), at, .. }) = handle {
            MoveConstraint::Axis { direction: DVec3::AXES[axis], through: at }
        } else if let Some(hit) = pick::grab_point(context.session, &context.viewport, start.at) {
            along_floor(&context.view(), start).unwrap_or(MoveConstraint::Plane(PlaneDrag::new(hit.point, start)))
        } else {
            return Ok(ToolResponse::Ignored);
        };
        self.constraint = Some(constraint);
        context.session.begin("Move");
        if start.keys.ctrl {
            context.session.duplicate();
            context.repeat.record(context.session, Repeatable::Duplicate);
        }
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let ToolView { session, options, viewport, .. } = context.view();
        let offset = match &mut self.constraint {
            Some(MoveConstraint::Plane(plane)) => Some(options.snapped(plane.follow(&viewport, drag.now))),
            Some(MoveConstraint::Axis { direction, through }) => {
                let distance = drag.distance_along(&viewport, *through, *direction);
                distance.map(|distance| *direction * options.step(distance))
            }
            Some(MoveConstraint::Floor { foot, screen_offset }) => {
                let ray = viewport.ray(drag.now.at + *screen_offset);
                let hit = cast::surface(session, ray, &|line| !session.is_selected(line) && session.is_ground(line));
                let floor = hit.filter(|hit| hit.normal.z > FLOOR_NORMAL_Z);
                floor.map(|floor| SnappedPoint::snapped(options, floor.point, floor.normal).point - *foot)
            }
            None => None,
        };
        drag.set_transform(context, offset.map(Transform::Move))
    }

    fn handles(&self, view: &ToolView, selection: Aabb) -> Vec<Handle> {
        if !self.has_gizmo {
            return Vec::new();
        }
        let centre = view.gizmo_centre(selection);
        let scale = view.viewport.scale_at(centre);
        let arrow = |axis: usize| {
            let ends = [ARROW_TAIL, ARROW_TIP].map(|points| centre + DVec3::AXES[axis] * points * scale);
            Handle::line(&view.viewport, HandleKind::Arrow(axis), centre, ends)
        };
        let arrows = (0..3).filter(|axis| Some(*axis) != view.viewport.flat_axis()).filter_map(arrow);
        arrows.filter(|arrow| arrow.path[0].distance(arrow.path[1]) > SHORTEST_ARROW).collect()
    }
}

/// In 3D, a lone entity that stands follows the floor.
fn along_floor(view: &ToolView, start: Pointer) -> Option<MoveConstraint> {
    let [line] = view.session.selected()[..] else { return None };
    let writer = view.session.writer(line)?;
    let statement = writer.statement();
    if view.viewport.flat_axis().is_some() || start.keys.alt || !catalogue::stands(statement.kind()) {
        return None;
    }
    let foot = statement.position() - DVec3::Z * catalogue::lift(statement.kind());
    Some(MoveConstraint::Floor { foot, screen_offset: view.viewport.project(foot)? - start.at })
}
