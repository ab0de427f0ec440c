//! Selecting by a click or a marquee.

use anyhow::Result;
use glam::DVec2;
use ozone_engine::document::LineId;

use super::{Drag, Tool, ToolContext, ToolResponse, handles::Handle, paint::pick_up_texture};
use crate::{
    input::Pointer,
    session::{Session, SurfaceTarget},
    view::{Viewport, pick},
};

pub struct SelectTool;

impl Tool for SelectTool {
    fn press(&mut self, context: &mut ToolContext, _: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        context.session.begin("Select");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, _: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        drag.shows_marquee = true;
        Ok(())
    }

    fn release(&mut self, context: &mut ToolContext, drag: &Drag) {
        let inside = pick::enclosed(context.session, &context.viewport, [drag.start.at, drag.now.at]);
        let mut lines = context.session.with_groups(&inside);
        if drag.start.keys.ctrl {
            lines.extend(&drag.lines);
        }
        context.session.select(lines);
    }

    fn click(&mut self, context: &mut ToolContext, at: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        let session = &mut *context.session;
        let hit = pick::first(session, &context.viewport, at.at);
        let face = hit.and_then(|hit| hit.face);
        if at.keys.alt {
            if let Some(face) = face {
                copy_surface(context, face.into(), at.keys.ctrl)?;
            }
        } else if at.keys.shift && at.keys.ctrl {
            if let Some(face) = face {
                session.toggle_face(face);
            }
        } else if at.keys.shift {
            session.select_faces(Vec::from_iter(face));
        } else if !handle.is_some_and(Handle::is_dot) {
            let lines = session.with_groups(&Vec::from_iter(hit.map(|hit| hit.line)));
            if at.keys.ctrl { session.toggle(&lines) } else { session.select(lines) }
        }
        Ok(ToolResponse::Done)
    }

    /// Takes one member of a group, opens an instance or, with Shift, takes every face of a brush. Beside the open
    /// instance, it closes that.
    fn double_click(&mut self, context: &mut ToolContext, at: Pointer) {
        if at.keys.alt || at.keys.ctrl {
            return;
        }
        let session = &mut *context.session;
        match pick::first(session, &context.viewport, at.at) {
            Some(hit) if at.keys.shift => {
                session.select_faces(session.faces_of(SurfaceTarget { line: hit.line, facet: None }))
            }
            Some(hit) => {
                let result = enter(session, &context.viewport, at.at, hit.line);
                context.status.report(result);
            }
            None => session.close(),
        }
    }
}

fn enter(session: &mut Session, viewport: &Viewport, at: DVec2, line: LineId) -> Result<()> {
    let Some(owner) = session.owner(line) else { return Ok(()) };
    match session.within_group(line) {
        Some(lines) => session.select(lines),
        None if owner == line => session.select([line]),
        None => session.step("Open the prefab", |session| {
            session.open(owner)?;
            // A prefab that comes from a file has new lines now.
            let part = pick::first(session, viewport, at).map(|hit| hit.line);
            session.select(session.with_groups(part.as_slice()));
            Ok(())
        })?,
    }
    Ok(())
}

/// With faces selected, the clicked face takes the first one's attributes. Otherwise its texture is picked up.
fn copy_surface(context: &mut ToolContext, clicked: SurfaceTarget, to_whole_brush: bool) -> Result<()> {
    let source = context.session.selection().faces.first();
    let Some(mut attributes) = source.and_then(|face| context.session.attributes((*face).into())) else {
        return pick_up_texture(context, clicked);
    };
    let target = SurfaceTarget { facet: clicked.facet.filter(|_| !to_whole_brush), ..clicked };
    // Axes that nearly lie across the face would smear the texture.
    let across = attributes.axes[0].cross(attributes.axes[1]).normalize_or_zero();
    let is_smeared = |face| context.session.polygon(face).is_some_and(|own| own.plane.normal.dot(across).abs() < 0.5);
    if attributes.has_axes() && context.session.faces_of(target).into_iter().any(is_smeared) {
        attributes.align(true);
    }
    context.session.change_attributes("Copy texture", &[target], |own| *own = attributes.clone())
}

/// The context menu is for what was right-clicked, or for the whole selection if that is part of it.
pub fn select_for_menu(session: &mut Session, viewport: &Viewport, at: DVec2) {
    let Some(hit) = pick::first(session, viewport, at) else { return };
    let is_selected_face = hit.face.is_some_and(|face| session.selection().faces.contains(&face));
    if !session.is_selected(hit.line) && !is_selected_face {
        session.select(session.with_groups(&[hit.line]));
    }
}

/// Selects the next thing under the pointer, behind the selected one or before it.
pub fn drill(context: &mut ToolContext, at: DVec2, is_deeper: bool) {
    let hits = pick::all(context.session, &context.viewport, at);
    let next = match hits.iter().position(|hit| context.session.is_selected(hit.line)) {
        Some(index) if is_deeper => (index + 1).min(hits.len() - 1),
        Some(index) => index.saturating_sub(1),
        None => 0,
    };
    if let Some(hit) = hits.get(next) {
        context.session.select([hit.line]);
        context.status.say(format!("{} of {} under the pointer", next + 1, hits.len()));
    }
}
