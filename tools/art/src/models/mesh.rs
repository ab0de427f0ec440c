//! Builds a model from tapered prisms, each in one paint and on one joint.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage};

use super::clips::Joint;

/// A model's name, and what builds it.
pub type Recipe = (&'static str, fn(&mut Mesh));

/// A tile of the atlas that all models share.
#[derive(Clone, Copy, Default)]
pub enum Paint {
    #[default]
    Steel,
    Iron,
    Black,
    Wood,
    Brass,
    Bone,
    Rot,
    Scales,
    Hide,
    Cloth,
    Red,
    Blue,
    Cyan,
    Violet,
    Ember,
    White,
}

/// In the order of [`Paint`]: a colour, and how blotchy it is.
const TILES: [([u8; 3], f32); 16] = [
    ([150, 158, 170], 0.08),
    ([78, 84, 98], 0.1),
    ([36, 36, 44], 0.1),
    ([128, 80, 44], 0.2),
    ([236, 184, 70], 0.08),
    ([232, 220, 186], 0.1),
    ([150, 172, 118], 0.22),
    ([62, 146, 104], 0.28),
    ([186, 104, 70], 0.2),
    ([92, 74, 104], 0.2),
    ([216, 44, 44], 0.08),
    ([60, 110, 240], 0.08),
    ([120, 250, 255], 0.03),
    ([164, 88, 210], 0.2),
    ([255, 196, 60], 0.03),
    ([244, 244, 238], 0.04),
];
const TILE: u32 = 16;

/// A tile is lighter along its rim, which picks out the edges of every face.
pub fn atlas() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(7);
    RgbImage::from_fn(TILE * 4, TILE * 4, |x, y| {
        let (colour, blotches) = TILES[(y / TILE * 4 + x / TILE) as usize];
        let is_rim = [x, y].iter().any(|along| !(2..TILE - 2).contains(&(along % TILE)));
        let tone = if is_rim { 1.08 } else { 0.94 } + blotches * f32::from(random.i8(-2..=2)) / 3.0;
        Rgb(colour.map(|channel| (f32::from(channel) * tone) as u8))
    })
}

pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub joint: Joint,
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
    paint: Paint,
    joint: Joint,
    is_mirrored: bool,
}

impl Mesh {
    pub fn paint(&mut self, paint: Paint) -> &mut Self {
        self.paint = paint;
        self
    }

    pub fn on(&mut self, joint: Joint) -> &mut Self {
        self.joint = if self.is_mirrored { joint.opposite() } else { joint };
        self
    }

    /// Builds the left side as given, and the right as its mirror image.
    pub fn both_sides(&mut self, build: impl Fn(&mut Self)) -> &mut Self {
        for is_mirrored in [true, false] {
            self.is_mirrored = is_mirrored;
            build(self);
        }
        self
    }

    pub fn block(&mut self, [x, y, z]: [f32; 3], [width, height, depth]: [f32; 3]) -> &mut Self {
        self.bar([x, y - height / 2.0, z], [x, y + height / 2.0, z], [width, depth], [width, depth])
    }

    /// Four-sided, with its width along X and its thickness at each end.
    pub fn bar(&mut self, from: [f32; 3], to: [f32; 3], first: [f32; 2], last: [f32; 2]) -> &mut Self {
        self.loft(from, to, 4, &[(0.0, first.into()), (1.0, last.into())])
    }

    /// Eight-sided, with its diameter at each end.
    pub fn rod(&mut self, from: [f32; 3], to: [f32; 3], first: f32, last: f32) -> &mut Self {
        self.loft(from, to, 8, &[(0.0, Vec2::splat(first)), (1.0, Vec2::splat(last))])
    }

    pub fn spike(&mut self, from: [f32; 3], to: [f32; 3], width: f32) -> &mut Self {
        self.bar(from, to, [width; 2], [0.002; 2])
    }

    pub fn ball(&mut self, [x, y, z]: [f32; 3], [width, height, depth]: [f32; 3]) -> &mut Self {
        let rings = [(0.0, 0.45), (0.28, 1.0), (0.72, 1.0), (1.0, 0.45)];
        let rings = rings.map(|(along, share)| (along, Vec2::new(width, depth) * share));
        self.loft([x, y - height / 2.0, z], [x, y + height / 2.0, z], 8, &rings)
    }

    /// Each ring is how far along it lies, and its size across the flats.
    fn loft(&mut self, from: [f32; 3], to: [f32; 3], sides: usize, rings: &[(f32, Vec2)]) -> &mut Self {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        let axis = (to - from).normalize();
        let across = Vec3::X.reject_from(axis).normalize_or(Vec3::Z);
        let (through, half_side) = (axis.cross(across), PI / sides as f32);
        let corner = |(along, size): (f32, Vec2), side: usize| {
            let offset = Vec2::from_angle(half_side + TAU * side as f32 / sides as f32) * size / 2.0 / half_side.cos();
            from.lerp(to, along) + across * offset.x + through * offset.y
        };
        for (pair, side) in rings.windows(2).flat_map(|pair| (0..sides).map(move |side| (pair, side))) {
            let corners = [(0, side), (0, side + 1), (1, side + 1), (1, side)];
            self.face(corners.map(|(ring, side)| corner(pair[ring], side)).into());
        }
        self.face((0..sides).rev().map(|side| corner(rings[0], side)).collect());
        self.face((0..sides).map(|side| corner(rings[rings.len() - 1], side)).collect());
        self
    }

    fn face(&mut self, mut corners: Vec<Vec3>) {
        if self.is_mirrored {
            corners.iter_mut().for_each(|corner| corner.x = -corner.x);
            corners.reverse();
        }
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y);
        let (first, count, tile) = (self.vertices.len() as u16, corners.len() as u16, self.paint as u8);
        let centre = Vec2::new(f32::from(tile % 4), f32::from(tile / 4)) + 0.5;
        for (index, position) in (0u8..).zip(corners) {
            let around = Vec2::from_angle(TAU * (f32::from(index) + 0.5) / f32::from(count));
            // A texel short of the tile's edge, so that filtering does not reach the next paint.
            let uv = (centre + around * if count == 4 { 0.61 } else { 0.42 }) / 4.0;
            self.vertices.push(Vertex { position, normal, uv, joint: self.joint });
        }
        self.indices.extend((1..count - 1).flat_map(|corner| [first, first + corner, first + corner + 1]));
    }
}
