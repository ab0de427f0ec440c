//! Makes neighbouring polygons share their vertices exactly, so that the rasteriser leaves no crack between them.

use either::Either;
use glam::DVec3;
use smallvec::SmallVec;

use super::{Aabb, EPSILON, Points, Polygon, SpatialIndex};

/// Two cuts can each be `EPSILON` off, and more where planes meet at a slant.
const REACH: f64 = 4.0 * EPSILON;

const FEW_CORNERS: usize = 64;

/// The corners of all the polygons in a neighbourhood.
pub struct Welder {
    corners: Vec<DVec3>,
    /// For each corner, the one that stands for its whole cluster.
    leaders: Vec<usize>,
    /// Only for many.
    index: Option<SpatialIndex>,
}

struct OutlinePoint {
    point: DVec3,
    /// It is a corner of the polygon itself, and not a neighbour's corner on one of its edges.
    is_own: bool,
}

impl Welder {
    /// How far from a polygon the corners that matter to it can be.
    pub const REACH: f64 = 2.0 * REACH;

    pub fn new(mut corners: Vec<DVec3>) -> Self {
        // Adding zero turns -0 into 0.
        corners.iter_mut().for_each(|corner| *corner += 0.0);
        corners.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z)));
        corners.dedup();
        let index = || SpatialIndex::new(corners.iter().map(|corner| Aabb::of([*corner])).enumerate());
        let welder = Self { index: (corners.len() > FEW_CORNERS).then(index), corners, leaders: Vec::new() };
        // The corners are sorted, so every neighbourhood that sees a cluster gives it the same leader.
        let corners = &welder.corners;
        let mut reached = SmallVec::<[usize; 8]>::new();
        let mut leaders = vec![usize::MAX; corners.len()];
        for leader in 0..corners.len() {
            reached.push(leader);
            while let Some(at) = reached.pop() {
                if leaders[at] == usize::MAX {
                    leaders[at] = leader;
                    let around = Aabb::of([corners[at]]).grown(REACH);
                    let near = welder.matching(|bounds| bounds.touches(&around));
                    reached.extend(near.filter(|other| corners[*other].distance(corners[at]) <= REACH));
                }
            }
        }
        Self { leaders, ..welder }
    }

    fn matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = usize> {
        match &self.index {
            Some(index) => Either::Left(index.matching(test)),
            None => Either::Right(
                (0..self.corners.len())
                    .filter(move |at| test(&Aabb { min: self.corners[*at], max: self.corners[*at] })),
            ),
        }
    }

    /// The polygon as a triangle fan about the first point, with a vertex wherever a corner lies on its outline.
    pub fn fan(&self, polygon: &Polygon) -> Points {
        let mut outline: SmallVec<[OutlinePoint; 16]> = SmallVec::new();
        for (from, to) in polygon.edges() {
            let length = from.distance(to);
            let start = outline.len();
            let direction = (to - from) / length;
            let along = |point: DVec3| direction.dot(point - from);
            outline.push(OutlinePoint { point: from, is_own: true });
            // Most edges run along an axis, and are then their own bounds.
            let around = Aabb::of([from, to]).grown(REACH);
            let is_slanted = direction.abs().max_element() < 1.0;
            let is_near = |bounds: &Aabb| {
                around.touches(bounds) && (!is_slanted || bounds.grown(REACH).touches_segment(from, to))
            };
            for at in self.matching(is_near) {
                let corner = self.corners[at];
                let leader = self.corners[self.leaders[at]];
                if corner.distance(from) <= REACH {
                    outline[start].point = leader;
                } else if (0.0..length).contains(&along(corner))
                    && corner.distance(to) > REACH
                    && corner.distance(from + direction * along(corner)) <= REACH
                {
                    outline.push(OutlinePoint { point: leader, is_own: false });
                }
            }
            outline[start + 1..].sort_unstable_by(|a, b| along(a.point).total_cmp(&along(b.point)));
        }
        outline.dedup_by_key(|entry| entry.point);
        if outline.len() > 1 && outline[0].point == outline[outline.len() - 1].point {
            outline.pop();
        }

        // A fan from a corner whose own edges are split would have triangles with no area.
        let count = outline.len();
        let is_clean = |apex: &usize| (0..3).all(|step| outline[(apex + count - 1 + step) % count].is_own);
        let round = |from: usize, take: usize| outline.iter().cycle().skip(from).take(take).map(|entry| entry.point);
        match (0..count).find(is_clean) {
            Some(apex) => round(apex, count).collect(),
            None => [polygon.centre()].into_iter().chain(round(0, count + 1)).collect(),
        }
    }
}
