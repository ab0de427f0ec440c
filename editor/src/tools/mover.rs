//! The handles of a mover: where it slides to, and what it turns about.

use anyhow::Result;
use ozone_engine::{
    document::{ArgId, Kind},
    geometry::Aabb,
    world::Motion,
};

use super::{
    Drag, Tool, ToolContext, ToolResponse, ToolView,
    handles::{Handle, HandleKind, MOST_OBJECTS},
    plane_drag::PlaneDrag,
};
use crate::{
    edit::{POSITION, format_vector, motion, put_triple},
    input::Pointer,
    view::icons::ICON_RADIUS,
};

#[derive(Default)]
pub struct MoverTool {
    grabbed: Option<(HandleKind, PlaneDrag)>,
}

impl Tool for MoverTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        let Some(handle) = handle else { return Ok(ToolResponse::Ignored) };
        self.grabbed = Some((handle.kind, PlaneDrag::new(handle.at, start)));
        context.session.begin("Adjust mover");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let ToolContext { session, options, viewport, .. } = context;
        match &mut self.grabbed {
            Some((HandleKind::Travel { line, travel }, plane)) => {
                let travel = *travel + options.snapped(plane.follow(viewport, drag.now));
                drag.readout = format_vector(travel, ", ");
                session.change_originals(&[*line], |_, mover| motion::put_vector(mover, ArgId::Move, travel))
            }
            Some((HandleKind::Pivot(line), plane)) => {
                let pivot = plane.from + plane.follow_to_grid(viewport, drag.now, options);
                drag.readout = format_vector(pivot, ", ");
                session.change_originals(&[*line], |_, mover| {
                    if mover.statement().kind() == Kind::Mover {
                        put_triple(mover, POSITION, pivot)?;
                    }
                    motion::put_pivot(mover, pivot)
                })
            }
            _ => Ok(()),
        }
    }

    fn handles(&self, view: &ToolView, _: Aabb) -> Vec<Handle> {
        let session = view.session;
        let viewport = &view.viewport;
        let selected = &session.selection().selected;
        if selected.len() > MOST_OBJECTS {
            return Vec::new();
        }
        let handles = session.movers_among(selected.iter().copied()).into_iter().filter_map(|mover| {
            let line = session.world().line_of(mover.id).filter(|line| session.is_selected(*line))?;
            match mover.keys.motion {
                Motion::Slide { travel, .. } => {
                    let centre = session.world().mover_bounds(mover, true).centre();
                    let dot = Handle::dot(viewport, HandleKind::Travel { line, travel }, centre + travel)?;
                    // Seen along the way that it goes, the dot would take every drag that is meant for the mover.
                    (viewport.project(centre)?.distance(dot.path[0]) > ICON_RADIUS).then_some(dot)
                }
                Motion::Swing { .. } | Motion::Spin { .. } => {
                    Handle::dot(viewport, HandleKind::Pivot(line), mover.pivot)
                }
                Motion::Still | Motion::Follow { .. } => None,
            }
        });
        handles.collect()
    }
}
