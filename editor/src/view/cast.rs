//! What a ray meets in the world.

use std::cell::Cell;

use glam::DVec3;
use ozone_engine::{
    document::LineId,
    geometry::{Aabb, TraceRay},
    world::{Brush, Entity, TraceFilter, TraceHit},
};

use super::Ray;
use crate::session::{Marker, SelectedFace, Session, is_skybox};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PickHit {
    /// The wall of a hole belongs to its cutter.
    pub line: LineId,
    pub distance: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub face: Option<SelectedFace>,
}

impl PickHit {
    pub(super) fn plain(line: LineId, ray: Ray, distance: f64, normal: DVec3) -> Self {
        Self { line, distance, point: ray.at(distance), normal, face: None }
    }

    fn traced(session: &Session, hit: TraceHit) -> Option<Self> {
        let world = session.world();
        let line = world.line_of(hit.face.map_or(hit.object, |face| face.brush))?;
        let source = hit.face.and_then(|face| world.brush(face.brush));
        let face = source.map(|brush| SelectedFace { line, facet: brush.mapping(hit.normal).facet });
        Some(Self { line, distance: hit.distance, point: hit.point, normal: hit.normal, face })
    }
}

fn limited(ray: Ray, reach: f64) -> TraceRay {
    TraceRay { origin: ray.origin, direction: ray.direction, reach }
}

pub(super) fn enters(ray: Ray, bounds: &Aabb, reach: f64) -> bool {
    limited(ray, reach).crosses(bounds)
}

fn is_surface(session: &Session, brush: &Brush) -> bool {
    brush.is_drawn() && !is_skybox(brush) && !session.is_hidden(brush.line())
}

/// The first drawn face of a brush that passes `is_wanted`.
pub fn nearest_face(session: &Session, ray: Ray, reach: f64, is_wanted: &dyn Fn(LineId) -> bool) -> Option<PickHit> {
    let brush = &|brush: &Brush| is_surface(session, brush) && is_wanted(brush.line());
    let filter = TraceFilter { brush, terrain: None, prop: None, ..TraceFilter::DRAWN };
    PickHit::traced(session, session.world().trace(limited(ray, reach), &filter)?)
}

/// Unlike the world's trace, this also meets the models that stand for NPCs, pickups and doors.
pub(super) fn entity_hit(session: &Session, marker: &Marker, ray: Ray, reach: f64) -> Option<PickHit> {
    let hit = match session.world().entity(marker.line)? {
        _ if session.is_hidden(marker.line) => return None,
        Entity::Prop(prop) => prop.trace(limited(ray, reach))?,
        Entity::Terrain(terrain) => terrain.trace(limited(ray, reach), false)?,
        _ => marker.model.as_ref()?.trace(limited(ray, reach))?,
    };
    (hit.distance < reach).then(|| PickHit::plain(marker.line, ray, hit.distance, hit.normal))
}

/// The first thing that is drawn along a ray: a brush, a model or terrain.
pub fn surface(session: &Session, ray: Ray, is_wanted: &dyn Fn(LineId) -> bool) -> Option<PickHit> {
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
pub fn whole_hit(brush: &Brush, ray: Ray) -> Option<PickHit> {
    let faces = brush.whole().matching(|bounds| enters(ray, bounds, f64::INFINITY));
    let hits = faces.filter_map(|(_, face)| Some((face.polygon.ray_hit(ray.origin, ray.direction)?, face)));
    let (distance, face) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let normal = face.polygon.plane.normal;
    let id = SelectedFace { line: brush.line(), facet: brush.placement().direction_to_local(normal) };
    Some(PickHit { face: Some(id), ..PickHit::plain(brush.line(), ray, distance, normal) })
}
