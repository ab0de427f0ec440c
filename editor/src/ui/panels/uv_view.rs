//! The selected face, seen square on over its texture, with handles that move, stretch, slant and turn that.

use anyhow::Result;
use eframe::egui::{
    Color32, ColorImage, CursorIcon, Mesh, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, TextureHandle,
    TextureId, TextureOptions, Ui, epaint::Vertex, pos2, vec2,
};
use glam::{DVec2, DVec3};
use ozone_engine::{assets::Image, document::upright_axes, stamp::Stamp};

use crate::{
    edit::{
        face_texture::FaceTexture,
        tile::TextureTile,
        uv_drag::{UvDrag, UvHandle},
    },
    session::{SelectedFace, Session},
    ui::theme,
    view::distance_to_segment,
};

/// In points.
const HEIGHTS: [f32; 2] = [160.0, 360.0];
const MARGIN: f32 = 16.0;
const GRAB_DISTANCE: f32 = 8.0;
const SNAP_DISTANCE: f64 = 6.0;
/// The lines between copies are left out where they would be closer.
const CLOSEST_LINES: f64 = 6.0;
/// A larger image is shown shrunk, in texels.
const LARGEST_IMAGE: u32 = 1024;
const HINT: &str = "Drag to move the texture, a side to stretch it and a corner to turn it\n\
                    Alt slants a side, and Ctrl drags without snapping\n\
                    Double-click an edge of the face to run the texture along it\n\
                    Ctrl+wheel zooms, and the right button pans";

#[derive(Default)]
pub struct UvView {
    shown: Option<(SelectedFace, UvCamera)>,
    /// The copy that covers this point has the handles.
    focus: DVec3,
    /// The lengths of a copy's edges in the last frame.
    copy_size: DVec2,
    drag: Option<UvDrag>,
    image: Option<(Stamp, TextureHandle)>,
}

#[derive(Clone, Copy)]
struct UvCamera {
    rect: Rect,
    centre: DVec3,
    /// To the right and down.
    axes: [DVec3; 2],
    points_a_unit: f64,
}

impl UvCamera {
    /// It shows the face, and the copy that has the handles unless that would dwarf it.
    fn framing(face: &FaceTexture, rect: Rect) -> Self {
        let axes = upright_axes(face.normal());
        let origin = face.polygon.centre();
        let flat = |point: DVec3| DVec2::from(axes.map(|axis| axis.dot(point - origin)));
        let reach = face.polygon.bounds().size().length() * 2.0;
        let handles =
            UvHandle::all().map(|handle| face.tile.point(handle.uv())).filter(|at| at.distance(origin) < reach);
        let places = Vec::from_iter(face.polygon.points.iter().copied().chain(handles).map(flat));
        let low = places.iter().copied().fold(DVec2::MAX, DVec2::min);
        let high = places.iter().copied().fold(DVec2::MIN, DVec2::max);
        let room = rect.shrink(MARGIN).size();
        let middle = low.midpoint(high);
        let points_a_unit = (DVec2::new(room.x.into(), room.y.into()) / (high - low)).min_element();
        Self { rect, centre: origin + axes[0] * middle.x + axes[1] * middle.y, axes, points_a_unit }
    }

    fn project(&self, point: DVec3) -> Pos2 {
        let [x, y] = self.axes.map(|axis| (axis.dot(point - self.centre) * self.points_a_unit) as f32);
        self.rect.center() + vec2(x, y)
    }

    fn unproject(&self, at: Pos2) -> DVec3 {
        let offset = at - self.rect.center();
        self.centre + (self.axes[0] * f64::from(offset.x) + self.axes[1] * f64::from(offset.y)) / self.points_a_unit
    }

    fn corners(&self) -> [DVec3; 4] {
        let rect = self.rect;
        [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()].map(|at| self.unproject(at))
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response) {
        if response.dragged() && !ui.input(|input| input.pointer.primary_down()) {
            self.centre = self.unproject(self.rect.center() - response.drag_delta());
        }
        if let Some(at) = response.hover_pos() {
            let under = self.unproject(at);
            self.points_a_unit =
                (self.points_a_unit * f64::from(ui.input(|input| input.zoom_delta()))).clamp(1e-3, 1e5);
            self.centre += under - self.unproject(at);
        }
    }

