//! Shows that a goal is too high or too far, by working back from it. Walls are ignored, so this holds in a world
//! of any size, and for any aim.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

use super::{
    course::{Aid, ReachCourse},
    jump_heuristic::has_own_physics,
};
use crate::{
    geometry::{Aabb, Polygon},
    sim::{Body, STEP_HEIGHT},
    world::{Physics, World},
};

/// With more ledges than this that lead to one goal, it is taken to be in range.
const MOST_LEDGES: usize = 500;
/// Trying this many sources, and looking at one brush, in units of work.
const SOURCES_TO_A_UNIT: usize = 4;
const WORK_OF_A_BRUSH: usize = 16;
/// Doubt goes in the world's favour.
const SPEED_FACTOR: f64 = 1.1;
/// Any face that looks upward at all may be a ledge.
const LEDGE_COSINE: f64 = 1e-6;

/// Somewhere that the player may well get to, and the upward speed that it can leave at.
struct LaunchSite {
    bounds: Aabb,
    speed: f64,
}

pub struct JumpRange<'a> {
    world: &'a World,
    default_physics: Physics,
    sprint_speed: f64,
    sources: Vec<LaunchSite>,
}

impl<'a> JumpRange<'a> {
    pub fn new(world: &'a World, course: &ReachCourse, arrivals: &[DVec3], aids: &[Aid]) -> Self {
        let default_physics = world.entity_lists().physics;
        let entities = world.entity_lists();
        let zones = entities.zones.iter().filter(|zone| has_own_physics(zone, &default_physics));
        let can_accelerate_upward = |physics: &Physics| physics.up != DVec3::Z || physics.water_gravity < 0.0;
        let launch = |physics: &Physics| match can_accelerate_upward(physics) {
            true => physics.terminal.max(physics.jump),
            false => physics.jump.max(physics.swim_up).max(physics.ladder_speed.abs()),
        };
        // A zone with little gravity passes on the speed that another gave.
        let fastest = zones.clone().map(|zone| launch(&zone.physics)).fold(default_physics.jump, f64::max);
        let grounds = arrivals.iter().map(|feet| Aabb::of([*feet]));
        let grounds = grounds.chain(entities.terrains.iter().map(|(_, terrain)| terrain.bounds()));
        let obstacles = course.obstacles.iter().filter(|faces| !faces.is_empty());
        let grounds = grounds.chain(obstacles.map(|faces| Aabb::enclosing(faces.iter().map(Polygon::bounds))));
        let sources = grounds.map(|bounds| LaunchSite { bounds, speed: default_physics.jump });
        let of_aids = aids.iter().map(|aid| LaunchSite { bounds: aid.bounds, speed: fastest + aid.up_speed });
        let sources = sources.chain(of_aids);
        let carried_speed = aids.iter().map(|aid| aid.across_speed).fold(0.0, f64::max);
        Self {
            world,
            default_physics,
            sprint_speed: course.sprint_speed * SPEED_FACTOR + carried_speed,
            sources: sources.chain(zones.map(|zone| LaunchSite { bounds: zone.bounds, speed: fastest })).collect(),
        }
    }

    /// Whether the ledges from which a jump gets to the goal lead back only to one another.
    pub fn excludes(&self, goal: Aabb, effort: &mut usize) -> bool {
        let mut targets = vec![Aabb { min: goal.min - DVec3::Z * Body::PLAYER_SIZE.z, ..goal }];
        let mut ledges = FxHashSet::default();
        while let Some(target) = targets.pop() {
            *effort = effort.saturating_sub(1 + self.sources.len() / SOURCES_TO_A_UNIT);
            if *effort == 0 || self.sources.iter().any(|source| self.can_fly(&source.bounds, source.speed, &target)) {
                return false;
            }
            let is_in_range = |bounds: &Aabb| self.can_fly(bounds, self.default_physics.jump, &target);
            for brush in self.world.brushes_matching(is_in_range).filter(|brush| brush.is_solid()) {
                *effort = effort.saturating_sub(WORK_OF_A_BRUSH);
                let tops =
                    brush.carved().matching(is_in_range).filter(|(_, face)| face.polygon.plane.normal.z > LEDGE_COSINE);
                let tops = tops.map(|(index, face)| (index, face.polygon.bounds()));
                let new = tops.filter(|(index, bounds)| is_in_range(bounds) && ledges.insert((brush.line(), *index)));
                targets.extend(new.map(|(_, bounds)| bounds));
                if ledges.len() > MOST_LEDGES {
                    return false;
                }
            }
        }
        true
    }

    /// From the top of one box to the bottom of the other, with a step up at the end.
    fn can_fly(&self, from: &Aabb, launch: f64, to: &Aabb) -> bool {
        const SPARE: f64 = 0.2;
        let Physics { gravity, terminal, .. } = self.default_physics;
        let drop = from.max.z - to.min.z + STEP_HEIGHT + SPARE;
        let landing_speed_squared = launch * launch + 2.0 * gravity * drop;
        let seconds = (launch + landing_speed_squared.max(0.0).sqrt()) / gravity + drop.max(0.0) / terminal;
        let apart = (from.min - to.max).max(to.min - from.max) - Body::PLAYER_SIZE;
        landing_speed_squared >= 0.0 && apart.truncate().max(DVec2::ZERO).length() <= self.sprint_speed * seconds
    }
}
