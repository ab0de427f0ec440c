//! From a place in a chart's grid to a point just off its surface.

use glam::{DVec2, DVec3, Mat3, Vec2, Vec3};
use smallvec::SmallVec;

use super::point::lift_at;
use crate::{
    geometry::Plane,
    lighting::{
        chart::{Chart, FaceChart, TexelGrid},
        rays::Occluders,
    },
    world::Terrain,
};

/// No sample stands further off a curved face than this, which is less than the thinnest wall.
const HIGHEST_LIFT: f32 = 0.2;
/// Terrain is shaded as if it were smooth, so its samples must clear the creases.
const TERRAIN_LIFT: f32 = 0.1;

enum Relief<'a> {
    Flat(Vec3),
    /// The normal, before it is normalised, is this matrix times a place in the grid, with a third part of 1.
    Curved(Mat3),
    Terrain(&'a Terrain),
}

pub struct ChartSurface<'a> {
    pub grid: TexelGrid,
    origin: DVec3,
    steps: [DVec3; 2],
    relief: Relief<'a>,
    /// The plane of a face's samples.
    pub plane: Option<Plane>,
    /// A face's corners, in the grid.
    outline: SmallVec<[Vec2; 8]>,
    /// For each of its edges, the outward normal in the grid, and minus the offset.
    edges: SmallVec<[Vec3; 8]>,
}

impl<'a> ChartSurface<'a> {
    pub fn new(chart: &'a Chart, grid: TexelGrid, occluders: &'a Occluders) -> Self {
        let face = match chart {
            Chart::Face(face) => face,
            Chart::Terrain(chart) => {
                let (origin, steps) = grid.on_plane(&Plane { normal: DVec3::Z, offset: 0.0 });
                // Normals at its edge reach into tiles that may have changed since the chart was made.
                let relief = Relief::Terrain(occluders.terrain(chart.object).unwrap_or(&chart.terrain));
                return Self {
                    grid,
                    origin,
                    steps,
                    relief,
                    plane: None,
                    outline: SmallVec::new(),
                    edges: SmallVec::new(),
                };
            }
        };
        let in_grid = |point: &Vec3| grid.coordinate(point.as_dvec3()).as_vec2();
        let lift = lift_at(face.outline()[0]) + bulge(face).min(HIGHEST_LIFT);
        let plane = Plane { offset: face.plane.offset + f64::from(lift), ..face.plane };
        let (origin, steps) = grid.on_plane(&plane);
        // Walls stand on round numbers, as texels do, and a sample must lie clearly on one side.
        let origin = origin + steps[0].normalize() * 0.011 + steps[1].normalize() * 0.007;
        let relief = if face.normals.is_empty() {
            Relief::Flat(face.plane.normal.as_vec3())
        } else {
            curved(&Vec::from_iter(face.runs[0].points.iter().map(in_grid)), face)
        };
        let outline: SmallVec<[Vec2; 8]> = face.outline().iter().map(in_grid).collect();
        let centre = outline.iter().sum::<Vec2>() / outline.len() as f32;
        let mut edges = SmallVec::<[Vec3; 8]>::new();
        for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            // A very short edge has no reliable direction.
            if from.distance(*to) > 1e-2 {
                let normal = (to - from).perp().normalize();
                let outward = normal * normal.dot(from - centre).signum();
                edges.push(outward.extend(-outward.dot(*from)));
            }
        }
        // Welding leaves many edges in one line.
        edges.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-3));
        Self { grid, origin, steps, relief, plane: Some(plane), outline, edges }
    }

    #[inline]
    pub fn point(&self, at: Vec2) -> Vec3 {
        let on_plane = self.origin + self.steps[0] * f64::from(at.x) + self.steps[1] * f64::from(at.y);
        match self.relief {
            Relief::Terrain(terrain) => {
                on_plane.with_z(height(terrain, on_plane.truncate())).as_vec3() + Vec3::Z * TERRAIN_LIFT
            }
            _ => on_plane.as_vec3(),
        }
    }

    #[inline]
    pub fn normal(&self, at: Vec2) -> Vec3 {
        match self.relief {
            Relief::Flat(normal) => normal,
            Relief::Curved(matrix) => (matrix * at.extend(1.0)).normalize_or(Vec3::Z),
            Relief::Terrain(terrain) => {
                let (centre, step) = (self.point(at).as_dvec3().truncate(), self.steps[0].x.max(self.steps[1].y) / 2.0);
                let rise =
                    |aside: DVec2| height(terrain, centre + aside * step) - height(terrain, centre - aside * step);
                DVec3::new(-rise(DVec2::X), -rise(DVec2::Y), 2.0 * step).normalize().as_vec3()
            }
        }
    }

    /// From a sample toward the surface under it.
    pub fn down(&self) -> Vec3 {
        -self.plane.map_or(Vec3::Z, |plane| plane.normal.as_vec3())
    }

    /// The farthest that neighbouring texels lie apart along any axis of the world.
    pub fn spacing(&self) -> f32 {
        (self.steps[0].abs() + self.steps[1].abs()).max_element() as f32
    }

    /// Whether a texel at this place colours any part of the chart.
    #[inline]
    pub fn is_used(&self, at: Vec2) -> bool {
        self.edges.iter().all(|edge| edge.dot(at.extend(1.0)) < edge.x.abs() + edge.y.abs() + 0.1)
    }

    /// The nearest place that is a little inside the chart, if this one is not.
    pub fn moved_inside(&self, at: Vec2) -> Option<Vec2> {
        /// In units.
        const INSET: f32 = 0.04;
        let inset = INSET / self.spacing();
        if self.edges.iter().all(|edge| edge.dot(at.extend(1.0)) < -inset / 2.0) {
            return None;
        }
        let on_edge = |(from, to): (&Vec2, &Vec2)| {
            let share = (at - from).dot(to - from) / from.distance_squared(*to).max(1e-12);
            from.lerp(*to, share.clamp(0.0, 1.0))
        };
        let nearest = self.outline.iter().zip(self.outline.iter().cycle().skip(1)).map(on_edge);
        let mut place = nearest.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)))?;
        for edge in &self.edges {
            place -= edge.truncate() * (edge.dot(place.extend(1.0)) + inset).max(0.0);
        }
        // A face may be narrower than the inset.
        let is_inside = self.edges.iter().all(|edge| edge.dot(place.extend(1.0)) <= 0.0);
        Some(if is_inside { place } else { self.outline.iter().sum::<Vec2>() / self.outline.len() as f32 })
    }
}

