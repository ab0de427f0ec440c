//! The packed vertices, and how GL reads them.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

use crate::{
    gl::{Attribute, Scalar, VertexLayout},
    lighting::{LightCube, LightTexel},
};

macro_rules! layout {
    ($type:ty, $is_per_instance:expr, $($location:literal: $scalar:ident x $count:literal at $field:ident),+) => {
        VertexLayout {
            stride: size_of::<$type>(),
            is_per_instance: $is_per_instance,
            attributes: &[$(Attribute {
                location: $location,
                scalar: Scalar::$scalar,
                count: $count,
                offset: offset_of!($type, $field),
            }),+],
        }
    };
}

/// For brushes and terrain. Positions stay whole floats: brushes of every size meet, and on a lattice coarse enough
/// for the largest, the small ones would part from it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub uv: Vec2,
    pub material: u16,
    pub normal: [i8; 2],
}

/// For models. One meets nothing but itself, so a lattice over its own bounds opens no cracks.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SmallVertex {
    pub position: [i16; 3],
    pub normal: [i8; 2],
    pub uv: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SkinnedVertex {
    pub position: [i16; 3],
    pub normal: [i8; 2],
    pub joints: [u8; 4],
    pub uv: Vec2,
    pub weights: [u8; 4],
}

/// For the few parts of models that have vertex colours or emit light, skinned or not.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FullVertex {
    pub position: [i16; 3],
    pub normal: [i8; 2],
    pub joints: [u8; 4],
    pub weights: [u8; 4],
    pub colour: [u16; 4],
    pub uv: Vec2,
    pub emission_uv: Vec2,
    /// Makes the halves equal.
    pub padding: [u8; 8],
}

/// Which of the three a part of a model is stored as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModelVertexFormat {
    Small,
    Skinned,
    Full,
}

/// A vertex that is split into two streams of equal size, under one index. Passes that draw depth alone read only
/// the first.
pub trait SplitVertex: Pod {
    const STREAMS: [VertexLayout; 2];
}

/// Some GPUs read an attribute only at a multiple of four bytes, and their drivers repack any other on the processor.
/// So a normal is read along with the two bytes before it, as `zw`, and a position on a lattice with the two after.
macro_rules! split_vertex {
    ($type:ty, $([$($location:literal: $scalar:ident x $count:literal at $field:ident),+]),+) => {
        impl SplitVertex for $type {
            const STREAMS: [VertexLayout; 2] = [$(VertexLayout {
                stride: size_of::<Self>() / 2,
                is_per_instance: false,
                attributes: &[$(Attribute {
                    location: $location,
                    scalar: Scalar::$scalar,
                    count: $count,
                    offset: offset_of!(Self, $field) % (size_of::<Self>() / 2) / 4 * 4,
                }),+],
            }),+];
        }
    };
}

split_vertex!(Vertex, [0: F32 x 3 at position], [1: F32 x 2 at uv, 2: I8 x 4 at normal, 3: U16 x 1 at material]);
split_vertex!(SmallVertex, [0: I16 x 4 at position, 2: I8 x 4 at normal], [1: F32 x 2 at uv]);
split_vertex!(SkinnedVertex, [0: I16 x 4 at position, 2: I8 x 4 at normal, 9: U8 x 4 at joints],
    [1: F32 x 2 at uv, 10: U8 x 4 at weights]);
split_vertex!(FullVertex,
    [0: I16 x 4 at position, 2: I8 x 4 at normal, 9: U8 x 4 at joints, 10: U8 x 4 at weights, 11: U16 x 4 at colour],
    [1: F32 x 2 at uv, 12: F32 x 2 at emission_uv]);

const _: () = assert!(size_of::<Vertex>() == 24 && size_of::<SmallVertex>() == 16 && size_of::<FullVertex>() == 48);
const _: () = assert!(offset_of!(Vertex, normal) % 4 == 2 && offset_of!(SmallVertex, normal) % 4 == 2);
const _: () = assert!(offset_of!(SkinnedVertex, normal) % 4 == 2 && offset_of!(FullVertex, normal) % 4 == 2);

