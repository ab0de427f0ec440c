//! A map's gravity. The rest of how Quake's player moves is in our own rule set.

use std::path::Path;

use super::{map::MapEntity, units::UNITS};
use crate::world::Physics;

/// In Quake's units.
const GRAVITY: f64 = 800.0;
/// Quake's rules give this to any level of that name.
const LOW_GRAVITY: (&str, f64) = ("e1m8", 100.0);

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

    /// The factor on an NPC's velocity that keeps its arc, since NPCs fall as they do in the original.
    pub fn arc_factor(self) -> f64 {
        (Physics::default().gravity / self.gravity).sqrt()
    }

    /// For a zone. It is empty where the rule set's gravity holds.
    pub(super) fn zone_keys(self) -> String {
        if self.gravity == Self::USUAL.gravity { String::new() } else { format!(" gravity={}", self.gravity) }
    }
}
