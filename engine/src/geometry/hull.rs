//! The sides of the convex solid around some points.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{EPSILON, Plane, Points, Polygon, merge_coplanar};
use crate::math;

/// One polygon for each flat side. Empty if the points lie within `thinnest` of one plane.
pub fn hull_polygons(points: &[DVec3], thinnest: f64) -> Vec<Polygon> {
    let mut triangles = triangles_around(points).unwrap_or_default();
    // The largest triangle of a side gives the most reliable plane.
    triangles.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let depth = |polygon: &Polygon| points.iter().map(|point| -polygon.plane.distance(*point)).fold(0.0, f64::max);
    if triangles.first().is_none_or(|largest| depth(largest) < thinnest) {
        return Vec::new();
    }
    let mut sides: Vec<Vec<Polygon>> = Vec::new();
    for triangle in triangles {
        let holds = |plane: &Plane| triangle.points.iter().all(|point| plane.distance(*point).abs() <= EPSILON);
        match sides.iter_mut().find(|side| holds(&side[0].plane)) {
            Some(side) => side.push(Polygon { plane: side[0].plane, ..triangle }),
            None => sides.push(vec![triangle]),
        }
    }
    sides.into_iter().flat_map(join_side).collect()
}

type Exact = [i128; 3];

struct Facet {
    corners: [usize; 3],
    normal: Exact,
    offset: i128,
}

fn dot(a: Exact, b: Exact) -> i128 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

impl Facet {
    fn new(points: &[Exact], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let term = |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
        let normal = [term(1, 2), term(2, 0), term(0, 1)];
        Self { corners, normal, offset: dot(normal, a) }
    }

    fn height(&self, point: Exact) -> i128 {
        dot(self.normal, point) - self.offset
    }
}

/// An incremental hull in exact integers. Brushes are full of coplanar points, on which parry's hull gives
/// overlapping and folded triangles.
fn triangles_around(points: &[DVec3]) -> Option<Vec<Polygon>> {
    // Products of three 40-bit differences fit in an i128.
    let reach = points.iter().map(|point| point.abs().max_element()).fold(1.0, f64::max);
    let scale = math::exp2(39.0 - math::log2(reach).ceil());
    let exact: Vec<Exact> = points.iter().map(|point| point.to_array().map(|n| (n * scale).round() as i128)).collect();

    let all = || 0..points.len();
    let second = all().find(|at| exact[*at] != exact[0])?;
    let base = all().map(|third| Facet::new(&exact, [0, second, third])).find(|facet| facet.normal != [0; 3])?;
    let apex = all().find(|at| base.height(exact[*at]) != 0)?;
    let mut facets = vec![Facet::new(&exact, [second, 0, base.corners[2]]), base];
    for at in [apex].into_iter().chain(all()) {
        let seen: Vec<Facet> = facets.extract_if(.., |facet| facet.height(exact[at]) > 0).collect();
        let edges = || seen.iter().flat_map(|Facet { corners: [a, b, c], .. }| [(*a, *b), (*b, *c), (*c, *a)]);
        let seen_edges: FxHashSet<_> = edges().collect();
        let horizon = edges().filter(|(from, to)| !seen_edges.contains(&(*to, *from)));
        facets.extend(horizon.map(|(from, to)| Facet::new(&exact, [from, to, at])));
    }
    let triangle = |facet: &Facet| Polygon {
        plane: Plane::through(points[facet.corners[0]], DVec3::from(facet.normal.map(|n| n as f64)).normalize()),
        points: facet.corners.iter().map(|corner| points[*corner]).collect(),
    };
    Some(facets.iter().map(triangle).collect())
}

/// Rounded points can fold a side slightly, and then the triangles of one plane need not be convex together.
fn join_side(triangles: Vec<Polygon>) -> Vec<Polygon> {
    let corners: Vec<DVec3> = triangles.iter().flat_map(|triangle| triangle.points.clone()).collect();
    let plane = triangles[0].plane;
    let whole = Polygon { plane, points: outline(&corners, plane.normal) };
    let unfilled = whole.area() - triangles.iter().map(Polygon::area).sum::<f64>();
    let is_filled = whole.points.len() >= 3 && unfilled <= EPSILON * whole.bounds().size().length();
    if is_filled { vec![whole] } else { merge_coplanar(triangles) }
}

/// Quickhull within a plane.
fn outline(points: &[DVec3], normal: DVec3) -> Points {
    let most =
        |measure: &dyn Fn(DVec3) -> f64| points.iter().copied().max_by(|a, b| measure(*a).total_cmp(&measure(*b)));
    let beyond = |from: DVec3, to: DVec3, point: DVec3| (to - from).cross(normal).normalize_or_zero().dot(point - from);
    let mut outline: Points = most(&|point| point.distance(points[0])).into_iter().collect();
    outline.extend(most(&|point| point.distance(outline[0])));
    let mut at = 0;
    while at < outline.len() {
        let (from, to) = (outline[at], outline[(at + 1) % outline.len()]);
        // Of points equally far out, the one farthest along is a corner.
        let bias = |point: DVec3| 1e-9 * (to - from).normalize_or_zero().dot(point);
        match most(&|point| beyond(from, to, point) + bias(point)) {
            Some(corner) if beyond(from, to, corner) > EPSILON && !outline.contains(&corner) => {
                outline.insert(at + 1, corner)
            }
            _ => at += 1,
        }
    }
    outline
}