/// Beyond its edge, a heightmap runs on level, and it runs on through its holes.
fn height(terrain: &Terrain, point: DVec2) -> f64 {
    let bounds = terrain.bounds().grown(-1e-6);
    terrain.uncut_height_at(point.max(bounds.min.truncate()).min(bounds.max.truncate())).unwrap_or(bounds.min.z)
}

/// How far the curve that a facet stands for rises above it. Samples that stand so far off are not shadowed by the
/// next facet.
fn bulge(face: &FaceChart) -> f32 {
    let points = &face.runs[0].points;
    let centre = points.iter().sum::<Vec3>() / points.len() as f32;
    let rises = points.iter().zip(&face.normals).map(|(point, normal)| normal.dot(point - centre));
    0.75 * rises.fold(0.0, f32::max)
}

/// Fits the normals of the three corners that span the most. On a sphere or a cylinder that is exact.
fn curved<'a>(corners: &[Vec2], face: &FaceChart) -> Relief<'a> {
    let farthest = |measure: &dyn Fn(Vec2) -> f32| {
        (0..corners.len()).max_by(|a, b| measure(corners[*a]).total_cmp(&measure(corners[*b]))).unwrap_or(0)
    };
    let second = farthest(&|corner| corner.distance_squared(corners[0]));
    let third = farthest(&|corner| (corner - corners[0]).perp_dot(corners[second] - corners[0]).abs());
    let [a, b, c] = [0, second, third].map(|at| corners[at].extend(1.0));
    let places = Mat3::from_cols(a, b, c);
    if places.determinant().abs() < 1e-6 {
        return Relief::Flat(face.plane.normal.as_vec3());
    }
    Relief::Curved(Mat3::from_cols(face.normals[0], face.normals[second], face.normals[third]) * places.inverse())
}
