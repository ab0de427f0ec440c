//! The lines that the editor adds to the world: selection, cutters, zones, light ranges and paths.

use std::sync::Arc;

use eframe::egui::Color32;
use glam::DVec3;
use ozone_engine::{
    camera::Pose,
    document::{Kind, LineId, Op},
    geometry::Aabb,
    profile_scope,
    render::Sketch,
    stamp::Stamp,
};
use rustc_hash::FxHashMap;

use crate::{
    edit::TARGET,
    options::{Flag, Options},
    session::{Marker, Marks, Session},
    tools::handles::{ConeRim, SpotCone, circle},
    ui::theme,
    view::Viewport,
};

const SEGMENTS_PER_CONE_LINE: usize = 6;

type Colour = [u8; 4];

pub fn tinted(colour: Color32, alpha: u8) -> Colour {
    [colour.r(), colour.g(), colour.b(), alpha]
}

/// One set for panes in which walls hide things, and one for those that see through.
#[derive(Default)]
pub struct Sketches([Option<(Key, Vec<Arc<Sketch>>)>; 2]);

/// The world, its marks, and whether entities and cutters show.
type Key = (Stamp, Marks, bool, bool);

impl Sketches {
    pub fn of(&mut self, session: &Session, options: &Options, sees_through: bool) -> Vec<Arc<Sketch>> {
        let shows_entities = options.on(Flag::Icons);
        let shows_cutters = sees_through || options.on(Flag::Cutters);
        let key = (session.world().stamp(), session.marks().clone(), shows_entities, shows_cutters);
        let kept = &mut self.0[usize::from(sees_through)];
        kept.take_if(|(made_for, _)| *made_for != key);
        let make = || {
            profile_scope!("ed.sketch");
            let mut near = if sees_through { Sketch::on_top() } else { Sketch::default() };
            if shows_entities {
                entities(&mut near, session);
            }
            if shows_cutters {
                ghosts(&mut near, session);
            }
            selection(&mut near, session, 255);
            // What a wall hides of the selection shows faintly.
            let mut hidden = Sketch::on_top();
            if !sees_through {
                selection(&mut hidden, session, 70);
            }
            (key, vec![Arc::new(hidden), Arc::new(near)])
        };
        kept.get_or_insert_with(make).1.clone()
    }
}

pub fn path(sketch: &mut Sketch, points: impl Iterator<Item = DVec3>, colour: Colour) {
    points.reduce(|from, to| {
        sketch.line(from, to, colour);
        to
    });
}

fn cuboid(sketch: &mut Sketch, bounds: Aabb, colour: Colour) {
    let corners = bounds.corners();
    for (corner, bit) in (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, bit))).filter(|(c, bit)| c & bit == 0) {
        sketch.line(corners[corner], corners[corner | bit], colour);
    }
}

fn arrow(sketch: &mut Sketch, from: DVec3, to: DVec3, colour: Colour) {
    let Some(direction) = (to - from).try_normalize() else { return };
    let (a, b) = direction.any_orthonormal_pair();
    sketch.line(from, to, colour);
    [a, -a, b, -b].into_iter().for_each(|side| sketch.line(to, to - direction * 0.5 + side * 0.2, colour));
}

fn is_plain(session: &Session, line: LineId) -> bool {
    !session.is_hidden(line) && !session.is_selected(line)
}

fn ghosts(sketch: &mut Sketch, session: &Session) {
    let lines = session.markers().ghosts().filter(|line| is_plain(session, *line));
    for brush in lines.filter_map(|line| session.world().brush(line)) {
        let colour = tinted(if brush.op() == Op::Add { theme::GOOD } else { theme::CUTTER }, 60);
        brush.whole().faces().iter().for_each(|face| sketch.outline(&face.polygon, colour));
    }
}

fn entities(sketch: &mut Sketch, session: &Session) {
    for marker in session.markers().all().filter(|marker| is_plain(session, marker.line) && !marker.is_drawn()) {
        body(sketch, session, marker, tinted(theme::rgb(marker.colour), 150));
    }
    let nodes = || session.markers().all().filter(|m| m.kind == Kind::PathNode && !session.is_hidden(m.line));
    let places: FxHashMap<&str, DVec3> = nodes().map(|node| (node.label.as_str(), node.anchor)).collect();
    for node in nodes() {
        for next in node.links.iter().filter_map(|name| places.get(name.as_str())) {
            let (colour, middle) = (tinted(theme::rgb(node.colour), 220), node.anchor.lerp(*next, 0.6));
            arrow(sketch, node.anchor, middle, colour);
            sketch.line(middle, *next, colour);
        }
    }
}