/// The rows of the matrix from a model's lattice to the world.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub x: [f32; 4],
    pub y: [f32; 4],
    pub z: [f32; 4],
    /// As `surface.vert` describes them.
    pub sway: [f32; 4],
    pub height_and_pose: [f32; 2],
    pub material: f32,
    /// As `light_cube.glsl` describes them.
    pub cube_x: [f32; 4],
    pub cube_y: [f32; 4],
    pub cube_z: [f32; 4],
}

/// As `particle.vert` describes it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ParticleBlock {
    pub origin_and_life: Vec4,
    pub spread_and_cone: Vec4,
    pub velocity_and_gravity: Vec4,
    pub birth: Vec4,
    pub death: Vec4,
    pub first_end_seed_and_wrap: Vec4,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteVertex {
    pub colour: [f32; 4],
    pub position: Vec3,
    pub falloff: f32,
    /// In the sprite sheet, or else from -1 to 1 across the quad.
    pub uv: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct OverlayVertex {
    pub position: Vec3,
    pub colour: [u8; 4],
}

/// Where a [`Vertex`] lies in the light atlas. It is stored apart, since it changes as the light does.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LightPlace {
    pub place: [u16; 2],
}

impl LightPlace {
    pub const LAYOUT: VertexLayout = layout!(Self, false, 4: U16 x 2 at place);
}

impl Vertex {
    pub fn new(position: DVec3, uv: DVec2, normal: DVec3, material: u16) -> Self {
        Self { position: position.as_vec3(), uv: uv.as_vec2(), normal: to_octahedron(normal.as_vec3()), material }
    }
}

impl Instance {
    pub const LAYOUT: VertexLayout = layout!(Self, true, 3: F32 x 1 at material, 4: F32 x 4 at x, 5: F32 x 4 at y, 6: F32 x 4 at z,
            7: F32 x 4 at sway, 8: F32 x 2 at height_and_pose,
            13: F32 x 4 at cube_x, 14: F32 x 4 at cube_y, 15: F32 x 4 at cube_z);

    pub fn lit_by(self, cube: &LightCube) -> Self {
        // A float holds three bytes exactly.
        let pack = |[low, middle, high]: [u8; 3]| u32::from_le_bytes([low, middle, high, 0]) as f32;
        let [cube_x, cube_y, cube_z] = [0, 2, 4].map(|side| {
            bytemuck::cast([cube[side], cube[side + 1]].map(
                |LightTexel { colour: [red, green, blue, openness], masks: [sun, haze] }| {
                    [pack([red, green, blue]), pack([openness, sun, haze])]
                },
            ))
        });
        Self { cube_x, cube_y, cube_z, ..self }
    }
}

impl ParticleBlock {
    pub const LAYOUT: VertexLayout = layout!(Self, true, 0: F32 x 4 at origin_and_life, 1: F32 x 4 at spread_and_cone,
        2: F32 x 4 at velocity_and_gravity, 3: F32 x 4 at birth, 4: F32 x 4 at death,
        5: F32 x 4 at first_end_seed_and_wrap);
}

impl SpriteVertex {
    pub const LAYOUT: VertexLayout =
        layout!(Self, false, 0: F32 x 3 at position, 1: F32 x 4 at colour, 2: F32 x 1 at falloff, 3: F32 x 2 at uv);
}

impl OverlayVertex {
    pub const LAYOUT: VertexLayout = layout!(Self, false, 0: F32 x 3 at position, 1: U8 x 4 at colour);
}

/// A direction in two bytes, exact along the axes.
pub fn to_octahedron(normal: Vec3) -> [i8; 2] {
    let on_octahedron = normal / normal.abs().element_sum();
    let upper = on_octahedron.truncate();
    let folded = if normal.z < 0.0 { (1.0 - Vec2::new(upper.y, upper.x).abs()) * upper.signum() } else { upper };
    (folded * 127.0).round().to_array().map(|component| component as i8)
}
