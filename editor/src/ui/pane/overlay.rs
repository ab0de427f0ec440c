//! What is painted over a pane's picture: icons, handles, measures and what the tool is about to do.

use std::f32::consts::TAU;

use eframe::egui::{
    Align2, Color32, CursorIcon, DragAndDrop, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2,
};
use glam::{DVec2, DVec3};
use lucide_icons::Icon;
use ozone_engine::{
    camera::Pose,
    geometry::{Aabb, Polygon},
    profile_count, profile_scope,
};

use super::{BrowserItem, grid, wires};
use crate::{
    edit::{box_edges, catalogue, rounded},
    input::Pointer,
    options::Flag,
    tools::{
        Drag, DraggedWire, PendingOutline, SnappedPoint, ToolPreview, ToolView, Toolbox,
        handles::{Handle, HandleKind},
    },
    ui::{theme, widgets},
    view::{
        Viewport,
        icons::{self, ICON_RADIUS, LABEL_FONT_SIZE, PlacedIcon},
    },
};

struct PaneOverlay<'a> {
    painter: &'a Painter,
    view: ToolView<'a>,
    viewport: Viewport,
}

pub fn paint(painter: &Painter, tools: &Toolbox, view: ToolView, pane: usize, camera_3d: Pose) {
    profile_scope!("ed.overlay");
    let overlay = PaneOverlay { painter, view, viewport: view.viewport };
    if view.viewport.flat_axis().is_some() {
        grid::coordinates(painter, &view.viewport, view.options.grid);
        overlay.camera(camera_3d);
    }
    if view.options.on(Flag::Icons) {
        overlay.icons();
    }
    let hovering = tools.pointer.filter(|pointer| pointer.pane == pane && tools.shows_preview());
    let hovered = hovering.and_then(|pointer| tools.handle_at(&view, pointer.at)).map(|owned| owned.handle);
    if hovered.is_some() {
        painter.ctx().set_cursor_icon(CursorIcon::Grab);
    } else if let Some(pointer) = hovering {
        overlay.preview(tools, pointer);
    }
    if let Some(pending) = tools.pending(&view) {
        overlay.pending(&pending);
    }
    overlay.sizes();
    for handle in tools.handles(&view) {
        overlay.handle(&handle, hovered.as_ref() == Some(&handle));
    }
    if let Some(drag) = tools.drag().filter(|drag| drag.start.pane == pane) {
        overlay.drag(drag);
    }
    overlay.compass();
}

