//! Draws triangles of a model on the processor, as the renderer would but without light. So a picture is the same on
//! every driver, and comes with the depth and the normal of each texel.

use glam::{Mat3, U8Vec4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use image::{RgbaImage, imageops};

use crate::{
    assets::{ModelPart, ModelVertex, Wrap},
    world::{Flags, Material},
};

/// How the triangles of one part look.
pub struct PartShader {
    /// Never empty.
    mipmaps: Vec<RgbaImage>,
    wrap: [Wrap; 2],
    tint: Vec3,
    cutoff: f32,
    is_two_sided: bool,
}

impl PartShader {
    pub fn new(part: &ModelPart, material: &Material) -> Self {
        let white = || RgbaImage::from_pixel(1, 1, image::Rgba([u8::MAX; 4]));
        let finest = material.image.as_ref().map_or_else(white, |image| image.pixels().clone());
        let halved = |image: &RgbaImage| {
            let size = UVec2::from(image.dimensions());
            (size != UVec2::ONE).then(|| imageops::thumbnail(image, (size.x / 2).max(1), (size.y / 2).max(1)))
        };
        Self {
            mipmaps: std::iter::successors(Some(finest), halved).collect(),
            wrap: part.wrap,
            tint: material.tint,
            cutoff: material.cutoff,
            is_two_sided: material.flags.contains(Flags::TWO_SIDED),
        }
    }

    /// The one that GL would choose, given how the UV changes from texel to texel along X and Y.
    fn mipmap(&self, steps: [Vec2; 2]) -> &RgbaImage {
        let size = UVec2::from(self.mipmaps[0].dimensions()).as_vec2();
        let footprint = (steps[0] * size).length().max((steps[1] * size).length());
        &self.mipmaps[(footprint.log2().round() as usize).min(self.mipmaps.len() - 1)]
    }

    /// `None` in a hole.
    #[inline]
    fn colour(&self, mipmap: &RgbaImage, uv: Vec2) -> Option<Vec3> {
        let size = UVec2::from(mipmap.dimensions());
        let is_within = uv.min_element() >= 0.0 && uv.max_element() < 1.0;
        let wrapped = if is_within { uv } else { Vec2::new(self.wrap[0].apply(uv.x), self.wrap[1].apply(uv.y)) };
        let at = (wrapped * size.as_vec2()).as_uvec2().min(size - 1);
        let texel: Vec4 = U8Vec4::from_array(mipmap[(at.x, at.y)].0).as_vec4() / 255.0;
        (texel.w >= self.cutoff).then(|| texel.truncate() * self.tint)
    }
}

#[derive(Clone, Copy)]
pub struct ShadedTriangle<'a> {
    pub corners: [&'a ModelVertex; 3],
    pub shader: &'a PartShader,
}

#[derive(Clone, Copy)]
pub struct SnapshotTexel {
    pub colour: Vec3,
    pub normal: Vec3,
    /// Toward the eye, in texels.
    pub depth: f32,
}

/// An orthographic picture of some triangles, just large enough for them.
pub struct Snapshot {
    pub size: UVec2,
    /// Row by row.
    pub texels: Vec<Option<SnapshotTexel>>,
    /// From the model's space to texels, but for `origin`.
    projection: Mat3,
    origin: Vec2,
}

impl Snapshot {
    /// The columns of `axes` are across, up, and their cross product, which points at the eye.
    pub fn take(triangles: &[ShadedTriangle], axes: Mat3, texel_width: f32) -> Self {
        let projection = axes.transpose() / texel_width;
        let points = triangles.iter().flat_map(|triangle| triangle.corners).map(|at| (projection * at.position).xy());
        let origin = points.clone().fold(Vec2::INFINITY, Vec2::min).floor();
        let size = (points.fold(Vec2::NEG_INFINITY, Vec2::max) - origin).as_uvec2() + 1;
        let mut snapshot = Self { size, texels: vec![None; size.element_product() as usize], projection, origin };
        triangles.iter().for_each(|triangle| snapshot.draw(triangle));
        snapshot
    }

    /// The point of the model that lies at a place in the picture.
    pub fn unproject(&self, at: Vec2, depth: f32) -> Vec3 {
        self.projection.inverse() * (at + self.origin).extend(depth)
    }

    fn draw(&mut self, triangle: &ShadedTriangle) {
        let ShadedTriangle { corners, shader } = *triangle;
        let [a, b, c] = corners.map(|corner| self.projection * corner.position - self.origin.extend(0.0));
        let area = (b - a).xy().perp_dot((c - a).xy());
        if area.abs() < 1e-4 || area < 0.0 && !shader.is_two_sided {
            return;
        }
        // From a place in the picture to the weights of the corners.
        let weights = Mat3::from_cols(a.with_z(1.0), b.with_z(1.0), c.with_z(1.0)).inverse();
        let uv = |weights: Vec3| corners[0].uv * weights.x + corners[1].uv * weights.y + corners[2].uv * weights.z;
        let mipmap = shader.mipmap([uv(weights.x_axis), uv(weights.y_axis)]);
        let normals = Mat3::from_cols(corners[0].normal, corners[1].normal, corners[2].normal) * area.signum();
        let depths = Vec3::new(a.z, b.z, c.z);

        let first = (a.min(b).min(c).xy() + 0.5).as_uvec2();
        let end = (a.max(b).max(c).xy() + 0.5).as_uvec2().min(self.size);
        for y in first.y..end.y {
            let row_start = weights * Vec3::new(0.5, y as f32 + 0.5, 1.0);
            for x in first.x..end.x {
                let at = row_start + weights.x_axis * x as f32;
                // Neighbours overlap a little, so that rounding leaves no gap between them.
                if at.min_element() < -1e-4 {
                    continue;
                }
                let (texel, depth) = (&mut self.texels[(y * self.size.x + x) as usize], depths.dot(at));
                if texel.is_none_or(|known| known.depth < depth)
                    && let Some(colour) = shader.colour(mipmap, uv(at))
                {
                    *texel = Some(SnapshotTexel { colour, normal: normals * at, depth });
                }
            }
        }
    }
}
