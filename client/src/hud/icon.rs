//! An item's picture: its `icon`, or else one made from its model.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use ozone_engine::assets::{Image, Model, ModelPart, ModelVertex};
use raylib::prelude::Color;

use crate::{page::Area, screen::Pen};

const SIZE: IVec2 = IVec2::new(48, 32);

/// Its pixels, in runs of one colour along each row.
pub struct Icon(Vec<(Area, Color)>);

fn colour_of(part: &ModelPart, corners: [&ModelVertex; 3]) -> Color {
    let uv = (corners.iter().map(|corner| corner.uv).sum::<Vec2>() / 3.0).fract_gl();
    let texel = part.image.as_ref().and_then(|image| {
        let at = (uv * glam::UVec2::from(image.pixels().dimensions()).as_vec2()).as_uvec2();
        image
            .pixels()
            .get_pixel_checked(at.x, at.y)
            .map(|pixel| Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()))
    });
    let lit = texel.unwrap_or(Vec3::splat(255.0)) * part.tint.truncate() * (1.0 + 0.3 * corners[0].normal.z) + 24.0;
    Color::new(lit.x as u8, lit.y as u8, lit.z as u8, 255)
}

impl Icon {
    /// Seen from its broadest side.
    pub fn of(model: &Model) -> Self {
        let (centre, size) = (model.bounds().centre().as_vec3(), model.bounds().size().as_vec3());
        let turned = |point: Vec3| if size.y > size.x { point.yzx() } else { point.xzy() };
        let scale = (SIZE.as_vec2() / turned(size).xy()).min_element();
        let mut pixels = vec![(f32::MIN, Color::BLANK); SIZE.element_product() as usize];
        for (part, triangle) in
            model.parts().iter().flat_map(|part| part.indices.chunks_exact(3).map(move |t| (part, t)))
        {
            let corners = [0, 1, 2].map(|corner| &part.vertices[triangle[corner] as usize]);
            let points = corners.map(|corner| turned(corner.position - centre));
            let [a, b, c] = points.map(|point| point.xy() * Vec2::new(scale, -scale) + SIZE.as_vec2() / 2.0);
            let (low, high) = (a.min(b).min(c).as_ivec2().max(IVec2::ZERO), a.max(b).max(c).as_ivec2().min(SIZE - 1));
            let colour = colour_of(part, corners);
            for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                let at = IVec2::new(x, y).as_vec2() + 0.5;
                let weights = Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p - at).perp_dot(q - at)))
                    / (b - a).perp_dot(c - a);
                let (depth, pixel) =
                    (weights.dot(points.map(|point| point.z).into()), &mut pixels[(y * SIZE.x + x) as usize]);
                if weights.cmpge(Vec3::ZERO).all() && depth > pixel.0 {
                    *pixel = (depth, colour);
                }
            }
        }
        Self::from_pixels(pixels.into_iter().map(|(_, colour)| colour))
    }

    /// As large as fits, in the middle.
    pub fn of_image(image: &Image) -> Self {
        let size = glam::UVec2::from(image.pixels().dimensions()).as_vec2();
        let step = (size / SIZE.as_vec2()).max_element();
        Self::from_pixels((0..SIZE.element_product()).map(|index| {
            let at =
                (IVec2::new(index % SIZE.x, index / SIZE.x).as_vec2() + 0.5 - SIZE.as_vec2() / 2.0) * step + size / 2.0;
            let texel = image.pixels().get_pixel_checked(at.x as u32, at.y as u32).filter(|_| at.min_element() >= 0.0);
            texel.map_or(Color::BLANK, |texel| Color::new(texel[0], texel[1], texel[2], texel[3]))
        }))
    }

    fn from_pixels(pixels: impl Iterator<Item = Color>) -> Self {
        let mut runs: Vec<(Area, Color)> = Vec::new();
        for (index, colour) in (0..).zip(pixels).filter(|(_, colour)| colour.a > 0) {
            let pixel = Area::new(index % SIZE.x, index / SIZE.x, 1, 1);
            match runs.last_mut() {
                Some((run, last)) if *last == colour && (run.right(), run.y) == (pixel.x, pixel.y) => run.width += 1,
                _ => runs.push((pixel, colour)),
            }
        }
        Self(runs)
    }

    pub fn paint(&self, pen: &mut Pen, area: Area) {
        let place = |x, y| IVec2::new(area.x, area.y) + IVec2::new(x * area.width, y * area.height) / SIZE;
        for (run, colour) in &self.0 {
            let (from, to) = (place(run.x, run.y), place(run.right(), run.bottom()));
            Area::new(from.x, from.y, to.x - from.x, to.y - from.y).fill(pen, *colour);
        }
    }
}
