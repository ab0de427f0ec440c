//! Selecting without the pointer, grouping, and bringing the selection into view.

use anyhow::{Result, ensure};
use ozone_engine::{
    camera::Pose,
    document::{Kind, LineId},
    geometry::{Aabb, Sides},
    world::Brush,
};

use crate::{
    edit::unused_name,
    session::{Session, SurfaceTarget},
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
#[derive(PartialEq)]
enum Likeness {
    Brush { texture: String },
    Entity { kind: Kind, label: Option<String> },
}

impl Likeness {
    fn of(session: &Session, line: LineId) -> Self {
        let Some(marker) = session.markers().get(line) else {
            let attributes = session.attributes(SurfaceTarget { line, facet: None });
            return Self::Brush { texture: attributes.map(|attributes| attributes.texture).unwrap_or_default() };
        };
        let has_types = matches!(marker.kind, Kind::Npc | Kind::Pickup) || marker.is_drawn();
        Self::Entity { kind: marker.kind, label: has_types.then(|| marker.label.clone()) }
    }
}

pub fn select_similar(session: &mut Session) {
    let wanted: Vec<_> = session.selected().into_iter().map(|line| Likeness::of(session, line)).collect();
    session.select_where(|session, line| wanted.contains(&Likeness::of(session, line)));
}

pub fn group(session: &mut Session) {
    let taken = session.group_names();
    let name = unused_name("Group 1", |name| taken.contains(name));
    session.set_group(&session.selected(), Some(&name));
}

/// Selects a line, whatever it holds, and shows it.
pub fn reveal(session: &mut Session, panes: &mut Panes, line: LineId) {
    session.begin("Select");
    session.set_hidden(&[line], false);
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
