//! The lines that the editor adds to the world: selection, cutters, zones, light ranges and the ways of movers.

use std::sync::Arc;

use eframe::egui::Color32;
use glam::DVec3;
use ozone_engine::{
    camera::Pose,
    document::{ArgId, Kind, LineId, Op},
    geometry::Aabb,
    profile_scope,
    render::OverlayMesh,
    sim::MoverTrack,
    stamp::Stamp,
    world::{Motion, MoverSpec, Physics, Zone},
};

use crate::{
    edit::{DIRECTION, TARGET, VELOCITY, box_edges},
    options::{EditorOptions, Flag},
    session::{ClassFilter, Marker, SelectionState, Session},
    tools::handles::{ConeRim, SpotCone, circle},
    ui::theme,
    view::{HeightSlice, Shade, Viewport},
};

const SEGMENTS_PER_CONE_LINE: usize = 6;

type Colour = [u8; 4];

pub fn tinted(colour: Color32, alpha: u8) -> Colour {
    [colour.r(), colour.g(), colour.b(), alpha]
}

/// The alpha of the part of the selection that a wall hides.
const HIDDEN_ALPHA: u8 = 70;

/// Panes that differ only in their cameras share their lines.
#[derive(Default)]
pub struct OutlineCache(Vec<CachedLines>);

struct CachedLines {
    key: LinesKey,
    overlays: Vec<Arc<OverlayMesh>>,
}

#[derive(Clone, PartialEq)]
struct LinesKey {
    world: Stamp,
    selection: SelectionState,
    filter: ClassFilter,
    slice: Option<HeightSlice>,
    shows_entities: bool,
    shows_cutters: bool,
    /// Whether walls hide nothing.
    sees_through: bool,
}

impl OutlineCache {
    pub fn of(
        &mut self,
        session: &Session,
        options: &EditorOptions,
        viewport: &Viewport,
        shade: Shade,
    ) -> Vec<Arc<OverlayMesh>> {
        const PANES: usize = 4;
        let is_flat = viewport.flat_axis().is_some();
        let key = LinesKey {
            world: session.world().stamp(),
            selection: session.selection().clone(),
            filter: session.filter(),
            slice: viewport.slice,
            shows_entities: options.on(Flag::Icons),
            // A wire pane draws them with its other brushes.
            shows_cutters: shade != Shade::Wire && (is_flat || options.on(Flag::Cutters)),
            sees_through: is_flat || shade == Shade::Wire,
        };
        self.0.retain(|cached| cached.key.world == key.world && cached.key.selection == key.selection);
        if let Some(cached) = self.0.iter().find(|cached| cached.key == key) {
            return cached.overlays.clone();
        }
        self.0.truncate(PANES - 1);
        self.0.insert(0, CachedLines::new(session, key, viewport));
        self.0[0].overlays.clone()
    }
}

impl CachedLines {
    fn new(session: &Session, key: LinesKey, viewport: &Viewport) -> Self {
        profile_scope!("ed.sketch");
        let mut near = if key.sees_through { OverlayMesh::on_top() } else { OverlayMesh::default() };
        if key.shows_entities {
            entities(&mut near, session, viewport);
        }
        if key.shows_cutters {
            undrawn_brushes(&mut near, session, viewport);
        }
        open_prefab(&mut near, session);
        selection(&mut near, session, u8::MAX);
        let mut hidden = OverlayMesh::on_top();
        if !key.sees_through {
            selection(&mut hidden, session, HIDDEN_ALPHA);
        }
        Self { key, overlays: vec![Arc::new(hidden), Arc::new(near)] }
    }
}

pub fn path(mesh: &mut OverlayMesh, points: impl Iterator<Item = DVec3>, colour: Colour) {
    points.reduce(|from, to| {
        mesh.line(from, to, colour);
        to
    });
}

fn cuboid(mesh: &mut OverlayMesh, bounds: Aabb, colour: Colour) {
    box_edges(bounds).for_each(|(from, to)| mesh.line(from, to, colour));
}

fn arrow(mesh: &mut OverlayMesh, from: DVec3, to: DVec3, colour: Colour) {
    let Some(direction) = (to - from).try_normalize() else { return };
    let (a, b) = direction.any_orthonormal_pair();
    mesh.line(from, to, colour);
    for side in [a, -a, b, -b] {
        mesh.line(to, to - direction * 0.5 + side * 0.2, colour);
    }
}

fn is_plain(session: &Session, viewport: &Viewport, line: LineId) -> bool {
    !session.is_hidden(line) && !session.is_selected(line) && !viewport.slices_away(session, line)
}