impl PaneOverlay<'_> {
    fn place(&self, at: DVec2) -> Pos2 {
        self.painter.clip_rect().min + vec2(at.x as f32, at.y as f32)
    }

    fn segment(&self, from: DVec3, to: DVec3, stroke: Stroke) {
        if let Some(ends) = self.viewport.project_segment(from, to) {
            self.painter.line_segment(ends.map(|end| self.place(end)), stroke);
        }
    }

    fn outline(&self, polygon: &Polygon, stroke: Stroke) {
        for (from, to) in polygon.edges() {
            self.segment(from, to, stroke);
        }
    }

    fn tag(&self, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
        widgets::tag(self.painter, at, anchor, text, size, colour);
    }

    /// A wedge that opens the way that the 3D camera looks.
    fn camera(&self, pose: Pose) {
        const LENGTH: f32 = 22.0;
        let Some(eye) = self.viewport.project(pose.eye).map(|at| self.place(at)) else { return };
        let seen = self.viewport.camera.axes.transpose() * pose.axes().z_axis;
        let way = vec2(seen.x as f32, -seen.y as f32) * LENGTH;
        let wedge = vec![eye, eye + way + way.rot90() * 0.5, eye + way - way.rot90() * 0.5];
        self.painter.add(Shape::convex_polygon(wedge, theme::ACCENT.gamma_multiply(0.25), Stroke::NONE));
        self.painter.circle_filled(eye, 3.0, theme::ACCENT);
    }

    fn icons(&self) {
        let session = self.view.session;
        let icons = icons::in_pane(session, &self.viewport);
        for icon in icons.iter().filter(|icon| !icon.is_covered(session, &self.viewport)) {
            profile_count!("ed.icons");
            self.icon(icon, session.is_selected(icon.marker.line));
        }
    }

    fn icon(&self, icon: &PlacedIcon, is_selected: bool) {
        let at = self.place(icon.at);
        let radius = icon.radius as f32;
        let colour = theme::rgb(icon.marker.colour).gamma_multiply(if icon.marker.is_dormant { 0.55 } else { 1.0 });
        if icon.radius < ICON_RADIUS {
            self.painter.circle_filled(at, radius, colour);
        } else {
            let rim = if is_selected { Stroke::new(2.0, theme::SELECTED) } else { Stroke::NONE };
            self.painter.circle(at, radius, theme::SHADE, rim);
            if icon.marker.is_dormant && !is_selected {
                let ring = Vec::from_iter((0..=24).map(|step| at + Vec2::angled(step as f32 * TAU / 24.0) * radius));
                self.painter.extend(Shape::dashed_line(&ring, Stroke::new(1.0, theme::TEXT), 3.0, 3.0));
            }
            let glyph = catalogue::about(icon.marker.kind).icon.unicode();
            self.painter.text(at, Align2::CENTER_CENTER, glyph, FontId::new(13.0, theme::icon_family()), colour);
        }
        if let Some(label) = icon.label {
            self.tag(at + vec2(0.0, ICON_RADIUS as f32 + 3.0), Align2::CENTER_TOP, label, LABEL_FONT_SIZE, theme::TEXT);
        }
    }

    /// What a press or a drop here would do.
    fn preview(&self, tools: &Toolbox, pointer: Pointer) {
        let preview = match DragAndDrop::payload::<BrowserItem>(self.painter.ctx()).as_deref() {
            Some(BrowserItem::Texture(_)) => self.view.face_preview(pointer.at),
            Some(BrowserItem::Entity(preset)) => Some(self.view.placement_preview(preset, pointer.at)),
            None => tools.preview(&self.view, pointer),
        };
        match preview {
            Some(ToolPreview::Face(face)) => self.outline(&face, Stroke::new(2.0, theme::ACCENT)),
            Some(ToolPreview::GridPoint(at)) => self.grid_point(at),
            Some(ToolPreview::Placement { at, title, outline }) => {
                outline.iter().for_each(|face| self.outline(face, Stroke::new(1.0, theme::INSTANCE)));
                self.grid_point(at);
                self.tag(self.place(pointer.at) + vec2(16.0, 16.0), Align2::LEFT_TOP, &title, 12.0, theme::TEXT);
            }
            Some(ToolPreview::Ring(points)) => {
                points.windows(2).for_each(|ends| self.segment(ends[0], ends[1], Stroke::new(2.0, theme::ACCENT)));
            }
            Some(ToolPreview::Copies { centre, edges }) => {
                self.grid_point(centre);
                edges.into_iter().for_each(|[from, to]| self.segment(from, to, Stroke::new(1.0, theme::ACCENT)));
            }
            Some(ToolPreview::Wire(wire)) => self.dragged_wire(&wire),
            None => {}
        }
    }

    fn dragged_wire(&self, wire: &DraggedWire) {
        let at = self.place(wire.to);
        let colour = if matches!(wire.outcome, Some(Ok(_))) { theme::SIGNAL } else { theme::DIM };
        let ahead = self.viewport.unproject(wire.to, 2.0 * self.viewport.camera.near);
        if let Some([tail, _]) = self.viewport.project_segment(wire.from, ahead) {
            wires::arrow(self.painter, [self.place(tail), at], Stroke::new(2.2, colour));
        }
        for (from, to) in wire.outline.into_iter().flat_map(box_edges) {
            self.segment(from, to, Stroke::new(2.0, colour));
        }
        if let Some(Ok(text) | Err(text)) = &wire.outcome {
            let is_left = at.x > self.painter.clip_rect().center().x;
            let anchor = if is_left { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
            self.tag(at + vec2(if is_left { -8.0 } else { 16.0 }, 18.0), anchor, text, 12.0, colour);
        }
    }

    /// The snapped point, and in 3D a patch of the grid on the surface around it.
    fn grid_point(&self, surface: SnappedPoint) {
        const REACH: i32 = 4;
        let step = self.view.options.grid;
        if self.viewport.flat_axis().is_none() && step > 4.0 * self.viewport.scale_at(surface.point) {
            let [a, b] = [1, 2].map(|next| DVec3::AXES[(surface.axis() + next) % 3] * step);
            for (line, (along, across)) in (-REACH..=REACH).flat_map(|line| [(line, (a, b)), (line, (b, a))]) {
                let middle = surface.point + across * f64::from(line);
                let half = along * f64::from((REACH + 1).pow(2) - line * line).sqrt();
                let colour = Color32::from_white_alpha(110 - 22 * line.unsigned_abs() as u8);
                self.segment(middle - half, middle + half, Stroke::new(1.0, colour));
            }
        }
        if let Some(at) = self.viewport.project(surface.point) {
            self.painter.circle(self.place(at), 3.5, theme::ACCENT, Stroke::new(1.0, theme::WELL));
        }
    }

    fn pending(&self, pending: &PendingOutline) {
        for polygon in &pending.polygons {
            self.outline(polygon, Stroke::new(2.0, theme::GOOD));
        }
        let [from, to] = pending.line;
        self.segment(from, to, Stroke::new(1.5, theme::TEXT));
    }

    /// The selection's size, beside it in 2D.
    fn sizes(&self) {
        let bounds = self.view.session.selection_bounds().filter(|_| self.viewport.flat_axis().is_some());
        let Some(Aabb { min, max }) = bounds else { return };
        let Some((a, b)) = self.viewport.project(min).zip(self.viewport.project(max)) else { return };
        let rect = Rect::from_two_pos(self.place(a), self.place(b));
        let size = (self.viewport.camera.axes.transpose() * (max - min)).abs();
        let places = [
            (rect.lerp_inside([0.2, 0.0]) - vec2(0.0, 6.0), Align2::CENTER_BOTTOM),
            (rect.lerp_inside([0.0, 0.8]) - vec2(8.0, 0.0), Align2::RIGHT_CENTER),
        ];
        for ((at, anchor), size) in places.into_iter().zip([size.x, size.y]).filter(|(_, size)| *size > 0.0) {
            self.tag(at, anchor, &rounded::<3>(size).to_string(), 10.5, theme::SELECTED);
        }
    }

    fn handle(&self, handle: &Handle, is_hovered: bool) {
        let points: Vec<Pos2> = handle.path.iter().map(|at| self.place(*at)).collect();
        let own = match handle.kind {
            HandleKind::Arrow(axis) | HandleKind::Ring(axis) => theme::AXES[axis],
            HandleKind::Edge(_) | HandleKind::LightCone { .. } | HandleKind::ClipPoint(_) => theme::ACCENT,
            HandleKind::Travel { .. } | HandleKind::Pivot(_) => theme::GOOD,
            HandleKind::Plug => theme::SIGNAL,
            _ => theme::SELECTED,
        };
        let colour = if is_hovered { Color32::WHITE } else { own };
        let rim = Stroke::new(1.0, theme::WELL);
        match (handle.kind, &points[..]) {
            (HandleKind::Side(_), [at]) => {
                self.painter.rect(Rect::from_center_size(*at, vec2(7.0, 7.0)), 1.0, colour, rim, StrokeKind::Outside);
            }
            (HandleKind::Plug, [at]) => {
                self.painter.circle(*at, 8.0, colour, rim);
                let font = FontId::new(11.0, theme::icon_family());
                self.painter.text(*at, Align2::CENTER_CENTER, Icon::Plug.unicode(), font, theme::WELL);
            }
            (HandleKind::Edge(_), [at]) => _ = self.painter.circle(*at, 3.0, colour, rim),
            (_, [at]) => _ = self.painter.circle(*at, 4.5, colour, rim),
            (HandleKind::Arrow(_), [tail, tip]) => {
                let back = (*tail - *tip).normalized() * 13.0;
                self.painter.line_segment([*tail, *tip + back], Stroke::new(2.5, colour));
                let head = vec![*tip, *tip + back + back.rot90() * 0.4, *tip + back - back.rot90() * 0.4];
                self.painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
            }
            _ => _ = self.painter.line(points, Stroke::new(2.5, colour)),
        }
    }

    fn drag(&self, drag: &Drag) {
        let at = self.place(drag.now.at);
        if let Some(wire) = &drag.wire {
            self.dragged_wire(wire);
        } else if drag.shows_marquee {
            let rect = Rect::from_two_pos(self.place(drag.start.at), at);
            let rim = Stroke::new(1.0, theme::ACCENT);
            self.painter.rect(rect, 0.0, theme::ACCENT.gamma_multiply(0.12), rim, StrokeKind::Middle);
        } else if !drag.readout.is_empty() {
            let room = self.painter.clip_rect().shrink(8.0);
            let anchor = if at.x > room.right() - 130.0 { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM };
            let beside = at + vec2(if anchor == Align2::LEFT_BOTTOM { 16.0 } else { -16.0 }, -12.0);
            self.tag(room.clamp(beside).max(room.min + vec2(0.0, 14.0)), anchor, &drag.readout, 14.0, Color32::WHITE);
        }
    }

    /// Which way the world's axes run.
    fn compass(&self) {
        let origin = self.painter.clip_rect().right_bottom() - vec2(32.0, 32.0);
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let seen = self.viewport.camera.axes.transpose() * DVec3::AXES[axis];
            let way = vec2(seen.x as f32, -seen.y as f32);
            if way.length() > 0.2 {
                self.painter.line_segment([origin, origin + way * 16.0], Stroke::new(1.5, theme::AXES[axis]));
                let at = origin + way * 16.0 + way.normalized() * 7.0;
                self.painter.text(at, Align2::CENTER_CENTER, name, FontId::monospace(10.0), theme::AXES[axis]);
            }
        }
    }
}
