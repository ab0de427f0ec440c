//! The primitives in their own space: their polygons, and the UV and normal at any point of one.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::uv::upright_uv;
use crate::{
    document::{ArgId, Kind, Side, Statement},
    geometry::{Aabb, EPSILON, Placement, Polygon, hull_polygons, sin_cos_degrees},
    math,
};

/// Sizes below this are raised to it, so that every brush has a front and a back.
const THINNEST: f64 = 0.001;
const PLANE_SIZE: f64 = 10.0;
/// For a cylinder or a sphere that asks for fewer than three.
const DEFAULT_SLICES: usize = 16;
const DEFAULT_SKYBOX_EDGE: f64 = 512.0;
/// How often a texture fits on each face of a box, and of a slab: a box less than a unit high.
const BOX_REPEATS: f64 = 16.0;
const SLAB_REPEATS: f64 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// About its centre. `repeats` is how often the texture fits on a face.
    Box {
        size: DVec3,
        repeats: f64,
    },
    /// Hanging from the centre of its top.
    Cylinder {
        top: f64,
        bottom: f64,
        height: f64,
        slices: usize,
    },
    Sphere {
        radius: f64,
        segments: usize,
    },
    /// Hanging from its apex.
    Pyramid {
        size: DVec3,
    },
    /// A one-sided square, `distance` along its normal.
    Plane {
        normal: DVec3,
        distance: f64,
    },
    /// About the centre of its points' bounds.
    Hull {
        points: Box<[DVec3]>,
    },
    /// A cube that shows each texture once, upright from inside.
    Skybox {
        edge: f64,
    },
}

impl Shape {
    /// The shape of a brush or `skybox` statement, and how it stands in the world.
    pub fn placed(statement: &Statement) -> (Self, Placement) {
        let (shape, origin) = Self::with_origin(statement);
        let angle = |name: ArgId| if statement.kind().is_brush() { statement.number(name) } else { 0.0 };
        (shape, Placement::new(origin, angle(ArgId::Rot), angle(ArgId::Pitch), angle(ArgId::Roll)))
    }

    fn with_origin(statement: &Statement) -> (Self, DVec3) {
        let number = |name: ArgId| statement.number(name);
        let size = || statement.triple([ArgId::W, ArgId::D, ArgId::H]).abs().max(DVec3::splat(THINNEST));
        let count = |name| if number(name) < 3.0 { DEFAULT_SLICES } else { number(name) as usize };
        let positive = |name, default| if number(name) > 0.0 { number(name) } else { default };
        let shape = match statement.kind() {
            Kind::Cylinder => {
                let [top, bottom] =
                    [ArgId::RTop, ArgId::RBot].map(number).map(|radius| if radius < THINNEST { 0.0 } else { radius });
                Self::Cylinder { top, bottom, height: number(ArgId::H).max(THINNEST), slices: count(ArgId::Slices) }
            }
            Kind::Sphere => Self::Sphere { radius: number(ArgId::R).abs(), segments: count(ArgId::Segments) },
            Kind::Pyramid => Self::Pyramid { size: size() },
            Kind::Plane => Self::Plane {
                normal: statement.triple([ArgId::Nx, ArgId::Ny, ArgId::Nz]).normalize_or(DVec3::Z),
                distance: number(ArgId::Dist),
            },
            Kind::Skybox => {
                Self::Skybox { edge: positive(ArgId::Size, DEFAULT_SKYBOX_EDGE) * positive(ArgId::Scale, 1.0) }
            }
            Kind::Hull => {
                let points = statement.points();
                let centre = Aabb::of(points.iter().copied()).centre();
                return (Self::Hull { points: points.iter().map(|point| point - centre).collect() }, centre);
            }
            _ => Self::Box { size: size(), repeats: if size().z >= 1.0 { BOX_REPEATS } else { SLAB_REPEATS } },
        };
        (shape, statement.position())
    }

    pub fn has_volume(&self) -> bool {
        !matches!(self, Self::Plane { .. })
    }