/// A box around the open instance, and a faint one around each that follows it.
fn open_prefab(mesh: &mut OverlayMesh, session: &Session) {
    const ROOM: f64 = 0.1;
    let Some((open, prefab)) = session.open_instance().and_then(|line| Some((line, session.prefab_of(line)?))) else {
        return;
    };
    for line in session.instances_of(&prefab.name).into_iter().filter(|line| !session.is_hidden(*line)) {
        let colour = tinted(theme::INSTANCE, if line == open { u8::MAX } else { 70 });
        session.bounds(line).into_iter().for_each(|bounds| cuboid(mesh, bounds.grown(ROOM), colour));
    }
}

fn undrawn_brushes(mesh: &mut OverlayMesh, session: &Session, viewport: &Viewport) {
    let lines = session.markers().undrawn_brushes().filter(|line| is_plain(session, viewport, *line));
    for brush in lines.filter_map(|line| session.world().brush(line)) {
        let colour = tinted(if brush.op() == Op::Add { theme::GOOD } else { theme::CUTTER }, 60);
        for face in brush.whole().faces() {
            mesh.outline(&face.polygon, colour);
        }
    }
}

fn entities(mesh: &mut OverlayMesh, session: &Session, viewport: &Viewport) {
    for marker in
        session.markers().all().filter(|marker| is_plain(session, viewport, marker.line) && !marker.is_drawn())
    {
        body(mesh, session, marker, tinted(theme::rgb(marker.colour), 150));
    }
}

/// Its box, and the way that it faces.
fn body(mesh: &mut OverlayMesh, session: &Session, marker: &Marker, colour: Colour) {
    // The 3D camera begins inside the start's box, where its edges would only be stray lines, and a
    // model needs no box.
    let is_in_the_way = (marker.kind == Kind::PlayerStart || marker.model.is_some())
        && !mesh.is_on_top
        && !session.is_selected(marker.line);
    if marker.body.size() != DVec3::ZERO && !is_in_the_way {
        cuboid(mesh, marker.body, colour);
    }
    let has_direction = [Kind::PlayerStart, Kind::Npc, Kind::Destination, Kind::Shooter, Kind::Push];
    let Some(line) = has_direction.contains(&marker.kind).then(|| session.writer(marker.line)).flatten() else {
        return;
    };
    let statement = line.statement();
    let (from, way) = match marker.kind {
        Kind::Shooter => (marker.anchor, statement.triple(DIRECTION).normalize_or_zero() * 3.0),
        Kind::Push => (marker.anchor, statement.triple(VELOCITY).normalize_or_zero() * 3.0),
        _ => {
            let forward = Pose { yaw: statement.number(ArgId::Yaw), ..Pose::default() }.axes().z_axis;
            (statement.position() + DVec3::Z * 0.1, forward * 1.8)
        }
    };
    arrow(mesh, from, from + way, colour);
}

/// The way that its middle goes, its outline at the far end, and what it turns about.
fn motion(mesh: &mut OverlayMesh, session: &Session, mover: &MoverSpec, alpha: u8) {
    const STEPS: u32 = 32;
    let world = session.world();
    let [colour, faint] = [alpha, alpha / 2].map(|alpha| tinted(theme::GOOD, alpha));
    let track = MoverTrack::of(world, mover);
    let bounds = world.mover_bounds(mover, true);
    let pose_at = |step: u32| track.pose_after(track.trip_seconds() * f64::from(step) / f64::from(STEPS));
    let mut traced = bounds.centre();
    if let Motion::Swing { axis, .. } | Motion::Spin { axis, .. } = mover.keys.motion {
        let half = axis * (axis.abs().dot(bounds.size()) / 2.0 + 1.0);
        mesh.line(mover.pivot - half, mover.pivot + half, colour);
        let spokes = bounds.corners().map(|corner| (corner - mover.pivot).reject_from(axis));
        traced = mover.pivot + spokes.into_iter().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    }
    if !matches!(mover.keys.motion, Motion::Follow { .. }) {
        path(mesh, (0..STEPS).map(|step| pose_at(step).to_world(traced)), colour);
        arrow(mesh, pose_at(STEPS - 1).to_world(traced), pose_at(STEPS).to_world(traced), colour);
    }
    // One that follows a path is not where it is written even at its start.
    let is_elsewhere_at_first = mover.keys.starts_open || !mover.keys.motion.opens();
    let pose = pose_at(if is_elsewhere_at_first { 0 } else { STEPS });
    let faces = mover.brushes.iter().filter_map(|id| world.brush(*id)).flat_map(|brush| brush.carved().iter());
    let props = mover.props.iter().flat_map(|prop| box_edges(prop.bounds()));
    for (from, to) in faces.flat_map(|face| face.polygon.edges()).chain(props) {
        mesh.line(pose.to_world(from), pose.to_world(to), faint);
    }
}

