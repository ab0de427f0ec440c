//! Moving a body as far as it can go: along walls, up slopes and over steps.

use glam::DVec3;
use smallvec::SmallVec;

use super::collision::{Body, Colliders, SKIN, SweepHit};

pub const STEP_HEIGHT: f64 = 1.0;
/// The cosine of the steepest ground, 50 degrees.
pub const STEEPEST: f64 = 0.642;
/// Heightmaps never block in the original, so its worlds have steep paths.
pub const STEEPEST_TERRAIN: f64 = 0.2;
/// No ground rises by more than this in a unit of level motion.
pub const STEEPEST_RISE: f64 = 6.0;
/// Added to how far a body can get in a step, when the faces around it are gathered.
pub const REACH_MARGIN: f64 = 0.1;
const MOST_BUMPS: usize = 6;
/// A motion that goes into a plane by no more than this runs along it.
const PLANE_EPSILON: f64 = 1e-12;
/// A step up is taken only if it gets this much farther.
const LEAST_STEP_GAIN: f64 = 1e-6;

/// A body among its colliders, and which way is up for it.
#[derive(Clone, Copy)]
pub struct SlideMove<'a> {
    pub colliders: &'a Colliders<'a>,
    pub body: Body,
    pub up: DVec3,
}

/// The motion nearest to `wish` that goes into none of the planes.
fn along_planes(wish: DVec3, planes: &[DVec3]) -> DVec3 {
    let is_clear = |motion: &DVec3| planes.iter().all(|plane| motion.dot(*plane) >= -PLANE_EPSILON);
    let along_one = planes.iter().map(|plane| wish.reject_from_normalized(*plane));
    let creases = planes.iter().enumerate().flat_map(|(at, a)| planes[..at].iter().map(|b| a.cross(*b)));
    let along_two = creases.filter_map(DVec3::try_normalize).map(|crease| wish.project_onto_normalized(crease));
    let candidates = [wish].into_iter().chain(along_one).chain(along_two).filter(is_clear);
    candidates.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}

impl SweepHit {
    pub fn is_ground(&self, up: DVec3) -> bool {
        self.normal.dot(up) >= if self.is_terrain { STEEPEST_TERRAIN } else { STEEPEST }
    }
}

impl SlideMove<'_> {
    pub fn is_ground(&self, hit: &SweepHit) -> bool {
        hit.is_ground(self.up)
    }

    /// Moves in a straight line until something is in the way.
    pub fn advance(&mut self, motion: DVec3) -> Option<SweepHit> {
        let hit = self.colliders.sweep(&self.body, motion);
        self.body.centre += motion * hit.map_or(1.0, |hit| hit.fraction);
        hit
    }

    /// Slides along whatever it meets, and ends at the first hit that `stops` it.
    pub fn slide(&mut self, mut wish: DVec3, stops: impl Fn(&Self, &SweepHit) -> bool) -> Option<SweepHit> {
        let mut planes: SmallVec<[DVec3; MOST_BUMPS]> = SmallVec::new();
        for _ in 0..MOST_BUMPS {
            let hit = self.advance(along_planes(wish, &planes))?;
            if stops(self, &hit) {
                return Some(hit);
            }
            wish *= 1.0 - hit.fraction;
            planes.push(hit.normal);
        }
        None
    }

    /// Moves down onto ground that is within `depth`, and otherwise stays.
    pub fn find_ground(&mut self, depth: f64) -> Option<SweepHit> {
        let mut lowered = *self;
        let ground = lowered.advance(-self.up * (depth + SKIN)).filter(|hit| self.is_ground(hit))?;
        *self = lowered;
        Some(ground)
    }

    /// Makes a level motion, over a step if that goes farther.
    pub fn walk(&mut self, wish: DVec3) {
        self.walk_over(wish, |_| STEP_HEIGHT);
    }

    /// Likewise, with a step whose height is asked for only once a wall is met.
    pub fn walk_over(&mut self, wish: DVec3, step_height: impl FnOnce(Self) -> f64) {
        let start = *self;
        if !self.glide(wish) {
            return;
        }
        let mut stepped = start;
        stepped.advance(self.up * (step_height(start) + SKIN));
        stepped.glide(wish);
        let lifted = self.up.dot(stepped.body.centre - start.body.centre);
        let gain = wish.normalize_or_zero().dot(stepped.body.centre - self.body.centre);
        if gain > LEAST_STEP_GAIN && stepped.find_ground(lifted).is_some() {
            *self = stepped;
        }
    }

    /// Makes a level motion, rising with the ground and sliding along walls. Says whether it met a wall.
    fn glide(&mut self, mut wish: DVec3) -> bool {
        let mut walls: SmallVec<[DVec3; MOST_BUMPS]> = SmallVec::from_slice(&[self.up, -self.up]);
        // How much the ground rises for each unit of level motion.
        let mut gradient = DVec3::ZERO;
        for _ in 0..MOST_BUMPS {
            let level = along_planes(wish, &walls);
            let rise = level.dot(gradient).max(0.0);
            let Some(hit) = self.advance(level + self.up * rise) else { break };
            wish *= 1.0 - hit.fraction;
            let upward = hit.normal.dot(self.up);
            let sideways = hit.normal.reject_from_normalized(self.up);
            if self.is_ground(&hit) {
                gradient = -sideways / upward;
            } else {
                // On a slope a ceiling blocks the way up it, as a wall would.
                let facing = sideways + if rise > 0.0 { gradient * upward } else { DVec3::ZERO };
                walls.extend(facing.try_normalize());
            }
        }
        walls.len() > 2
    }
}
