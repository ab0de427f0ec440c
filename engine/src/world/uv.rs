//! How a texture lies on a face, as data. `FaceMapping` turns it into coordinates.

use glam::{DVec2, DVec3};

use crate::assets::Image;

/// How wide one copy of a texture is under `uv=world`.
pub const WORLD_UV_SIZE: f64 = 4.0;

/// Where a face's UVs come from, before they are scaled and offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UvProjection {
    /// The shape's own, which move and stretch with the brush.
    Local,
    /// Upright and fixed in the world. `aspect` is the image's width over its height, which keeps texels square.
    World { aspect: f64 },
    /// U and V are a point's dot products with these vectors in the world, as in Quake's Valve 220 format.
    Axes { u: DVec3, v: DVec3 },
}

impl UvProjection {
    pub fn world(image: Option<&Image>) -> Self {
        Self::World { aspect: image.map_or(1.0, aspect_of) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvMapping {
    pub projection: UvProjection,
    pub scale: DVec2,
    pub offset: DVec2,
}

impl UvMapping {
    pub fn unscaled(projection: UvProjection) -> Self {
        Self { projection, scale: DVec2::ONE, offset: DVec2::ZERO }
    }
}

/// Its width over its height.
pub(super) fn aspect_of(image: &Image) -> f64 {
    let (width, height) = image.pixels().dimensions();
    f64::from(width) / f64::from(height)
}

/// U to the viewer's right and V down the face, at one size on every slope.
pub(super) fn upright_uv(normal: DVec3, point: DVec3) -> DVec2 {
    let is_level = normal.truncate().length_squared() < 1e-12;
    let right = if is_level { DVec3::X } else { DVec3::new(normal.y, -normal.x, 0.0).normalize() };
    DVec2::new(right.dot(point), normal.cross(right).dot(point)) / WORLD_UV_SIZE
}
