//! Makes neighbouring polygons share their vertices exactly, so that the rasteriser leaves no crack between them.

use glam::DVec3;
use smallvec::SmallVec;

use super::{Aabb, EPSILON, Points, Polygon, SpatialIndex};

/// Two cuts can each be `EPSILON` off, and more where planes meet at a slant.
const REACH: f64 = 4.0 * EPSILON;

/// The corners of all the polygons in a neighbourhood.
pub struct Welder {
    /// Sorted, so that every neighbourhood that sees a cluster of corners picks the same one of them.
    corners: Vec<DVec3>,
    index: SpatialIndex,
}

impl Welder {
    /// How far from a polygon the corners that matter to it can be.
    pub const REACH: f64 = 2.0 * REACH;

    pub fn new(mut corners: Vec<DVec3>) -> Self {
        corners.iter_mut().for_each(|corner| *corner += 0.0);
        corners.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z)));
        corners.dedup();
        let index = SpatialIndex::new(corners.iter().map(|corner| Aabb::of([*corner])).enumerate());
        Self { corners, index }
    }

    /// The polygon as a triangle fan about the first point, with a vertex wherever a corner lies on its outline.
    pub fn fan(&self, polygon: &Polygon) -> Points {
        let near = self.near(polygon);
        let snap = |point: DVec3| {
            near.iter().copied().find(|corner| corner.distance_squared(point) <= REACH * REACH).unwrap_or(point)
        };
        let corners: Points = polygon.points.iter().map(|point| snap(*point)).collect();
        let mut outline: SmallVec<[(DVec3, bool); 16]> = SmallVec::new();
        for (edge, (from, to)) in polygon.edges().enumerate() {
            outline.push((corners[edge], true));
            let (length, start) = (from.distance(to), outline.len());
            let direction = (to - from) / length;
            let along = |point: DVec3| direction.dot(point - from);
            let is_on_edge = |point: &DVec3| {
                (REACH..length - REACH).contains(&along(*point))
                    && (from + direction * along(*point)).distance_squared(*point) <= REACH * REACH
            };
            outline.extend(near.iter().copied().filter(is_on_edge).map(|point| (snap(point), false)));
            outline[start..].sort_unstable_by(|a, b| along(a.0).total_cmp(&along(b.0)));
        }
        outline.dedup_by_key(|(point, _)| *point);

        // A fan from a corner whose own edges are split would have triangles with no area.
        let count = outline.len();
        let is_clean = |apex: &usize| (0..3).all(|step| outline[(apex + count - 1 + step) % count].1);
        let round = |from: usize, take: usize| outline.iter().cycle().skip(from).take(take).map(|(point, _)| *point);
        match (0..count).find(is_clean) {
            Some(apex) => round(apex, count).collect(),
            None => [polygon.centre()].into_iter().chain(round(0, count + 1)).collect(),
        }
    }

    /// The corners that may be on the polygon's outline, in their sorted order.
    fn near(&self, polygon: &Polygon) -> SmallVec<[DVec3; 16]> {
        let edges: SmallVec<[Aabb; 4]> = polygon.edges().map(|(a, b)| Aabb::of([a, b]).grown(Self::REACH)).collect();
        let mut found: SmallVec<[usize; 16]> =
            self.index.matching(|bounds| edges.iter().any(|edge| edge.touches(bounds))).collect();
        found.sort_unstable();
        found.into_iter().map(|index| self.corners[index]).collect()
    }
}
