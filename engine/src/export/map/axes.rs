//! A face's texture coordinates as the axes of Valve 220.

use std::fmt;

use glam::{DVec2, DVec3};

use super::planes::largest_triangle;
use crate::{
    document::{WORLD_UV_SIZE, upright_axes},
    geometry::Polygon,
    quake::units::{self, UNITS, rounded},
    world::{FaceMapping, UvProjection},
};

/// UV as a flat function of a point in our coordinates.
#[derive(Clone, Copy)]
pub struct PlanarUv {
    pub gradients: [DVec3; 2],
    /// A point on the face, and its UV.
    pub anchor: DVec3,
    pub uv: DVec2,
}

/// A texel's place is `point · axis / scale + offset`, for a point in Quake's coordinates.
pub struct ValveAxes {
    axes: [DVec3; 2],
    scale: DVec2,
    offset: DVec2,
}

impl PlanarUv {
    pub fn upright(polygon: &Polygon) -> Self {
        let gradients = upright_axes(polygon.plane.normal).map(|axis| axis / WORLD_UV_SIZE);
        Self { gradients, anchor: DVec3::ZERO, uv: DVec2::ZERO }
    }

    /// It is exact, except on the facets of cones and spheres, where it is exact at three corners.
    pub fn of(mapping: &FaceMapping, polygon: &Polygon) -> Self {
        let [a, b, c] = largest_triangle(&polygon.points).expect("a polygon has corners");
        let edges = match mapping.surface.uv.projection {
            UvProjection::Local => [b - a, c - a, DVec3::ZERO],
            // These hold off the face too, and so keep the axes that they were given.
            _ => DVec3::AXES,
        };
        let changes = edges.map(|edge| mapping.uv(a + edge) - mapping.uv(a));
        let [x, y, _] = edges;
        let z = x.cross(y);
        let duals = [y.cross(z), z.cross(x), z].map(|dual| dual / z.length_squared());
        let gradients = [0, 1].map(|axis| (0..3).map(|edge| duals[edge] * changes[edge][axis]).sum::<DVec3>());
        let fitted = Self { gradients, anchor: a, uv: mapping.uv(a) };
        if fitted.spans(polygon) { fitted } else { Self::upright(polygon) }
    }

    /// A compiler refuses a face whose texture is smeared along it.
    pub fn spans(&self, polygon: &Polygon) -> bool {
        let [u, v] = self.gradients;
        let is_sane = |gradient: DVec3| (1e-6..1e4).contains(&gradient.length());
        is_sane(u) && is_sane(v) && u.normalize().cross(v.normalize()).dot(polygon.plane.normal).abs() > 1e-5
    }

    /// For a texture of so many texels.
    pub fn axes(&self, size: DVec2) -> ValveAxes {
        let per_unit = [0, 1].map(|axis| units::direction(self.gradients[axis]) * size[axis] / UNITS);
        let axes = per_unit.map(|gradient| gradient.normalize().map(|part| rounded(part, 8)));
        let scale = DVec2::from(per_unit.map(|gradient| significant(1.0 / gradient.length())));
        // The offset makes up for that rounding, on the face itself.
        let projected = DVec2::from(axes.map(|axis| axis.dot(units::to_quake(self.anchor)))) / scale;
        let offset = (self.uv * size - projected).rem_euclid(size).map(|texels| rounded(texels, 3)) % size;
        ValveAxes { axes, scale, offset }
    }
}

/// To seven digits, which hides the rounding in a world's own keys.
fn significant(number: f64) -> f64 {
    rounded(number, (6.0 - libm::log10(number).floor()).clamp(0.0, 15.0) as u32)
}

impl fmt::Display for ValveAxes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (DVec3 { x, y, z }, offset) in self.axes.into_iter().zip(self.offset.to_array()) {
            write!(f, "[ {x} {y} {z} {offset} ] ")?;
        }
        write!(f, "0 {} {}", self.scale.x, self.scale.y)
    }
}
