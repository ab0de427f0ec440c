//! Impostors: pictures of a leafy model from many sides, which stand in for it far away. An impostor is an ordinary
//! part of a model, so it is lit, fogged and blown by the wind as the model is.

mod card;
mod rasteriser;

use std::{f32::consts::TAU, ops::Range, sync::Arc};

use glam::{Mat3, UVec2, Vec2, Vec3};
use image::{RgbaImage, imageops};
use rayon::prelude::*;

use crate::{
    assets::{Image, ModelPart, ModelVertex, VertexColours, Wrap},
    lighting::ShelfPacker,
    world::{Flags, Pass, Prop},
};
use card::Card;
use rasteriser::{PartShader, ShadedTriangle, Snapshot};

/// The pictures are taken at this many bearings, from each of these heights. Angles are in radians.
const BEARINGS: usize = 16;
const ELEVATIONS: usize = 3;
const LOWEST_ELEVATION: f32 = -0.3;
const ANGLE_STEP: f32 = TAU / BEARINGS as f32;
/// Along the longest side of the model.
const TEXELS: f32 = 128.0;
/// How far rounding to texels moves an edge, in texels.
const TEXEL_ERROR: f32 = 0.7;

pub struct Impostor {
    pub part: ModelPart,
    /// Of its indices, those for each side.
    pub sides: Vec<Range<usize>>,
    /// How far it strays, in the model's units.
    pub error: f32,
}

impl Impostor {
    /// Whether a model is foliage that a lit picture can stand for, with enough triangles for that to pay.
    pub fn suits(prop: &Prop) -> bool {
        const TRIANGLES: Range<usize> = 96..100_000;
        /// In sizes of the model. Farther from its origin, floats are too coarse to draw it.
        const FARTHEST: f64 = 1000.0;
        let bounds = prop.model().bounds();
        let is_plain = prop.parts().all(|(part, material)| {
            matches!(material.pass(), Some(Pass::Opaque | Pass::Masked))
                && !material.flags.contains(Flags::UNLIT)
                && part.emission.is_none()
                && part.vertex_colours == VertexColours::None
        });
        is_plain
            && prop.model().rig().is_none()
            && TRIANGLES.contains(&prop.model().triangle_count())
            && bounds.centre().length() < FARTHEST * bounds.size().max_element()
            && prop.parts().any(|(_, material)| material.pass() == Some(Pass::Masked))
    }

    /// `None` if nothing of it shows.
    pub fn of(prop: &Prop) -> Option<Self> {
        let shaders = Vec::from_iter(prop.parts().map(|(part, material)| PartShader::new(part, &material)));
        let triangles = prop.model().parts().iter().zip(&shaders).flat_map(|(part, shader)| {
            let corners = |indices: &[u32]| [0, 1, 2].map(|at| &part.vertices[indices[at] as usize]);
            part.indices.chunks_exact(3).map(move |indices| ShadedTriangle { corners: corners(indices), shader })
        });
        let clusters = clustered(triangles.collect());
        let texel_width = (prop.model().bounds().size().max_element() as f32 / TEXELS).max(1e-6);
        let cards_from = |side: usize| {
            let axes = axes_of(side);
            let cards = clusters.iter().filter_map(|cluster| Card::of(&Snapshot::take(cluster, axes, texel_width)));
            let mut cards = Vec::from_iter(cards);
            let nearness = |card: &Card| card.vertices.iter().map(|at| at.position.dot(axes.z_axis)).sum::<f32>();
            cards.sort_by(|a, b| nearness(b).total_cmp(&nearness(a)));
            cards
        };
        let sides: Vec<Vec<Card>> = (0..BEARINGS * ELEVATIONS).into_par_iter().map(cards_from).collect();

        let texel_count: usize = sides.iter().flatten().map(|card| card.texel_count).sum();
        let relief = (sides.iter().flatten().map(|card| card.squared_relief).sum::<f32>() / texel_count as f32).sqrt();
        // Seen from halfway between two sides, what lies off a card slides across it.
        let error = texel_width * (relief * ANGLE_STEP / 2.0).max(TEXEL_ERROR);
        (texel_count > 0).then(|| Self::packed(&sides, error))
    }

