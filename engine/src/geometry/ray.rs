use glam::DVec3;

use super::{Aabb, Polygon};
use crate::limits;

/// A ray of limited length. Distances along it are in lengths of its direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceRay {
    pub origin: DVec3,
    pub direction: DVec3,
    /// It may be infinite.
    pub reach: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolygonHit {
    pub distance: f64,
    /// Toward the side from which the ray came.
    pub normal: DVec3,
}

impl PolygonHit {
    pub fn nearest(hits: impl IntoIterator<Item = Self>) -> Option<Self> {
        hits.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

impl TraceRay {
    /// Boxes are grown by this before they are tested, so that rounding cannot lose a hit on a flat one.
    pub const MARGIN: f64 = 1e-6;

    /// Its distances are fractions of the way.
    pub fn between(from: DVec3, to: DVec3) -> Self {
        Self { origin: from, direction: to - from, reach: 1.0 }
    }

    #[inline]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The same ray, ending where no world can have anything.
    pub fn within_limits(self) -> Self {
        /// Room for the largest shape, turned, at the farthest place.
        const FARTHEST: f64 = 16.0 * limits::COORDINATE;
        Self { reach: self.reach.min((self.origin.length() + FARTHEST) / self.direction.length()), ..self }
    }

    pub fn crosses(&self, bounds: &Aabb) -> bool {
        bounds.grown(Self::MARGIN).ray_entry(self.origin, self.direction).is_some_and(|entry| entry <= self.reach)
    }

    #[inline]
    pub fn hit(&self, polygon: &Polygon, hits_back: bool) -> Option<PolygonHit> {
        let normal = polygon.plane.normal;
        let is_front = normal.dot(self.direction) < 0.0;
        if !is_front && !hits_back {
            return None;
        }
        let distance = polygon.ray_hit(self.origin, self.direction).filter(|distance| *distance <= self.reach)?;
        Some(PolygonHit { distance, normal: if is_front { normal } else { -normal } })
    }
}