    fn handle_at(&self, tile: TextureTile, at: Pos2) -> UvHandle {
        let gap = |handle: &UvHandle| self.project(tile.point(handle.uv())).distance(at);
        let near = UvHandle::all().filter(|handle| gap(handle) < GRAB_DISTANCE);
        near.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(UvHandle::Body)
    }
}

impl UvView {
    /// Shows the first selected face. A drag lays the texture on every selected face in its plane.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Result<()> {
        let Some(selected) = session.selection().faces.first().copied() else { return Ok(()) };
        let Some(mut face) = session.face_texture(selected) else { return Ok(()) };
        let size = vec2(ui.available_width(), (ui.available_width() * 0.75).clamp(HEIGHTS[0], HEIGHTS[1]));
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let known = self.shown.filter(|(shown, camera)| {
            *shown == selected && camera.rect.size() == size && face.polygon.plane.distance(camera.centre).abs() < 1e-3
        });
        // After a command such as Fit, the handles could be out of sight, or too close together to take.
        let is_resized = self.drag.is_none() && !edge_lengths(face.tile).abs_diff_eq(self.copy_size, 0.01);
        let known = known.filter(|_| !is_resized);
        if known.is_none() {
            self.focus = face.polygon.centre();
            self.drag = None;
        }
        face.tile = face.tile.copy_at(self.focus);
        let mut camera =
            known.map_or_else(|| UvCamera::framing(&face, rect), |(_, camera)| UvCamera { rect, ..camera });
        camera.follow_pointer(ui, &response);
        self.shown = Some((selected, camera));

        let changed = self.interact(ui, &response, &camera, &face);
        if let Some(tile) = changed {
            face.tile = tile;
            self.focus = tile.point(UvHandle::Body.uv());
            let is_flush = |own: &SelectedFace| {
                session.face_texture(*own).is_some_and(|own| own.polygon.shares_plane(&face.polygon))
            };
            let faces = Vec::from_iter(session.selection().faces.iter().copied().filter(is_flush));
            session.begin("Align texture");
            session.lay_tiles("Align texture", faces.into_iter().map(|own| (own, tile)))?;
        }
        self.copy_size = edge_lengths(face.tile);
        if response.drag_stopped() && self.drag.take().is_some() && !rect.contains(camera.project(self.focus)) {
            self.focus = camera.centre;
        }

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, theme::WELL);
        let mapping = session.world().brush(selected.line).zip(session.polygon(selected));
        let surface = mapping.map(|(brush, polygon)| brush.mapping_of_polygon(polygon.plane.normal).surface);
        if let Some(image) = surface.and_then(|surface| surface.material.image.as_deref()) {
            let texture = self.texture(ui, image);
            painter.add(textured(&camera, face.tile, &camera.corners(), texture, Color32::from_gray(110)));
            painter.add(textured(&camera, face.tile, &face.polygon.points, texture, Color32::WHITE));
        }
        seams(&painter, &camera, face.tile);
        let outline = face.polygon.points.iter().map(|point| camera.project(*point)).collect();
        painter.add(Shape::closed_line(outline, Stroke::new(1.5, theme::ACCENT)));
        let hovered = response.hover_pos().map(|at| camera.handle_at(face.tile, at));
        handles(&painter, &camera, face.tile, self.drag.as_ref().map(|drag| drag.handle).or(hovered));
        let cursor = if hovered == Some(UvHandle::Body) { CursorIcon::Move } else { CursorIcon::PointingHand };
        response.on_hover_cursor(cursor);
        ui.small("Drag the texture, its sides or its corners").on_hover_text(HINT);
        Ok(())
    }

    /// The texture that the pointer asks for, if it asks for any.
    fn interact(&mut self, ui: &Ui, response: &Response, camera: &UvCamera, face: &FaceTexture) -> Option<TextureTile> {
        let at = response.interact_pointer_pos()?;
        let (origin, keys, is_primary) =
            ui.input(|input| (input.pointer.press_origin(), input.modifiers, input.pointer.primary_down()));
        if let Some(start) = origin.filter(|_| response.drag_started() && is_primary) {
            let handle = camera.handle_at(face.tile, start);
            self.drag = Some(UvDrag { face: face.clone(), handle, from: camera.unproject(start) });
        }
        if response.double_clicked() {
            let flat = |at: Pos2| DVec2::new(at.x.into(), at.y.into());
            let gap =
                |(a, b): &(DVec3, DVec3)| distance_to_segment(flat(at), [a, b].map(|end| flat(camera.project(*end))));
            let edge = face.polygon.edges().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            let inside = edge.0.midpoint(edge.1).lerp(face.polygon.centre(), 0.01);
            return Some(face.along_edge(edge).copy_at(inside));
        }
        if response.clicked() {
            self.focus = camera.unproject(at);
        }
        let reach = if keys.command { 0.0 } else { SNAP_DISTANCE / camera.points_a_unit };
        Some(self.drag.as_ref()?.tile(camera.unproject(at), reach, keys.alt))
    }

    fn texture(&mut self, ui: &Ui, image: &Image) -> TextureId {
        self.image.take_if(|(stamp, _)| *stamp != image.stamp());
        let load = || {
            let (width, height) = image.pixels().dimensions();
            let (width, height) = (width.min(LARGEST_IMAGE), height.min(LARGEST_IMAGE));
            let pixels = image::imageops::thumbnail(image.pixels(), width, height);
            let colours = ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &pixels);
            (image.stamp(), ui.ctx().load_texture("uv view", colours, TextureOptions::LINEAR_REPEAT))
        };
        self.image.get_or_insert_with(load).1.id()
    }
}

