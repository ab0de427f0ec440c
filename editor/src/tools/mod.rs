//! What the pointer does in a pane.
//!
//! Each [`Tool`] does one thing. The [`ToolMode`] that the user has chosen is a chain of them, and the
//! [`ToolController`] offers each click or drag along the chain until a tool takes it.

mod camera;
mod circle;
mod clip;
mod connect;
mod controller;
mod draw;
mod extrude;
mod face_stroke;
mod fit;
pub mod handles;
mod light;
mod mover;
mod paint;
pub mod place;
mod plane_drag;
mod pull_face;
mod repeat;
mod rotate;
mod scale;
mod select;
mod shear;
mod snapped_point;
mod terrain;
mod toolbox;
mod translate;
mod vertex;

use anyhow::Result;
use glam::{DVec2, DVec3};
use ozone_engine::{
    document::{Kind, LineId},
    geometry::{Aabb, Polygon},
};

pub use controller::ToolController;
use handles::Handle;
pub use paint::paint_at;
pub use repeat::{RepeatHistory, Repeatable};
pub use snapped_point::SnappedPoint;
pub use toolbox::{ButtonState, ToolMode, Toolbox};

use crate::{
    edit::lock::TextureKeeper,
    edit::{Z_AXIS, catalogue::EntityPreset, format_vector, shapes::DrawSettings, transform::Transform},
    input::Pointer,
    options::{EditorOptions, Flag},
    session::Session,
    status::StatusLine,
    view::{Viewport, cast},
};

/// Every method has a default that does nothing, so a tool writes only those that it needs.
pub trait Tool {
    /// The left button has begun a drag. To take it, call [`Session::begin`] and return [`ToolResponse::Taken`].
    /// A drag that begins on a handle is offered only to the tool that made the handle.
    fn press(&mut self, _context: &mut ToolContext, _start: Pointer, _handle: Option<&Handle>) -> Result<ToolResponse> {
        Ok(ToolResponse::Ignored)
    }

    /// The pointer has moved, or a modifier has changed. An error is shown, and the drag goes on.
    fn drag(&mut self, _context: &mut ToolContext, _drag: &mut Drag) -> Result<()> {
        Ok(())
    }

    /// The drag has ended, and its step is about to be committed. One that is cancelled is undone without this call.
    fn release(&mut self, _context: &mut ToolContext, _drag: &Drag) {}

    /// The left button went down and up in one place.
    fn click(&mut self, _context: &mut ToolContext, _at: Pointer, _handle: Option<&Handle>) -> Result<ToolResponse> {
        Ok(ToolResponse::Ignored)
    }

    fn double_click(&mut self, _context: &mut ToolContext, _at: Pointer) {}

    /// What can be grabbed on a selection with these bounds.
    fn handles(&self, _view: &ToolView, _selection: Aabb) -> Vec<Handle> {
        Vec::new()
    }

    /// What a press here would do.
    fn preview(&self, _view: &ToolView, _at: Pointer) -> Option<ToolPreview> {
        None
    }

    /// Whether its preview also shows during its drag.
    fn previews_while_dragging(&self) -> bool {
        false
    }

    /// A change that waits for Enter, as every pane shows it.
    fn pending(&self, _view: &ToolView) -> Option<PendingOutline> {
        None
    }

    fn has_pending(&self) -> bool {
        false
    }

    /// Makes the pending change.
    fn confirm(&mut self, _context: &mut ToolContext) -> Result<()> {
        Ok(())
    }

    /// Drops the pending change.
    fn dismiss(&mut self) {}
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolResponse {
    /// The next tool in the chain is asked.
    Ignored,
    Taken,
    /// The work is done already, so no drag follows.
    Done,
    /// As `Done`, and the editor goes back to selecting.
    Leave,
}

/// What a tool may read.
#[derive(Clone, Copy)]
pub struct ToolView<'a> {
    pub session: &'a Session,
    pub options: &'a EditorOptions,
    pub draw_settings: &'a DrawSettings,
    pub viewport: Viewport,
}

