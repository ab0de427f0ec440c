//! Where a texture lies on a face, whichever keys say so.

use glam::{DAffine3, DMat2, DMat3, DQuat, DVec2, DVec3};

use crate::{
    geometry::{Plane, Polygon},
    world::Brush,
};

/// One copy of an image, as a parallelogram in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureTile {
    /// The image's top left corner.
    pub origin: DVec3,
    /// Its top edge.
    pub u: DVec3,
    /// Its left edge.
    pub v: DVec3,
}

impl TextureTile {
    /// For one of a brush's uncut polygons. `None` if its keys draw the image out into lines.
    pub fn of(brush: &Brush, polygon: &Polygon) -> Option<Self> {
        let mapping = brush.mapping_of_polygon(polygon.plane.normal);
        Self::sampled(polygon, |point| mapping.uv(point))
    }

    pub fn sampled(polygon: &Polygon, uv: impl Fn(DVec3) -> DVec2) -> Option<Self> {
        Self::through(polygon.points.iter().map(|point| (*point, uv(*point))), polygon.plane.normal)
    }

    /// The one that comes nearest to giving points of a plane these UVs, by least squares.
    pub fn through(corners: impl Iterator<Item = (DVec3, DVec2)> + Clone, normal: DVec3) -> Option<Self> {
        let count = corners.clone().count() as f64;
        let centre = corners.clone().map(|(point, _)| point).sum::<DVec3>() / count;
        let centre_uv = corners.clone().map(|(_, uv)| uv).sum::<DVec2>() / count;
        let (a, b) = normal.any_orthonormal_pair();
        let mut spread = DMat2::ZERO;
        let mut correlation = DMat2::ZERO;
        for (point, uv) in corners {
            let flat = DVec2::new(a.dot(point - centre), b.dot(point - centre));
            spread += DMat2::from_cols(flat * flat.x, flat * flat.y);
            correlation += DMat2::from_cols((uv - centre_uv) * flat.x, (uv - centre_uv) * flat.y);
        }
        let edges = spread * correlation.inverse();
        let [u, v] = [edges.x_axis, edges.y_axis].map(|edge| a * edge.x + b * edge.y);
        Some(Self { origin: centre - u * centre_uv.x - v * centre_uv.y, u, v }).filter(Self::has_area)
    }

    pub fn has_area(&self) -> bool {
        let is_sane = |edge: DVec3| (1e-6..1e8).contains(&edge.length());
        is_sane(self.u) && is_sane(self.v) && self.u.normalize().cross(self.v.normalize()).length() > 1e-4
    }

    /// How fast U and V grow in each direction.
    pub fn gradients(&self) -> [DVec3; 2] {
        let across = self.u.cross(self.v);
        [self.v.cross(across), across.cross(self.u)].map(|gradient| gradient / across.length_squared())
    }

    pub fn uv_along(&self, direction: DVec3) -> DVec2 {
        DVec2::from(self.gradients().map(|gradient| gradient.dot(direction)))
    }

    pub fn uv(&self, point: DVec3) -> DVec2 {
        self.uv_along(point - self.origin)
    }

    pub fn point(&self, uv: DVec2) -> DVec3 {
        self.origin + self.u * uv.x + self.v * uv.y
    }

    /// The copy that covers a point.
    pub fn copy_at(self, point: DVec3) -> Self {
        Self { origin: self.point((self.uv(point) + 1e-6).floor()), ..self }
    }

    /// How far the two pictures are apart anywhere on a polygon, in copies.
    pub fn distance(&self, other: &Self, polygon: &Polygon) -> f64 {
        let slip = |point: DVec3| self.uv(point) - other.uv(point);
        let whole_copies = slip(polygon.points[0]).round();
        polygon.points.iter().map(|point| (slip(*point) - whole_copies).abs().max_element()).fold(0.0, f64::max)
    }

    pub fn transformed(self, change: DAffine3) -> Self {
        Self { origin: change.transform_point3(self.origin), u: change.matrix3 * self.u, v: change.matrix3 * self.v }
    }

    pub fn turned_about(self, pivot: DVec3, turn: DMat3) -> Self {
        self.transformed(DAffine3::from_mat3_translation(turn, pivot - turn * pivot))
    }

    /// Bends it from one plane on to another along the line where they meet, as paper is wrapped round a corner.
    pub fn folded(self, from: Plane, to: Plane) -> Self {
        let cosine = from.normal.dot(to.normal);
        let toward_crease = from.normal.cross(to.normal).cross(from.normal);
        if toward_crease.length() < 1e-4 {
            let u = self.u * cosine.signum();
            return Self { origin: self.origin - to.normal * to.distance(self.origin), u, ..self };
        }
        let start = self.origin - from.normal * from.distance(self.origin);
        let crease = start - toward_crease * to.distance(start) / toward_crease.dot(to.normal);
        let turn = DMat3::from_quat(DQuat::from_rotation_arc(from.normal, to.normal));
        Self { origin: start, ..self }.turned_about(crease, turn)
    }
}
