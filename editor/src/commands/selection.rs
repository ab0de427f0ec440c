//! Selecting without the pointer, grouping, and bringing the selection into view.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use ozone_engine::{
    camera::Pose,
    document::{Kind, LineId, Op},
    geometry::{Aabb, Sides},
    world::{Brush, Surface},
};
use rustc_hash::FxHashSet;

use crate::{
    session::{SelectedFace, Session, SurfaceTarget},
    view::{EditorPane, Panes, Ray, cast},
};

/// An entity this near a brush touches it.
const TOUCH_DISTANCE: f64 = 0.01;
/// Room around what is framed. In 2D a thing means little without its surroundings.
const FRAME_MARGIN_3D: f64 = 1.0;
const FRAME_MARGIN_2D: f64 = 4.0;
/// If a 3D pane has no room to frame the selection, it tries these turns at this pitch, in degrees.
const FALLBACK_TURNS: [f64; 4] = [0.0, 90.0, 270.0, 180.0];
const FALLBACK_PITCH: f64 = -35.0;
const EYE_TO_WALL: f64 = 0.3;

pub fn select_touching(session: &mut Session) -> Result<()> {
    let probes: Vec<_> = session.selected_brushes().map(|brush| (brush.clone(), brush.region())).collect();
    ensure!(!probes.is_empty(), "select a brush first");
    session.select_where(|session, line| {
        let Some(bounds) = session.bounds(line) else { return false };
        let mut near = probes.iter().filter(|(probe, _)| bounds.touches(&probe.bounds()));
        near.any(|(probe, region)| match session.world().brush(line) {
            Some(brush) => brush.whole().faces().iter().any(|face| region.clip(&face.polygon, Sides::Either).is_some()),
            None => probe.contains(bounds.centre(), TOUCH_DISTANCE),
        })
    });
    Ok(())
}

/// What Select Similar compares.
#[derive(PartialEq, Eq, Hash)]
enum SimilarityKey {
    Brush { kind: Option<Kind>, op: Op, edges: Vec<i64>, textures: BTreeSet<String> },
    Entity { kind: Kind, label: Option<String> },
    Instance { prefab: String },
}

impl SimilarityKey {
    fn of(session: &Session, line: LineId) -> Option<Self> {
        let line = session.owner(line)?;
        if session.world().prefabs().is_instance(line) {
            return Some(Self::Instance { prefab: session.instance(line)?.prefab.to_lowercase() });
        }
        if let Some(brush) = session.world().brush(line) {
            // The lengths of its edges tell its shape, however it is turned.
            let polygons = brush.shape().polygons();
            let edges = polygons.iter().flat_map(|polygon| polygon.edges());
            let mut edges = Vec::from_iter(edges.map(|(a, b)| (a.distance(b) * 100.0).round() as i64));
            edges.sort_unstable();
            let textures = brush.surfaces().filter_map(texture_of).map(str::to_owned).collect();
            return Some(Self::Brush { kind: session.kind(line), op: brush.op(), edges, textures });
        }
        let marker = session.markers().get(line)?;
        let has_types = matches!(marker.kind, Kind::Npc | Kind::Pickup) || marker.is_drawn();
        Some(Self::Entity { kind: marker.kind, label: has_types.then(|| marker.label.clone()) })
    }
}

fn texture_of(surface: &Surface) -> Option<&str> {
    surface.material.image.as_ref()?.path()
}

pub fn select_similar(session: &mut Session) {
    let wanted: FxHashSet<_> = session.selected().into_iter().map(|line| SimilarityKey::of(session, line)).collect();
    session.select_where(|session, line| wanted.contains(&SimilarityKey::of(session, line)));
}

/// Faces if faces are selected, and otherwise the brushes that have such a face.
pub fn select_same_texture(session: &mut Session) {
    let texture_on = |face: &SelectedFace| {
        texture_of(session.world().brush(face.line)?.mapping_of_polygon(session.polygon(*face)?.plane.normal).surface)
    };
    let of_brushes = session.selected_brushes().flat_map(Brush::surfaces).filter_map(texture_of);
    let wanted: FxHashSet<&str> = session.selection().faces.iter().filter_map(texture_on).chain(of_brushes).collect();
    let has_one = |brush: &&Brush| brush.surfaces().filter_map(texture_of).any(|texture| wanted.contains(texture));
    let lines = session.world().brushes().filter(has_one).map(Brush::line).filter(|line| session.is_selectable(*line));
    let lines = Vec::from_iter(lines);
    if session.has_selection() {
        return session.select(lines);
    }
    let all = lines.into_iter().flat_map(|line| session.faces_of(SurfaceTarget { line, facet: None }));
    let first = &session.selection().faces[..1];
    let others = all.filter(|face| *face != first[0] && texture_on(face).is_some_and(|own| wanted.contains(own)));
    let faces = first.iter().copied().chain(others).collect();
    session.select_faces(faces);
}

/// Selects a line, whatever it holds, and shows it.
pub fn reveal(session: &mut Session, panes: &mut Panes, line: LineId) {
    session.begin("Select");
    session.close_to_reach(line);
    session.set_hidden(session.owner(line).as_slice(), false);
    session.select([line]);
    session.commit();
    frame_selection(session, panes);
}

/// A 3D pane comes no further back than the wall behind it allows, and turns if that leaves it no room.
pub fn frame_selection(session: &Session, panes: &mut Panes) {
    let Some(bounds) = session.selection_bounds() else { return };
    panes.frame(bounds.grown(FRAME_MARGIN_3D));
    panes.frame_flat(bounds.grown(FRAME_MARGIN_2D));
    for pane in panes.all.iter_mut().filter(|pane| !pane.is_flat()) {
        let fallbacks = FALLBACK_TURNS.map(|degrees| framed_after_turn(pane, bounds, degrees));
        let mut poses = [pane.pose].into_iter().chain(fallbacks);
        pane.pose = poses.find_map(|pose| unobstructed(session, bounds, pose)).unwrap_or(pane.pose);
    }
}

fn framed_after_turn(pane: &EditorPane, bounds: Aabb, degrees: f64) -> Pose {
    let mut turned = pane.clone();
    turned.pose.yaw = (pane.pose.yaw + degrees).rem_euclid(360.0);
    turned.pose.pitch = FALLBACK_PITCH;
    turned.frame(bounds.grown(FRAME_MARGIN_3D));
    turned.pose
}

/// The pose, brought in front of what hides the selection. `None` if that is too near to show it, or in a solid.
fn unobstructed(session: &Session, bounds: Aabb, pose: Pose) -> Option<Pose> {
    let centre = bounds.centre();
    let ray = Ray { origin: centre, direction: (pose.eye - centre).normalize() };
    let wall = cast::nearest_face(session, ray, pose.eye.distance(centre), &|line| !session.is_selected(line));
    let eye = wall.map_or(pose.eye, |wall| ray.at(wall.distance - EYE_TO_WALL));
    let world = session.world();
    let is_shown_solid = |brush: &&Brush| brush.is_drawn() && brush.is_solid() && !session.is_hidden(brush.line());
    let is_buried =
        world.brushes_touching(Aabb::of([eye])).filter(is_shown_solid).any(|brush| world.is_inside(brush, eye));
    let has_room = eye.distance(centre) > FRAME_MARGIN_3D + bounds.size().length() / 2.0;
    (has_room && !is_buried).then_some(Pose { eye, ..pose })
}
