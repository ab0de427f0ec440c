//! The three points by which a map gives a plane. They are whole numbers wherever the plane allows, so that editors
//! and compilers find it exactly.

use glam::DVec3;

use crate::{geometry::Polygon, quake::units};

/// How far a corner may be from whole units and still count as on them, in Quake's units.
pub const EXACT: f64 = 2e-5;
/// The same for a hull, whose corners are written to five decimals.
pub const ROUNDED: f64 = 3e-4;
/// The largest part of a whole-numbered normal that is tried. A hull may come from any three points of a map.
const STEEPEST: u32 = 1024;
const STEEPEST_OF_A_HULL: u32 = 16_384;

/// In Quake's coordinates, and in the order that its maps have them.
#[derive(Clone, Copy)]
pub struct PlanePoints(pub [DVec3; 3]);

impl PlanePoints {
    /// `tolerance` is how far its corners may be from where they were meant to be, in Quake's units.
    pub fn of(polygon: &Polygon, tolerance: f64) -> Self {
        let corners: Vec<DVec3> = polygon.points.iter().map(|point| units::to_quake(*point)).collect();
        let normal = units::direction(polygon.plane.normal);
        let is_whole = |corner: &&DVec3| corner.abs_diff_eq(corner.round(), tolerance);
        let whole: Vec<DVec3> = corners.iter().filter(is_whole).map(|corner| corner.round()).collect();
        let holds_corners = |[a, b, c]: &[DVec3; 3]| {
            let normal = (a - b).cross(c - b).try_normalize();
            normal.is_some_and(|normal| corners.iter().all(|corner| normal.dot(corner - b).abs() <= tolerance))
        };
        let points = largest_triangle(&whole).filter(holds_corners);
        let points = points.or_else(|| on_lattice(&corners, normal, tolerance)).unwrap_or_else(|| {
            // Corners that are near each other would lose the slope to rounding.
            let (a, b) = normal.any_orthonormal_pair();
            let on_plane = corners[0] - normal * polygon.plane.distance(polygon.points[0]) * units::UNITS;
            [a, DVec3::ZERO, b].map(|way| on_plane + way * 64.0)
        });
        Self(points).facing(polygon.plane.normal)
    }

    /// `normal` is in our coordinates.
    pub fn facing(self, normal: DVec3) -> Self {
        let [a, b, c] = self.0;
        if (a - b).cross(c - b).dot(units::direction(normal)) < 0.0 { Self([c, b, a]) } else { self }
    }
}

/// Near enough the largest.
pub fn largest_triangle(points: &[DVec3]) -> Option<[DVec3; 3]> {
    let most =
        |measure: &dyn Fn(DVec3) -> f64| points.iter().copied().max_by(|a, b| measure(*a).total_cmp(&measure(*b)));
    let a = *points.first()?;
    let b = most(&|point| point.distance_squared(a))?;
    Some([a, b, most(&|point| (point - a).cross(b - a).length_squared())?])
}

/// Whole points of the simplest plane that has any and holds the corners. A ramp that other sides cut short between
/// the lines of the grid is still on such a plane.
fn on_lattice(corners: &[DVec3], normal: DVec3, tolerance: f64) -> Option<[DVec3; 3]> {
    /// A narrow face would fit planes of many slopes.
    const LARGEST_TILT: f64 = 1e-3;
    /// Points much farther apart would lie outside what an editor allows.
    const FARTHEST: f64 = 2048.0;
    let near = (corners.iter().sum::<DVec3>() / corners.len() as f64).round();
    let slope = normal / normal.abs().max_element();
    let steepest = if tolerance > EXACT { STEEPEST_OF_A_HULL } else { STEEPEST };
    (1..=steepest).map(|steps| (slope * f64::from(steps)).round()).find_map(|whole| {
        let length = whole.length();
        let offset = whole.dot(corners[0] - near).round();
        let is_on = |corner: &DVec3| (whole.dot(corner - near) - offset).abs() <= tolerance * length;
        if normal.distance(whole / length) > LARGEST_TILT || !corners.iter().all(is_on) {
            return None;
        }
        let [step, a, b] = lattice_basis(whole)?;
        let (a, b) = shortest_pair(a, b);
        let far = step * offset;
        let across = a.cross(b);
        let shares = [far.cross(b), a.cross(far)].map(|part| (part.dot(across) / across.length_squared()).round());
        let point = near + far - a * shares[0] - b * shares[1];
        (b.length() <= FARTHEST).then_some([point + a, point, point + b])
    })
}

/// By Euclid's algorithm: a whole vector whose product with `normal` is 1, and two whose product is 0. `None` if the
/// normal's parts have a common factor.
fn lattice_basis(normal: DVec3) -> Option<[DVec3; 3]> {
    let mut basis = DVec3::AXES;
    for other in 1..3 {
        while normal.dot(basis[other]) != 0.0 {
            basis[0] -= basis[other] * (normal.dot(basis[0]) / normal.dot(basis[other])).round();
            basis.swap(0, other);
        }
    }
    let factor = normal.dot(basis[0]);
    (factor.abs() == 1.0).then_some([basis[0] * factor, basis[1], basis[2]])
}

/// By Lagrange's reduction: the two shortest vectors that span the same lattice.
fn shortest_pair(mut a: DVec3, mut b: DVec3) -> (DVec3, DVec3) {
    loop {
        b -= a * (a.dot(b) / a.length_squared()).round();
        if b.length_squared() >= a.length_squared() {
            return (a, b);
        }
        (a, b) = (b, a);
    }
}
