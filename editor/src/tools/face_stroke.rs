//! Strokes across faces: with Shift+Alt one wraps the selected face's texture on, and with Ctrl+Shift it selects them.

use anyhow::Result;
use glam::DVec2;

use super::{Drag, Tool, ToolContext, ToolResponse, handles::Handle};
use crate::{input::Pointer, session::SelectedFace, view::cast};

/// In points. A quick stroke must not skip a narrow face.
const SAMPLE_GAP: f64 = 3.0;

#[derive(Default)]
pub struct FaceStrokeTool {
    last: DVec2,
}

fn wraps(context: &ToolContext, pointer: Pointer) -> bool {
    pointer.keys.shift && pointer.keys.alt && !context.session.selection().faces.is_empty()
}

/// Adds a face to the selection. A wrap continues the texture of the face that was added last.
fn reach(context: &mut ToolContext, at: DVec2, wraps: bool) -> Result<()> {
    let session = &mut *context.session;
    let face = cast::surface(session, context.viewport.sliced_ray(at), &|_| true).and_then(|hit| hit.face);
    let is_new = |face: &SelectedFace| session.is_selectable(face.line) && !session.selection().faces.contains(face);
    let Some(face) = face.filter(is_new) else { return Ok(()) };
    if let Some(last) = session.selection().faces.last().copied().filter(|_| wraps) {
        session.wrap_texture(&[last, face])?;
    }
    session.toggle_face(face);
    Ok(())
}

impl Tool for FaceStrokeTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        let selects = start.keys.shift && start.keys.ctrl && !context.session.has_selection();
        if !selects && !wraps(context, start) {
            return Ok(ToolResponse::Ignored);
        }
        self.last = start.at;
        context.session.begin(if wraps(context, start) { "Wrap texture" } else { "Select" });
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let from = std::mem::replace(&mut self.last, drag.now.at);
        let steps = (from.distance(drag.now.at) / SAMPLE_GAP).ceil().max(1.0);
        let wraps = wraps(context, drag.start);
        (0..=steps as u32).try_for_each(|step| reach(context, from.lerp(drag.now.at, f64::from(step) / steps), wraps))
    }

    fn click(&mut self, context: &mut ToolContext, at: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        if !wraps(context, at) {
            return Ok(ToolResponse::Ignored);
        }
        context.session.begin("Wrap texture");
        let result = reach(context, at.at, true);
        context.session.commit();
        result.map(|()| ToolResponse::Done)
    }
}
