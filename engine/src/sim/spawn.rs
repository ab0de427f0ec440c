//! Where a body that is put into the world comes to stand.

use glam::DVec3;

use super::{
    collision::{Body, Colliders, EYE_HEIGHT},
    slide::SlideMove,
};
use crate::{camera::Pose, limits, math, world::World};

/// Ground that is farther below than this is not found.
const DEEPEST_DROP: f64 = 500.0;
/// Farther to the side than this is not where the author meant a body to be.
const FARTHEST_ASIDE: f64 = 2.0;
/// The search for room goes out in steps of at least this, and of this share of the distance so far.
const SHORTEST_SEARCH_STEP: f64 = 0.125;
const SEARCH_STEP_SHARE: f64 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settled {
    pub feet: DVec3,
    /// It started in a solid, or under a heightmap with nothing below.
    pub was_lifted: bool,
    pub has_ground: bool,
}

/// Where the eye starts, before the spawn rule moves it.
pub fn start_of(world: &World) -> Pose {
    const DEFAULT_EYE: DVec3 = DVec3::new(0.0, 0.0, 5.0);
    match world.entity_lists().start {
        Some(start) => Pose { eye: start.feet + DVec3::Z * EYE_HEIGHT, yaw: start.yaw, pitch: 0.0 },
        None => Pose { eye: DEFAULT_EYE, ..Pose::default() },
    }
}

/// The spawn rule for the player: out of any solid to the nearest place with room, then down to the ground.
pub fn settle(world: &World, feet: DVec3) -> Settled {
    settle_body(world, feet, Body::PLAYER_SIZE)
}

pub fn settle_body(world: &World, feet: DVec3, size: DVec3) -> Settled {
    let placed = Body::upright(feet, size);
    let mut free = nearest_free(world, placed);
    let mut landed = drop_to_ground(world, free);
    let terrains = world.entity_lists().terrains.iter();
    let surface = terrains.filter_map(|(_, terrain)| terrain.height_at(feet.truncate())).reduce(f64::max);
    if let Some(surface) = surface.filter(|surface| landed.is_none() && *surface > feet.z) {
        free = nearest_free(world, Body::upright(feet.with_z(surface), size));
        landed = drop_to_ground(world, free);
    }
    let feet = landed.unwrap_or(free).centre - DVec3::Z * size.z / 2.0;
    Settled { feet, was_lifted: free != placed, has_ground: landed.is_some() }
}

fn drop_to_ground(world: &World, body: Body) -> Option<Body> {
    let fall = DVec3::NEG_Z * DEEPEST_DROP;
    let colliders = Colliders::new(world, body.bounds().union(&body.moved(fall).bounds()));
    let mut slide = SlideMove { colliders: &colliders, body, up: DVec3::Z };
    slide.advance(fall).map(|_| slide.body)
}

/// Searches outward: above first, and then to the sides where there is ground to stand on.
pub(super) fn nearest_free(world: &World, body: Body) -> Body {
    let is_free = |body: &Body| Colliders::new(world, body.bounds()).is_free(body);
    let mut distance = 0.0;
    while distance < 4.0 * limits::COORDINATE {
        let above = body.moved(DVec3::Z * distance);
        if is_free(&above) {
            return above;
        }
        if distance <= FARTHEST_ASIDE {
            for degrees in (0..360).step_by(45) {
                let side = math::direction(f64::from(degrees).to_radians());
                let beside = body.moved((side * distance).extend(0.0));
                if is_free(&beside) && drop_to_ground(world, beside).is_some() {
                    return beside;
                }
            }
        }
        distance += (distance * SEARCH_STEP_SHARE).max(SHORTEST_SEARCH_STEP);
    }
    body
}
