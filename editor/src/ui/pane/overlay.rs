//! What is painted over a pane's picture: icons, handles, measures and what the tool is about to do.

use eframe::egui::{
    Align2, Color32, CursorIcon, DragAndDrop, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2,
};
use glam::{DVec2, DVec3};
use ozone_engine::{
    geometry::{Aabb, Polygon},
    profile_count, profile_scope,
};

use super::{Cargo, grid};
use crate::{
    Editor,
    edit::{
        catalogue, rounded,
        solid::{Solid, clipped},
    },
    options::Flag,
    tools::{
        Footing, Hold, Motion, Pointer, Tool,
        handles::{Grip, Handle},
    },
    ui::theme,
    view::{
        Viewport, cast,
        icons::{self, ICON_RADIUS, LABEL_FONT_SIZE, PlacedIcon},
    },
};

struct Overlay<'a> {
    painter: &'a Painter,
    editor: &'a Editor,
    pane: usize,
    viewport: Viewport,
}

pub fn paint(painter: &Painter, editor: &Editor, pane: usize) {
    profile_scope!("ed.overlay");
    let overlay = Overlay { painter, editor, pane, viewport: editor.panes.viewport(pane) };
    let pointer = editor.tools.pointer.filter(|pointer| pointer.pane == pane);
    let hovering = pointer.filter(|_| matches!(editor.tools.hold, Hold::None | Hold::Pressed(_)));
    if overlay.viewport.flat_axis().is_some() {
        grid::coordinates(painter, &overlay.viewport, editor.options.grid);
    }
    if editor.options.on(Flag::Icons) {
        overlay.icons();
    }
    let handle = hovering.and_then(|pointer| editor.handle_at(pane, pointer.at));
    match hovering {
        Some(_) if handle.is_some() => painter.ctx().set_cursor_icon(CursorIcon::Grab),
        Some(pointer) => overlay.preview(pointer),
        None => {}
    }
    overlay.cut();
    overlay.sizes();
    editor.handles(pane).iter().for_each(|own| overlay.handle(own, Some(own) == handle.as_ref()));
    overlay.drag();
    overlay.compass();
}