/// Its box, and the way that it faces.
fn body(sketch: &mut Sketch, session: &Session, marker: &Marker, colour: Colour) {
    // The 3D camera begins inside the start's box, where its edges would only be stray lines, and a
    // model needs no box.
    let is_in_the_way = (marker.kind == Kind::PlayerStart || marker.figure.is_some())
        && !sketch.is_on_top
        && !session.is_selected(marker.line);
    if marker.body.size() != DVec3::ZERO && !is_in_the_way {
        cuboid(sketch, marker.body, colour);
    }
    if let Some(line) =
        matches!(marker.kind, Kind::PlayerStart | Kind::Npc).then(|| session.writer(marker.line)).flatten()
    {
        let forward = Pose { yaw: line.statement().number("yaw"), ..Pose::default() }.axes().z_axis;
        let foot = line.statement().position() + DVec3::Z * 0.1;
        arrow(sketch, foot, foot + forward * 1.8, colour);
    }
}

fn selection(sketch: &mut Sketch, session: &Session, alpha: u8) {
    let colour = tinted(theme::SELECTED, alpha);
    for line in session.marks().selected.iter().copied() {
        if let Some(brush) = session.world().brush(line) {
            let colour = if brush.op() == Op::Add { colour } else { tinted(theme::CUTTER, alpha) };
            brush.whole().faces().iter().for_each(|face| sketch.outline(&face.polygon, colour));
            if brush.is_drawn() && !sketch.is_on_top {
                session
                    .world()
                    .drawn(brush)
                    .faces()
                    .iter()
                    .for_each(|face| sketch.fill(&face.polygon, tinted(theme::SELECTED, 26)));
            }
            if let Some(door) = brush.is_mover().then(|| session.writer(line)).flatten() {
                let (centre, travel) = (brush.bounds().centre(), door.statement().vector("move"));
                arrow(sketch, centre, centre + travel, tinted(theme::GOOD, alpha));
                cuboid(
                    sketch,
                    Aabb::around(centre + travel, brush.bounds().size() / 2.0),
                    tinted(theme::GOOD, alpha / 2),
                );
            }
        } else if let Some(marker) = session.markers().get(line) {
            body(sketch, session, marker, colour);
            range(sketch, session, marker, tinted(theme::rgb(marker.colour), alpha / 3 * 2));
        }
    }
    for polygon in session.marks().faces.iter().filter_map(|face| session.polygon(*face)) {
        sketch.outline(polygon, tinted(theme::ACCENT, alpha));
        if !sketch.is_on_top {
            sketch.fill(polygon, tinted(theme::ACCENT, 30));
        }
    }
}

/// How far a light or a path node reaches.
fn range(sketch: &mut Sketch, session: &Session, marker: &Marker, colour: Colour) {
    let Some(line) = session.writer(marker.line) else { return };
    let (statement, centre) = (line.statement(), marker.anchor);
    if matches!(marker.kind, Kind::PointLight | Kind::SpotLight | Kind::PathNode) {
        for axis in 0..3 {
            let spokes = [1, 2].map(|next| DVec3::AXES[(axis + next) % 3] * statement.number("radius"));
            path(sketch, circle(centre, spokes), colour);
        }
    }
    if marker.kind == Kind::DirectionalLight {
        arrow(sketch, centre, centre - centre.normalize_or(DVec3::Z) * 6.0, colour);
    }
    if marker.kind == Kind::SpotLight {
        let target = statement.triple(TARGET);
        let (a, b) = (target - centre).normalize_or(DVec3::NEG_Z).any_orthonormal_pair();
        sketch.line(centre, target, colour);
        for cone in [SpotCone::Inner, SpotCone::Outer] {
            let ConeRim { centre: middle, radius } = ConeRim::new(centre, target, statement.number(cone.key()));
            let rim = || circle(middle, [a * radius, b * radius]);
            path(sketch, rim(), colour);
            if cone == SpotCone::Outer {
                for point in rim().step_by(SEGMENTS_PER_CONE_LINE) {
                    sketch.line(centre, point, colour);
                }
            }
        }
    }
}

/// What a body collides with, near the camera.
pub fn collision(session: &Session, viewport: &Viewport) -> Sketch {
    const REACH: f64 = 160.0;
    let mut sketch = Sketch::of_solids(session.world(), Aabb::around(viewport.camera.eye, DVec3::splat(REACH)));
    sketch.is_on_top = viewport.flat_axis().is_some();
    sketch
}
