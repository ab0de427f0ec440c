//! The things to grab on a selection: gizmo arrows and rings, and dots for sides, vertices and lights.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use ozone_engine::{
    document::{Kind, LineId},
    geometry::Aabb,
};

use super::Tool;
use crate::{
    Editor,
    edit::{
        TARGET, around_a_box,
        solid::corners,
        transform::{TURN_AXES, turning_pivot},
    },
    view::{Viewport, distance_to_segment, icons::ICON_RADIUS},
};

/// In points.
const ARROW_LENGTH: f64 = 72.0;
const RING_RADIUS: f64 = 64.0;
const GRAB_DISTANCE: f64 = 7.0;
/// Past this many brushes or lights, their own handles would be a cloud.
const FEW: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Arrow(usize),
    Ring(usize),
    /// A side or a corner of the selection's box: -1, 0 or 1 on each axis.
    Side(DVec3),
    Vertex,
    Edge([DVec3; 2]),
    Radius(LineId),
    Target(LineId),
    Cone(LineId, &'static str),
    CutPoint(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub grip: Grip,
    pub at: DVec3,
    /// One point for a dot, and otherwise the line that can be grabbed.
    pub path: Vec<DVec2>,
}

impl Handle {
    fn distance(&self, at: DVec2) -> f64 {
        match self.path[..] {
            // A dot on a line wins over the line.
            [dot] => dot.distance(at) - 2.0,
            _ => self.path.windows(2).map(|p| distance_to_segment(at, [p[0], p[1]])).fold(f64::MAX, f64::min),
        }
    }
}

/// A circle, as a closed line.
pub fn circle(centre: DVec3, [a, b]: [DVec3; 2]) -> impl Iterator<Item = DVec3> {
    let angles = (0..=48).map(|step| DVec2::from_angle(TAU * f64::from(step) / 48.0));
    angles.map(move |angle| centre + a * angle.x + b * angle.y)
}

/// Where a spot light's cone of that cosine is at `length` along its side, as a centre and a radius.
pub fn cone_rim(position: DVec3, target: DVec3, cosine: f64) -> (DVec3, f64) {
    let cosine = cosine.clamp(-1.0, 1.0);
    (position.lerp(target, cosine), position.distance(target) * (1.0 - cosine * cosine).sqrt())
}

impl Editor {
    pub fn handles(&self, pane: usize) -> Vec<Handle> {
        let viewport = self.panes.viewport(pane);
        let Some(bounds) = self.session.selection_bounds().filter(|_| self.session.has_selection()) else {
            return Vec::new();
        };
        let axes = || (0..3).filter(|axis| Some(*axis) != viewport.flat_axis());
        let line = |grip, at, points: Vec<DVec3>| {
            let path = points.into_iter().map(|point| viewport.project(point)).collect::<Option<_>>()?;
            Some(Handle { grip, at, path })
        };
        let (mut handles, mut dots) = (Vec::new(), Vec::new());
        match self.tools.tool {
            Tool::Select | Tool::Draw => {
                // Around a lone entity's icon, which stays free to be grabbed.
                let lone = self.session.marks().selected.first().filter(|_| self.session.marks().selected.len() == 1);
                let centre = lone
                    .and_then(|line| self.session.markers().get(*line))
                    .map_or(bounds.centre(), |marker| marker.anchor);
                let scale = viewport.scale_at(centre);
                let shaft = |axis| [0.25, 1.0].map(|share| centre + DVec3::AXES[axis] * ARROW_LENGTH * share * scale);
                let arrows = axes().filter_map(|axis| line(Grip::Arrow(axis), centre, shaft(axis).to_vec()));
                // An arrow that points at the eye cannot be dragged.
                let arrows = arrows.filter(|arrow| arrow.path[0].distance(arrow.path[1]) > 12.0);
                handles.extend(arrows.filter(|_| self.tools.tool == Tool::Select));
                let is_volume = |line: &LineId| self.session.markers().get(*line).is_some_and(|m| m.is_volume());
                let has_flat_brush = viewport.flat_axis().is_some() && self.session.selected_brushes().next().is_some();
                let is_sizable = has_flat_brush || self.session.marks().selected.iter().all(is_volume);
                if is_sizable && self.tools.tool == Tool::Select {
                    // On a thin wall the dots would cover all that there is to drag.
                    let is_roomy = |side: DVec3| (bounds.size() * side).length() > 20.0 * scale;
                    dots.extend(
                        sides(bounds, &viewport, false).filter(|side| is_roomy(*side)).map(|s| side_dot(bounds, s)),
                    );
                }
                dots.extend(self.light_dots(&viewport));
            }
            Tool::Rotate => {
                for axis in (0..3).filter(|axis| viewport.flat_axis().is_none_or(|flat| flat == *axis)) {
                    let (pivot, (a, b)) = (turning_pivot(bounds, axis, self.options.grid), TURN_AXES[axis]);
                    let spokes = [a, b].map(|axis| DVec3::AXES[axis] * RING_RADIUS * viewport.scale_at(pivot));
                    handles.extend(line(Grip::Ring(axis), pivot, circle(pivot, spokes).collect()));
                }
            }
            Tool::Scale => dots.extend(sides(bounds, &viewport, true).map(|side| side_dot(bounds, side))),
            Tool::Vertex => dots.extend(self.vertex_dots()),
            Tool::Clip => {
                let points = self.tools.cut.iter().flat_map(|cut| cut.points).enumerate();
                dots.extend(points.map(|(index, point)| (Grip::CutPoint(index), point)));
            }
            Tool::Paint | Tool::Place(_) => {}
        }
        handles.extend(dots.into_iter().filter_map(|(grip, at)| line(grip, at, vec![at])));
        handles
    }

    pub fn handle_at(&self, pane: usize, at: DVec2) -> Option<Handle> {
        let viewport = self.panes.viewport(pane);
        // Of dots in one place, a vertex wins over an edge, and then the nearest to the eye.
        let rank = |h: &Handle| (h.distance(at).round(), matches!(h.grip, Grip::Edge(_)), viewport.depth(h.at));
        let near = self.handles(pane).into_iter().filter(|handle| handle.distance(at) <= GRAB_DISTANCE);
        near.min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
    }

    fn vertex_dots(&self) -> Vec<(Grip, DVec3)> {
        let mut dots = Vec::new();
        for brush in self.session.selected_brushes().filter(|brush| brush.shape().has_volume()).take(FEW) {
            let polygons = || brush.whole().faces().iter().map(|face| &face.polygon);
            // Each edge belongs to two polygons, which run along it opposite ways.
            let edges = polygons().flat_map(|polygon| polygon.edges()).filter(|(a, b)| a.to_array() < b.to_array());
            dots.extend(edges.map(|(a, b)| (Grip::Edge([a, b]), a.midpoint(b))));
            dots.extend(corners(polygons()).into_iter().map(|corner| (Grip::Vertex, corner)));
        }
        dots
    }

    fn light_dots(&self, viewport: &Viewport) -> Vec<(Grip, DVec3)> {
        let mut dots = Vec::new();
        let markers = self.session.marks().selected.iter().filter_map(|line| self.session.markers().get(*line));
        for marker in markers.filter(|marker| matches!(marker.kind, Kind::PointLight | Kind::SpotLight)).take(FEW) {
            let (line, position) = (marker.line, marker.anchor);
            let Some(writer) = self.session.writer(line) else { continue };
            let light = writer.statement();
            let (right, up) = (viewport.camera.axes.x_axis, viewport.camera.axes.y_axis);
            // On the diagonals, clear of the gizmo's arrows.
            let spokes = [right + up, -right + up, right - up, -right - up].map(DVec3::normalize);
            let radius = Some(light.number("radius")).filter(|radius| *radius > 0.0);
            dots.extend(radius.iter().flat_map(|r| spokes.map(|spoke| (Grip::Radius(line), position + spoke * *r))));
            if marker.kind == Kind::SpotLight {
                let target = light.triple(TARGET);
                let across = (target - position).cross(viewport.camera.forward()).normalize_or(right);
                // Seen along the beam it would cover the light itself.
                let apart = viewport.project(target).zip(viewport.project(position)).map(|(a, b)| a.distance(b));
                dots.extend(apart.filter(|apart| *apart > ICON_RADIUS).map(|_| (Grip::Target(line), target)));
                for (key, side) in [("inner", -1.0), ("outer", 1.0)] {
                    let (centre, radius) = cone_rim(position, target, light.number(key));
                    dots.push((Grip::Cone(line, key), centre + across * radius * side));
                }
            }
        }
        dots
    }
}

fn side_dot(bounds: Aabb, side: DVec3) -> (Grip, DVec3) {
    (Grip::Side(side), bounds.centre() + bounds.size() / 2.0 * side)
}

/// The sides of a box that a pane can drag, and perhaps its corners.
fn sides(bounds: Aabb, viewport: &Viewport, with_corners: bool) -> impl Iterator<Item = DVec3> + use<> {
    let free =
        DVec3::from_array([0, 1, 2].map(|a| f64::from(Some(a) != viewport.flat_axis() && bounds.size()[a] > 0.0)));
    let possible = around_a_box().filter(move |side| *side * free == *side);
    possible.filter(move |side| side.length_squared() == 1.0 || with_corners && side.abs() == free)
}
