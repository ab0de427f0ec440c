//! Shows that a goal is walled in, by filling the space around it. This holds in a world of any size.

use glam::{DQuat, DVec3, IVec3};
use rustc_hash::FxHashSet;

use super::ReachQuery;
use crate::{
    geometry::Aabb,
    sim::{Body, Colliders},
    world::World,
};

/// The pitch of the lattice that is filled. A body smaller by this much has room at the point nearest to wherever
/// the player has room, so no opening is missed.
const PITCH: f64 = 0.5;
/// A space that goes on for this far from the goal is taken to be open.
const FARTHEST: f64 = 48.0;
/// Listing this many points costs as much effort as a step of movement.
const SEEDS_TO_A_STEP: usize = 16;

/// Whether even a flying player could get from the goal to no start and no aid.
pub fn is_sealed(world: &World, query: &ReachQuery, goal: Aabb, effort: &mut usize) -> bool {
    let can_lie_down = world.entity_lists().zones.iter().any(|zone| zone.physics.up.z.abs() != 1.0);
    let size = if can_lie_down { DVec3::splat(Body::PLAYER_SIZE.x / 3.0_f64.sqrt()) } else { Body::PLAYER_SIZE };
    let half_size = (size - PITCH) / 2.0;
    let ways_in = query.starts.iter().map(|player| player.body.bounds()).chain(query.aids.iter().copied());
    let ways_in: Vec<Aabb> = ways_in.map(|bounds| bounds.grown(PITCH)).collect();

    let arm = if can_lie_down { DVec3::splat(Body::PLAYER_SIZE.length()) } else { Body::PLAYER_SIZE } / 2.0;
    let [low, high] = [goal.min - arm, goal.max + arm].map(|corner| (corner / PITCH).round().as_ivec3());
    if (high - low + 1).as_dvec3().element_product() > *effort as f64 {
        return false;
    }
    let rows = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y)));
    let mut open: Vec<IVec3> = rows.flat_map(|(x, y)| (low.z..=high.z).map(move |z| IVec3::new(x, y, z))).collect();
    let mut seen: FxHashSet<IVec3> = open.iter().copied().collect();
    *effort -= open.len() / SEEDS_TO_A_STEP;
    while let Some(point) = open.pop() {
        let body = Body { centre: point.as_dvec3() * PITCH, rotation: DQuat::IDENTITY, half_size };
        *effort = effort.saturating_sub(1);
        let is_far = goal.distance_squared(body.centre) > FARTHEST * FARTHEST;
        if *effort == 0 || is_far || ways_in.iter().any(|way| way.touches(&body.bounds())) {
            return false;
        }
        if Colliders::new(world, body.bounds()).is_free(&body) {
            let neighbours = IVec3::AXES.into_iter().flat_map(|axis| [point - axis, point + axis]);
            open.extend(neighbours.filter(|neighbour| seen.insert(*neighbour)));
        }
    }
    true
}
