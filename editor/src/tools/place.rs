//! Putting entities into the world.

use anyhow::Result;
use ozone_engine::{
    document::{ArgId, Kind, LineId, LineWriter},
    world::WireKind,
};

use super::{Tool, ToolContext, ToolPreview, ToolResponse, ToolView, handles::Handle};
use crate::{
    commands::prefabs,
    edit::{POSITION, catalogue::EntityPreset, names, put_triple},
    input::Pointer,
    session::Session,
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
    let selected = |kind| session.selected().into_iter().find(|line| session.kind(*line) == Some(kind));
    let previous = match preset.kind {
        Kind::PathNode => selected(Kind::PathNode).map(|node| (node, ArgId::Next)),
        Kind::Destination => selected(Kind::Teleporter).map(|teleporter| (teleporter, ArgId::Dest)),
        _ => None,
    };
    let name = give_name(session, &mut line, previous.map(|(line, _)| line))?;
    let starts = session.markers().all().filter(|marker| marker.kind == Kind::PlayerStart);
    let old_start = starts.map(|marker| marker.line).next().filter(|_| preset.kind == Kind::PlayerStart);
    session.step("Place", |session| {
        // Only the first start counts, so a second one moves it instead.
        if let Some(start) = old_start {
            session.select([start]);
            let position = line.statement().position();
            return session.change("Place", &[start], |_, own| put_triple(own, POSITION, position));
        }
        let added = session.add("Place", &[line.text().to_owned()]);
        if let Some(instance) = added.last().filter(|_| preset.kind == Kind::Instance) {
            prefabs::settle(session, *instance, landing)?;
        }
        let Some(((previous, arg), name)) = previous.zip(name) else { return Ok(()) };
        session.change("Place", &[previous], |_, line| names::add(line, arg, &name))
    })?;
    Ok(if preset.kind == Kind::PathNode || pointer.keys.shift { ToolResponse::Done } else { ToolResponse::Leave })
}

/// Puts an unused name in place of the template's, if that has one. A destination takes the name that its teleporter
/// is waiting for.
fn give_name(session: &Session, line: &mut LineWriter, previous: Option<LineId>) -> Result<Option<String>> {
    let statement = line.statement();
    let is_given = |id: &ArgId| statement.field_of(None, *id).is_some();
    let Some(arg) = [ArgId::Name, ArgId::Id, ArgId::Dest].into_iter().find(is_given) else { return Ok(None) };
    let wiring = session.world().wiring();
    let mut wires = previous.and_then(|line| session.wired(line)).into_iter().flat_map(|thing| &thing.wires);
    let awaited = wires.find(|wire| {
        wire.kind == WireKind::Destination && names::check(&wire.to).is_ok() && wiring.named(&wire.to).next().is_none()
    });
    let name = awaited.map_or_else(|| session.fresh_name(statement.text(arg)), |wire| wire.to.clone());
    line.set_text(arg, &name)?;
    Ok(Some(name))
}
