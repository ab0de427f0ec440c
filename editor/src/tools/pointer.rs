//! Turns presses, moves and releases into clicks and drags.

use anyhow::{Context, Result};
use glam::DVec3;
use ozone_engine::geometry::Polygon;

use super::{
    Button, Cut, Drag, Footing, Hold, Motion, Pointer, Repeatable, Tool,
    drag::Slide,
    handles::{Grip, Handle},
};
use crate::{
    Editor,
    edit::solid::corners,
    session::Patch,
    view::{cast, distance_to_segment, pick},
};

/// How far the pointer goes before a press is a drag, in points.
pub(super) const DRAG_START: f64 = 4.0;

impl Editor {
    /// A second button during a drag is ignored.
    pub fn press(&mut self, button: Button, pointer: Pointer) {
        if self.tools.hold == Hold::None {
            self.session.commit();
            self.hover(pointer);
            self.tools.hold = match button {
                Button::Left => Hold::Pressed(pointer),
                _ => Hold::Steering(self.start_steering(button, pointer)),
            };
        }
    }

    /// The pointer has moved, or a modifier has changed.
    pub fn hover(&mut self, pointer: Pointer) {
        self.tools.pointer = Some(pointer);
        self.tools.hold = match std::mem::take(&mut self.tools.hold) {
            Hold::None => {
                self.panes.active = pointer.pane;
                Hold::None
            }
            Hold::Pressed(start) if start.at.distance(pointer.at) >= DRAG_START => {
                self.status.notice = None;
                self.tools.hold = self.start_drag(start).map(Box::new).map_or(Hold::None, Hold::Dragging);
                return self.hover(pointer);
            }
            Hold::Dragging(mut drag) => {
                let result = self.update_drag(&mut drag, pointer);
                self.status.notice = None;
                self.status.report(result);
                Hold::Dragging(drag)
            }
            Hold::Steering(steering) => Hold::Steering(self.steer_to(steering, pointer)),
            pressed => pressed,
        };
    }

    pub fn release(&mut self, button: Button, pointer: Pointer) {
        self.hover(pointer);
        match (self.tools.hold.clone(), button) {
            (Hold::Pressed(start), Button::Left) => {
                (self.tools.hold, self.status.notice) = (Hold::None, None);
                let result = self.click(start);
                self.status.report(result);
            }
            (Hold::Dragging(_), Button::Left) => self.finish_drag(),
            (Hold::Steering(steering), _) if steering.button == button => self.stop_steering(&steering),
            _ => {}
        }
    }

    /// Keeps what the drag has done. Whatever else wants to change the world does this first.
    pub fn finish_drag(&mut self) {
        if let Hold::Dragging(drag) = self.let_go() {
            if drag.motion == Motion::Marquee {
                let viewport = self.panes.viewport(drag.start.pane);
                let inside = pick::enclosed(&self.session, &viewport, [drag.start.at, drag.now.at]);
                let kept = if drag.start.keys.ctrl { drag.lines } else { Vec::new() };
                self.session.select([kept, self.session.with_groups(&inside)].concat());
            }
            self.record(drag.transform.map(Repeatable::Transform));
        }
        self.session.commit();
    }

    /// Whether there was one.
    pub fn cancel_drag(&mut self) -> bool {
        let was_dragging = matches!(self.let_go(), Hold::Dragging(_));
        if was_dragging {
            self.session.cancel();
        }
        was_dragging
    }

    /// The camera may go on turning while keys edit.
    fn let_go(&mut self) -> Hold {
        if matches!(self.tools.hold, Hold::Steering(_)) { Hold::None } else { std::mem::take(&mut self.tools.hold) }
    }

    /// No release will come for whatever is held.
    pub fn lose_focus(&mut self) {
        self.finish_drag();
        (self.tools.hold, self.tools.pointer) = (Hold::None, None);
        self.tools.flying.clear();
    }