/// Where a jump pad throws a body's feet, until they meet a solid.
fn flight(mesh: &mut OverlayMesh, session: &Session, marker: &Marker, velocity: DVec3, colour: Colour) {
    const STEP_SECONDS: f64 = 0.05;
    const MOST_STEPS: u32 = 120;
    let world = session.world();
    let zone = Zone::smallest(world.entity_lists().zones.iter().filter(|zone| zone.bounds.touches(&marker.bounds)));
    let Physics { up, gravity, .. } = zone.map_or(world.entity_lists().physics, |zone| zone.physics);
    let seconds = (0..MOST_STEPS).map(|step| f64::from(step) * STEP_SECONDS);
    let points = seconds.map(|time| marker.anchor + velocity * time - up * gravity * time * time / 2.0);
    path(mesh, points.take_while(|point| world.solid_at(*point).is_none()), colour);
}

fn selection(mesh: &mut OverlayMesh, session: &Session, alpha: u8) {
    let lines = || session.selection().selected.iter().flat_map(|line| session.with_placed(*line));
    let movers = session.movers_among(lines());
    for mover in movers.into_iter().filter(|mover| mover.keys.motion != Motion::Still) {
        motion(mesh, session, mover, alpha);
    }
    let colour = tinted(theme::SELECTED, alpha);
    for line in lines() {
        if let Some(brush) = session.world().brush(line) {
            for face in brush.whole().faces() {
                mesh.outline(&face.polygon, colour);
                if brush.op() != Op::Add && alpha == u8::MAX {
                    mesh.fill(&face.polygon, tinted(theme::CUTTER, 24));
                }
            }
            // A divided brush may have millions of faces, so it gets only its outline.
            if brush.is_drawn() && !brush.is_divided() && !mesh.is_on_top {
                for face in session.world().trimmed(brush).faces() {
                    mesh.fill(&face.polygon, tinted(theme::SELECTED, 26));
                }
            }
        } else if let Some(marker) = session.markers().get(line) {
            body(mesh, session, marker, colour);
            if session.is_editable(line) {
                range(mesh, session, marker, tinted(theme::rgb(marker.colour), alpha / 3 * 2));
            }
        }
    }
    for polygon in session.selection().faces.iter().filter_map(|face| session.polygon(*face)) {
        mesh.outline(polygon, tinted(theme::ACCENT, alpha));
        if !mesh.is_on_top {
            mesh.fill(polygon, tinted(theme::ACCENT, 16));
        }
    }
}

/// How far a light, a path node or a jump pad reaches.
fn range(mesh: &mut OverlayMesh, session: &Session, marker: &Marker, colour: Colour) {
    let Some(line) = session.writer(marker.line) else { return };
    let statement = line.statement();
    let centre = marker.anchor;
    if matches!(marker.kind, Kind::PointLight | Kind::SpotLight | Kind::PathNode) {
        for axis in 0..3 {
            let spokes = [1, 2].map(|next| DVec3::AXES[(axis + next) % 3] * statement.number(ArgId::Radius));
            path(mesh, circle(centre, spokes), colour);
        }
    }
    if marker.kind == Kind::Push && !statement.is_on(ArgId::Wind) {
        flight(mesh, session, marker, statement.triple(VELOCITY), colour);
    }
    if marker.kind == Kind::DirectionalLight {
        arrow(mesh, centre, centre - centre.normalize_or(DVec3::Z) * 6.0, colour);
    }
    if marker.kind == Kind::SpotLight {
        let target = statement.triple(TARGET);
        let (a, b) = (target - centre).normalize_or(DVec3::NEG_Z).any_orthonormal_pair();
        mesh.line(centre, target, colour);
        for cone in [SpotCone::Inner, SpotCone::Outer] {
            let ConeRim { centre: middle, radius } = ConeRim::new(centre, target, statement.number(cone.key()));
            let rim = || circle(middle, [a * radius, b * radius]);
            path(mesh, rim(), colour);
            if cone == SpotCone::Outer {
                for point in rim().step_by(SEGMENTS_PER_CONE_LINE) {
                    mesh.line(centre, point, colour);
                }
            }
        }
    }
}

/// What a body collides with, near the camera.
pub fn collision(session: &Session, viewport: &Viewport) -> OverlayMesh {
    const REACH: f64 = 160.0;
    let mut mesh = OverlayMesh::of_solids(session.world(), Aabb::around(viewport.camera.eye, DVec3::splat(REACH)));
    mesh.is_on_top = viewport.flat_axis().is_some();
    mesh
}
