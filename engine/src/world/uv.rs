//! How a texture lies on a face, as data. `FaceMapping` turns it into coordinates.

use glam::{DMat2, DVec2, DVec3};

use crate::{
    assets::Image,
    document::{WORLD_UV_SIZE, upright_axes},
    geometry::sin_cos_degrees,
};

/// Where a face's UVs come from, before they are turned, scaled and offset.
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
    /// The axes count only if neither is zero.
    pub fn of_keys(axes: [DVec3; 2], is_world_aligned: bool, image: Option<&Image>) -> Self {
        match axes {
            axes if !axes.contains(&DVec3::ZERO) => Self::axes(axes, image),
            _ if is_world_aligned => Self::world(image),
            _ => Self::Local,
        }
    }

    /// Turns an image counter-clockwise. Texels that were square stay so.
    pub fn rotation(self, degrees: f64, image: Option<&Image>) -> DMat2 {
        let aspect = image.filter(|_| self != Self::Local).map_or(1.0, aspect_of);
        let (sin, cos) = sin_cos_degrees(degrees);
        DMat2::from_cols_array(&[cos, sin * aspect, -sin / aspect, cos])
    }

    pub fn world(image: Option<&Image>) -> Self {
        Self::World { aspect: image.map_or(1.0, aspect_of) }
    }

    /// As [`Self::world`], along other directions.
    pub fn axes([u, v]: [DVec3; 2], image: Option<&Image>) -> Self {
        Self::Axes { u: u / WORLD_UV_SIZE, v: v / WORLD_UV_SIZE * image.map_or(1.0, aspect_of) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvMapping {
    pub projection: UvProjection,
    pub rotation: DMat2,
    pub scale: DVec2,
    pub offset: DVec2,
}

impl UvMapping {
    pub fn unscaled(projection: UvProjection) -> Self {
        Self { projection, rotation: DMat2::IDENTITY, scale: DVec2::ONE, offset: DVec2::ZERO }
    }
}

/// Its width over its height.
pub(super) fn aspect_of(image: &Image) -> f64 {
    let (width, height) = image.pixels().dimensions();
    f64::from(width) / f64::from(height)
}

/// U to the viewer's right and V down the face, at one size on every slope.
pub(super) fn upright_uv(normal: DVec3, point: DVec3) -> DVec2 {
    let [right, down] = upright_axes(normal);
    DVec2::new(right.dot(point), down.dot(point)) / WORLD_UV_SIZE
}