    /// Its corners from the bottom up, if it is made of rings. There are none if it is degenerate.
    pub(super) fn rings(&self) -> Option<Vec<Vec<DVec3>>> {
        let cube = |size: DVec3| vec![rectangle(size, -size.z / 2.0), rectangle(size, size.z / 2.0)];
        Some(match *self {
            Self::Box { size, .. } => cube(size),
            Self::Skybox { edge } => cube(DVec3::splat(edge)),
            Self::Cylinder { top, bottom, height, slices } if top.max(bottom) > 0.0 => {
                circles([(bottom, -height), (top, 0.0)], slices)
            }
            Self::Sphere { radius, segments } if radius >= THINNEST => {
                let latitudes = (0..=segments).rev().map(|step| sin_cos_degrees(180.0 * step as f64 / segments as f64));
                circles(latitudes.map(|(sin, cos)| (radius * sin, radius * cos)), segments)
            }
            Self::Cylinder { .. } | Self::Sphere { .. } => Vec::new(),
            Self::Pyramid { size } => vec![rectangle(size, -size.z), vec![DVec3::ZERO; 4]],
            Self::Plane { .. } | Self::Hull { .. } => return None,
        })
    }

    /// Empty if the shape is degenerate.
    pub fn polygons(&self) -> Vec<Polygon> {
        match *self {
            Self::Plane { normal, distance } => {
                let (a, b) = plane_axes(normal);
                let corners = rectangle(DVec3::splat(PLANE_SIZE), 0.0).into_iter().rev();
                Polygon::new(corners.map(|corner| normal * distance + a * corner.x + b * corner.y))
                    .into_iter()
                    .collect()
            }
            Self::Hull { ref points } => hull_polygons(points, THINNEST),
            _ => self.rings().filter(|rings| !rings.is_empty()).map_or(Vec::new(), |rings| loft(&rings)),
        }
    }

    /// About how many corners its polygons have in all.
    pub fn corner_count(&self) -> usize {
        match *self {
            Self::Cylinder { slices, .. } => 6 * slices,
            Self::Sphere { segments, .. } => 4 * segments * segments,
            Self::Hull { ref points } => 4 * points.len(),
            _ => 24,
        }
    }

    /// The same curved surface with fewer slices, and the error by which it is chosen: how far it can stray.
    pub fn coarser(&self) -> Option<(Self, f64)> {
        const FEWEST_SLICES: usize = 8;
        /// A square stands in for what is only a few pixels wide, where a change in its shading cannot show.
        const SQUARE_ERROR_SHARE: f64 = 0.25;
        let half_step_cosine = |steps: usize| math::cos(PI / steps as f64);
        let mut coarser = self.clone();
        let error = match &mut coarser {
            Self::Cylinder { top, bottom, slices, .. } if *slices >= 2 * FEWEST_SLICES => {
                *slices /= 2;
                top.max(*bottom) * (1.0 - half_step_cosine(*slices))
            }
            Self::Cylinder { top, bottom, slices, .. } if *slices >= FEWEST_SLICES => {
                *slices = 4;
                top.max(*bottom) * (1.0 - half_step_cosine(*slices)) * SQUARE_ERROR_SHARE
            }
            Self::Sphere { radius, segments } if *segments >= 2 * FEWEST_SLICES => {
                *segments /= 2;
                *radius * (1.0 - half_step_cosine(*segments) * half_step_cosine(2 * *segments))
            }
            _ => return None,
        };
        Some((coarser, error))
    }

    /// Whether the polygon with this normal stands for a curved surface.
    pub fn is_curved(&self, facet: DVec3) -> bool {
        match self {
            Self::Cylinder { .. } => facet.truncate().length_squared() > 1e-20,
            Self::Sphere { .. } => true,
            _ => false,
        }
    }

    /// The shading normal at a point of the polygon whose normal is `facet`.
    pub fn normal(&self, facet: DVec3, point: DVec3) -> DVec3 {
        match *self {
            Self::Cylinder { top, bottom, height, .. } if self.is_curved(facet) => {
                (outward(facet, point) * height).extend(bottom - top).normalize_or(facet)
            }
            Self::Sphere { .. } => point.normalize_or(facet),
            _ => facet,
        }
    }

