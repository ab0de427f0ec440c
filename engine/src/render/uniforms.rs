use std::f32::consts::LOG2_E;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Mat4, Vec2, Vec3, Vec4};

use super::{View, lights::NEAR_SUNS};
use crate::{camera::Camera, diagnostics::System};

/// All that shaders know of a frame, in one upload. It mirrors the `Frame` block of `common.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    clip_from_eye: Mat4,
    pub eye: Vec3,
    seconds: f32,
    ambient: Vec3,
    glow_gain: f32,
    fog_colour: Vec3,
    fog_start: f32,
    pub cell_offset: Vec3,
    pub cell_scale: f32,
    pub last_cell: Vec3,
    /// As a power of two for each unit.
    fog_density: f32,
    pub cell_strides: Vec3,
    fog_slope: f32,
    screen_right: Vec3,
    pub first_more_sun: i32,
    screen_up: Vec3,
    pub more_suns: i32,
    forward: Vec3,
    pub first_flash: i32,
    pub snap_grid: Vec2,
    /// How much wind waves. Shadow maps are kept, so in them it does not.
    gust: f32,
    pub bloom: f32,
    pub exposure: f32,
    pub saturation: f32,
    pub contrast: f32,
    pub vignette: f32,
    pub canvas_size: Vec2,
    pub underwater: f32,
    pub crt: f32,
    pub sun_from_eye: [Vec4; 3],
    pub cascade_layers: Vec4,
    pub sun_directions: [Vec4; NEAR_SUNS],
    pub sun_colours: [Vec4; NEAR_SUNS],
    padding: [Vec4; 4],
}

// A buffer holds one for each pass, and drivers want them aligned.
const _: () = assert!(size_of::<Uniforms>().is_multiple_of(256));

impl Uniforms {
    /// Where the one at this place lies in their buffer.
    pub fn bytes_of(place: usize) -> std::ops::Range<usize> {
        place * size_of::<Self>()..(place + 1) * size_of::<Self>()
    }

    /// For a square shadow map.
    pub fn for_depth(camera: &Camera) -> Self {
        Self { clip_from_eye: camera.clip_from_eye(1.0).as_mat4(), eye: camera.eye.as_vec3(), ..Self::zeroed() }
    }

    /// Without its lights, shadows and post effects.
    pub fn new(view: &View, aspect: f64) -> Self {
        let (camera, fog) = (&view.camera, view.atmosphere.fog);
        let ahead = |screen| camera.unproject(aspect, screen, 1.0);
        Self {
            clip_from_eye: camera.clip_from_eye(aspect).as_mat4(),
            eye: camera.eye.as_vec3(),
            seconds: view.seconds as f32,
            ambient: view.atmosphere.ambient,
            glow_gain: view.switches.on(System::Glow).into(),
            fog_colour: fog.colour,
            fog_start: fog.start,
            fog_density: -fog.density * LOG2_E,
            fog_slope: (fog.end - fog.start).max(0.001).recip(),
            screen_right: (ahead(DVec2::X) - ahead(DVec2::ZERO)).as_vec3(),
            screen_up: (ahead(DVec2::Y) - ahead(DVec2::ZERO)).as_vec3(),
            forward: camera.forward().as_vec3(),
            // Half of 240 lines, since clip space runs from -1 to 1.
            snap_grid: Vec2::new(aspect as f32, 1.0) * if view.look.has_vertex_snap { 120.0 } else { 0.0 },
            gust: 0.3,
            exposure: 1.0,
            saturation: 1.0,
            contrast: 1.0,
            ..Self::zeroed()
        }
    }
}
