//! A picture of foliage on a few triangles. They are draped over what the picture shows, and have its mean normals, so
//! they catch light and shadow as it does and shift less as the eye moves.

use glam::{UVec2, Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

use super::rasteriser::{Snapshot, SnapshotTexel};
use crate::{assets::ModelVertex, world::grid};

/// Of its vertices.
const CARD_SIZE: UVec2 = UVec2::new(3, 4);
const VERTEX_COUNT: usize = (CARD_SIZE.x * CARD_SIZE.y) as usize;
/// The clear texels around a picture, which keep others out of its first mipmaps.
const BORDER: u32 = 2;

pub struct Card {
    pub image: RgbaImage,
    /// Row by row. Their UVs are in texels.
    pub vertices: Vec<ModelVertex>,
    pub texel_count: usize,
    /// The sum of the squares of how far each texel lies off the triangles, in texels.
    pub squared_relief: f32,
}

impl Card {
    /// `None` if nothing shows.
    pub fn of(snapshot: &Snapshot) -> Option<Self> {
        let places = grid(UVec2::ZERO, snapshot.size).zip(&snapshot.texels);
        let shown = Vec::from_iter(places.filter_map(|(at, texel)| Some((at, (*texel)?))));
        let first = shown.iter().map(|(at, _)| *at).reduce(UVec2::min)?;
        let end = shown.iter().map(|(at, _)| *at).reduce(UVec2::max)? + 1;
        let outline = CardOutline::around(&shown, first.y, end.y);

        let fitted = fit(&shown, &outline).map(|fitted| unit_normal(fitted.truncate()).extend(fitted.w));
        let vertex = |(fitted, corner): (Vec4, UVec2)| {
            let place = outline.corner(corner);
            let uv = place - first.as_vec2() + BORDER as f32;
            ModelVertex::new(snapshot.unproject(place, fitted.w), fitted.truncate(), uv)
        };

        // Filtering mixes in the colour of clear texels.
        let mean_colour = shown.iter().map(|(_, texel)| texel.colour).sum::<Vec3>() / shown.len() as f32;
        let size = end - first + 2 * BORDER;
        let mut image = RgbaImage::from_pixel(size.x, size.y, to_pixel(mean_colour, 0));
        let mut squared_relief = 0.0;
        for (at, texel) in &shown {
            let on_card = blend(&fitted, outline.weights(*at));
            squared_relief += (texel.depth - on_card.w) * (texel.depth - on_card.w);
            let shade = shade(texel.normal.normalize_or_zero(), on_card.truncate().normalize_or_zero());
            image[<(u32, u32)>::from(at - first + BORDER)] = to_pixel(texel.colour * shade, solid_alpha(*at));
        }
        Some(Self {
            image,
            vertices: fitted.into_iter().zip(grid(UVec2::ZERO, CARD_SIZE)).map(vertex).collect(),
            texel_count: shown.len(),
            squared_relief,
        })
    }

    /// Of the triangles of any card, which face the eye.
    pub fn indices() -> impl Iterator<Item = u32> {
        let corners = [UVec2::ZERO, UVec2::X, UVec2::ONE, UVec2::ZERO, UVec2::ONE, UVec2::Y];
        grid(UVec2::ZERO, CARD_SIZE - 1).flat_map(move |cell| corners.map(|corner| place_of(cell + corner)))
    }
}

#[inline]
fn place_of(corner: UVec2) -> u32 {
    corner.y * CARD_SIZE.x + corner.x
}

/// The normal and the depth at each vertex that, blended, come near to those of the texels.
fn fit(shown: &[(UVec2, SnapshotTexel)], outline: &CardOutline) -> [Vec4; VERTEX_COUNT] {
    /// One gives each vertex the mean of its surroundings, which is too flat at the rim.
    const ROUNDS: usize = 3;
    /// One texel in this many is sampled.
    const STEP: usize = 3;
    let samples =
        shown.iter().step_by(STEP).map(|(at, texel)| (outline.weights(*at), texel.normal.extend(texel.depth)));
    let samples = Vec::from_iter(samples);
    let mut fitted = [samples.iter().map(|(_, value)| value).sum::<Vec4>() / samples.len() as f32; VERTEX_COUNT];
    for _ in 0..ROUNDS {
        let (mut misses, mut totals) = ([Vec4::ZERO; VERTEX_COUNT], [1.0; VERTEX_COUNT]);
        for (weights, value) in &samples {
            let miss = value - blend(&fitted, *weights);
            for (vertex, weight) in *weights {
                misses[vertex] += miss * weight;
                totals[vertex] += weight;
            }
        }
        (0..VERTEX_COUNT).for_each(|vertex| fitted[vertex] += misses[vertex] / totals[vertex]);
    }
    fitted
}

#[inline]
fn blend(values: &[Vec4; VERTEX_COUNT], weights: [(usize, f32); 4]) -> Vec4 {
    weights.into_iter().fold(Vec4::ZERO, |sum, (vertex, weight)| sum + values[vertex] * weight)
}

/// A mean of normals is short. Scaling it up would make a low sun too strong, so only its Z grows.
fn unit_normal(mean: Vec3) -> Vec3 {
    let z = (1.0 - mean.truncate().length_squared()).max(0.0).sqrt();
    mean.with_z(if mean.z < -0.25 { -z } else { z }).normalize_or(Vec3::Z)
}

/// What a texel's colour is multiplied by, so that in daylight it looks as it would with its own normal.
#[inline]
fn shade(normal: Vec3, card_normal: Vec3) -> f32 {
    /// Leaves that face all ways look darker than one that faces their mean.
    const SPREAD_LOSS: f32 = 0.06;
    let daylight = |normal: Vec3| (0.55 + 0.45 * normal.z).max(0.3);
    (daylight(normal) / daylight(card_normal)).sqrt() * (1.0 - SPREAD_LOSS * (1.0 - normal.dot(card_normal)))
}

/// A texel of a mipmap that is half covered lies just on the cutoff. If all of those passed, a far tree would swell.
fn solid_alpha(at: UVec2) -> u8 {
    if (at / 2).element_sum().is_multiple_of(2) { u8::MAX } else { u8::MAX - 15 }
}

fn to_pixel(colour: Vec3, alpha: u8) -> Rgba<u8> {
    Rgba((colour * 255.0 + 0.5).as_u8vec3().extend(alpha).to_array())
}

/// Where a card's vertices lie in its picture. It is narrow where the picture is, since a clear pixel costs as much as
/// any other.
struct CardOutline {
    bottom: f32,
    row_height: f32,
    /// The left and the right end of each row of vertices.
    ends: [Vec2; CARD_SIZE.y as usize],
}

impl CardOutline {
    fn around(shown: &[(UVec2, SnapshotTexel)], bottom: u32, top: u32) -> Self {
        let row_height = (top - bottom) as f32 / (CARD_SIZE.y - 1) as f32;
        let ends = [Vec2::new(f32::MAX, f32::MIN); CARD_SIZE.y as usize];
        let mut outline = Self { bottom: bottom as f32, row_height, ends };
        for (at, _) in shown {
            let row = outline.row_at(at.y as f32 + 0.5) as usize;
            for ends in &mut outline.ends[row..row + 2] {
                *ends = Vec2::new(ends.x.min(at.x as f32), ends.y.max(at.x as f32 + 1.0));
            }
        }
        // Only a picture of a texel or two leaves a row empty.
        let any = Vec2::new(0.0, 1.0) + shown[0].0.x as f32;
        outline.ends = outline.ends.map(|ends| if ends.x < ends.y { ends } else { any });
        outline
    }

    #[inline]
    fn row_at(&self, y: f32) -> f32 {
        (y - self.bottom) / self.row_height
    }

    fn corner(&self, corner: UVec2) -> Vec2 {
        let ends = self.ends[corner.y as usize];
        let x = ends.x + (ends.y - ends.x) * corner.x as f32 / (CARD_SIZE.x - 1) as f32;
        Vec2::new(x, self.bottom + self.row_height * corner.y as f32)
    }

    /// The vertices around a texel, each with its share.
    #[inline]
    fn weights(&self, texel: UVec2) -> [(usize, f32); 4] {
        let centre = texel.as_vec2() + 0.5;
        let y = self.row_at(centre.y);
        let (row, up) = (y as u32, y - (y as u32) as f32);
        let ends = self.ends[row as usize].lerp(self.ends[row as usize + 1], up);
        let x = (centre.x - ends.x) / (ends.y - ends.x) * (CARD_SIZE.x - 1) as f32;
        let (column, right) = (x as u32, x - (x as u32) as f32);
        let (first, above) = (place_of(UVec2::new(column, row)) as usize, CARD_SIZE.x as usize);
        [
            (first, (1.0 - right) * (1.0 - up)),
            (first + 1, right * (1.0 - up)),
            (first + above, (1.0 - right) * up),
            (first + above + 1, right * up),
        ]
    }
}
