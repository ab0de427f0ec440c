//! A picture of foliage on a few triangles. They are draped over what the picture shows, and have its mean normals, so
//! they catch light and shadow as it does and shift less as the eye moves.

use glam::{UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::rasteriser::{Snapshot, SnapshotTexel};
use crate::{assets::ModelVertex, world::grid};

/// Of its vertices.
const CARD_SIZE: UVec2 = UVec2::new(3, 4);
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

        // Each vertex takes the mean of the texels around it.
        let mut sums = [(Vec3::ZERO, 0.0, 0.0); (CARD_SIZE.x * CARD_SIZE.y) as usize];
        for (at, texel) in &shown {
            for (vertex, weight) in outline.weights(*at) {
                let (normal, depth, total) = &mut sums[vertex];
                *normal += texel.normal * weight;
                *depth += texel.depth * weight;
                *total += weight;
            }
        }
        let mean = mean_of(&shown);
        let depths = sums.map(|(_, depth, total)| (depth + mean.depth) / (total + 1.0));
        let normals = sums.map(|(normal, _, total)| unit_normal((normal + mean.normal) / (total + 1.0)));
        let vertex = |(at, corner): (usize, UVec2)| {
            let place = outline.corner(corner);
            ModelVertex::new(
                snapshot.unproject(place, depths[at]),
                normals[at],
                place - first.as_vec2() + BORDER as f32,
            )
        };

        // Filtering mixes in the colour of clear texels.
        let size = end - first + 2 * BORDER;
        let mut image = RgbaImage::from_pixel(size.x, size.y, to_pixel(mean.colour, 0));
        let mut squared_relief = 0.0;
        for (at, texel) in &shown {
            let (mut depth, mut normal) = (0.0, Vec3::ZERO);
            for (vertex, weight) in outline.weights(*at) {
                depth += depths[vertex] * weight;
                normal += normals[vertex] * weight;
            }
            squared_relief += (texel.depth - depth) * (texel.depth - depth);
            // The card's normal stands for many, so what their slopes do to the light goes into the colour.
            let shade = (daylight(texel.normal) / daylight(normal)).sqrt();
            image[<(u32, u32)>::from(at - first + BORDER)] = to_pixel(texel.colour * shade, u8::MAX);
        }
        Some(Self {
            image,
            vertices: grid(UVec2::ZERO, CARD_SIZE).enumerate().map(vertex).collect(),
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

/// A mean of normals is short. Scaling it up would make a low sun too strong, so only its Z grows.
fn unit_normal(mean: Vec3) -> Vec3 {
    let z = (1.0 - mean.truncate().length_squared()).max(0.0).sqrt();
    mean.with_z(if mean.z < -0.25 { -z } else { z })
}

/// About how much light a slope gets out of doors, wherever the sun stands.
#[inline]
fn daylight(normal: Vec3) -> f32 {
    (0.55 + 0.45 * normal.normalize_or_zero().z).max(0.3)
}

fn to_pixel(colour: Vec3, alpha: u8) -> Rgba<u8> {
    Rgba((colour * 255.0 + 0.5).as_u8vec3().extend(alpha).to_array())
}

fn mean_of(shown: &[(UVec2, SnapshotTexel)]) -> SnapshotTexel {
    let texels = || shown.iter().map(|(_, texel)| texel);
    let count = shown.len() as f32;
    SnapshotTexel {
        colour: texels().map(|texel| texel.colour).sum::<Vec3>() / count,
        normal: texels().map(|texel| texel.normal).sum::<Vec3>() / count,
        depth: texels().map(|texel| texel.depth).sum::<f32>() / count,
    }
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
