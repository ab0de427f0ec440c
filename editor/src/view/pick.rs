//! What is under the pointer.

use std::cell::Cell;

use glam::{DVec2, DVec3};
use ozone_engine::{
    document::LineId,
    geometry::{Aabb, Polygon},
    profile_scope,
    world::{Brush, Entity, Face, Prop, Shape, Terrain},
};

use super::{
    Ray, Viewport,
    icons::{ICON_RADIUS, PlacedIcon},
};
use crate::session::{FaceId, Marker, Session};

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
    fn plain(line: LineId, ray: Ray, distance: f64, normal: DVec3) -> Self {
        Self { line, distance, point: ray.at(distance), normal, face: None }
    }

    fn on_face(session: &Session, face: &Face, ray: Ray, distance: f64) -> Self {
        let id = FaceId { line: face.source, facet: session.world().dressing(face).facet };
        Self { face: Some(id), ..Self::plain(face.source, ray, distance, face.polygon.plane.normal) }
    }
}

fn enters(ray: Ray, bounds: &Aabb, reach: f64) -> bool {
    bounds.grown(1e-6).ray_entry(ray.origin, ray.direction).is_some_and(|entry| entry <= reach)
}

fn is_surface(session: &Session, brush: &Brush) -> bool {
    brush.is_drawn() && !matches!(brush.shape(), Shape::Skybox { .. }) && !session.is_hidden(brush.line())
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
            for (_, face) in brush.drawn().matching(is_near) {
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

fn entity_hit(session: &Session, marker: &Marker, ray: Ray, reach: f64) -> Option<Hit> {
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

/// The nearest first.
fn icon_hits(session: &Session, viewport: &Viewport, at: DVec2) -> Vec<Hit> {
    let (ray, frustum) = (viewport.ray(at), viewport.frustum(at - ICON_RADIUS, at + ICON_RADIUS));
    let near = session.markers().matching(|bounds| frustum.may_see(bounds));
    let icons = near.filter_map(|marker| PlacedIcon::of(marker, session, viewport));
    let mut icons: Vec<_> = icons.filter(|icon| icon.at.distance(at) <= icon.radius.max(5.0)).collect();
    icons.retain(|icon| !icon.is_covered(session, viewport));
    icons.sort_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)));
    let hit = |marker: &Marker| Hit::plain(marker.line, ray, (marker.anchor - ray.origin).dot(ray.direction), DVec3::Z);
    icons.iter().map(|icon| hit(icon.marker)).collect()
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

/// Everything selectable under the pointer, in the order that drilling takes: by depth in 3D, and by size in 2D,
/// where a floor would otherwise cover all that stands on it.
pub fn all(session: &Session, viewport: &Viewport, at: DVec2) -> Vec<Hit> {
    let ray = viewport.ray(at);
    let is_on_ray = |bounds: &Aabb| enters(ray, bounds, f64::INFINITY);
    let brushes = session.world().brushes_matching(is_on_ray).filter(|b| !matches!(b.shape(), Shape::Skybox { .. }));
    let entities = session.markers().matching(is_on_ray).filter_map(|m| entity_hit(session, m, ray, f64::INFINITY));
    let mut solids: Vec<Hit> = brushes.filter_map(|brush| whole_hit(brush, ray)).chain(entities).collect();
    let area = |hit: &Hit| {
        let size = session.bounds(hit.line).map_or(DVec3::ZERO, |bounds| bounds.size());
        viewport.flat_axis().map_or(0.0, |axis| size[(axis + 1) % 3] * size[(axis + 2) % 3])
    };
    solids.sort_by(|a, b| area(a).total_cmp(&area(b)).then(a.distance.total_cmp(&b.distance)));
    let seen = viewport.flat_axis().is_none().then(|| surface(session, ray, &|_| true)).flatten();
    let mut hits = [icon_hits(session, viewport, at), seen.into_iter().collect(), solids].concat();
    let mut listed = rustc_hash::FxHashSet::default();
    hits.retain(|hit| session.is_selectable(hit.line) && listed.insert(hit.line));
    hits
}

/// What a click takes.
pub fn first(session: &Session, viewport: &Viewport, at: DVec2) -> Option<Hit> {
    profile_scope!("ed.pick");
    if viewport.flat_axis().is_some() {
        return all(session, viewport, at).into_iter().next();
    }
    let icon = icon_hits(session, viewport, at).into_iter().find(|hit| session.is_selectable(hit.line));
    icon.or_else(|| surface(session, viewport.ray(at), &|_| true).filter(|hit| session.is_selectable(hit.line)))
}

/// Where the pointer takes hold of the selection, if it is on any of it that shows.
pub fn grip(session: &Session, viewport: &Viewport, at: DVec2) -> Option<Hit> {
    let ray = viewport.ray(at);
    let first = first(session, viewport, at);
    let is_open = |hit: &Hit| viewport.flat_axis().is_some() || first.is_none_or(|f| hit.distance <= f.distance + 0.01);
    let volume = |line: &LineId| {
        let bounds = session.markers().get(*line)?.body;
        let entry = bounds.ray_entry(ray.origin, ray.direction).filter(|entry| *entry > 0.0)?;
        Some(Hit::plain(*line, ray, entry, DVec3::Z))
    };
    let brushes = session.selected_brushes().filter_map(|brush| whole_hit(brush, ray));
    let others = brushes.chain(session.marks().selected.iter().filter_map(volume)).filter(is_open);
    first
        .filter(|hit| session.is_selected(hit.line))
        .or_else(|| others.min_by(|a, b| a.distance.total_cmp(&b.distance)))
}

/// What lies wholly inside a rectangle of the pane.
pub fn enclosed(session: &Session, viewport: &Viewport, corners: [DVec2; 2]) -> Vec<LineId> {
    let (min, max) = (corners[0].min(corners[1]), corners[0].max(corners[1]));
    let frustum = viewport.frustum(min - 1.0, max + 1.0);
    let is_inside =
        |point: &DVec3| viewport.project(*point).is_some_and(|at| at.cmpge(min).all() && at.cmple(max).all());
    let brushes = session.world().brushes_matching(|bounds| frustum.may_see(bounds));
    let brushes = brushes.filter(|b| b.whole().faces().iter().flat_map(|face| &face.polygon.points).all(is_inside));
    let markers = session.markers().matching(|bounds| frustum.may_see(bounds));
    let markers = markers.filter(|marker| marker.bounds.corners().iter().all(is_inside));
    let lines = brushes.map(Brush::line).chain(markers.map(|marker| marker.line));
    lines.filter(|line| session.is_selectable(*line)).collect()
}
