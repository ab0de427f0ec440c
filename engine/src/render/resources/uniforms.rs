use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::shader_constants::{FLASHES, SKY_COLUMNS};
use crate::{
    camera::Camera,
    gl::{CLIP_PLANES, GlError, Gpu, StreamBuffer},
};

/// All that shaders know of a frame, in one upload. It mirrors the `Frame` block of `common.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    pub clip_from_eye: Mat4,
    pub eye: Vec3,
    pub seconds: f32,
    pub ambient: Vec3,
    pub glow_gain: f32,
    pub fog_colour: Vec3,
    pub fog_start: f32,
    pub toward_sun: Vec3,
    /// As a power of two for each unit.
    pub fog_density: f32,
    pub sun_colour: Vec3,
    pub fog_slope: f32,
    pub screen_right: Vec3,
    /// How many times as wide as the picture its viewport is. `clip_from_eye` allows for it.
    pub guard_band: f32,
    pub screen_up: Vec3,
    pub underwater: f32,
    pub forward: Vec3,
    pub crt: f32,
    pub snap_grid: Vec2,
    /// How much wind waves. Shadow maps are kept, so in them it does not.
    pub gust: f32,
    pub bloom: f32,
    pub exposure: f32,
    pub saturation: f32,
    pub contrast: f32,
    pub vignette: f32,
    pub canvas_size: Vec2,
    /// From a vertex's place in the atlas to texture coordinates.
    pub lightmap_scale: Vec2,
    pub sun_axes: [Vec4; 3],
    /// Each with one over its radius.
    pub flash_places: [Vec4; FLASHES],
    pub flash_colours: [Vec4; FLASHES],
    /// A translucent draw keeps what lies in front of all of these.
    pub clip_planes: [Vec4; CLIP_PLANES],
    /// The top centre of the rain occlusion map, and one over its depth. That is 0 if there is none.
    pub rain_map_top: Vec4,
    /// Where the eye is in the cascades, along the sun's axes, and one over their depth.
    pub cascade_origin_and_depth_scale: Vec4,
    /// The bottom and the top of each of the sky's strips.
    pub sky_spans: [Vec2; SKY_COLUMNS],
}

// A buffer holds one for each pass, and drivers want them aligned.
const _: () = assert!(size_of::<Uniforms>().is_multiple_of(256));

impl Uniforms {
    /// For a square depth map.
    pub fn for_depth(camera: &Camera) -> Self {
        Self { clip_from_eye: camera.clip_from_eye(1.0).as_mat4(), eye: camera.eye.as_vec3(), ..Self::zeroed() }
    }
}

/// A frame's uniforms: the view's, and then a block for each draw that has another camera or clip planes.
pub struct UniformBlocks {
    blocks: Vec<Uniforms>,
    buffer: StreamBuffer,
}

impl UniformBlocks {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { blocks: Vec::new(), buffer: StreamBuffer::new(gpu, None)? })
    }

    pub fn begin(&mut self, view: Uniforms) {
        self.blocks.clear();
        self.blocks.push(view);
    }

    pub fn view(&mut self) -> &mut Uniforms {
        &mut self.blocks[0]
    }

    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    /// Returns its place.
    pub fn add(&mut self, block: Uniforms) -> usize {
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    pub fn upload(&mut self) -> Result<(), GlError> {
        self.buffer.write(&self.blocks).map(drop)
    }

    pub fn bind(&self, block: usize) {
        self.buffer.bind_as_uniforms(block * size_of::<Uniforms>()..(block + 1) * size_of::<Uniforms>());
    }

    pub fn bind_view(&self) {
        self.bind(0);
    }
}