fn edge_lengths(tile: TextureTile) -> DVec2 {
    DVec2::new(tile.u.length(), tile.v.length())
}

fn textured(camera: &UvCamera, tile: TextureTile, points: &[DVec3], texture: TextureId, color: Color32) -> Mesh {
    let mut mesh = Mesh::with_texture(texture);
    for point in points {
        let uv = tile.uv(*point).as_vec2();
        mesh.vertices.push(Vertex { pos: camera.project(*point), uv: pos2(uv.x, uv.y), color });
    }
    (2..points.len() as u32).for_each(|corner| mesh.add_triangle(0, corner - 1, corner));
    mesh
}

/// The lines between copies.
fn seams(painter: &Painter, camera: &UvCamera, tile: TextureTile) {
    let uvs = camera.corners().map(|corner| tile.uv(corner));
    let low = uvs.into_iter().fold(DVec2::MAX, DVec2::min);
    let high = uvs.into_iter().fold(DVec2::MIN, DVec2::max);
    for axis in (0..2).filter(|axis| camera.points_a_unit / tile.gradients()[*axis].length() > CLOSEST_LINES) {
        for line in low[axis].ceil() as i64..=high[axis].floor() as i64 {
            let ends =
                [low, high].map(|uv| camera.project(tile.point(uv + DVec2::AXES[axis] * (line as f64 - uv[axis]))));
            painter.line_segment(ends, Stroke::new(1.0, Color32::from_white_alpha(40)));
        }
    }
}

fn handles(painter: &Painter, camera: &UvCamera, tile: TextureTile, active: Option<UvHandle>) {
    let place = |uv: DVec2| camera.project(tile.point(uv));
    let outline = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(place);
    painter.add(Shape::closed_line(outline.to_vec(), Stroke::new(1.0, theme::SELECTED)));
    for handle in UvHandle::all() {
        let colour = if active == Some(handle) { Color32::WHITE } else { theme::SELECTED };
        let at = place(handle.uv());
        if let UvHandle::Corner(_) = handle {
            painter.circle(at, 4.0, theme::WELL, Stroke::new(1.5, colour));
        } else {
            painter.rect_filled(Rect::from_center_size(at, vec2(7.0, 7.0)), 0.0, colour);
        }
    }
}
