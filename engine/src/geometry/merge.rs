//! Joins polygons of one plane into fewer.

use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;

use super::{EPSILON, Points, Polygon};

const CELLS_PER_UNIT: f64 = 65_536.0;
/// A corner this near the line between its neighbours is no corner.
const STRAIGHT: f64 = EPSILON / 16.0;

#[derive(PartialEq, Eq, Hash)]
struct EdgeKey {
    from: I64Vec3,
    to: I64Vec3,
}

fn key(from: DVec3, to: DVec3) -> EdgeKey {
    // Points that rounding puts in different cells only miss a merge.
    let cell = |point: DVec3| (point * CELLS_PER_UNIT).round().as_i64vec3();
    EdgeKey { from: cell(from), to: cell(to) }
}

/// Joins polygons that share a whole edge, wherever the result is convex.
pub fn merge_coplanar(polygons: Vec<Polygon>) -> Vec<Polygon> {
    if polygons.len() < 2 {
        return polygons;
    }
    let mut merged: Vec<Option<Polygon>> = Vec::with_capacity(polygons.len());
    let mut owners: FxHashMap<EdgeKey, (usize, usize)> = FxHashMap::default();
    for mut polygon in polygons {
        loop {
            let union = polygon.edges().enumerate().find_map(|(edge, (from, to))| {
                let (other, other_edge) = *owners.get(&key(to, from))?;
                Some((other, join(&polygon, edge, merged[other].as_ref()?, other_edge)?))
            });
            let Some((other, union)) = union else { break };
            merged[other] = None;
            polygon = union;
        }
        owners.extend(polygon.edges().enumerate().map(|(edge, (from, to))| (key(from, to), (merged.len(), edge))));
        merged.push(Some(polygon));
    }
    merged.into_iter().flatten().collect()
}

fn join(a: &Polygon, a_edge: usize, b: &Polygon, b_edge: usize) -> Option<Polygon> {
    // Each outline runs from the end of the shared edge round to just before its start.
    let outline = |points: &[DVec3], edge: usize| -> Points {
        points.iter().cycle().skip(edge + 1).take(points.len() - 1).copied().collect()
    };
    let mut points = outline(&a.points, a_edge);
    let second_joint = points.len();
    points.extend(outline(&b.points, b_edge));
    for joint in [second_joint, 0] {
        let [before, after] = [joint + points.len() - 1, joint + 1].map(|index| points[index % points.len()]);
        let bulge = (after - before).cross(a.plane.normal).normalize_or_zero().dot(points[joint] - before);
        if bulge < -STRAIGHT {
            return None;
        }
        if bulge <= STRAIGHT {
            points.remove(joint);
        }
    }
    (points.len() >= 3).then_some(Polygon { plane: a.plane, points })
}