    fn click(&mut self, pointer: Pointer) -> Result<()> {
        let hit = pick::first(&self.session, &self.panes.viewport(pointer.pane), pointer.at);
        let (face, keys) = (hit.and_then(|hit| hit.face), pointer.keys);
        match self.tools.tool.clone() {
            Tool::Place(piece) => return self.place(&piece, pointer),
            Tool::Paint if !keys.alt => return self.paint_at(pointer),
            _ if keys.alt => return face.map_or(Ok(()), |face| self.transfer_look(face.into(), keys.ctrl)),
            _ if keys.shift && keys.ctrl => face.into_iter().for_each(|face| self.session.toggle_face(face)),
            _ if keys.shift => self.session.select_faces(face.into_iter().collect()),
            _ if self.handle_at(pointer.pane, pointer.at).is_some_and(|handle| handle.path.len() == 1) => {}
            _ => {
                let lines = self.session.with_groups(&Vec::from_iter(hit.map(|hit| hit.line)));
                if keys.ctrl { self.session.toggle(&lines) } else { self.session.select(lines) }
            }
        }
        Ok(())
    }

    /// Takes one member of a group or, with Shift, every face of a brush.
    pub fn double_click(&mut self, pointer: Pointer) {
        let hit = pick::first(&self.session, &self.panes.viewport(pointer.pane), pointer.at);
        let selects =
            !matches!(self.tools.tool, Tool::Paint | Tool::Place(_)) && !pointer.keys.alt && !pointer.keys.ctrl;
        match hit.filter(|_| selects) {
            Some(hit) if pointer.keys.shift => {
                self.session.select_faces(self.session.faces_of(Patch { line: hit.line, facet: None }));
            }
            Some(hit) => self.session.select([hit.line]),
            None => {}
        }
    }

    /// With faces selected, the clicked face takes the first one's look. Otherwise its texture is picked up.
    fn transfer_look(&mut self, clicked: Patch, to_whole_brush: bool) -> Result<()> {
        let source = self.session.marks().faces.first().filter(|_| self.tools.tool != Tool::Paint);
        if let Some(look) = source.and_then(|face| self.session.look((*face).into())) {
            let target = Patch { facet: clicked.facet.filter(|_| !to_whole_brush), ..clicked };
            return self.session.restyle("Copy texture", &[target], |own| *own = look.clone());
        }
        let look = self.session.look(clicked).filter(|look| !look.texture.is_empty());
        self.tools.pen.texture = look.context("that face has no texture")?.texture;
        self.status.say(format!("Picked {}", self.tools.pen.texture));
        Ok(())
    }

    /// The face under the pointer or, with Shift, its whole brush.
    pub fn paint_at(&mut self, pointer: Pointer) -> Result<()> {
        let hit = cast::surface(&self.session, self.panes.viewport(pointer.pane).ray(pointer.at), &|_| true);
        let Some(face) = hit.and_then(|hit| hit.face).filter(|face| self.session.is_selectable(face.line)) else {
            return Ok(());
        };
        let is_curved = self.session.world().brush(face.line).is_some_and(|brush| brush.shape().is_curved(face.facet));
        let patch = Patch { line: face.line, facet: Some(face.facet).filter(|_| !pointer.keys.shift && !is_curved) };
        self.session.restyle("Paint", &[patch], |look| look.texture.clone_from(&self.tools.pen.texture))
    }

    fn start_drag(&mut self, start: Pointer) -> Option<Drag> {
        let (name, motion) = self.choose_motion(start)?;
        self.session.begin(name);
        let is_carrying = matches!(motion, Motion::Move(_) | Motion::Drop { .. } | Motion::Arrow { .. });
        if is_carrying && start.keys.ctrl {
            self.session.duplicate();
            self.record(Some(Repeatable::Duplicate));
        }
        let lines = if matches!(motion, Motion::Draw(_)) { Vec::new() } else { self.session.selected() };
        Some(Drag { start, now: start, motion, lines, readout: String::new(), transform: None })
    }

