//! Where a search has been, in cells.

use glam::{DVec3, I8Vec3, IVec3};
use rustc_hash::FxHashMap;

use super::move_set::Medium;
use crate::sim::Player;

/// Narrower than the body, so that no cell has room on both sides of a wall.
pub const CELL: f64 = 1.25;
/// Vertical speeds nearer than this count as one.
const SPEED_BAND: f64 = 1.8;
/// How much higher the player must get for a cell to be worth another visit.
const BETTER: f64 = 0.1;
const WEAKEST_GRAVITY: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateCell {
    at: IVec3,
    up: I8Vec3,
    medium: Medium,
    speed_band: i16,
}

#[derive(Clone, Copy, Debug)]
pub struct SearchKey {
    pub cell: StateCell,
    /// How high the player gets from here without another jump.
    pub peak: f64,
}

impl SearchKey {
    pub fn of(player: &Player, medium: Medium, gravity: f64) -> Self {
        let centre = player.body.centre;
        let up = player.orientation.up;
        let speed = if medium == Medium::Air { player.vertical_speed } else { 0.0 };
        // In the air the higher of two can do all that the lower can, unless there is room for a floor between them.
        let slack = if medium == Medium::Air && up == DVec3::Z { CELL } else { 0.0 };
        let cell = StateCell {
            at: (centre / (CELL + up * slack)).floor().as_ivec3(),
            up: (up * 2.0).round().as_i8vec3(),
            medium,
            speed_band: (speed / SPEED_BAND).round() as i16,
        };
        let floats = matches!(medium, Medium::Water | Medium::Ladder);
        Self { cell, peak: if floats { 0.0 } else { centre.dot(up) + rise(speed, gravity) } }
    }
}

/// How far a body that goes up at `speed` still rises.
pub fn rise(speed: f64, gravity: f64) -> f64 {
    let upward = speed.max(0.0);
    upward * upward / (2.0 * gravity.max(WEAKEST_GRAVITY))
}

/// The highest peak so far in each cell.
#[derive(Default)]
pub struct VisitedSet(FxHashMap<StateCell, f64>);

impl VisitedSet {
    pub fn is_new(&self, key: SearchKey) -> bool {
        self.0.get(&key.cell).is_none_or(|peak| key.peak > peak + BETTER)
    }

    pub fn is_dominated(&self, key: SearchKey) -> bool {
        self.0.get(&key.cell).is_some_and(|peak| *peak > key.peak)
    }

    /// Says whether it was new.
    pub fn visit(&mut self, key: SearchKey) -> bool {
        let is_new = self.is_new(key);
        if is_new {
            self.0.insert(key.cell, key.peak);
        }
        is_new
    }
}