impl Overlay<'_> {
    fn place(&self, at: DVec2) -> Pos2 {
        self.painter.clip_rect().min + vec2(at.x as f32, at.y as f32)
    }

    fn segment(&self, from: DVec3, to: DVec3, stroke: Stroke) {
        if let Some(ends) = self.viewport.project_segment(from, to) {
            self.painter.line_segment(ends.map(|end| self.place(end)), stroke);
        }
    }

    fn outline(&self, polygon: &Polygon, stroke: Stroke) {
        polygon.edges().for_each(|(from, to)| self.segment(from, to, stroke));
    }

    fn tag(&self, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), colour);
        let rect = anchor.anchor_size(at, galley.size());
        self.painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), 3.0, theme::SHADE);
        self.painter.galley(rect.min, galley, colour);
    }

    fn icons(&self) {
        let session = &self.editor.session;
        let icons = icons::in_pane(session, &self.viewport);
        for icon in icons.iter().filter(|icon| !icon.is_covered(session, &self.viewport)) {
            profile_count!("ed.icons");
            self.icon(icon, session.is_selected(icon.marker.line));
        }
    }

    fn icon(&self, icon: &PlacedIcon, is_selected: bool) {
        let (at, radius, colour) = (self.place(icon.at), icon.radius as f32, theme::rgb(icon.marker.colour));
        if icon.radius < ICON_RADIUS {
            self.painter.circle_filled(at, radius, colour);
        } else {
            let rim = if is_selected { Stroke::new(2.0, theme::SELECTED) } else { Stroke::NONE };
            self.painter.circle(at, radius, theme::SHADE, rim);
            let glyph = catalogue::about(icon.marker.kind).icon.unicode();
            self.painter.text(at, Align2::CENTER_CENTER, glyph, FontId::new(13.0, theme::icon_family()), colour);
        }
        if let Some(label) = icon.label {
            self.tag(at + vec2(0.0, ICON_RADIUS as f32 + 3.0), Align2::CENTER_TOP, label, LABEL_FONT_SIZE, theme::TEXT);
        }
    }

    /// What a press here would do.
    fn preview(&self, pointer: Pointer) {
        let (editor, bright) = (self.editor, Stroke::new(2.0, theme::ACCENT));
        let face = || {
            let hit = cast::surface(&editor.session, self.viewport.ray(pointer.at), &|_| true);
            hit.and_then(|hit| editor.session.polygon(hit.face?))
        };
        let cargo = DragAndDrop::payload::<Cargo>(self.painter.ctx());
        match (cargo.as_deref(), &editor.tools.tool) {
            (Some(Cargo::Texture(_)), _) | (None, Tool::Paint) => {
                face().iter().for_each(|face| self.outline(face, bright))
            }
            (Some(Cargo::Piece(piece)), _) | (None, Tool::Place(piece)) => {
                self.footing(editor.landing(pointer));
                self.tag(self.place(pointer.at) + vec2(16.0, 16.0), Align2::LEFT_TOP, piece.title(), 12.0, theme::TEXT);
            }
            _ if pointer.keys.shift => {
                let pulled = editor.face_to_pull(pointer).map(|(polygon, _)| polygon);
                pulled.or_else(face).iter().for_each(|face| self.outline(face, bright));
            }
            (None, Tool::Draw | Tool::Clip) => self.footing(editor.footing(pointer)),
            _ => {}
        }
    }

    /// The snapped point, and in 3D a patch of the grid on the surface around it.
    fn footing(&self, footing: Footing) {
        const REACH: i32 = 4;
        let step = self.editor.options.grid;
        if self.viewport.flat_axis().is_none() && step > 4.0 * self.viewport.scale_at(footing.point) {
            let [a, b] = [1, 2].map(|next| DVec3::AXES[(footing.axis() + next) % 3] * step);
            for (line, (along, across)) in (-REACH..=REACH).flat_map(|line| [(line, (a, b)), (line, (b, a))]) {
                let middle = footing.point + across * f64::from(line);
                let half = along * f64::from((REACH + 1).pow(2) - line * line).sqrt();
                let colour = Color32::from_white_alpha(110 - 22 * line.unsigned_abs() as u8);
                self.segment(middle - half, middle + half, Stroke::new(1.0, colour));
            }
        }
        if let Some(at) = self.viewport.project(footing.point) {
            self.painter.circle(self.place(at), 3.5, theme::ACCENT, Stroke::new(1.0, theme::WELL));
        }
    }

    /// What the waiting cut would leave.
    fn cut(&self) {
        let Some(cut) = self.editor.tools.cut else { return };
        let lines = self.editor.session.selected_brushes().filter_map(|brush| self.editor.session.writer(brush.line()));
        for line in lines.take(64) {
            let parts = cut.kept(self.editor.tools.keep).into_iter().filter_map(|plane| clipped(&line, plane).ok()?);
            let polygons = parts.filter_map(|part| Solid::of(&part)).flat_map(|solid| solid.polygons);
            polygons.for_each(|polygon| self.outline(&polygon, Stroke::new(2.0, theme::GOOD)));
        }
        self.segment(cut.points[0], cut.points[1], Stroke::new(1.5, theme::TEXT));
    }

    /// The selection's size, beside it in 2D.
    fn sizes(&self) {
        let bounds = self.editor.session.selection_bounds().filter(|_| self.viewport.flat_axis().is_some());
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
        let own = match handle.grip {
            Grip::Arrow(axis) | Grip::Ring(axis) => theme::AXES[axis],
            Grip::Edge(_) | Grip::Cone(..) | Grip::CutPoint(_) => theme::ACCENT,
            _ => theme::SELECTED,
        };
        let (colour, rim) = (if is_hovered { Color32::WHITE } else { own }, Stroke::new(1.0, theme::WELL));
        match (handle.grip, &points[..]) {
            (Grip::Side(_), [at]) => {
                self.painter.rect(Rect::from_center_size(*at, vec2(7.0, 7.0)), 1.0, colour, rim, StrokeKind::Outside);
            }
            (Grip::Edge(_), [at]) => _ = self.painter.circle(*at, 3.0, colour, rim),
            (_, [at]) => _ = self.painter.circle(*at, 4.5, colour, rim),
            (Grip::Arrow(_), [tail, tip]) => {
                let back = (*tail - *tip).normalized() * 13.0;
                self.painter.line_segment([*tail, *tip + back], Stroke::new(2.5, colour));
                let head = vec![*tip, *tip + back + back.rot90() * 0.4, *tip + back - back.rot90() * 0.4];
                self.painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
            }
            _ => _ = self.painter.line(points, Stroke::new(2.5, colour)),
        }
    }

    fn drag(&self) {
        let Some(drag) = self.editor.tools.drag().filter(|drag| drag.start.pane == self.pane) else { return };
        let at = self.place(drag.now.at);
        if drag.motion == Motion::Marquee {
            let (rect, rim) = (Rect::from_two_pos(self.place(drag.start.at), at), Stroke::new(1.0, theme::ACCENT));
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
