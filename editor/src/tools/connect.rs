//! Wiring one thing to another, by a drag between them or by a click on what the selection is to signal.

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use ozone_engine::{document::LineId, geometry::Aabb};

use super::{
    Drag, DraggedWire, Tool, ToolContext, ToolPreview, ToolResponse, ToolView,
    handles::{Handle, HandleKind, MOST_OBJECTS},
};
use crate::{
    input::Pointer,
    session::{ConnectMode, Session, verb},
    view::pick,
};

/// From the middle of the selection, in points. It lies between the gizmo's arrows.
const PLUG_OFFSET: DVec2 = DVec2::new(-30.0, -30.0);
const ALIKE_IN_SIZE: f64 = 2.0;

pub struct ConnectTool {
    mode: ConnectMode,
    /// Whether it shares the pointer with other tools, and so takes only drags from its handle.
    is_plug_only: bool,
}

impl ConnectTool {
    pub fn new(mode: ConnectMode) -> Self {
        Self { mode, is_plug_only: false }
    }

    pub fn plug_only() -> Self {
        Self { mode: ConnectMode::Signal, is_plug_only: true }
    }

    fn mode_at(&self, pointer: Pointer) -> ConnectMode {
        match pointer.keys {
            keys if keys.ctrl => ConnectMode::Disconnect,
            keys if keys.shift => ConnectMode::Remove,
            _ => self.mode,
        }
    }

    /// From the selection to the pointer.
    fn dragged_wire(&self, view: &ToolView, pointer: Pointer) -> Option<DraggedWire> {
        let session = view.session;
        let from = session.main_line(*session.selection().selected.first()?);
        let to = thing_at(view, pointer.at).filter(|to| *to != from);
        let outcome =
            to.map(|to| describe_connection(session, from, to, self.mode_at(pointer)).map_err(|why| why.to_string()));
        let outline = to.filter(|_| matches!(outcome, Some(Ok(_)))).map(|to| {
            let lines = session.mover_at(to).map_or(vec![to], |mover| session.lines_of_mover(mover));
            let body = |line| session.markers().get(line).map(|marker| marker.body).or(session.bounds(line));
            Aabb::enclosing(lines.into_iter().filter_map(body))
        });
        Some(DraggedWire { from: session.arrow_end(from)?.at, to: pointer.at, outline, outcome })
    }

    fn connect_selection(&self, context: &mut ToolContext, to: LineId, pointer: Pointer) -> Result<()> {
        let sources = context.session.selected_things();
        context.status.say(context.session.connect(&sources, to, self.mode_at(pointer))?);
        Ok(())
    }
}

impl Tool for ConnectTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        if handle.is_none() && self.is_plug_only {
            return Ok(ToolResponse::Ignored);
        }
        let grabbed = match handle {
            Some(_) => None,
            None => Some(thing_at(&context.view(), start.at).context("drag from a button, a trigger or the like")?),
        };
        context.session.begin("Connect");
        if let Some(line) = grabbed.filter(|line| !context.session.selected_things().contains(line)) {
            select_thing(context, line);
        }
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        drag.wire = self.dragged_wire(&context.view(), drag.now);
        Ok(())
    }

    fn release(&mut self, context: &mut ToolContext, drag: &Drag) {
        let Some(to) = thing_at(&context.view(), drag.now.at) else { return };
        let result = self.connect_selection(context, to, drag.now);
        if result.is_err() {
            context.session.cancel();
        }
        context.status.report(result);
    }

    fn click(&mut self, context: &mut ToolContext, at: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        if self.is_plug_only {
            return Ok(ToolResponse::Ignored);
        }
        match thing_at(&context.view(), at.at) {
            None => context.session.select([]),
            Some(line) if !context.session.has_selection() => select_thing(context, line),
            Some(line) => self.connect_selection(context, line, at)?,
        }
        Ok(ToolResponse::Done)
    }

    fn handles(&self, view: &ToolView, selection: Aabb) -> Vec<Handle> {
        let session = view.session;
        let is_shown = self.is_plug_only
            && session.selection().selected.len() <= MOST_OBJECTS
            && session.selected_things().into_iter().all(|line| session.fires(line));
        let at = view.gizmo_centre(selection);
        let place = view.viewport.project(at).filter(|_| is_shown);
        Vec::from_iter(place.map(|place| Handle { kind: HandleKind::Plug, at, path: vec![place + PLUG_OFFSET] }))
    }

    fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        if self.is_plug_only { None } else { self.dragged_wire(view, at).map(ToolPreview::Wire) }
    }
}

/// What connecting would do.
fn describe_connection(session: &Session, from: LineId, to: LineId, mode: ConnectMode) -> Result<String> {
    let existing = session.wires_between(from, to);
    if mode == ConnectMode::Disconnect {
        ensure!(!existing.is_empty(), "no wire leads here");
        return Ok(format!("disconnect {}", session.label(to)));
    }
    let kind = session.choose_wire(from, to, mode == ConnectMode::Remove)?;
    ensure!(existing.iter().all(|wire| wire.kind != kind), "connected");
    Ok(format!("{} {}", verb(kind), session.label(to)))
}

fn select_thing(context: &mut ToolContext, line: LineId) {
    let session = &mut *context.session;
    session.select(session.mover_at(line).map_or(vec![line], |mover| session.lines_of_mover(mover)));
}

/// In 2D a door counts for more than the lintel over it, but a whole lift not for more than a button on it.
fn thing_at(view: &ToolView, at: DVec2) -> Option<LineId> {
    let session = view.session;
    let first = pick::first(session, &view.viewport, at)?.line;
    let extent = |line| session.bounds(line).map_or(0.0, |bounds| bounds.size().length());
    // A frame is thin from above, and a click on its outline falls outside it as often as not.
    let ways = [DVec2::ZERO, DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];
    let ways = ways.into_iter().filter(|_| view.viewport.flat_axis().is_some());
    let near = ways.flat_map(|way| pick::all(session, &view.viewport, at + way * pick::OUTLINE_REACH));
    let is_better = |line: &LineId| session.takes_wires(*line) && extent(*line) <= ALIKE_IN_SIZE * extent(first);
    Some(session.main_line(near.map(|hit| hit.line).find(is_better).unwrap_or(first)))
}