    fn packed(sides: &[Vec<Card>], error: f32) -> Self {
        let (size, origins) = shelves(sides.iter().flatten().map(|card| card.image.dimensions().into()));
        let mut atlas = RgbaImage::new(size.x, size.y);
        let mut part = ModelPart { wrap: [Wrap::Clamp; 2], ..ModelPart::default() };
        let (mut origins, mut ranges) = (origins.into_iter(), Vec::new());
        for cards in sides {
            let start = part.indices.len();
            for (card, origin) in cards.iter().zip(&mut origins) {
                imageops::replace(&mut atlas, &card.image, origin.x.into(), origin.y.into());
                let first = part.vertices.len() as u32;
                part.indices.extend(Card::indices().map(|index| first + index));
                let in_atlas = |uv: Vec2| (uv + origin.as_vec2()) / size.as_vec2();
                part.vertices.extend(card.vertices.iter().map(|at| ModelVertex { uv: in_atlas(at.uv), ..*at }));
            }
            ranges.push(start..part.indices.len());
        }
        part.image = Some(Arc::new(Image::new(atlas)));
        Self { part, sides: ranges, error }
    }
}

/// The side nearest to a direction in the model's space, or `None` if that is too steep for any.
pub fn side_toward(direction: Vec3) -> Option<usize> {
    let elevation = ((direction.z.atan2(direction.truncate().length()) - LOWEST_ELEVATION) / ANGLE_STEP).round();
    let bearing = ((direction.truncate().to_angle() / ANGLE_STEP).round() as i32).rem_euclid(BEARINGS as i32);
    (0.0..ELEVATIONS as f32).contains(&elevation).then(|| elevation as usize * BEARINGS + bearing as usize)
}

/// Across, up, and toward the eye.
fn axes_of(side: usize) -> Mat3 {
    let level = Vec2::from_angle((side % BEARINGS) as f32 * ANGLE_STEP);
    let (rise, run) = (LOWEST_ELEVATION + (side / BEARINGS) as f32 * ANGLE_STEP).sin_cos();
    let (across, toward_eye) = (level.perp().extend(0.0), (level * run).extend(rise));
    Mat3::from_cols(across, toward_eye.cross(across), toward_eye)
}

/// Groups triangles by where they stand, with k-means, so that each tree of a grove gets a card. No group is empty.
fn clustered(triangles: Vec<ShadedTriangle>) -> Vec<Vec<ShadedTriangle>> {
    const TRIANGLES_A_CLUSTER: usize = 200;
    const MOST_CLUSTERS: usize = 8;
    const ROUNDS: usize = 6;
    let place =
        |triangle: &ShadedTriangle| triangle.corners.iter().map(|at| at.position.truncate() / 3.0).sum::<Vec2>();
    let places = Vec::from_iter(triangles.iter().map(place));
    let nearest = |centres: &[Vec2], place: Vec2| {
        let distances = centres.iter().map(|centre| centre.distance_squared(place)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let mut centres = vec![places[0]];
    for _ in 1..(triangles.len() / TRIANGLES_A_CLUSTER).min(MOST_CLUSTERS) {
        let farthest = places.iter().max_by(|a, b| nearest(&centres, **a).1.total_cmp(&nearest(&centres, **b).1));
        centres.extend(farthest);
    }
    for _ in 0..ROUNDS {
        let mut sums = vec![Vec3::ZERO; centres.len()];
        places.iter().for_each(|place| sums[nearest(&centres, *place).0] += place.extend(1.0));
        centres = sums.iter().filter(|sum| sum.z > 0.0).map(|sum| sum.truncate() / sum.z).collect();
    }
    let mut clusters = vec![Vec::new(); centres.len()];
    for (triangle, place) in triangles.into_iter().zip(places) {
        clusters[nearest(&centres, place).0].push(triangle);
    }
    clusters.retain(|cluster| !cluster.is_empty());
    clusters
}

/// Lays rectangles out in rows. Returns the size of the whole, and the corner of each.
fn shelves(sizes: impl Iterator<Item = UVec2>) -> (UVec2, Vec<UVec2>) {
    const WIDTH: u32 = 1024;
    /// So that the first mipmaps halve it evenly.
    const HEIGHT_STEP: u32 = 32;
    let mut packer = ShelfPacker::new(WIDTH);
    let origins = sizes.map(|size| packer.place(size)).collect();
    (UVec2::new(WIDTH, packer.size().y.next_multiple_of(HEIGHT_STEP)), origins)
}
