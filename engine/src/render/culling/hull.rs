//! Convex shapes that the depth sort cuts and compares. They are kept in one pool, so a frame allocates nothing.

use std::ops::Range;

use glam::{DMat4, DVec2, DVec3, DVec4, Vec2, Vec4Swizzles};

use crate::geometry::{Aabb, Plane};

/// A flat convex polygon or a box, or what cuts have left of one. It names its outlines in a [`HullPool`].
#[derive(Clone, Default)]
pub struct Hull(Range<usize>);

/// Where a hull lies against a plane.
#[derive(Clone, Copy, PartialEq)]
pub enum PlaneSide {
    On,
    Front,
    Behind,
    Across,
}

/// In normalised device coordinates.
#[derive(Clone, Copy, Default)]
pub struct ScreenRect {
    pub min: Vec2,
    pub max: Vec2,
}

impl ScreenRect {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.max(other.min).cmplt(self.max.min(other.max)).all()
    }

    pub fn area(&self) -> f32 {
        (self.max - self.min).max(Vec2::ZERO).element_product()
    }
}

#[derive(Default)]
pub struct HullPool {
    points: Vec<DVec3>,
    /// Of `points`. Those of one hull follow each other.
    outlines: Vec<Range<usize>>,
}

impl HullPool {
    pub fn clear(&mut self) {
        self.points.clear();
        self.outlines.clear();
    }

    pub fn add_polygon(&mut self, outline: impl IntoIterator<Item = DVec3>) -> Hull {
        let start = self.points.len();
        self.points.extend(outline);
        self.outlines.push(start..self.points.len());
        Hull(self.outlines.len() - 1..self.outlines.len())
    }

    /// The corners are in the order of [`Aabb::corners`].
    pub fn add_box(&mut self, corners: [DVec3; 8]) -> Hull {
        const SIDES: [[usize; 4]; 6] =
            [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
        let first = self.outlines.len();
        for side in SIDES {
            self.add_polygon(side.map(|corner| corners[corner]));
        }
        Hull(first..self.outlines.len())
    }

    /// What lies in front of the plane. The cut is left open, since its corners lie on the other outlines anyway.
    pub fn add_clipped(&mut self, hull: &Hull, plane: &Plane) -> Hull {
        let first = self.outlines.len();
        for outline in hull.0.clone() {
            let start = self.points.len();
            for [from, to] in edges(self.outlines[outline].clone()) {
                let [from, to] = [self.points[from], self.points[to]];
                let [from_distance, to_distance] = [plane.distance(from), plane.distance(to)];
                if from_distance >= 0.0 {
                    self.points.push(from);
                }
                if from_distance * to_distance < 0.0 {
                    self.points.push(from.lerp(to, from_distance / (from_distance - to_distance)));
                }
            }
            self.outlines.push(start..self.points.len());
        }
        Hull(first..self.outlines.len())
    }

    fn places(&self, hull: &Hull) -> Range<usize> {
        match &self.outlines[hull.0.clone()] {
            [] => 0..0,
            outlines => outlines[0].start..outlines[outlines.len() - 1].end,
        }
    }

    fn points(&self, hull: &Hull) -> &[DVec3] {
        &self.points[self.places(hull)]
    }

    pub fn bounds(&self, hull: &Hull) -> Aabb {
        Aabb::of(self.points(hull).iter().copied())
    }

    /// Points within `margin` of the plane count as on it.
    pub fn side(&self, hull: &Hull, plane: &Plane, margin: f64) -> PlaneSide {
        let distances = self.points(hull).iter().map(|point| plane.distance(*point));
        let has_front = distances.clone().any(|distance| distance > margin);
        let has_back = distances.clone().any(|distance| distance < -margin);
        match (has_front, has_back) {
            (false, false) => PlaneSide::On,
            (true, false) => PlaneSide::Front,
            (false, true) => PlaneSide::Behind,
            (true, true) => PlaneSide::Across,
        }
    }

    /// Whether, as seen from the viewpoint, all of `other` lies beyond an edge of `polygon`.
    pub fn is_beside(&self, polygon: &Hull, other: &Hull, viewpoint: DVec4) -> bool {
        const MARGIN: f64 = 1e-3;
        edges(self.places(polygon)).filter_map(|edge| self.plane_of_sight(edge, viewpoint)).any(|plane| {
            matches!(
                (self.side(polygon, &plane, MARGIN), self.side(other, &plane, MARGIN)),
                (PlaneSide::Front, PlaneSide::Behind) | (PlaneSide::Behind, PlaneSide::Front)
            )
        })
    }

    /// Through an edge and the viewpoint.
    fn plane_of_sight(&self, edge: [usize; 2], viewpoint: DVec4) -> Option<Plane> {
        let [from, to] = edge.map(|at| self.points[at]);
        let toward_eye = viewpoint.xyz() - from * viewpoint.w;
        Some(Plane::through(from, (to - from).cross(toward_eye).try_normalize()?))
    }

    /// About how large the part of `other` that is in line with `polygon` looks from the viewpoint.
    pub fn overlap_size(&mut self, polygon: &Hull, other: &Hull, viewpoint: DVec4) -> f64 {
        let middle = self.points(polygon).iter().sum::<DVec3>() / self.points(polygon).len() as f64;
        let mut part = other.clone();
        for edge in edges(self.places(polygon)) {
            if let Some(plane) = self.plane_of_sight(edge, viewpoint) {
                part = self.add_clipped(&part, &if plane.distance(middle) < 0.0 { plane.flipped() } else { plane });
            }
        }
        let sides = self.outlines[part.0].iter().map(|outline| {
            let sight = |at: usize| (self.points[at] * viewpoint.w - viewpoint.xyz()).normalize_or_zero();
            // In perspective, directions span a solid angle. In a flat view, points span an area.
            let seen = |at: usize| if viewpoint.w == 0.0 { self.points[at] } else { sight(at) };
            let spanned = edges(outline.clone()).map(|[from, to]| seen(from).cross(seen(to)).dot(sight(outline.start)));
            spanned.sum::<f64>().abs()
        });
        sides.sum()
    }

    /// Around what of the hull is on the screen and beyond the near plane.
    pub fn screen_rect(&self, hull: &Hull, clip_from_world: &DMat4) -> ScreenRect {
        let mut min = DVec2::INFINITY;
        let mut max = DVec2::NEG_INFINITY;
        let mut include = |point: DVec4| {
            min = min.min(point.xy() / point.w);
            max = max.max(point.xy() / point.w);
        };
        for outline in &self.outlines[hull.0.clone()] {
            for edge in edges(outline.clone()) {
                let [from, to] = edge.map(|at| *clip_from_world * self.points[at].extend(1.0));
                let [from_distance, to_distance] = [from.z + from.w, to.z + to.w];
                if from_distance >= 0.0 {
                    include(from);
                }
                if from_distance * to_distance < 0.0 {
                    include(from.lerp(to, from_distance / (from_distance - to_distance)));
                }
            }
        }
        ScreenRect { min: min.as_vec2().max(Vec2::NEG_ONE), max: max.as_vec2().min(Vec2::ONE) }
    }
}

/// The places of both ends of each edge of an outline.
fn edges(outline: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
    let Range { start, end } = outline;
    outline.map(move |from| [from, if from + 1 == end { start } else { from + 1 }])
}