    fn choose_motion(&mut self, start: Pointer) -> Option<(&'static str, Motion)> {
        if let Some(handle) = self.handle_at(start.pane, start.at).filter(|h| h.path.len() == 1 || !start.keys.shift) {
            return self.handle_motion(&handle, start);
        }
        let has_selection = self.session.has_selection();
        let pulled = start.keys.shift.then(|| self.face_to_pull(start)).flatten();
        let pulled = pulled.map(|(polygon, through)| Motion::Pull { plane: polygon.plane, through });
        let grip = pick::grip(&self.session, &self.panes.viewport(start.pane), start.at);
        Some(match (&self.tools.tool, pulled, grip) {
            (Tool::Place(_), ..) => {
                let result = self.click(start);
                self.status.report(result);
                return None;
            }
            (Tool::Paint, ..) => ("Paint", Motion::Paint),
            (Tool::Clip, ..) if has_selection => {
                let footing = self.footing(start);
                self.tools.cut = Some(Cut { points: [footing.point; 2], along: footing.normal });
                ("Clip", Motion::Cut { index: 1, footing })
            }
            (_, Some(pull), _) => ("Pull face", pull),
            (Tool::Draw, ..) if !start.keys.ctrl => ("Draw", Motion::Draw(self.start_drawing(start))),
            (_, _, Some(grip)) => ("Move", self.carrying(grip.point, start)),
            (Tool::Select, ..) if !has_selection && !start.keys.ctrl => {
                ("Draw", Motion::Draw(self.start_drawing(start)))
            }
            _ => ("Select", Motion::Marquee),
        })
    }

    fn handle_motion(&self, handle: &Handle, start: Pointer) -> Option<(&'static str, Motion)> {
        let slide = Slide::new(handle.at, start);
        Some(match handle.grip {
            Grip::Arrow(axis) => ("Move", Motion::Arrow { axis, through: handle.at }),
            Grip::Ring(axis) => ("Rotate", Motion::Turn { pivot: handle.at, axis }),
            Grip::Side(side) => ("Scale", Motion::Stretch { bounds: self.session.selection_bounds()?, side }),
            Grip::Vertex => ("Move vertex", Motion::Corners { grabbed: self.in_line(&[handle.at], start), slide }),
            Grip::Edge(ends) => {
                let slide = Slide::new(ends[0], start);
                ("Move edge", Motion::Corners { grabbed: self.in_line(&ends, start), slide })
            }
            Grip::CutPoint(index) => {
                ("Clip", Motion::Cut { index, footing: Footing { point: handle.at, normal: self.tools.cut?.along } })
            }
            grip => ("Adjust light", Motion::Light { grip, slide }),
        })
    }

    /// The corners at these points and, in 2D, those that hide behind them.
    fn in_line(&self, points: &[DVec3], start: Pointer) -> Vec<DVec3> {
        let seen = DVec3::ONE - self.panes.viewport(start.pane).flat_axis().map_or(DVec3::ZERO, |a| DVec3::AXES[a]);
        let faces = self.session.selected_brushes().flat_map(|brush| brush.whole().faces());
        let all = corners(faces.map(|face| &face.polygon)).into_iter();
        all.filter(|corner| points.iter().any(|point| ((corner - point) * seen).length() < 1e-3)).collect()
    }

    /// The selection's face under the pointer, and where. Beside the selection, and anywhere in 2D, it is the face
    /// behind the nearest edge of the outline.
    pub fn face_to_pull(&self, pointer: Pointer) -> Option<(&Polygon, DVec3)> {
        let viewport = self.panes.viewport(pointer.pane);
        let (ray, is_flat) = (viewport.ray(pointer.at), viewport.flat_axis().is_some());
        let hits = self.session.selected_brushes().filter_map(|brush| cast::whole_hit(brush, ray));
        let hit = hits.min_by(|a, b| a.distance.total_cmp(&b.distance));
        if let Some(hit) = hit.filter(|_| !is_flat) {
            return Some((self.session.polygon(hit.face?)?, hit.point));
        }
        let is_turned_away = |polygon: &&Polygon| match is_flat {
            true => polygon.plane.normal.dot(ray.direction).abs() < 0.01,
            false => polygon.plane.distance(ray.origin) < 0.0,
        };
        let brushes = self.session.selected_brushes();
        let polygons = brushes.flat_map(|brush| brush.whole().faces()).map(|face| &face.polygon);
        let edges =
            polygons.filter(is_turned_away).flat_map(|polygon| polygon.edges().map(move |edge| (polygon, edge)));
        let near = edges.filter_map(|(polygon, (a, b))| {
            Some((distance_to_segment(pointer.at, viewport.project_segment(a, b)?), polygon, a.midpoint(b)))
        });
        let (distance, polygon, through) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (hit.is_some() || distance < 24.0).then_some((polygon, through))
    }
}