    /// The generated UV at a point of the polygon whose normal is `facet`.
    pub fn uv(&self, facet: DVec3, point: DVec3) -> DVec2 {
        match *self {
            Self::Box { size, repeats } => box_uv(facet, point / size + 0.5) * repeats,
            Self::Skybox { edge } => 1.0 - box_uv(facet, point / edge + 0.5),
            Self::Cylinder { height, slices, .. } if self.is_curved(facet) => {
                DVec2::new(turn(facet, point, slices), -point.z / height)
            }
            Self::Cylinder { top, bottom, .. } => {
                0.5 + 0.5 * point.truncate() / if facet.z > 0.0 { top } else { bottom }
            }
            Self::Sphere { segments, .. } => {
                DVec2::new(turn(facet, point, segments), math::acos(point.z / point.length()) / PI)
            }
            Self::Pyramid { size } if facet.z < -0.5 => DVec2::new(0.5 + point.x / size.x, 0.5 - point.y / size.y),
            Self::Pyramid { size } => {
                let along_base = facet.truncate().normalize_or_zero().perp();
                DVec2::new(0.5 - along_base.dot((point / size).truncate()), -point.z / size.z)
            }
            Self::Plane { normal, .. } => {
                let (a, b) = plane_axes(normal);
                0.5 + DVec2::new(a.dot(point), -b.dot(point)) / PLANE_SIZE
            }
            Self::Hull { .. } => upright_uv(facet, point),
        }
    }

    /// As [`Self::uv`], for the wall of a hole. That is seen from inside the shape, so U runs the other way.
    pub fn inner_uv(&self, facet: DVec3, point: DVec3) -> DVec2 {
        let uv = self.uv(facet, point);
        match *self {
            Self::Box { repeats, .. } => uv.with_x(repeats - uv.x),
            // Both caps are mapped from above, so a hole's floor already matches a solid's top.
            Self::Cylinder { .. } if !self.is_curved(facet) => uv,
            _ => uv.with_x(1.0 - uv.x),
        }
    }
}

/// `along` runs from 0 to 1 on each axis.
fn box_uv(facet: DVec3, along: DVec3) -> DVec2 {
    let DVec3 { x: a, y: b, z: c } = along;
    DVec2::from(match Side::facing(facet) {
        Side::Px => (1.0 - b, c),
        Side::Nx => (b, c),
        Side::Py => (a, 1.0 - b),
        Side::Ny => (1.0 - a, 1.0 - b),
        Side::Pz => (a, c),
        Side::Nz => (1.0 - a, c),
    })
}

fn plane_axes(normal: DVec3) -> (DVec3, DVec3) {
    let a = normal.cross(if normal.z.abs() > 0.99 { DVec3::X } else { DVec3::Z }).normalize();
    (a, a.cross(normal))
}

/// Away from the axis; on the axis itself, the way that the facet faces.
fn outward(facet: DVec3, point: DVec3) -> DVec2 {
    if point.truncate().length() > EPSILON { point } else { facet }.truncate().normalize_or(DVec2::X)
}

/// The fraction of a turn from +X, running evenly along the facet so that the last one ends at 1 and not at 0.
fn turn(facet: DVec3, point: DVec3, slices: usize) -> f64 {
    let middle = facet.truncate();
    let toward = outward(facet, point);
    let off_middle = middle.perp_dot(toward) / middle.dot(toward) / (2.0 * math::tan(PI / slices as f64));
    (math::atan2(middle.y, middle.x) / TAU).rem_euclid(1.0) + off_middle / slices as f64
}

/// A ring for each radius and height.
fn circles(radii_and_heights: impl IntoIterator<Item = (f64, f64)>, slices: usize) -> Vec<Vec<DVec3>> {
    let angles = Vec::from_iter((0..slices).map(|slice| sin_cos_degrees(360.0 * slice as f64 / slices as f64)));
    let ring = |(radius, z)| angles.iter().map(|(sin, cos)| DVec3::new(radius * cos, radius * sin, z)).collect();
    radii_and_heights.into_iter().map(ring).collect()
}

fn rectangle(size: DVec3, z: f64) -> Vec<DVec3> {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| DVec3::new(x * size.x, y * size.y, z)).to_vec()
}

/// Joins rings, listed from the bottom up, and closes both ends.
fn loft(rings: &[Vec<DVec3>]) -> Vec<Polygon> {
    let slices = rings[0].len();
    let mut polygons = Vec::with_capacity(slices * (rings.len() - 1) + 2);
    for pair in rings.windows(2) {
        let quad = |at: usize, next: usize| Polygon::new([pair[0][at], pair[0][next], pair[1][next], pair[1][at]]);
        polygons.extend((0..slices).filter_map(|at| quad(at, (at + 1) % slices)));
    }
    polygons.extend(Polygon::new(rings[rings.len() - 1].iter().copied()));
    polygons.extend(Polygon::new(rings[0].iter().rev().copied()));
    polygons
}
