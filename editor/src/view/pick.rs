//! What is under the pointer.

use glam::{DVec2, DVec3};
use ozone_engine::{document::LineId, geometry::Aabb, profile_scope, world::Brush};
use rustc_hash::FxHashSet;

use super::{
    Ray, Viewport,
    cast::{PickHit, enters, entity_hit, surface, whole_hit},
    distance_to_segment,
    icons::{ICON_RADIUS, PlacedIcon},
};
use crate::{
    edit::box_edges,
    session::{Marker, Session, is_skybox},
};

/// In points, however small the icon is.
const SMALLEST_PICK_RADIUS: f64 = 5.0;
pub const OUTLINE_REACH: f64 = 4.0;
/// The selection can be grabbed this far behind what is in front of it.
const GRAB_DEPTH: f64 = 0.01;

/// The nearest first.
fn icon_hits(session: &Session, viewport: &Viewport, at: DVec2) -> Vec<PickHit> {
    let ray = viewport.ray(at);
    let frustum = viewport.frustum(at - ICON_RADIUS, at + ICON_RADIUS);
    let near = session.markers().matching(|bounds| frustum.may_see(bounds));
    let icons = near.filter_map(|marker| PlacedIcon::of(marker, session, viewport));
    let mut icons: Vec<_> =
        icons.filter(|icon| icon.at.distance(at) <= icon.radius.max(SMALLEST_PICK_RADIUS)).collect();
    icons.retain(|icon| !icon.is_covered(session, viewport));
    // A volume's icon is in its middle, where a lamp often hangs, and it has its outline besides.
    let gap = |icon: &PlacedIcon| icon.at.distance(at);
    icons.sort_by(|a, b| a.marker.is_volume().cmp(&b.marker.is_volume()).then(gap(a).total_cmp(&gap(b))));
    icons.iter().map(|icon| marker_hit(icon.marker, ray)).collect()
}

/// The volumes whose outlines pass under the pointer in a 2D pane, the smallest first.
fn outline_hits(session: &Session, viewport: &Viewport, at: DVec2) -> Vec<PickHit> {
    let frustum = viewport.frustum(at - OUTLINE_REACH, at + OUTLINE_REACH);
    let is_near = |(from, to)| {
        viewport.project_segment(from, to).is_some_and(|edge| distance_to_segment(at, edge) <= OUTLINE_REACH)
    };
    let near = session.markers().matching(|bounds| frustum.may_see(bounds));
    let mut volumes = Vec::from_iter(near.filter(|marker| marker.is_volume() && box_edges(marker.body).any(is_near)));
    volumes.sort_by(|a, b| a.body.size().length().total_cmp(&b.body.size().length()));
    volumes.into_iter().map(|marker| marker_hit(marker, viewport.ray(at))).collect()
}

fn marker_hit(marker: &Marker, ray: Ray) -> PickHit {
    PickHit::plain(marker.line, ray, (marker.anchor - ray.origin).dot(ray.direction), DVec3::Z)
}

/// Everything selectable under the pointer, in the order that drilling takes: by depth in 3D, and by size in 2D,
/// where a floor would otherwise cover all that stands on it.
pub fn all(session: &Session, viewport: &Viewport, at: DVec2) -> Vec<PickHit> {
    let ray = viewport.ray(at);
    let is_on_ray = |bounds: &Aabb| enters(ray, bounds, f64::INFINITY);
    let brushes = session.world().brushes_matching(is_on_ray).filter(|b| !is_skybox(b));
    let entities = session.markers().matching(is_on_ray).filter_map(|m| entity_hit(session, m, ray, f64::INFINITY));
    let mut solids: Vec<PickHit> = brushes.filter_map(|brush| whole_hit(brush, ray)).chain(entities).collect();
    let area = |hit: &PickHit| {
        let size = session.bounds(hit.line).map_or(DVec3::ZERO, |bounds| bounds.size());
        viewport.flat_axis().map_or(0.0, |axis| size[(axis + 1) % 3] * size[(axis + 2) % 3])
    };
    solids.sort_by(|a, b| area(a).total_cmp(&area(b)).then(a.distance.total_cmp(&b.distance)));
    let seen = match viewport.flat_axis() {
        Some(_) => outline_hits(session, viewport, at),
        None => Vec::from_iter(surface(session, ray, &|_| true)),
    };
    let mut hits = [icon_hits(session, viewport, at), seen, solids].concat();
    let mut listed = FxHashSet::default();
    hits.retain(|hit| can_be_picked(session, viewport, hit.line) && listed.insert(session.owner(hit.line)));
    hits
}

