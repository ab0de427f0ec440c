//! Putting entities into the world.

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Kind, LineId, LineWriter},
    prefab::PrefabInstance,
    world::{Brush, WireKind},
};

use super::{SnappedPoint, Tool, ToolContext, ToolPreview, ToolResponse, ToolView, handles::Handle};
use crate::{
    edit::{POSITION, catalogue::EntityPreset, names, put_triple, transform::Transform},
    input::Pointer,
    session::Session,
    view::{Ray, cast},
};

/// A floor is sought this far in front of a wall.
const WALL_CLEARANCE: f64 = 0.25;
/// The preview of a prefab looks at no more of its statements.
const MOST_PREVIEWED: usize = 128;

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
    let mut line = line_at(context.session, preset, landing)?;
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
        session.add("Place", &[line.text().to_owned()]);
        let Some(((previous, arg), name)) = previous.zip(name) else { return Ok(()) };
        session.change("Place", &[previous], |_, line| names::add(line, arg, &name))
    })?;
    Ok(if preset.kind == Kind::PathNode || pointer.keys.shift { ToolResponse::Done } else { ToolResponse::Leave })
}

/// On a wall, an instance with no brush below its origin, such as a doorway, comes down to the floor.
pub(super) fn line_at(session: &Session, preset: &EntityPreset, landing: SnappedPoint) -> Result<LineWriter> {
    let mut line = preset.at(landing.point, landing.normal)?;
    let lowest = brushes_of(session, &line).iter().map(|brush| brush.bounds().min.z).reduce(f64::min);
    if landing.normal.z == 0.0 && lowest.is_some_and(|lowest| lowest > landing.point.z - 1e-3) {
        let down = Ray { origin: landing.point + landing.normal * WALL_CLEARANCE, direction: DVec3::NEG_Z };
        let floor = cast::surface(session, down, &|line| session.is_ground(line));
        Transform::Move(DVec3::Z * floor.map_or(0.0, |floor| floor.point.z - landing.point.z)).apply(&mut line)?;
    }
    Ok(line)
}

/// Those that an `instance` line would place.
pub(super) fn brushes_of(session: &Session, line: &LineWriter) -> Vec<Brush> {
    let assets = session.world().assets();
    let mut pending = vec![line.clone()];
    let mut brushes = Vec::new();
    let mut budget = MOST_PREVIEWED;
    while let Some(line) = pending.pop() {
        let statement = line.statement();
        if statement.kind().is_brush() {
            brushes.extend(Brush::detached(line.text(), assets));
        } else if statement.kind() == Kind::Instance {
            let instance = PrefabInstance::of(&statement);
            let Some(prefab) = session.prefab(&instance.prefab) else { continue };
            pending
                .extend(prefab.statements().take(budget).filter_map(|part| instance.place(part, &prefab, assets).ok()));
            budget = budget.saturating_sub(prefab.statements().len());
        }
    }
    brushes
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
