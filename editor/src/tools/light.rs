//! The handles of a light: its radius, and a spot light's target and cones.

use anyhow::{Result, ensure};
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Kind, LineWriter},
    geometry::{Aabb, Plane},
};

use super::{
    Drag, Tool, ToolContext, ToolResponse, ToolView,
    handles::{ConeRim, Handle, HandleKind, MOST_OBJECTS, SpotCone},
    plane_drag::PlaneDrag,
};
use crate::{
    edit::{TARGET, format_vector, put, put_triple, rounded},
    input::Pointer,
    session::Marker,
    view::icons::ICON_RADIUS,
};

/// In degrees from the beam.
const NARROWEST_CONE: f64 = 1.0;
const WIDEST_CONE: f64 = 89.0;

#[derive(Default)]
pub struct LightTool {
    grabbed: Option<HandleKind>,
    plane: Option<PlaneDrag>,
}

impl Tool for LightTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, handle: Option<&Handle>) -> Result<ToolResponse> {
        let Some(handle) = handle else { return Ok(ToolResponse::Ignored) };
        self.grabbed = Some(handle.kind);
        self.plane = Some(PlaneDrag::new(handle.at, start));
        context.session.begin("Adjust light");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let Some(plane) = &mut self.plane else { return Ok(()) };
        let ToolContext { session, options, viewport, .. } = context;
        let facing_the_eye = Plane::through(plane.from, viewport.camera.forward());
        let point = viewport.ray(drag.now.at).meets(facing_the_eye).unwrap_or(plane.from);
        match self.grabbed {
            Some(HandleKind::LightRadius(line)) => session.change_originals(&[line], |_, light| {
                let radius = options.step(point.distance(light.statement().position())).max(options.grid);
                drag.readout = format!("radius {radius}");
                put(light, ArgId::Radius, radius)
            }),
            Some(HandleKind::LightCone { line, cone }) => session.change_originals(&[line], |_, light| {
                let degrees = degrees_from_beam(light, point).round().clamp(NARROWEST_CONE, WIDEST_CONE);
                drag.readout = format!("{} {degrees}°", cone.key());
                put(light, cone.key(), rounded::<4>(degrees.to_radians().cos()))
            }),
            Some(HandleKind::LightTarget(line)) => {
                let target = plane.follow_to_grid(viewport, drag.now, options) + plane.from;
                session.change_originals(&[line], |_, light| {
                    ensure!(target != light.statement().position(), "a spot light cannot aim at itself");
                    drag.readout = format_vector(target, ", ");
                    put_triple(light, TARGET, target)
                })
            }
            _ => Ok(()),
        }
    }

    fn handles(&self, view: &ToolView, _: Aabb) -> Vec<Handle> {
        let markers = view.session.selection().selected.iter().filter_map(|line| view.session.markers().get(*line));
        let lights = markers.filter(|marker| matches!(marker.kind, Kind::PointLight | Kind::SpotLight));
        lights.take(MOST_OBJECTS).flat_map(|light| handles_of(view, light)).collect()
    }
}

fn degrees_from_beam(light: &LineWriter, point: DVec3) -> f64 {
    let position = light.statement().position();
    (point - position).angle_between(light.statement().triple(TARGET) - position).to_degrees()
}

fn handles_of(view: &ToolView, marker: &Marker) -> Vec<Handle> {
    let Marker { line, anchor: position, .. } = *marker;
    let Some(writer) = view.session.writer(line) else { return Vec::new() };
    let light = writer.statement();
    let viewport = &view.viewport;
    let right = viewport.camera.axes.x_axis;
    let up = viewport.camera.axes.y_axis;
    let mut handles = Vec::new();
    let radius = light.number(ArgId::Radius);
    if radius > 0.0 {
        // On the diagonals, clear of the gizmo's arrows.
        for spoke in [right + up, -right + up, right - up, -right - up] {
            handles.extend(Handle::dot(viewport, HandleKind::LightRadius(line), position + spoke.normalize() * radius));
        }
    }
    if marker.kind == Kind::SpotLight {
        let target = light.triple(TARGET);
        // Seen along the beam, the target would cover the light itself.
        let is_apart =
            |dot: &Handle| viewport.project(position).is_some_and(|icon| icon.distance(dot.path[0]) > ICON_RADIUS);
        handles.extend(Handle::dot(viewport, HandleKind::LightTarget(line), target).filter(is_apart));
        let across = (target - position).cross(viewport.camera.forward()).normalize_or(right);
        for (cone, side) in [(SpotCone::Inner, -across), (SpotCone::Outer, across)] {
            let rim = ConeRim::new(position, target, light.number(cone.key()));
            handles.extend(Handle::dot(viewport, HandleKind::LightCone { line, cone }, rim.centre + side * rim.radius));
        }
    }
    handles
}