fn can_be_picked(session: &Session, viewport: &Viewport, line: LineId) -> bool {
    session.is_selectable(line) && !viewport.slices_away(session, line)
}

/// What a click takes.
pub fn first(session: &Session, viewport: &Viewport, at: DVec2) -> Option<PickHit> {
    profile_scope!("ed.pick");
    if viewport.flat_axis().is_some() {
        return all(session, viewport, at).into_iter().next();
    }
    let icon = icon_hits(session, viewport, at).into_iter().find(|hit| session.is_selectable(hit.line));
    icon.or_else(|| surface(session, viewport.ray(at), &|_| true).filter(|hit| session.is_selectable(hit.line)))
}

/// Where the pointer takes hold of the selection, if it is on any of it that shows.
pub fn grab_point(session: &Session, viewport: &Viewport, at: DVec2) -> Option<PickHit> {
    let ray = viewport.ray(at);
    let first = first(session, viewport, at);
    let is_open =
        |hit: &PickHit| viewport.flat_axis().is_some() || first.is_none_or(|f| hit.distance <= f.distance + GRAB_DEPTH);
    let volume = |line: &LineId| {
        let bounds = session.markers().get(*line)?.body;
        let entry = bounds.ray_entry(ray.origin, ray.direction).filter(|entry| *entry > 0.0)?;
        Some(PickHit::plain(*line, ray, entry, DVec3::Z))
    };
    let placed = session.selection().selected.iter().flat_map(|line| session.world().prefabs().lines_of(*line));
    let brushes = session.selected_brushes().chain(placed.filter_map(|line| session.world().brush(*line)));
    let brushes = brushes.filter_map(|brush| whole_hit(brush, ray));
    let others = brushes.chain(session.selection().selected.iter().filter_map(volume)).filter(is_open);
    first
        .filter(|hit| session.is_selected(hit.line))
        .or_else(|| others.min_by(|a, b| a.distance.total_cmp(&b.distance)))
}

/// What lies wholly inside a rectangle of the pane.
pub fn enclosed(session: &Session, viewport: &Viewport, corners: [DVec2; 2]) -> Vec<LineId> {
    let min = corners[0].min(corners[1]);
    let max = corners[0].max(corners[1]);
    let frustum = viewport.frustum(min - 1.0, max + 1.0);
    let is_inside =
        |point: &DVec3| viewport.project(*point).is_some_and(|at| at.cmpge(min).all() && at.cmple(max).all());
    let brushes = session.world().brushes_matching(|bounds| frustum.may_see(bounds));
    let brushes = brushes.filter(|b| b.whole().faces().iter().flat_map(|face| &face.polygon.points).all(is_inside));
    let markers = session.markers().matching(|bounds| frustum.may_see(bounds));
    let markers = markers.filter(|marker| marker.bounds.corners().iter().all(is_inside));
    let lines = brushes.map(Brush::line).chain(markers.map(|marker| marker.line));
    let inside = FxHashSet::from_iter(lines.filter(|line| can_be_picked(session, viewport, *line)));
    let counts = |line: &LineId| session.class_of(*line).is_some() && can_be_picked(session, viewport, *line);
    let mut owners = session.in_file_order(inside.iter().filter_map(|line| session.owner(*line)));
    owners.retain(|owner| session.with_placed(*owner).filter(counts).all(|line| inside.contains(&line)));
    owners
}
