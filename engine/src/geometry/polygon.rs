use glam::DVec3;
use smallvec::SmallVec;

use super::{Aabb, EPSILON, Placement};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// Positive in front.
    #[inline]
    pub fn distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}

/// The cosine of about a degree.
pub(super) const NEARLY_PARALLEL: f64 = 0.9999;

/// A ray this near an edge hits, so that none slips between two polygons.
const EDGE_TOLERANCE: f64 = 1e-9;

pub type Points = SmallVec<[DVec3; 4]>;

/// Flat and convex.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    pub plane: Plane,
    pub points: Points,
}

/// Where a polygon is, relative to a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PolygonSide {
    On,
    Front,
    Behind,
    Across,
}

/// A polygon on a region's boundary has one side in it and one out. This says which must be in for it to count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    Back,
    Front,
    Both,
    Either,
}

impl Sides {
    /// For a polygon that lies on `plane`.
    pub fn count_as_inside(self, polygon: &Polygon, plane: &Plane) -> bool {
        let back_is_inside = polygon.plane.normal.dot(plane.normal) > 0.0;
        match self {
            Self::Back => back_is_inside,
            Self::Front => !back_is_inside,
            Self::Both => false,
            Self::Either => true,
        }
    }
}

impl Polygon {
    /// Repeated points are dropped. `None` if what is left has no area.
    pub fn new(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let mut points: Points = points.into_iter().collect();
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let normal = area_vector(&points).try_normalize()?;
        Some(Self { plane: Plane::through(points[0], normal), points })
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::of(self.points.iter().copied())
    }

    /// The mean of its corners.
    pub fn centre(&self) -> DVec3 {
        self.points.iter().sum::<DVec3>() / self.points.len() as f64
    }

    pub fn area(&self) -> f64 {
        area_vector(&self.points).length() / 2.0
    }

    pub fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.points.iter().copied().zip(self.points[1..].iter().chain(&self.points[..1]).copied())
    }

    /// The planes that stand on its edges, facing away from it.
    pub fn edge_planes(&self) -> impl Iterator<Item = Plane> {
        // A very short edge has no reliable direction.
        let long_edges = self.edges().filter(|(from, to)| from.distance_squared(*to) > EPSILON * EPSILON);
        long_edges.map(|(from, to)| Plane::through(from, (to - from).cross(self.plane.normal).normalize_or_zero()))
    }

    pub fn flipped(&self) -> Self {
        Self { plane: self.plane.flipped(), points: self.points.iter().rev().copied().collect() }
    }

    pub fn placed(mut self, placement: &Placement) -> Self {
        self.points.iter_mut().for_each(|point| *point = placement.to_world(*point));
        let normal = placement.rotation * self.plane.normal;
        Self { plane: Plane { normal, offset: self.plane.offset + normal.dot(placement.origin) }, points: self.points }
    }

    /// Whether the two lie in one plane and face the same way.
    pub fn shares_plane(&self, other: &Self) -> bool {
        self.plane.normal.dot(other.plane.normal) > NEARLY_PARALLEL
            && (self.classify(&other.plane) == PolygonSide::On || other.classify(&self.plane) == PolygonSide::On)
    }

    /// How far along a ray it is hit, from either side, in lengths of `direction`.
    pub fn ray_hit(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let along = -self.plane.distance(origin) / self.plane.normal.dot(direction);
        let is_inside = || self.edge_planes().all(|edge| edge.distance(origin + direction * along) <= EDGE_TOLERANCE);
        (along >= 0.0 && along.is_finite() && is_inside()).then_some(along)
    }

    /// Whether all of it is behind the plane.
    pub fn is_behind(&self, plane: &Plane, sides: Sides) -> bool {
        match self.classify(plane) {
            PolygonSide::On => sides.count_as_inside(self, plane),
            side => side == PolygonSide::Behind,
        }
    }

    pub(super) fn classify(&self, plane: &Plane) -> PolygonSide {
        let mut front = false;
        let mut behind = false;
        for distance in self.points.iter().map(|point| plane.distance(*point)) {
            front |= distance > EPSILON;
            behind |= distance < -EPSILON;
        }
        match (front, behind) {
            (false, false) => PolygonSide::On,
            (true, false) => PolygonSide::Front,
            (false, true) => PolygonSide::Behind,
            (true, true) => PolygonSide::Across,
        }
    }

    /// The parts in front of the plane and behind it. A polygon on the plane counts as behind.
    pub fn split(&self, plane: &Plane) -> (Option<Self>, Option<Self>) {
        match self.classify(plane) {
            PolygonSide::Front => return (Some(self.clone()), None),
            PolygonSide::Behind | PolygonSide::On => return (None, Some(self.clone())),
            PolygonSide::Across => {}
        }
        let mut front = Points::new();
        let mut behind = Points::new();
        for (from, to) in self.edges() {
            let (start, end) = (plane.distance(from), plane.distance(to));
            if start >= -EPSILON {
                front.push(from);
            }
            if start <= EPSILON {
                behind.push(from);
            }
            if start.min(end) < -EPSILON && start.max(end) > EPSILON {
                let mut crossing = from + (to - from) * (start / (start - end));
                if let Some(axis) = (0..3).find(|axis| plane.normal[*axis].abs() == 1.0) {
                    // An upright cut lands exactly on its plane.
                    crossing[axis] = plane.offset * plane.normal[axis];
                }
                front.push(crossing);
                behind.push(crossing);
            }
        }
        let part = |points: Points| (points.len() >= 3).then_some(Self { plane: self.plane, points });
        (part(front), part(behind))
    }
}

/// Along the normal, and twice the area long.
fn area_vector(points: &[DVec3]) -> DVec3 {
    points.windows(2).skip(1).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0])).sum()
}
