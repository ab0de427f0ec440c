//! Where a mover begins, and bounds on all that it can do from there.

use glam::{DMat3, DVec3};
use rustc_hash::FxHashSet;

use crate::{
    geometry::{Aabb, Placement, Polygon},
    reach::Aid,
    sim::{SweepHit, level::Mover},
    world::{Motion, MoverSpec, ObjectId, World},
};

pub struct MoverTravel {
    /// Its solid faces as the level begins. There are none if it begins turned.
    pub faces: Vec<Polygon>,
    pub start: Aabb,
    /// All that it passes through.
    pub swept: Aabb,
    /// What it does for a player who gets onto it, if it is solid.
    pub platform: Option<Aid>,
    /// The path nodes that it comes to.
    pub nodes: Vec<ObjectId>,
}

fn shifted(bounds: Aabb, by: DVec3) -> Aabb {
    Aabb { min: bounds.min + by, max: bounds.max + by }
}

impl MoverTravel {
    pub fn of(world: &World, spec: &MoverSpec, mover: &Mover) -> Self {
        let keys = &spec.keys;
        let begins_open = keys.starts_open != keys.is_held;
        let mut nodes = Vec::new();
        // From where it is written. It begins at the first.
        let stops = match &keys.motion {
            Motion::Slide { travel, via } => {
                let ends = if begins_open { [*travel, DVec3::ZERO] } else { [DVec3::ZERO, *travel] };
                vec![ends[0], via.unwrap_or(ends[0]), ends[1]]
            }
            Motion::Follow { first_node } if world.path_node(first_node).is_some() => {
                let mut seen = FxHashSet::default();
                let path = std::iter::successors(world.path_node(first_node), |node| world.node_after(node));
                let path = Vec::from_iter(path.take_while(|node| seen.insert(node.id)));
                nodes.extend(path.iter().map(|node| node.id));
                path.iter().map(|node| node.position - spec.pivot).collect()
            }
            _ => vec![DVec3::ZERO],
        };
        let along_stops = |bounds: Aabb| Aabb::enclosing(stops.iter().map(|stop| shifted(bounds, *stop)));
        let (written, written_faces) = (mover.bounds_at(0.0), Vec::from_iter(mover.faces_at(0.0)));
        let is_top = |face: &&Polygon| {
            SweepHit { fraction: 0.0, normal: face.plane.normal, is_terrain: false }.is_ground(DVec3::Z)
        };
        let lowest_top = written_faces.iter().filter(is_top).map(|face| face.bounds().min.z).fold(written.max.z, f64::min);
        let tops = Aabb { min: written.min.with_z(lowest_top), ..written };
        let (swept, platform) = match keys.motion {
            Motion::Swing { axis, degrees_a_second, .. } | Motion::Spin { axis, degrees_a_second } => {
                turning(written, tops, spec.pivot, axis, degrees_a_second)
            }
            _ => {
                let reach = Aabb::of(stops.iter().copied()).size();
                let speed_along = |distance: f64| if distance > 0.0 { keys.speed } else { 0.0 };
                let platform = Aid::platform(along_stops(tops), speed_along(reach.z), speed_along(reach.x + reach.y));
                (along_stops(written), platform)
            }
        };
        let begins_turned = begins_open && matches!(keys.motion, Motion::Swing { .. });
        let first_stop = Placement { origin: stops[0], rotation: DMat3::IDENTITY };
        Self {
            platform: (!written_faces.is_empty()).then_some(platform),
            faces: written_faces.into_iter().filter(|_| !begins_turned).map(|face| face.placed(&first_stop)).collect(),
            start: if begins_turned { swept } else { shifted(written, stops[0]) },
            swept,
            nodes,
        }
    }
}

/// What a box sweeps in a whole turn, and what it is to stand on.
fn turning(bounds: Aabb, tops: Aabb, pivot: DVec3, axis: DVec3, degrees_a_second: f64) -> (Aabb, Aid) {
    let is_level = axis.z.abs() == 1.0;
    let arm = |corner: DVec3| if is_level { (corner - pivot).truncate().length() } else { corner.distance(pivot) };
    let radius = bounds.corners().into_iter().map(arm).fold(0.0, f64::max);
    let speed = degrees_a_second.abs().to_radians() * radius;
    let around = Aabb::around(pivot, DVec3::splat(radius));
    let at_heights_of = |other: Aabb| Aabb { min: around.min.with_z(other.min.z), max: around.max.with_z(other.max.z) };
    if is_level {
        (at_heights_of(bounds), Aid::platform(at_heights_of(tops), 0.0, speed))
    } else {
        (around, Aid::platform(around, speed, speed))
    }
}
