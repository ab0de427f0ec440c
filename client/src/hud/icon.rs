//! An item's picture: its `icon`, or else one made from its model.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};
use ozone_engine::assets::{Image, Model, ModelPart, ModelVertex, Wrap};
use raylib::prelude::Color;

use crate::{screen::Painter2d, ui::Area};

const SIZE: IVec2 = IVec2::new(96, 64);

/// From 0 to 255. Without an image it is white.
fn texel(image: Option<&Image>, wrap: [Wrap; 2], uv: Vec2) -> Vec3 {
    let Some(pixels) = image.map(Image::pixels) else { return Vec3::splat(255.0) };
    let size = UVec2::from(pixels.dimensions());
    let at = (Vec2::new(wrap[0].apply(uv.x), wrap[1].apply(uv.y)) * size.as_vec2()).as_uvec2().min(size - 1);
    let Rgba([red, green, blue, _]) = pixels[(at.x, at.y)];
    Vec3::new(red.into(), green.into(), blue.into())
}

fn colour_at(part: &ModelPart, corners: [&ModelVertex; 3], weights: Vec3) -> Rgba<u8> {
    let uv = (0..3).map(|corner| corners[corner].uv * weights[corner]).sum();
    let emission_uv = (0..3).map(|corner| corners[corner].emission_uv * weights[corner]).sum();
    let vertex_tint: Vec3 = (0..3).map(|corner| corners[corner].tint().truncate() * weights[corner]).sum();
    let surface = texel(part.image.as_deref(), part.wrap, uv) * part.tint.truncate() * vertex_tint;
    let emitted = part
        .emission
        .as_ref()
        .map_or(Vec3::ZERO, |emission| texel(emission.image.as_deref(), emission.wrap, emission_uv) * emission.colour);
    let lit = surface * (1.15 + 0.3 * corners[0].normal.z) + emitted + 24.0;
    Rgba(lit.extend(255.0).as_u8vec4().to_array())
}

/// Seen from its broadest side.
pub fn portrait(model: &Model) -> Image {
    let centre = model.bounds().centre().as_vec3();
    let size = model.bounds().size().as_vec3();
    let turned = |point: Vec3| if size.y > size.x { point.yzx() } else { point.xzy() };
    let scale = (SIZE.as_vec2() / turned(size).xy()).min_element();
    let mut depths = vec![f32::MIN; SIZE.element_product() as usize];
    let mut pixels = RgbaImage::new(SIZE.x as u32, SIZE.y as u32);
    for (part, triangle) in model.parts().iter().flat_map(|part| part.indices.chunks_exact(3).map(move |t| (part, t))) {
        let corners = [0, 1, 2].map(|corner| &part.vertices[triangle[corner] as usize]);
        let points = corners.map(|corner| turned(corner.position - centre));
        let [a, b, c] = points.map(|point| point.xy() * Vec2::new(scale, -scale) + SIZE.as_vec2() / 2.0);
        let low = a.min(b).min(c).as_ivec2().max(IVec2::ZERO);
        let high = a.max(b).max(c).as_ivec2().min(SIZE - 1);
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let at = IVec2::new(x, y).as_vec2() + 0.5;
            let weights =
                Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p - at).perp_dot(q - at))) / (b - a).perp_dot(c - a);
            let depth = weights.dot(points.map(|point| point.z).into());
            let nearest = &mut depths[(y * SIZE.x + x) as usize];
            if weights.cmpge(Vec3::ZERO).all() && depth > *nearest {
                *nearest = depth;
                pixels[(x as u32, y as u32)] = colour_at(part, corners, weights);
            }
        }
    }
    Image::new(pixels)
}

/// As large as fits, in the middle of the area.
pub fn paint(painter: &mut Painter2d, icon: &Image, area: Area) {
    let size = UVec2::from(icon.pixels().dimensions()).as_vec2();
    let room = IVec2::new(area.width, area.height).as_vec2();
    let spare = ((room - size * (room / size).min_element()) / 2.0).as_ivec2();
    painter.draw_cell(icon, [0, 1], area.inset(spare.x, spare.y).into(), Color::WHITE);
}