impl ToolView<'_> {
    /// Where a drawing that starts at this place in the pane would lie.
    pub fn surface_under(&self, at: DVec2) -> SnappedPoint {
        SnappedPoint::under(self.session, self.options, &self.viewport, self.draw_settings.base, at)
    }

    /// Where an entity that is put at this place in the pane would stand.
    pub fn landing(&self, at: DVec2) -> SnappedPoint {
        let surface = self.surface_under(at);
        match self.viewport.flat_axis() {
            Some(Z_AXIS) => surface.nearest_floor(self.session, self.options),
            Some(_) => SnappedPoint { normal: DVec3::Z, ..surface },
            None => surface,
        }
    }

    pub fn face_preview(&self, at: DVec2) -> Option<ToolPreview> {
        let hit = cast::surface(self.session, self.viewport.sliced_ray(at), &|_| true)?;
        self.session.polygon(hit.face?).cloned().map(ToolPreview::Face)
    }

    pub fn placement_preview(&self, preset: &EntityPreset, at: DVec2) -> ToolPreview {
        let at = self.landing(at);
        let line = place::line_at(self.session, preset, at).ok().filter(|_| preset.kind == Kind::Instance);
        let brushes = line.map(|line| place::brushes_of(self.session, &line)).unwrap_or_default();
        let outline = brushes.iter().flat_map(|brush| brush.whole().faces()).map(|face| face.polygon.clone()).collect();
        ToolPreview::Placement { at, title: preset.title().to_owned(), outline }
    }

    /// The middle of the selection, or a lone entity's icon.
    fn gizmo_centre(&self, selection: Aabb) -> DVec3 {
        let selected = &self.session.selection().selected;
        let lone = selected.first().filter(|_| selected.len() == 1);
        lone.and_then(|line| self.session.markers().get(*line)).map_or(selection.centre(), |marker| marker.anchor)
    }
}

/// What a tool may change.
pub struct ToolContext<'a> {
    pub session: &'a mut Session,
    pub options: &'a EditorOptions,
    pub draw_settings: &'a mut DrawSettings,
    pub repeat: &'a mut RepeatHistory,
    pub status: &'a mut StatusLine,
    /// Of the pane that the input is in.
    pub viewport: Viewport,
}

impl ToolContext<'_> {
    pub fn view(&self) -> ToolView<'_> {
        ToolView {
            session: self.session,
            options: self.options,
            draw_settings: self.draw_settings,
            viewport: self.viewport,
        }
    }
}

/// A drag in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct Drag {
    pub start: Pointer,
    pub now: Pointer,
    /// What was selected when it began.
    pub lines: Vec<LineId>,
    /// Text to show at the pointer.
    pub readout: String,
    /// Whether to show the rectangle from `start` to `now`.
    pub shows_marquee: bool,
    pub wire: Option<DraggedWire>,
    /// What it has done so far, if Repeat can do that again.
    pub transform: Option<Transform>,
}

impl Drag {
    /// How far the pointer has gone along a line. `None` if the line points at the eye.
    fn distance_along(&self, viewport: &Viewport, through: DVec3, direction: DVec3) -> Option<f64> {
        let from = viewport.ray(self.start.at).passes(through, direction)?;
        let to = viewport.ray(self.now.at).passes(through, direction)?;
        Some(to - from)
    }

    /// Transforms its lines from where they were at the start. With `None` they stay as they are.
    fn set_transform(&mut self, context: &mut ToolContext, transform: Option<Transform>) -> Result<()> {
        self.set_transform_with_lock(context, transform, context.options.on(Flag::TextureLock))
    }

    fn set_transform_with_lock(
        &mut self,
        context: &mut ToolContext,
        transform: Option<Transform>,
        is_locked: bool,
    ) -> Result<()> {
        let Some(transform) = transform.filter(|transform| self.transform != Some(*transform)) else { return Ok(()) };
        let assets = context.session.world().assets().clone();
        let textures = TextureKeeper { assets: &assets, is_locked };
        context.session.change_originals(&self.lines, |_, line| textures.transform(line, transform))?;
        self.transform = Some(transform);
        self.readout = match transform {
            Transform::Move(offset) => format_vector(offset, ", "),
            Transform::Turn { degrees, .. } => format!("{degrees}°"),
            Transform::Scale { .. } => context.session.selection_size_text(),
            Transform::Shear { slope, .. } => format!("{:.1}°", slope.length().atan().to_degrees()),
        };
        Ok(())
    }
}

pub enum ToolPreview {
    Face(Polygon),
    /// Where a drawing or a cut would start.
    GridPoint(SnappedPoint),
    Placement {
        at: SnappedPoint,
        title: String,
        /// Of a prefab's brushes.
        outline: Vec<Polygon>,
    },
    Wire(DraggedWire),
    /// The edge of a round brush, on the ground.
    Ring(Vec<DVec3>),
    /// The outlines of copies round a centre.
    Copies {
        centre: SnappedPoint,
        edges: Vec<[DVec3; 2]>,
    },
}

/// A wire whose end is at the pointer.
#[derive(Clone, Debug, PartialEq)]
pub struct DraggedWire {
    pub from: DVec3,
    pub to: DVec2,
    /// Around what it would be joined to.
    pub outline: Option<Aabb>,
    /// If something is under the pointer: what the wire would do to it, or why it cannot.
    pub outcome: Option<Result<String, String>>,
}

pub struct PendingOutline {
    /// What the change would leave.
    pub polygons: Vec<Polygon>,
    /// The line that the user drew.
    pub line: [DVec3; 2],
}
