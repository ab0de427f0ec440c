//! Putting the current texture on faces, and picking one up.

use anyhow::{Context, Result};

use super::{Drag, Tool, ToolContext, ToolPreview, ToolResponse, ToolView, handles::Handle};
use crate::{
    input::Pointer,
    session::SurfaceTarget,
    view::{cast, pick},
};

pub struct PaintTool;

impl Tool for PaintTool {
    fn press(&mut self, context: &mut ToolContext, _: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        context.session.begin("Paint");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        paint_at(context, drag.now)
    }

    fn click(&mut self, context: &mut ToolContext, at: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        if !at.keys.alt {
            paint_at(context, at)?;
        } else if let Some(face) = pick::first(context.session, &context.viewport, at.at).and_then(|hit| hit.face) {
            pick_up_texture(context, face.into())?;
        }
        Ok(ToolResponse::Done)
    }

    fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        view.face_preview(at.at)
    }
}

/// Paints the face under the pointer or, with Shift, its whole brush.
pub fn paint_at(context: &mut ToolContext, pointer: Pointer) -> Result<()> {
    let session = &mut *context.session;
    let hit = cast::surface(session, context.viewport.sliced_ray(pointer.at), &|_| true);
    let Some(face) = hit.and_then(|hit| hit.face).filter(|face| session.is_selectable(face.line)) else {
        return Ok(());
    };
    let is_curved = session.world().brush(face.line).is_some_and(|brush| brush.shape().is_curved(face.facet));
    let target =
        if pointer.keys.shift || is_curved { SurfaceTarget { line: face.line, facet: None } } else { face.into() };
    session.set_texture("Paint", &[target], &context.draw_settings.texture)
}

pub(super) fn pick_up_texture(context: &mut ToolContext, surface: SurfaceTarget) -> Result<()> {
    let attributes = context.session.attributes(surface).filter(|attributes| !attributes.texture.is_empty());
    context.draw_settings.texture = attributes.context("that face has no texture")?.texture;
    context.status.say(format!("Picked {}", context.draw_settings.texture));
    Ok(())
}
