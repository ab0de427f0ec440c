//! Where a search has been, in cells.

use glam::{DVec3, I8Vec3, IVec3};
use rustc_hash::FxHashMap;

use super::move_set::Footing;
use crate::sim::Player;

/// Narrower than the body, so that no cell has room on both sides of a wall.
pub const CELL: f64 = 1.25;
/// Vertical speeds nearer than this count as one.
const SPEED_BAND: f64 = 1.8;
/// How much higher the player must get for a cell to be worth another visit.
const BETTER: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    at: IVec3,
    up: I8Vec3,
    footing: Footing,
    speed_band: i16,
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub cell: Cell,
    /// How high the player gets from here without another jump.
    pub peak: f64,
}

impl Place {
    pub fn of(player: &Player, footing: Footing, gravity: f64) -> Self {
        let (centre, up) = (player.body.centre, player.orientation.up);
        let speed = if footing == Footing::Air { player.vertical_speed } else { 0.0 };
        // In the air the higher of two can do all that the lower can, unless there is room for a floor between them.
        let slack = if footing == Footing::Air && up == DVec3::Z { CELL } else { 0.0 };
        let cell = Cell {
            at: (centre / (CELL + up * slack)).floor().as_ivec3(),
            up: (up * 2.0).round().as_i8vec3(),
            footing,
            speed_band: (speed / SPEED_BAND).round() as i16,
        };
        let floats = matches!(footing, Footing::Water | Footing::Ladder);
        Self { cell, peak: if floats { 0.0 } else { centre.dot(up) + rise(speed, gravity) } }
    }
}

/// How far a body that goes up at `speed` still rises.
pub fn rise(speed: f64, gravity: f64) -> f64 {
    speed.max(0.0).powi(2) / (2.0 * gravity.max(0.01))
}

#[derive(Default)]
pub struct Places(FxHashMap<Cell, f64>);

impl Places {
    pub fn is_new(&self, place: Place) -> bool {
        self.0.get(&place.cell).is_none_or(|peak| place.peak > peak + BETTER)
    }

    pub fn is_bettered(&self, place: Place) -> bool {
        self.0.get(&place.cell).is_some_and(|peak| *peak > place.peak)
    }

    /// Says whether it was new.
    pub fn visit(&mut self, place: Place) -> bool {
        let is_new = self.is_new(place);
        if is_new {
            self.0.insert(place.cell, place.peak);
        }
        is_new
    }
}
