//! The band of heights that the 2D panes show, so that one storey is not drawn over another.

use glam::DVec3;
use ozone_engine::{geometry::Aabb, world::Brush};

use super::{Ray, cast};
use crate::session::Session;

/// A slice that is fitted to something is at least this high, which is room for the player.
const LOWEST_STOREY: f64 = 4.0;
/// Beyond this, a floor or a ceiling is not that of this storey.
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

    /// From the floor under the selection to the ceiling over it or, with none, from those of the eye.
    pub fn fitted(session: &Session, eye: DVec3) -> Self {
        let (bounds, reach_in_the_open) = match session.selection_bounds() {
            Some(bounds) if has_selected_structure(session) => return Self::storey(bounds.min.z, bounds.max.z),
            Some(bounds) => (bounds, 0.0),
            None => (Aabb::of([eye]), LOWEST_STOREY),
        };
        let [low, high] = [(bounds.min.z, -1.0), (bounds.max.z, 1.0)].map(|(start, way)| {
            let height = start + way * clearance(session, &bounds, start, way).unwrap_or(reach_in_the_open);
            (height / THINNEST).round() * THINNEST
        });
        Self::storey(low, high)
    }

    fn storey(low: f64, high: f64) -> Self {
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

/// A brush as broad as a floor or a room is not in a storey, but gives it its own bottom.
fn has_selected_structure(session: &Session) -> bool {
    let lines = session.selection().selected.iter().flat_map(|line| session.with_placed(*line));
    let is_broad = |brush: &Brush| brush.bounds().size().truncate().min_element() >= LOWEST_STOREY;
    lines.filter_map(|line| session.world().brush(line)).any(is_broad)
}

/// How far it is from a height to the nearest face over a box (`way` is 1) or under it (-1).
fn clearance(session: &Session, bounds: &Aabb, height: f64, way: f64) -> Option<f64> {
    // The middle of a thing on a wall may be inside that wall, so the rays also go from just past its corners.
    let hits = bounds.grown(THINNEST).corners().into_iter().chain([bounds.centre()]).filter_map(|point| {
        let ray = Ray { origin: point.with_z(height - way * THINNEST), direction: DVec3::Z * way };
        cast::nearest_face(session, ray, STOREY_REACH, &|line| !session.is_selected(line))
    });
    hits.map(|hit| hit.distance - THINNEST).min_by(f64::total_cmp)
}
