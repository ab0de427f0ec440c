//! What a ray meets in the world.

use std::cell::Cell;

use glam::DVec3;
use ozone_engine::{
    document::LineId,
    geometry::{Aabb, Polygon},
    world::{Brush, Entity, Face, Prop, Terrain},
};

use super::Ray;
use crate::session::{FaceId, Marker, Session, is_skybox};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The wall of a hole belongs to its cutter.
    pub line: LineId,
    pub distance: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub face: Option<FaceId>,
}

impl Hit {
    pub(super) fn plain(line: LineId, ray: Ray, distance: f64, normal: DVec3) -> Self {
        Self { line, distance, point: ray.at(distance), normal, face: None }
    }

    fn on_face(session: &Session, face: &Face, ray: Ray, distance: f64) -> Self {
        let id = FaceId { line: face.source, facet: session.world().dressing(face).facet };
        Self { face: Some(id), ..Self::plain(face.source, ray, distance, face.polygon.plane.normal) }
    }
}

pub(super) fn enters(ray: Ray, bounds: &Aabb, reach: f64) -> bool {
    bounds.grown(1e-6).ray_entry(ray.origin, ray.direction).is_some_and(|entry| entry <= reach)
}

fn is_surface(session: &Session, brush: &Brush) -> bool {
    brush.is_drawn() && !is_skybox(brush) && !session.is_hidden(brush.line())
}

/// The first drawn face of a brush that passes `is_wanted`.
pub fn nearest_face(session: &Session, ray: Ray, reach: f64, is_wanted: &dyn Fn(LineId) -> bool) -> Option<Hit> {
    let best = Cell::new(reach);
    let mut nearest = None;
    // The index is not walked from near to far, so a short ray goes first and spares a long one the whole world.
    for stage in [12.0, 48.0, 200.0, f64::INFINITY] {
        let is_near = |bounds: &Aabb| enters(ray, bounds, best.get().min(stage));
        for brush in session.world().brushes_matching(is_near).filter(|b| is_surface(session, b) && is_wanted(b.line()))
        {
            for (_, face) in session.world().drawn(brush).matching(is_near) {
                let is_facing = face.polygon.plane.normal.dot(ray.direction) < 0.0;
                let distance = is_facing.then(|| face.polygon.ray_hit(ray.origin, ray.direction)).flatten();
                if let Some(distance) = distance.filter(|distance| *distance < best.get()) {
                    best.set(distance);
                    nearest = Some(face);
                }
            }
        }
        if best.get() <= stage {
            break;
        }
    }
    nearest.map(|face| Hit::on_face(session, face, ray, best.get()))
}

fn prop_hit(prop: &Prop, ray: Ray) -> Option<(f64, DVec3)> {
    let origin = prop.placement().to_local(ray.origin) / prop.scale();
    let direction = prop.placement().direction_to_local(ray.direction) / prop.scale();
    let triangles = prop.model().parts().iter().flat_map(|part| {
        let corner = |index: &u32| part.vertices[*index as usize].position.as_dvec3();
        part.indices.chunks_exact(3).map(move |corners| [0, 1, 2].map(|at| corner(&corners[at])))
    });
    let near = triangles.filter(|corners| Aabb::of(*corners).grown(1e-6).ray_entry(origin, direction).is_some());
    let hits = near.filter_map(Polygon::new).filter_map(|p| Some((p.ray_hit(origin, direction)?, p.plane.normal)));
    let (distance, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((distance, prop.placement().rotation * normal * -normal.dot(direction).signum()))
}

fn terrain_hit(terrain: &Terrain, ray: Ray, reach: f64) -> Option<(f64, DVec3)> {
    let bounds = terrain.bounds().grown(1e-3);
    let stride = 2.0 * (bounds.size().truncate() / terrain.size().as_dvec2()).max_element();
    let entry = bounds.ray_entry(ray.origin, ray.direction)?;
    let starts = (0..).map(|step| entry + stride * f64::from(step));
    starts.take_while(|start| *start < reach && bounds.grown(1e-6).contains(ray.at(*start))).find_map(|start| {
        let stretch = Aabb::of([ray.at(start), ray.at(start + stride)]).grown(1e-3);
        let near = terrain.triangles_near(stretch).filter(|corners| Aabb::of(*corners).touches(&stretch));
        let facing = near.filter_map(Polygon::new).filter(|p| p.plane.normal.dot(ray.direction) < 0.0);
        let hits = facing.filter_map(|p| Some((p.ray_hit(ray.origin, ray.direction)?, p.plane.normal)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    })
}

pub(super) fn entity_hit(session: &Session, marker: &Marker, ray: Ray, reach: f64) -> Option<Hit> {
    let (distance, normal) = match session.world().entity(marker.line)? {
        _ if session.is_hidden(marker.line) => return None,
        Entity::Prop(prop) => prop_hit(prop, ray)?,
        Entity::Terrain(terrain) => terrain_hit(terrain, ray, reach)?,
        _ => prop_hit(marker.figure.as_ref()?, ray)?,
    };
    (distance < reach).then(|| Hit::plain(marker.line, ray, distance, normal))
}

/// The first thing that is drawn along a ray: a brush, a model or terrain.
pub fn surface(session: &Session, ray: Ray, is_wanted: &dyn Fn(LineId) -> bool) -> Option<Hit> {
    let mut nearest = nearest_face(session, ray, f64::INFINITY, is_wanted);
    let reach = Cell::new(nearest.map_or(f64::INFINITY, |hit| hit.distance));
    for marker in session.markers().matching(|bounds| enters(ray, bounds, reach.get())) {
        if let Some(hit) = entity_hit(session, marker, ray, reach.get()).filter(|hit| is_wanted(hit.line)) {
            reach.set(hit.distance);
            nearest = Some(hit);
        }
    }
    nearest
}

/// Where a ray first meets a brush's own polygons, from either side.
pub fn whole_hit(brush: &Brush, ray: Ray) -> Option<Hit> {
    let faces = brush.whole().matching(|bounds| enters(ray, bounds, f64::INFINITY));
    let hits = faces.filter_map(|(_, face)| Some((face.polygon.ray_hit(ray.origin, ray.direction)?, face)));
    let (distance, face) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let normal = face.polygon.plane.normal;
    let id = FaceId { line: brush.line(), facet: brush.placement().direction_to_local(normal) };
    Some(Hit { face: Some(id), ..Hit::plain(brush.line(), ray, distance, normal) })
}
