//! From the planes of a map's brush to its polygons, in our coordinates.

use glam::DVec3;

use super::{
    map::MapBrush,
    units::{self, UNITS, rounded},
};
use crate::{
    geometry::{Aabb, Plane, Polygon},
    limits,
};

/// Of a corner. Rounding then moves it a tenth as far as it may stray from its planes.
const DECIMALS: u32 = 5;
/// Corners that are this near are one.
const SAME_CORNER: f64 = 5e-5;
/// A little more than a world asks of a hull.
pub const THINNEST: f64 = 0.0011;

pub struct MapSolid {
    /// Each with the index of the face that it comes from.
    pub sides: Vec<(usize, Polygon)>,
    pub corners: Vec<DVec3>,
    pub bounds: Aabb,
}

impl MapSolid {
    /// Planes that are repeated, degenerate or unused are dropped. The error says why there is no solid.
    pub fn of(brush: &MapBrush) -> Result<Self, &'static str> {
        const NO_VOLUME: &str = "no volume";
        if brush.faces.len() > limits::MAP_BRUSH_FACES {
            return Err("more faces than the limit");
        }
        let planes = distinct_planes(brush);
        let side = |(face, plane): &(usize, Plane)| {
            let mut others = planes.iter().filter(|(other, _)| other != face);
            let polygon = others.try_fold(huge_square(*plane), |polygon, (_, other)| polygon.split(other).1)?;
            let plane = Plane { normal: units::direction(plane.normal), offset: plane.offset / UNITS };
            Some((*face, Polygon { plane, points: polygon.points.into_iter().rev().map(units::point).collect() }))
        };
        let sides: Vec<_> = planes.iter().filter_map(side).collect();
        let mut corners: Vec<DVec3> = Vec::new();
        for point in sides.iter().flat_map(|(_, polygon)| &polygon.points) {
            if !corners.iter().any(|corner| corner.abs_diff_eq(*point, SAME_CORNER)) {
                corners.push(point.map(|number| rounded(number, DECIMALS)));
            }
        }
        if !corners.iter().all(|corner| corner.abs().cmple(DVec3::splat(limits::COORDINATE / 2.0)).all()) {
            return Err("open on one side, or too far out");
        }
        let is_thick = |(_, side): &(_, Polygon)| corners.iter().any(|corner| side.plane.distance(*corner) < -THINNEST);
        if sides.len() < 4 || !sides.iter().all(is_thick) {
            return Err(NO_VOLUME);
        }
        Ok(Self { sides, bounds: Aabb::of(corners.iter().copied()), corners })
    }

    pub fn is_box(&self) -> bool {
        self.sides.len() == 6 && self.sides.iter().all(|(_, side)| is_axial(side.plane.normal))
    }

    /// How far below a point its top is.
    pub fn drop_from(&self, point: DVec3) -> Option<f64> {
        let mut tops = self.sides.iter().filter(|(_, side)| side.plane.normal.z > 0.0);
        tops.find_map(|(_, side)| side.ray_hit(point, DVec3::NEG_Z))
    }
}

pub fn is_axial(normal: DVec3) -> bool {
    normal.abs().cmplt(DVec3::splat(1e-9)).bitmask().count_ones() == 2
}

/// In Quake's coordinates.
fn distinct_planes(brush: &MapBrush) -> Vec<(usize, Plane)> {
    let mut planes: Vec<(usize, Plane)> = Vec::new();
    for (index, face) in brush.faces.iter().enumerate() {
        let [a, b, c] = face.points;
        let Some(normal) = (a - b).cross(c - b).try_normalize() else { continue };
        let repeats = |other: &Plane| other.normal.abs_diff_eq(normal, 1e-9) && other.distance(b).abs() < 1e-4;
        if !planes.iter().any(|(_, other)| repeats(other)) {
            planes.push((index, Plane::through(b, normal)));
        }
    }
    planes
}

/// It reaches past every coordinate that is allowed, so what is left of its corners shows a brush to be open.
fn huge_square(plane: Plane) -> Polygon {
    let (a, b) = plane.normal.any_orthonormal_pair();
    let corner = |direction: DVec3| plane.normal * plane.offset + direction * 2.0 * limits::COORDINATE * UNITS;
    Polygon { plane, points: [a, b, -a, -b].map(corner).into() }
}
