//! Moving an NPC's body: turning, walking, falling and flying.

use glam::DVec3;

use super::{
    NpcContext,
    blocking::{self, Blockers},
    footing,
    state::Npc,
};
use crate::{
    geometry::Aabb,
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

const TERMINAL_SPEED: f64 = 40.0;
/// It takes a drop of this height for a step, and a deeper one for a pit.
pub const USUAL_DROP: f64 = 2.5;
/// One that comes down on a body bounces off it.
const REBOUND_SPEED: f64 = 6.0;
const REBOUND_LIFT: f64 = 0.6;
/// The share of its vertical drift that one that flies keeps in a step.
const AIR_DRAG: f64 = 0.9;
const SLOWEST_DRIFT: f64 = 0.05;
/// One that makes less than this share of the way that it wants is stuck.
const LEAST_PROGRESS: f64 = 0.2;
/// A face whose normal rises by more than this is a level floor.
const LEVEL_NORMAL_Z: f64 = 1.0 - 1e-9;

/// What an NPC wants of its body in one step.
#[derive(Clone, Copy)]
pub struct Stride {
    pub velocity: DVec3,
    /// With none, it faces the way that it goes.
    pub facing: Option<DVec3>,
    /// How far down it will step off a ledge.
    pub drop: f64,
    /// A leap or a charge, which may be faster than its speed.
    pub is_dash: bool,
}

impl Default for Stride {
    fn default() -> Self {
        Self::along(DVec3::ZERO)
    }
}

impl Stride {
    pub fn along(velocity: DVec3) -> Self {
        Self { velocity, facing: None, drop: USUAL_DROP, is_dash: false }
    }
}

/// For one that does not block: it goes as far as its neighbours' `separation` and the solids let it.
pub fn steer(npc: &mut Npc, kind: &PawnType, stride: Stride, separation: DVec3, solids: &Solids) {
    let before = npc.feet;
    let wish = (stride.velocity + separation).clamp_length_max(top_speed(kind, stride)) * STEP_SECONDS;
    if kind.hover.is_some() {
        npc.feet += wish;
        npc.set_velocity(DVec3::ZERO);
    } else {
        walk(npc, wish, kind.tactics.gravity, &Blockers::default(), solids);
    }
    finish_stride(npc, kind, stride, before);
}

/// For one that blocks: it goes as far as other bodies, the solids and its care for its footing let it.
pub fn steer_among(npc: &mut Npc, kind: &PawnType, stride: Stride, blockers: &Blockers, context: &NpcContext) {
    let (before, bounds_before, was_on_ground) = (npc.feet, npc.bounds(), npc.is_on_ground);
    let velocity = stride.velocity.clamp_length_max(top_speed(kind, stride));
    let wish =
        blockers.parting(npc).map_or(velocity, |parting| parting + velocity.clamp_length_max(1.0)) * STEP_SECONDS;
    if kind.flies() {
        fly(npc, wish, blockers, context);
    } else {
        let way = blockers.clip(bounds_before, wish);
        let is_walking = npc.is_on_ground && way != DVec3::ZERO;
        let balks = is_walking && !footing::is_safe_ahead(npc, way, stride.drop, context);
        walk(npc, if balks { DVec3::ZERO } else { wish }, kind.tactics.gravity, blockers, &context.solids);
    }
    // A slope, a step or a fall can still take it into a body.
    if let Some(other) = blockers.entered(bounds_before, npc.bounds()) {
        let has_landed_on_it = !was_on_ground && bounds_before.min.z >= other.max.z;
        npc.feet = before;
        npc.is_on_ground = was_on_ground;
        let rebound = blocking::away_from(npc, &other).with_z(REBOUND_LIFT) * REBOUND_SPEED;
        npc.set_velocity(if has_landed_on_it { rebound } else { DVec3::ZERO });
    }
    finish_stride(npc, kind, stride, before);
}

fn top_speed(kind: &PawnType, stride: Stride) -> f64 {
    if stride.is_dash { Momentum::FASTEST } else { kind.speed }
}

/// Turns it, and notes whether it got anywhere.
fn finish_stride(npc: &mut Npc, kind: &PawnType, stride: Stride, before: DVec3) {
    let velocity = stride.velocity.with_z(0.0);
    if let Some(direction) = stride.facing.or((velocity != DVec3::ZERO).then_some(velocity)) {
        npc.turn_toward(direction, kind.tactics.turn_speed);
    }
    if velocity != DVec3::ZERO {
        let is_stuck = (npc.feet - before).dot(velocity) < LEAST_PROGRESS * velocity.length_squared() * STEP_SECONDS;
        npc.stuck_seconds = if is_stuck { npc.stuck_seconds + STEP_SECONDS } else { 0.0 };
    }
}

/// The air brakes whatever has thrown it.
fn fly(npc: &mut Npc, wish: DVec3, blockers: &Blockers, context: &NpcContext) {
    npc.momentum.brake();
    npc.fall_speed = if npc.fall_speed.abs() < SLOWEST_DRIFT { 0.0 } else { npc.fall_speed * AIR_DRAG };
    let own = npc.bounds();
    let path_of = |motion: DVec3| own.union(&Aabb { min: own.min + motion, max: own.max + motion });
    let shies = wish != DVec3::ZERO && footing::enters_hazard(npc, path_of(wish), context);
    let wish = if shies { DVec3::Z * wish.length() } else { wish };
    let drift = npc.momentum.motion(DVec3::Z) - DVec3::Z * npc.fall_speed * STEP_SECONDS;
    let motion = blockers.clip(own, wish + drift);
    if motion == DVec3::ZERO {
        return;
    }
    let bounds = own.grown(motion.length() + REACH_MARGIN);
    let colliders = Colliders::new(context.solids.world, bounds).with(&context.solids.mover_faces(bounds, None));
    let mut moving = SlideMove { colliders: &colliders, body: npc.body(), up: DVec3::Z };
    moving.slide(motion, |_, _| false);
    npc.feet += moving.body.centre - npc.centre();
}

/// Makes a level motion as the player does, and falls.
pub fn walk(npc: &mut Npc, wish: DVec3, gravity: f64, blockers: &Blockers, solids: &Solids) {
    let fall_speed = (npc.fall_speed + gravity * STEP_SECONDS).min(TERMINAL_SPEED);
    let carried = std::mem::take(&mut npc.carried);
    let was_on_ground = npc.is_on_ground;
    npc.is_on_ground &= fall_speed >= 0.0;
    if npc.is_on_ground {
        npc.momentum.brake();
    }
    let wish = blockers.clip(npc.bounds(), wish + npc.momentum.motion(DVec3::Z));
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
