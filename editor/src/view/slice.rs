//! The band of heights that the 2D panes show, so that one storey is not drawn over another.

use glam::DVec3;
use ozone_engine::geometry::Aabb;

use super::{Ray, cast};
use crate::session::Session;

/// A slice that is fitted to something is at least this high, which is room for the player.
const LOWEST_STOREY: f64 = 4.0;
/// Beyond this, a floor or a ceiling is not that of the camera's storey.
const STOREY_REACH: f64 = 32.0;
const THINNEST: f64 = 0.0625;
/// Keeps rounding from deciding about what lies at the very edge.
const MARGIN: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightSlice {
    pub low: f64,
    pub high: f64,
}

impl HeightSlice {
    pub fn new(low: f64, high: f64) -> Self {
        Self { low, high: high.max(low + THINNEST) }
    }

    /// Around the selection or, with none, from the floor under the eye to the ceiling over it.
    pub fn fitted(session: &Session, eye: DVec3) -> Self {
        let meets = |direction: DVec3| {
            let hit = cast::nearest_face(session, Ray { origin: eye, direction }, STOREY_REACH, &|_| true);
            hit.map_or(eye.z + direction.z * LOWEST_STOREY, |hit| hit.point.z)
        };
        let storey = || [meets(DVec3::NEG_Z), meets(DVec3::Z)].map(|height| (height / THINNEST).round() * THINNEST);
        let [low, high] = session.selection_bounds().map_or_else(storey, |bounds| [bounds.min.z, bounds.max.z]);
        Self::new(low, high.max(low + LOWEST_STOREY))
    }

    /// By this many times its height.
    pub fn shifted(self, steps: f64) -> Self {
        let shift = (self.high - self.low) * steps;
        Self::new(self.low + shift, self.high + shift)
    }

    /// A floor that ends at its bottom is in it, and a ceiling that starts at its top is not.
    pub fn holds(self, bounds: &Aabb) -> bool {
        bounds.max.z > self.low - MARGIN && bounds.min.z < self.high - MARGIN
    }

    /// Where a pane that looks straight down or up starts to see.
    pub(super) fn entry(self, looks_down: bool) -> f64 {
        if looks_down { self.high - MARGIN } else { self.low + MARGIN }
    }
}
