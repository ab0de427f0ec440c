//! What lies around the player, so that a search jumps only where that can lead somewhere.

use glam::DVec3;

use super::{
    move_set::Medium,
    visited::{CELL, rise},
};
use crate::{
    geometry::{Aabb, Polygon},
    sim::{Colliders, Player, STEP_HEIGHT, level::FALL_LIMIT},
    world::{Brush, Physics, World, Zone},
};

/// A rise as low as this is a marking on the floor.
const FLUSH: f64 = 0.1;
/// The cosine of terrain that may stop a walk.
const CLIFF: f64 = 0.3;
/// A face that looks upward by less than this is a wall.
const WALL_COSINE: f64 = 0.01;
/// How far to the sides it looks: a little more than one move covers.
const STRIDE_REACH: f64 = CELL * 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum JumpRating {
    /// Level floor and sheer walls.
    Plain,
    /// A step or a ramp.
    Uneven,
    /// A ledge, a goal or a zone that a jump may get to.
    WorthAJump,
}

pub struct JumpHeuristic<'a> {
    world: &'a World,
    goal: Aabb,
    default_physics: Physics,
    /// Around all that can hold the player up or is sought.
    extent: Aabb,
}

/// Whether the player moves in it otherwise than outside all zones.
pub fn has_own_physics(zone: &Zone, default_physics: &Physics) -> bool {
    Medium::given_by(zone).is_some() || zone.physics != *default_physics
}

impl<'a> JumpHeuristic<'a> {
    pub fn new(world: &'a World, goal: Aabb) -> Self {
        let default_physics = world.entity_lists().physics;
        let entities = world.entity_lists();
        let zones =
            entities.zones.iter().filter(|zone| has_own_physics(zone, &default_physics)).map(|zone| zone.bounds);
        let terrains = entities.terrains.iter().map(|(_, terrain)| terrain.bounds());
        let solids = world.brushes().filter(|brush| brush.is_solid()).map(Brush::bounds);
        let extent = Aabb::enclosing(solids.chain(terrains).chain(zones).chain([goal]));
        Self { world, goal, default_physics, extent }
    }

    pub fn physics(&self, player: &Player) -> Physics {
        player.primary_zone(self.world).map_or(self.default_physics, |zone| zone.physics)
    }

    pub fn jump_height(&self, physics: &Physics) -> f64 {
        rise(physics.jump, physics.gravity).min(FALL_LIMIT)
    }

    /// Whether it has nothing left to land on.
    pub fn is_lost(&self, player: &Player) -> bool {
        let bounds = player.body.bounds();
        let near = self.extent.grown(CELL);
        let centre = player.body.centre;
        // To go out beside the world and turn back gains nothing over waiting at its edge.
        let is_beside = !near.touches(&Aabb { min: bounds.min.with_z(near.min.z), max: bounds.max.with_z(near.max.z) });
        let is_below = centre.z < near.min.z - CELL && player.vertical_speed < 0.0;
        player.orientation.up == DVec3::Z && (is_beside || is_below) || !self.extent.grown(FALL_LIMIT).touches(&bounds)
    }

    /// The player as it would stand on the ground below, if a jump from there gets as high as it can get now.
    pub fn as_good_on_ground(&self, player: &Player) -> Option<Player> {
        let physics = self.physics(player);
        let up = player.orientation.up;
        let depth = self.jump_height(&physics) - rise(player.vertical_speed, physics.gravity) + FLUSH / 2.0;
        if depth <= 0.0 || physics.up != up {
            return None;
        }
        let swept = player.body.bounds().union(&player.body.moved(-up * depth).bounds());
        let hit = Colliders::new(self.world, swept).sweep(&player.body, -up * depth)?;
        let mut landed = *player;
        landed.body = player.body.moved(-up * depth * hit.fraction);
        (hit.is_ground(up) && self.physics(&landed) == physics).then_some(landed)
    }

    /// What is within a stride and a jump of a standing player, and how many faces were looked at to tell.
    pub fn rate(&self, player: &Player) -> (JumpRating, usize) {
        let physics = self.physics(player);
        let up = player.orientation.up;
        let feet = player.feet();
        let jump = self.jump_height(&physics);
        let aside = (DVec3::ONE - up * up) * STRIDE_REACH;
        let column = player.body.moved(up * FLUSH).bounds().union(&player.body.moved(up * jump).bounds());
        let around = Aabb { min: column.min - aside, max: column.max + aside };

        let changes_physics =
            |zone: &Zone| has_own_physics(zone, &self.default_physics) || physics != self.default_physics;
        let begins_or_ends = |zone: &&Zone| zone.bounds.touches(&around) && !zone.bounds.encloses(&around);
        let is_near_target = self.goal.touches(&around)
            || self.world.entity_lists().zones.iter().filter(begins_or_ends).any(changes_physics);
        let terrains = self.world.entity_lists().terrains.iter();
        let triangles = terrains.flat_map(|(_, terrain)| terrain.triangles_near(around));
        let cliffs = triangles.map(|[a, b, c]| (b - a).cross(c - a).normalize_or(up).dot(up).abs() < CLIFF);
        let worth_a_jump = |is_so| if is_so { JumpRating::WorthAJump } else { JumpRating::Plain };

        let judge = |polygon: &Polygon| {
            let heights = polygon.points.iter().map(|point| up.dot(*point - feet));
            let (low, high) = heights.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
            if polygon.plane.normal.dot(up) < WALL_COSINE || low > jump + STEP_HEIGHT + FLUSH {
                JumpRating::Plain
            } else if high > STEP_HEIGHT + FLUSH / 10.0 {
                JumpRating::WorthAJump
            } else {
                JumpRating::Uneven
            }
        };
        let solids = self.world.brushes_touching(around).filter(|brush| brush.is_solid());
        let faces = solids.flat_map(|brush| brush.carved().touching(around));
        let ratings = faces.map(|(_, face)| judge(&face.polygon)).chain(cliffs.map(worth_a_jump));
        ratings.fold((worth_a_jump(is_near_target), 0), |(best, count), one| (best.max(one), count + 1))
    }
}
