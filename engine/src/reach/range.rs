//! Shows that a goal is too high or too far, by working back from it. Walls are ignored, so this holds in a world
//! of any size, and for any aim.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

use super::{Question, lookout::is_unusual};
use crate::{
    geometry::Aabb,
    sim::{Body, Player, STEP_HEIGHT},
    world::{Physics, World},
};

/// More ledges than this that lead to one goal are left to the search.
const MOST_LEDGES: usize = 500;

pub struct Range<'a> {
    world: &'a World,
    usual: Physics,
    sprint_speed: f64,
    /// Where the player may well get to, each with the upward speed that it can leave at.
    sources: Vec<(Aabb, f64)>,
}

impl<'a> Range<'a> {
    pub fn new(world: &'a World, question: &Question) -> Self {
        let (usual, scenery) = (Physics::default(), world.entity_lists());
        let zones = scenery.zones.iter().filter(|zone| is_unusual(zone, &usual));
        let is_wild = |physics: &Physics| physics.up != DVec3::Z || physics.water_gravity < 0.0;
        let launch = |physics: &Physics| match is_wild(physics) {
            true => physics.terminal.max(physics.jump),
            false => physics.jump.max(physics.swim_up).max(physics.ladder_speed.abs()),
        };
        // A zone with little gravity passes on the speed that another gave.
        let fastest = zones.clone().map(|zone| launch(&zone.physics)).fold(usual.jump, f64::max);
        let starts = question.starts.iter().map(|player| Aabb::of([player.feet()]));
        let grounds = starts.chain(scenery.terrains.iter().map(|(_, terrain)| terrain.bounds()));
        let sources = grounds.chain(question.aids.iter().copied()).map(|bounds| (bounds, usual.jump));
        Self {
            world,
            usual,
            sprint_speed: question.starts.iter().map(Player::sprint_speed).fold(0.0, f64::max),
            sources: sources.chain(zones.map(|zone| (zone.bounds, fastest))).collect(),
        }
    }

    /// Whether the ledges from which a jump gets to the goal lead back only to one another.
    pub fn excludes(&self, goal: Aabb, effort: &mut usize) -> bool {
        let mut targets = vec![Aabb { min: goal.min - DVec3::Z * Body::PLAYER_SIZE.z, ..goal }];
        let mut ledges = FxHashSet::default();
        while let Some(target) = targets.pop() {
            *effort = effort.saturating_sub(1 + self.sources.len() / 64);
            if *effort == 0 || self.sources.iter().any(|(source, launch)| self.can_fly(source, *launch, &target)) {
                return false;
            }
            let is_in_range = |bounds: &Aabb| self.can_fly(bounds, self.usual.jump, &target);
            for brush in self.world.brushes_matching(is_in_range).filter(|brush| brush.is_solid()) {
                *effort = effort.saturating_sub(1);
                let tops = brush.carved().matching(is_in_range).filter(|(_, face)| face.polygon.plane.normal.z > 1e-6);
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
        let (Physics { gravity, terminal, .. }, drop) = (self.usual, from.max.z - to.min.z + STEP_HEIGHT + SPARE);
        let landing_speed_squared = launch * launch + 2.0 * gravity * drop;
        let seconds = (launch + landing_speed_squared.max(0.0).sqrt()) / gravity + drop.max(0.0) / terminal;
        let apart = (from.min - to.max).max(to.min - from.max) - Body::PLAYER_SIZE;
        landing_speed_squared >= 0.0 && apart.truncate().max(DVec2::ZERO).length() <= self.sprint_speed * seconds
    }
}
