//! Moving an NPC's body: turning, walking, falling and hovering.

use glam::DVec3;

use super::state::Npc;
use crate::{
    geometry::Aabb,
    math,
    sim::{
        collision::{Colliders, SKIN},
        definitions::PawnType,
        momentum::Momentum,
        movers::Solids,
        slide::{REACH_MARGIN, STEEPEST_RISE, STEP_HEIGHT, SlideMove},
        time::STEP_SECONDS,
    },
    world::World,
};

const GRAVITY: f64 = 18.0;
const TERMINAL_SPEED: f64 = 40.0;
const TURN_DEGREES_A_STEP: f64 = 9.0;
/// One that makes less than this share of the way that it wants is stuck.
const LEAST_PROGRESS: f64 = 0.2;
/// A face whose normal rises by more than this is a level floor.
const LEVEL_NORMAL_Z: f64 = 1.0 - 1e-9;

pub fn turn_toward(npc: &mut Npc, direction: DVec3) {
    let wanted = math::atan2(direction.x, -direction.y).to_degrees();
    let turn = (wanted - npc.yaw + 180.0).rem_euclid(360.0) - 180.0;
    npc.yaw = (npc.yaw + turn.clamp(-TURN_DEGREES_A_STEP, TURN_DEGREES_A_STEP)).rem_euclid(360.0);
}

/// Goes at the `velocity` that it wants, as far as its neighbours' `separation` and the solids let it.
pub fn steer(npc: &mut Npc, kind: &PawnType, velocity: DVec3, separation: DVec3, solids: &Solids) {
    let before = npc.feet;
    let wish = (velocity + separation).clamp_length_max(kind.speed) * STEP_SECONDS;
    if kind.hover.is_some() {
        npc.feet += wish;
        npc.set_velocity(DVec3::ZERO);
    } else {
        walk(npc, wish, solids);
    }
    if velocity != DVec3::ZERO {
        turn_toward(npc, velocity);
        let is_stuck = (npc.feet - before).dot(velocity) < LEAST_PROGRESS * velocity.length_squared() * STEP_SECONDS;
        npc.stuck_seconds = if is_stuck { npc.stuck_seconds + STEP_SECONDS } else { 0.0 };
    }
}

/// Makes a level motion as the player does, and falls.
pub fn walk(npc: &mut Npc, wish: DVec3, solids: &Solids) {
    let fall_speed = (npc.fall_speed + GRAVITY * STEP_SECONDS).min(TERMINAL_SPEED);
    let carried = std::mem::take(&mut npc.carried);
    let was_on_ground = npc.is_on_ground;
    npc.is_on_ground &= fall_speed >= 0.0;
    if npc.is_on_ground {
        npc.momentum.brake();
    }
    let wish = wish + npc.momentum.motion(DVec3::Z);
    // A lift that has caught up with it in the air has already made some of its rise.
    let fall = fall_speed * STEP_SECONDS + if was_on_ground { 0.0 } else { carried.z.max(0.0) };
    let rise = wish.length() * STEEPEST_RISE + STEP_HEIGHT + REACH_MARGIN;
    let reach = DVec3::splat(wish.length() + REACH_MARGIN).with_z(rise);
    let own = npc.bounds();
    let bounds = Aabb { min: own.min - reach - fall.abs(), max: own.max + reach + fall.abs() };
    let movers = solids.mover_faces(bounds, None);
    if npc.is_on_ground && movers.is_empty() {
        let is_at_rest = wish == DVec3::ZERO && npc.feet == npc.previous.feet && !solids.is_swept(bounds);
        let path = own.union(&Aabb { min: own.min + wish, max: own.max + wish });
        if is_at_rest || is_open_floor(solids.world, path, npc.feet + wish) {
            npc.feet += wish;
            npc.fall_speed = 0.0;
            return;
        }
    }
    let colliders = Colliders::new(solids.world, bounds).with(&movers);
    let body = npc.body();
    let mut moving = SlideMove { colliders: &colliders, body, up: DVec3::Z };
    if wish != DVec3::ZERO {
        moving.walk(wish);
    }
    let stays_on_ground = npc.is_on_ground && moving.find_ground(STEP_HEIGHT).is_some();
    let height = moving.body.centre.z;
    let ends_fall = |moving: &SlideMove, hit: &_| fall > 0.0 && moving.is_ground(hit);
    npc.is_on_ground = stays_on_ground || moving.slide(DVec3::NEG_Z * fall, ends_fall).is_some();
    let has_hit_ceiling = fall < 0.0 && moving.body.centre.z - height < -fall / 2.0;
    npc.fall_speed = if npc.is_on_ground || has_hit_ceiling { 0.0 } else { fall_speed };
    let motion = moving.body.centre - body.centre;
    npc.feet += motion;
    npc.momentum.lose_to_walls(wish - motion, DVec3::Z);
    match (was_on_ground, npc.is_on_ground) {
        (true, false) => npc.add_velocity(carried / STEP_SECONDS),
        (false, true) => npc.momentum = Momentum::default(),
        _ => {}
    }
}

/// Whether level ground lies under `feet` and nothing in `path` rises above it. Most steps are like this, and they
/// need no sweep.
fn is_open_floor(world: &World, path: Aabb, feet: DVec3) -> bool {
    let path = path.grown(2.0 * SKIN);
    let above = feet + DVec3::Z * SKIN;
    let mut has_floor = false;
    for brush in world.brushes_touching(path).filter(|brush| brush.is_solid() && brush.is_fixed()) {
        if brush.bounds().max.z > above.z {
            return false;
        }
        let below = brush.carved().touching(Aabb::around(feet, DVec3::splat(2.0 * SKIN))).map(|(_, face)| face);
        let mut tops = below.filter(|face| face.polygon.plane.normal.z > LEVEL_NORMAL_Z);
        has_floor = has_floor
            || tops.any(|top| top.polygon.ray_hit(above, DVec3::NEG_Z).is_some_and(|depth| depth < 2.0 * SKIN));
    }
    has_floor
        && world.entity_lists().prop_triangles_near(path).next().is_none()
        && world.entity_lists().terrains.iter().all(|(_, terrain)| terrain.triangles_near(path).next().is_none())
}
