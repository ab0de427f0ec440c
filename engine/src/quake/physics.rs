//! How Quake's player moves. A level's gaps and timed doors are made for that, so an imported one keeps it.

use std::path::Path;

use super::{map::MapEntity, units::UNITS};
use crate::world::Physics;

/// In Quake's units. A sprint is 1.6 times the walk, which is just Quake's run.
const WALK_SPEED: f64 = 200.0;
const JUMP_SPEED: f64 = 270.0;
const FASTEST_FALL: f64 = 2000.0;
const GRAVITY: f64 = 800.0;
/// Quake's rules give this to any level of that name.
const LOW_GRAVITY: (&str, f64) = ("e1m8", 100.0);
/// It lifts a swimmer onto a bank as high as Quake's player can climb.
const STROKE_SPEED: f64 = 160.0;

#[derive(Clone, Copy)]
pub struct MapPhysics {
    /// In our units.
    gravity: f64,
}

impl MapPhysics {
    pub const USUAL: Self = Self { gravity: GRAVITY / UNITS };

    pub(super) fn new(worldspawn: &MapEntity, file: &Path) -> Self {
        let (name, low) = LOW_GRAVITY;
        let usual = if file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)) { low } else { GRAVITY };
        let given = worldspawn.positive("gravity").or(worldspawn.positive("_gravity"));
        Self { gravity: given.unwrap_or(usual) / UNITS }
    }

    /// The factor on a velocity that keeps its arc under our own gravity.
    pub fn arc_factor(self) -> f64 {
        (Physics::default().gravity / self.gravity).sqrt()
    }

    pub(super) fn level_keys() -> String {
        format!("walkSpeed={}", WALK_SPEED / UNITS)
    }

    pub(super) fn air_keys(self) -> String {
        format!("gravity={} jump={} terminal={}", self.gravity, JUMP_SPEED / UNITS, FASTEST_FALL / UNITS)
    }

    pub(super) fn swimming_keys() -> String {
        format!("swim_up={}", STROKE_SPEED / UNITS)
    }

    /// Water that moves a body as air does.
    pub(super) fn wading_keys(self) -> String {
        format!("water_gravity={} water_drag=1 swim_up={}", self.gravity, JUMP_SPEED / UNITS)
    }
}
