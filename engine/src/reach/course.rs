//! What a search for all that the player can get to is given, and what it answers.

use std::ops::Range;

use glam::{DVec3, IVec2};

use super::{heightfield::SpanField, lattice::ColumnLattice};
use crate::{
    geometry::{Aabb, Polygon},
    sim::Body,
    world::World,
};

const PITCH: f64 = 0.5;
/// So that a face on the authors' grid does not lie on the side of a column.
const HAIR: f64 = 0.001;
/// A body this slim has room in the column nearest to wherever the player has room, so no opening is missed.
pub(super) const SLIM: ColumnLattice =
    ColumnLattice { pitch: PITCH, half_width: (Body::PLAYER_SIZE.x - PITCH) / 2.0 - HAIR };
/// And one this wide touches, from that column, all that the player touches.
pub(super) const WIDE: ColumnLattice =
    ColumnLattice { pitch: PITCH, half_width: (Body::PLAYER_SIZE.x + PITCH) / 2.0 - HAIR };
pub(super) const HEIGHT: f64 = Body::PLAYER_SIZE.z;
const SPARE_HEADROOM: f64 = 0.05;

/// Somewhere that it matters whether the player gets to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReachTarget {
    /// The body must touch this.
    pub bounds: Aabb,
    /// And then have a line of sight to this.
    pub must_see: Option<Aabb>,
}

/// Something that takes the player up to its top: a lift, a jump pad, water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aid {
    /// Where the feet must get to.
    pub bounds: Aabb,
    /// The player can jump from it.
    pub is_ground: bool,
    /// The most that it gives to a body that leaves it, upward and across. Infinite where nothing is known of that.
    pub up_speed: f64,
    pub across_speed: f64,
}

impl Aid {
    pub fn platform(bounds: Aabb, up_speed: f64, across_speed: f64) -> Self {
        Self { bounds, is_ground: true, up_speed, across_speed }
    }

    /// One that works on any body that touches it.
    pub fn volume(bounds: Aabb, up_speed: f64, across_speed: f64) -> Self {
        Self {
            bounds: Aabb { min: bounds.min - DVec3::Z * HEIGHT, ..bounds },
            is_ground: false,
            up_speed,
            across_speed,
        }
    }

    pub fn unpredictable(bounds: Aabb) -> Self {
        Self::volume(bounds, f64::INFINITY, f64::INFINITY)
    }
}

/// A level as it begins. All obstacles stand, and no aid works.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReachCourse {
    pub targets: Vec<ReachTarget>,
    /// The faces of each.
    pub obstacles: Vec<Vec<Polygon>>,
    pub aids: Vec<Aid>,
    pub sprint_speed: f64,
}

impl ReachCourse {
    pub(super) fn heightfield<'a>(&self, world: &'a World) -> SpanField<'a> {
        SpanField::new(world, SLIM, Body::CROUCHED_HEIGHT - SPARE_HEADROOM, self.obstacles.clone())
    }
}

/// Something that lets the player get farther. None is ever taken back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opening {
    /// The feet may be put here.
    Arrival(DVec3),
    ClearedObstacle(usize),
    WorkingAid(usize),
}

/// A search that never misses a target that the player can get to, and may find some that the player cannot.
pub trait Explorer {
    fn open(&mut self, opening: Opening);

    /// Some targets that are newly found, or none once there are no more. `None` if it cannot tell.
    fn explore(&mut self) -> Option<Vec<usize>>;
}

/// For a level whose geometry cannot be judged: it finds every target.
pub struct Everywhere(Vec<usize>);

impl Everywhere {
    pub fn new(course: &ReachCourse) -> Self {
        Self((0..course.targets.len()).collect())
    }
}

impl Explorer for Everywhere {
    fn open(&mut self, _: Opening) {}

    fn explore(&mut self) -> Option<Vec<usize>> {
        Some(std::mem::take(&mut self.0))
    }
}

/// The column of feet that are put somewhere, and the spans that may hold them.
pub(super) fn spans_at(field: &mut SpanField, feet: DVec3) -> (IVec2, Range<usize>) {
    const SLACK: f64 = 0.25;
    let column = SLIM.nearest(feet);
    (column, field.spans_between(column, feet.z - SLACK, feet.z + SLACK))
}
