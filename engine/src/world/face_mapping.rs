//! The one place where a face gets its UVs and shading normals.

use glam::{DVec2, DVec3};

use super::{Brush, Surface, UvMapping, UvProjection, uv::upright_uv};
use crate::document::Op;

/// The surface of one face, and its UV and shading normal at any point.
#[derive(Clone, Copy)]
pub struct FaceMapping<'a> {
    brush: &'a Brush,
    pub surface: &'a Surface,
    /// The outward normal of the source brush's polygon, before the brush is turned.
    pub facet: DVec3,
    normal: DVec3,
}

impl Brush {
    /// For a face that comes from this brush. `normal` is the way that it faces in the world.
    pub fn mapping(&self, normal: DVec3) -> FaceMapping<'_> {
        let facet = self.facet_of(normal);
        FaceMapping { brush: self, surface: self.surface_of(facet), facet, normal }
    }

    /// For one of its uncut polygons, given by its outward normal in the world, as that polygon is seen: from
    /// inside, if the brush is a `sub`.
    pub fn mapping_of_polygon(&self, outward: DVec3) -> FaceMapping<'_> {
        self.mapping(if self.op() == Op::Sub { -outward } else { outward })
    }
}

impl FaceMapping<'_> {
    pub fn is_curved(&self) -> bool {
        self.brush.shape().is_curved(self.facet)
    }

    #[inline]
    pub fn uv(&self, point: DVec3) -> DVec2 {
        self.uv_under(&self.surface.uv, point)
    }

    /// What the UV would be if the face had another mapping.
    pub fn uv_under(&self, mapping: &UvMapping, point: DVec3) -> DVec2 {
        let projected = match mapping.projection {
            UvProjection::Local => self.local_uv(point),
            UvProjection::World { aspect } => upright_uv(self.normal, point) * DVec2::new(1.0, aspect),
            UvProjection::Axes { u, v } => DVec2::new(u.dot(point), v.dot(point)),
        };
        mapping.rotation * projected * mapping.scale + mapping.offset
    }

    fn local_uv(&self, point: DVec3) -> DVec2 {
        let shape = self.brush.shape();
        let point = self.brush.placement().to_local(point);
        if self.brush.op() == Op::Sub { shape.inner_uv(self.facet, point) } else { shape.uv(self.facet, point) }
    }

    pub fn normal(&self, point: DVec3) -> DVec3 {
        if !self.is_curved() {
            return self.normal;
        }
        let placement = self.brush.placement();
        let outward = placement.rotation * self.brush.shape().normal(self.facet, placement.to_local(point));
        if self.brush.op() == Op::Sub { -outward } else { outward }
    }
}
