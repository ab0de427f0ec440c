//! Where a mover begins, and bounds on all that it can do from there.

use glam::DVec3;
use rustc_hash::FxHashSet;

use crate::{
    geometry::{Aabb, Polygon},
    reach::Aid,
    sim::{STEP_SECONDS, SweepHit, level::Mover},
    world::{Motion, ObjectId, World},
};

pub struct MoverTravel {
    /// Its solid faces and its bounds as the level begins.
    pub faces: Vec<Polygon>,
    pub start: Aabb,
    /// All that it passes through.
    pub swept: Aabb,
    /// What it does for a player who gets onto it, if it is solid.
    pub platform: Option<Aid>,
    /// The path nodes that it comes to.
    pub nodes: Vec<ObjectId>,
}

impl MoverTravel {
    pub fn of(world: &World, mover: &Mover) -> Self {
        let pose = mover.pose_at(if mover.keys.is_held && mover.keys.motion.opens() { 1.0 } else { 0.0 });
        let start = mover.bounds_in(&pose);
        let faces = Vec::from_iter(mover.faces_in(pose, start.grown(1.0)));
        let mut nodes = Vec::new();
        if let Motion::Follow { first_node } = &mover.keys.motion {
            let mut seen = FxHashSet::default();
            let path = std::iter::successors(world.path_node(first_node), |node| world.node_after(node));
            nodes.extend(path.map(|node| node.id).take_while(|id| seen.insert(*id)));
        }
        let platform = mover.is_solid().then(|| platform(mover, start, &faces));
        Self { faces, start, swept: mover.sweep, platform, nodes }
    }
}

fn platform(mover: &Mover, start: Aabb, faces: &[Polygon]) -> Aid {
    let (keys, swept) = (&mover.keys, mover.sweep);
    let speed = mover.longest_step / STEP_SECONDS;
    let axis = match keys.motion {
        Motion::Swing { axis, .. } | Motion::Spin { axis, .. } => Some(axis),
        _ => None,
    };
    // Any side of one that tilts may come to be its top.
    if axis.is_some_and(|axis| axis.z.abs() != 1.0) {
        return Aid::platform(swept, speed, speed);
    }
    let is_top =
        |face: &&Polygon| SweepHit { fraction: 0.0, normal: face.plane.normal, is_terrain: false }.is_ground(DVec3::Z);
    let lowest_top = faces.iter().filter(is_top).map(|face| face.bounds().min.z).fold(start.max.z, f64::min);
    let tops = Aabb { min: swept.min + DVec3::Z * (lowest_top - start.min.z), ..swept };
    let room = (swept.size() - start.size()).cmpgt(DVec3::splat(1e-6));
    let rises = room.z && (keys.comes_back() || swept.max.z > start.max.z || !keys.motion.opens());
    let goes_across = room.x || room.y || axis.is_some();
    Aid::platform(tops, if rises { speed } else { 0.0 }, if goes_across { speed } else { 0.0 })
}
