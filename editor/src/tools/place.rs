//! Putting entities into the world.

use anyhow::Result;
use ozone_engine::document::{ArgId, Kind, LineWriter};

use super::{Tool, ToolContext, ToolPreview, ToolResponse, ToolView, handles::Handle};
use crate::{
    edit::{POSITION, catalogue::EntityPreset, put_triple, unused_name},
    input::Pointer,
};

pub(super) struct PlaceTool {
    pub preset: EntityPreset,
}

impl Tool for PlaceTool {
    /// A drag places at once, where it began.
    fn press(&mut self, context: &mut ToolContext, start: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        self.click(context, start, None)
    }

    fn click(&mut self, context: &mut ToolContext, at: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        place_at(context, &self.preset, at)
    }

    fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        Some(view.placement_preview(&self.preset, at.at))
    }
}

/// Placing goes on after a path node, and with Shift.
pub fn place_at(context: &mut ToolContext, preset: &EntityPreset, pointer: Pointer) -> Result<ToolResponse> {
    let landing = context.view().landing(pointer.at);
    let mut line = preset.at(landing.point, landing.normal)?;
    let session = &mut *context.session;
    let of_kind = || session.markers().all().filter(|marker| marker.kind == preset.kind);
    if matches!(preset.kind, Kind::Zone | Kind::PathNode) {
        let name = unused_name(line.statement().text(ArgId::Name), |name| of_kind().any(|marker| marker.label == name));
        line.set_text(ArgId::Name, &name)?;
    }
    let old_start = of_kind().find(|marker| marker.kind == Kind::PlayerStart).map(|marker| marker.line);
    let selected_node = of_kind().find(|marker| marker.kind == Kind::PathNode && session.is_selected(marker.line));
    let previous_node = selected_node.map(|marker| marker.line);
    session.step("Place", |session| {
        // Only the first start counts, so a second one moves it instead.
        if let Some(start) = old_start {
            session.select([start]);
            let position = line.statement().position();
            return session.change("Place", &[start], |_, own| put_triple(own, POSITION, position));
        }
        session.add("Place", &[line.text().to_owned()]);
        session.change("Place", previous_node.as_slice(), |_, node| link_node(node, line.statement().text(ArgId::Name)))
    })?;
    Ok(if preset.kind == Kind::PathNode || pointer.keys.shift { ToolResponse::Done } else { ToolResponse::Leave })
}

/// Makes a path node lead to the one named `next` too.
pub fn link_node(node: &mut LineWriter, next: &str) -> Result<()> {
    let old = node.statement().text(ArgId::Next).to_owned();
    let mut names: Vec<&str> = old.split(',').filter(|name| !name.is_empty() && *name != next).collect();
    names.push(next);
    node.set_text(ArgId::Next, &names.join(","))?;
    Ok(())
}
